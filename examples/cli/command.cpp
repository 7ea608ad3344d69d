#include "command.h"

#include <fmt/format.h>

#include "foodtrack/error.h"

namespace foodtrack::cli {

void AddJsonFlag(CLI::App& parser, bool& json) {
  parser.add_flag("--json", json, "Print one JSON object, on failure too");
}

void AddModelsOption(CLI::App& parser, ModelOptions& models) {
  parser.add_option("--models", models.folder, "Keep weights here, not in the Hugging Face cache")
      ->type_name("DIR");
}

void CheckIsNotInput(std::string_view option, const std::filesystem::path& output,
                     const std::filesystem::path& input) {
  std::error_code absent;
  if (std::filesystem::equivalent(output, input, absent)) {
    throw Error(ErrorCode::kBadInput,
                fmt::format("{} {} would overwrite the input; choose another name", option,
                            output.string()));
  }
}

}  // namespace foodtrack::cli
