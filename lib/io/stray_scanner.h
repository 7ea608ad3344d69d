#pragma once

#include <filesystem>
#include <memory>

#include "foodtrack/frame_source.h"

namespace foodtrack {

/// Opens a folder of the Stray Scanner app. Of its files, only rgb.mp4 must be there.
std::unique_ptr<FrameSource> OpenStrayScanner(const std::filesystem::path& folder);

}  // namespace foodtrack
