#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "support/scratch.h"

namespace foodtrack {

/// Runs the ffmpeg program in the folder, to make a test's input.
inline void RunFfmpeg(const ScratchFolder& folder, const std::string& arguments) {
  const std::string command =
      "cd '" + folder.path().string() + "' && ffmpeg -nostdin -v error -y " + arguments;
  // NOLINTNEXTLINE(bugprone-command-processor): the tests write every word of it.
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
}

}  // namespace foodtrack
