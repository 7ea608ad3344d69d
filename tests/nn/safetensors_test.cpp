#include "nn/safetensors.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <format>
#include <fstream>

#include "foodtrack/error.h"

namespace foodtrack::nn {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

template <typename T>
std::string Bytes(const T& value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  return {bytes.begin(), bytes.end()};
}

/// A file of six floats, which `entry` describes as the tensor "w".
std::string FileWith(const std::string& entry) {
  std::string header = R"({"__metadata__": {"format": "pt"}, "w": {)" + entry + "}}";
  header.resize(128, ' ');
  return Bytes<std::uint64_t>(header.size()) + header +
         Bytes<std::array<float, 6>>({1, 2, 3, 4, 5, 6});
}

const std::string kSound = FileWith(R"("dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24])");

class SafetensorsFile : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  Safetensors Open(const std::string& content) const {
    std::ofstream(path_, std::ios::binary) << content;
    return Safetensors(path_);
  }

  void ExpectRefusal(const std::string& content, const std::string& reason) const {
    EXPECT_THAT([&] { Open(content); },
                ThrowsMessage<Error>(AllOf(HasSubstr(path_.string()), HasSubstr(reason))));
  }

  const std::filesystem::path path_ = std::format("{}{}.safetensors", testing::TempDir(), getpid());
};

TEST_F(SafetensorsFile, GivesTensorsThatOutliveIt) {
  const at::Tensor tensor = Open(kSound).Get("w", {2, 3});
  EXPECT_EQ(tensor[1][0].item<float>(), 4);
}

TEST_F(SafetensorsFile, NamesAMissingOrMisshapenTensor) {
  const Safetensors file = Open(kSound);
  EXPECT_THAT([&] { file.Get("b"); }, ThrowsMessage<Error>(HasSubstr("no tensor b")));
  EXPECT_THAT([&] { file.Get("w", {3, 2}); },
              ThrowsMessage<Error>(HasSubstr("shape [3, 2] but has [2, 3]")));
}

TEST_F(SafetensorsFile, RefusesEveryTruncation) {
  for (std::size_t size = 0; size < kSound.size(); ++size) {
    ExpectRefusal(kSound.substr(0, size), "truncated");
  }
}

TEST_F(SafetensorsFile, RefusesOtherFiles) {
  EXPECT_THROW(Safetensors{path_}, Error);
  ExpectRefusal("<html>Not found</html>", "not safetensors");
  ExpectRefusal(FileWith("}"), "parse error");
  ExpectRefusal(FileWith(R"("dtype": "F4", "shape": [6], "data_offsets": [0, 24])"), "type F4");
  ExpectRefusal(FileWith(R"("dtype": "F32", "shape": [7], "data_offsets": [0, 24])"), "not fit");
  ExpectRefusal(FileWith(R"("dtype": "F32", "shape": [-2, -3], "data_offsets": [0, 24])"),
                "not fit");
}

}  // namespace
}  // namespace foodtrack::nn
