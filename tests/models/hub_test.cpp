#include "models/hub.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <future>
#include <map>

#include "foodtrack/error.h"
#include "models/environment.h"
#include "models/mock_hub.h"
#include "support/scratch.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

auto FailsWith(const std::string& words, ErrorCode code = ErrorCode::kModelUnavailable) {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::code, code),
                     testing::Property(&Error::what, testing::HasSubstr(words))));
}

class Hub : public testing::Test {
 protected:
  Hub() {
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE",
                             "TRANSFORMERS_OFFLINE", "XDG_CACHE_HOME"}) {
      Set(name, "");
    }
    Set("HF_HOME", folder_.path());
    Set("HF_ENDPOINT", hub_.Endpoint() + "/");
    Set("no_proxy", "127.0.0.1");
  }

  ~Hub() override {
    for (const auto& [name, value] : earlier_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  void Set(const std::string& name, const std::string& value) {
    const char* old = std::getenv(name.c_str());
    earlier_.emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
    setenv(name.c_str(), value.c_str(), 1);
  }

  bool HasNoBlobs() const { return fs::is_empty(blob_.parent_path()); }

  const std::string content_ = std::string(1'000'000, 'a');
  // The SHA-256 is a test vector of FIPS 180.
  const HubFile file_ = {
      "owner/net",
      "c0ffee",
      "model.bin",
      {content_.size(), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"}};
  const ScratchFolder folder_;
  const fs::path repository_ = folder_ / "hub/models--owner--net";
  const fs::path blob_ = repository_ / "blobs" / file_.checksum.sha256;
  MockHub hub_{"/owner/net/resolve/c0ffee/model.bin", content_};
  ModelOptions options_;
  const std::function<fs::path()> fetch_ = [this] { return FetchHubFile(file_, options_); };

 private:
  std::map<std::string, std::optional<std::string>> earlier_;
};

TEST_F(Hub, DownloadsOnceIntoTheLayoutOfThePythonClient) {
  std::vector<double> fractions;
  options_.on_progress = [&](const Progress& progress) {
    fractions.push_back(progress.fraction.value());
    return true;
  };
  const fs::path path = fetch_();
  EXPECT_EQ(path, repository_ / "snapshots/c0ffee/model.bin");
  EXPECT_EQ(fs::read_symlink(path), "../../blobs/" + file_.checksum.sha256);
  EXPECT_TRUE(folder_.Read(path) == content_);
  EXPECT_EQ(folder_.Read(repository_ / "refs/main"), "c0ffee");
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
  EXPECT_EQ(fetch_(), path);
  EXPECT_EQ(hub_.requests, 1);
}

TEST_F(Hub, UsesABlobThatThePythonClientFetchedUnderAnotherCommit) {
  folder_.Write(blob_, content_);
  EXPECT_EQ(fetch_(), blob_);
  EXPECT_EQ(hub_.requests, 0);
}

TEST_F(Hub, HashesACachedFileOnlyWhenItsSizeOrTimeChanges) {
  fetch_();
  const fs::file_time_type time = fs::last_write_time(blob_);
  folder_.Write(blob_, std::string(content_.size(), 'b'));
  fs::last_write_time(blob_, time);
  EXPECT_EQ(FindHubFile(file_, options_).state, ModelState::kPresent);
  fs::last_write_time(blob_, time + std::chrono::seconds(1));
  EXPECT_EQ(FindHubFile(file_, options_).state, ModelState::kDamaged);
}

TEST_F(Hub, ReplacesATruncatedFile) {
  fetch_();
  fs::resize_file(blob_, 10);
  options_.allow_download = false;
  EXPECT_THAT(fetch_, FailsWith("has 10 bytes, expected 1000000"));
  options_.allow_download = true;
  EXPECT_TRUE(folder_.Read(fetch_()) == content_);
}

TEST_F(Hub, NamesTheStatusOfARefusal) {
  for (const int status : {403, 404, 429, 500, 503}) {
    hub_.status = status;
    EXPECT_THAT(fetch_, FailsWith("model.bin: the server answered HTTP " + std::to_string(status)));
    EXPECT_TRUE(HasNoBlobs());
  }
}

TEST_F(Hub, KeepsNothingOfABadDownload) {
  hub_.cut_short = true;
  EXPECT_THAT(fetch_, FailsWith("cannot download"));
  hub_.cut_short = false;
  hub_.content[7] = 'b';
  EXPECT_THAT(fetch_, FailsWith("expected " + file_.checksum.sha256));
  hub_.content += "more";
  EXPECT_THAT(fetch_, FailsWith("more than the 1000000 bytes"));
  EXPECT_TRUE(HasNoBlobs());
}

TEST_F(Hub, CanBeCancelledHalfWay) {
  hub_.paused = true;
  options_.on_progress = [](const Progress& progress) { return progress.fraction < 0.25; };
  EXPECT_THAT(fetch_, FailsWith("cancelled", ErrorCode::kCancelled));
  EXPECT_TRUE(HasNoBlobs());
}

TEST_F(Hub, ClearsWhatAKilledDownloadLeft) {
  const fs::path leftover = folder_.Write(blob_.string() + ".0badf00d.incomplete", "aaa");
  EXPECT_TRUE(folder_.Read(fetch_()) == content_);
  EXPECT_FALSE(fs::exists(leftover));
}

// flock treats two open files alike whether one process or two hold them.
TEST_F(Hub, ASecondCallerWaitsForTheFirstsDownload) {
  hub_.paused = true;
  auto first = std::async(std::launch::async, fetch_);
  while (hub_.requests == 0 &&
         first.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
  }
  std::string step;
  const auto resume = [&](const Progress& progress) {
    step = progress.step;
    hub_.paused = false;
    return true;
  };
  const fs::path second = FetchHubFile(file_, {.on_progress = resume});
  EXPECT_EQ(second, first.get());
  EXPECT_THAT(step, testing::StartsWith("Waiting"));
  EXPECT_EQ(hub_.requests, 1);
}

TEST_F(Hub, StaysOfflineWhenAsked) {
  Set("HF_HUB_OFFLINE", "True");
  EXPECT_THAT(fetch_, FailsWith("HF_HUB_OFFLINE forbids"));
  EXPECT_EQ(hub_.requests, 0);
  Set("HF_HUB_OFFLINE", "0");
  const fs::path path = fetch_();
  Set("HF_HUB_OFFLINE", "1");
  EXPECT_EQ(fetch_(), path);
}

TEST_F(Hub, AFolderTakesThePlaceOfTheCache) {
  options_.folder = folder_ / "my weights";
  EXPECT_EQ(fetch_(), *options_.folder / "models--owner--net/snapshots/c0ffee/model.bin");
  EXPECT_FALSE(fs::exists(repository_));
  options_.folder = folder_.Write("a file", "x");
  EXPECT_THAT(fetch_, FailsWith("choose another folder"));
}

TEST_F(Hub, UsesAFilePutInTheFolderByHandButNeverReplacesIt) {
  for (const char* name : {"model.bin", "net/model.bin", "owner/net/model.bin"}) {
    const ScratchFolder own;
    options_.folder = own.path();
    const fs::path path = own.Write(name, content_);
    EXPECT_EQ(fetch_(), path);
    own.Write(name, "version https://git-lfs.github.com/spec/v1");
    EXPECT_THAT(fetch_, FailsWith("is not the weights of owner/net"));
  }
  EXPECT_EQ(hub_.requests, 0);
}

TEST_F(Hub, FindsTheCacheAsThePythonClientDoes) {
  Set("HF_HOME", "");
  Set("HOME", "/home/ada");
  EXPECT_EQ(HubCacheFolder(), "/home/ada/.cache/huggingface/hub");
  Set("XDG_CACHE_HOME", "/xdg");
  EXPECT_EQ(HubCacheFolder(), "/xdg/huggingface/hub");
  Set("HF_HOME", "~/hf");
  EXPECT_EQ(HubCacheFolder(), "/home/ada/hf/hub");
  Set("HF_HUB_CACHE", "/cache");
  EXPECT_EQ(HubCacheFolder(), "/cache");
}

}  // namespace
}  // namespace foodtrack
