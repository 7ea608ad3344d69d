#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "support/scratch.h"

namespace foodtrack {

struct Outcome {
  int exit_status = 0;  ///< As a shell gives it: 128 more than a fatal signal.
  std::string out;
  std::string err;

  /// Throws unless standard output is exactly one JSON value.
  nlohmann::json Json() const { return nlohmann::json::parse(out); }
};

/// Runs the built command as a user does, in a folder of its own.
class CommandLine : public testing::Test {
 protected:
  /// `before` is put in front of the command: variables, or a program that starts it.
  Outcome Foodtrack(const std::string& arguments, const std::string& before = "") const {
    const std::string line =
        fmt::format("cd '{}' && {{ {} '{}' {}; }} </dev/null >out 2>err", folder_.path().string(),
                    before, FOODTRACK_COMMAND, arguments);
    // NOLINTNEXTLINE(bugprone-command-processor): the tests write every word of it.
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), folder_.Read("out"),
            folder_.Read("err")};
  }

  ScratchFolder folder_;
};

}  // namespace foodtrack
