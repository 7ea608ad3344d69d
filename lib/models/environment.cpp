#include "models/environment.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>

#include "core/fail.h"
#include "models/installed.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> FirstSet(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

// Values from a Dockerfile or a .env file have not been through a shell.
fs::path ExpandHome(const std::string& path) {
  if (path != "~" && !path.starts_with("~/")) return path;
  const auto home = FirstSet({"HOME"});
  if (!home) {
    Fail(ErrorCode::kModelUnavailable, "HOME is not set: name a folder for the weights in HF_HOME");
  }
  return *home + path.substr(1);
}

}  // namespace

fs::path HubCacheFolder() {
  if (const auto cache = FirstSet({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"})) {
    return ExpandHome(*cache);
  }
  if (const auto home = FirstSet({"HF_HOME"})) return ExpandHome(*home) / "hub";
  return ExpandHome(FirstSet({"XDG_CACHE_HOME"}).value_or("~/.cache")) / "huggingface" / "hub";
}

std::string HubEndpoint() {
  std::string endpoint = FirstSet({"HF_ENDPOINT"}).value_or("https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint;
}

bool HubIsOffline() {
  const std::string value = FirstSet({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}).value_or("");
  return std::ranges::any_of(std::array{"1", "on", "yes", "true"},
                             [&](const char* yes) { return strcasecmp(value.c_str(), yes) == 0; });
}

std::optional<std::string> CertificateBundle() {
  if (auto chosen = FirstSet({"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"})) {
    return chosen;
  }
  const fs::path carried = InstalledModelsFolder() / "cacert.pem";
  return fs::exists(carried) ? std::optional(carried.string()) : std::nullopt;
}

}  // namespace foodtrack
