#pragma once

#include <filesystem>
#include <optional>
#include <string>

// The environment variables of huggingface_hub, with its order of precedence.
namespace foodtrack {

std::filesystem::path HubCacheFolder();

/// Without a final slash.
std::string HubEndpoint();

bool HubIsOffline();

/// The certificates that the user trusts in place of libcurl's own, as behind a company's proxy.
/// Otherwise any that were installed with us: a wheel's libcurl has left its own behind.
std::optional<std::string> CertificateBundle();

}  // namespace foodtrack
