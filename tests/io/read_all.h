#pragma once

#include <filesystem>
#include <vector>

#include "foodtrack/frame_source.h"

namespace foodtrack {

inline std::vector<Frame> ReadAll(const std::filesystem::path& path) {
  std::vector<Frame> frames;
  const auto source = OpenRecording(path);
  while (auto frame = source->Next()) {
    frame->Validate();
    frames.push_back(*frame);
  }
  return frames;
}

}  // namespace foodtrack
