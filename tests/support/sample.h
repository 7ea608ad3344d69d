#pragma once

#include <filesystem>

namespace foodtrack {

inline std::filesystem::path SampleFolder() { return FOODTRACK_SOURCE_DIR "/examples/sample"; }

}  // namespace foodtrack
