#include "models/download.h"

#include <curl/curl.h>

#include <array>
#include <exception>
#include <memory>

#include "core/fail.h"
#include "core/write_file.h"
#include "models/environment.h"

namespace foodtrack {
namespace {

constexpr long kPatienceS = 30;  // For a connection, and for a transfer that has stalled.

struct Transfer {
  std::ostream& file;
  const Checksum& expected;
  std::string_view step;
  const ProgressCallback& on_progress;
  Hasher hasher;
  std::exception_ptr interruption;  // Exceptions must not cross libcurl.
};

std::size_t OnData(char* data, std::size_t /*one*/, std::size_t size, void* user_data) {
  auto& transfer = *static_cast<Transfer*>(user_data);
  transfer.hasher.Add({data, size});
  if (transfer.hasher.size_bytes() > transfer.expected.size_bytes) return 0;
  return transfer.file.write(data, size) ? size : 0;
}

int OnProgress(void* user_data, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  auto& transfer = *static_cast<Transfer*>(user_data);
  const double done = transfer.hasher.size_bytes();
  try {
    Report(transfer.on_progress,
           {transfer.step, std::min(1.0, done / transfer.expected.size_bytes)});
    return 0;
  } catch (...) {
    transfer.interruption = std::current_exception();
    return 1;
  }
}

std::string DescribeStatus(long status) {
  const char* meaning = status == 404   ? "it has no such file"
                        : status == 429 ? "too many requests; try again later"
                        : status >= 500 ? "it has a fault; try again later"
                                        : "it refuses access";
  return fmt::format("the server answered HTTP {} ({})", status, meaning);
}

// Returns why the transfer failed, if it did.
std::optional<std::string> Get(const std::string& url, Transfer& transfer) {
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  if (curl == nullptr) return "libcurl did not start";
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "foodtrack");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, OnData);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, OnProgress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (const auto bundle = CertificateBundle()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, bundle->c_str());
  }

  const CURLcode code = curl_easy_perform(curl);
  if (transfer.interruption) std::rethrow_exception(transfer.interruption);
  if (code == CURLE_HTTP_RETURNED_ERROR) {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return DescribeStatus(status);
  }
  if (transfer.hasher.size_bytes() > transfer.expected.size_bytes) {
    return fmt::format("the server sent more than the {} bytes expected",
                       transfer.expected.size_bytes);
  }
  if (code != CURLE_OK) return cause[0] != '\0' ? cause.data() : curl_easy_strerror(code);
  if (const auto damage = FindDamage(transfer.hasher.Finish(), transfer.expected)) {
    return "what arrived " + *damage;
  }
  return std::nullopt;
}

}  // namespace

void Download(const std::string& url, const Checksum& expected,
              const std::filesystem::path& destination, std::string_view step,
              const ProgressCallback& on_progress) {
  WriteFile(destination, [&](std::ostream& file) {
    Transfer transfer{file, expected, step, on_progress};
    const auto failure = Get(url, transfer);
    // A stream that failed, as on a full disk, is the cause, and WriteFile reports it.
    if (failure && file)
      Fail(ErrorCode::kModelUnavailable, "cannot download {}: {}", url, *failure);
  });
}

}  // namespace foodtrack
