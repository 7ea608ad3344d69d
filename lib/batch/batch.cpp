#include "foodtrack/batch.h"

#include <new>
#include <opencv2/core.hpp>
#include <set>

#include "batch/results_table.h"
#include "core/fail.h"
#include "core/json.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

struct Clip {
  fs::path path;
  std::string name;
};

// Each once, and not the table itself, which a shell's * takes in on the second run.
std::vector<Clip> ListClips(std::span<const fs::path> inputs, const fs::path& table) {
  std::vector<Clip> clips;
  std::set<std::string> names = {NameIn(table, table)};
  for (const fs::path& input : inputs) {
    if (input.empty()) Fail(ErrorCode::kBadInput, "the name of an input is empty");
    std::string name = NameIn(table, input);
    if (names.insert(name).second) clips.push_back({input, std::move(name)});
  }
  return clips;
}

// The JSON of the result, or of an error that is this clip's alone.
std::string MeasureClip(const Pipeline& pipeline, const fs::path& input,
                        const MeasureOptions& options) {
  try {
    return ToJson(pipeline.Measure(*OpenRecording(input), options));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kBadInput && error.code() != ErrorCode::kInternal) throw;
    return ToJson(error);
  } catch (const fs::filesystem_error& error) {
    return ToJson(Error(ErrorCode::kBadInput, error.what()));
  } catch (const cv::Exception& error) {
    return ToJson(Error(ErrorCode::kInternal, error.what()));
  } catch (const std::logic_error& error) {
    return ToJson(Error(ErrorCode::kInternal, error.what()));
  } catch (const std::bad_alloc&) {
    return ToJson(Error(ErrorCode::kInternal, "memory ran out"));
  }
}

MeasureOptions ForClip(const MeasureOptions& options, const std::string& count) {
  MeasureOptions own = options;
  own.on_log = nullptr;
  own.on_progress = [&options, count](const Progress& progress) {
    Report(options.on_progress, {fmt::format("{} {}", count, progress.step), progress.fraction});
    return true;
  };
  return own;
}

std::string DescribeOutcome(const Json& result) {
  if (result.at("status") == "ok") {
    return fmt::format("  {:.1f} mL", result.at("volume_ml").get<double>());
  }
  return fmt::format("  {}: {}", result.at("status").get<std::string>(),
                     AsCellText(result.at("message").get<std::string>()));
}

}  // namespace

BatchSummary MeasureBatch(const Pipeline& pipeline, std::span<const fs::path> inputs,
                          const fs::path& table, const MeasureOptions& options) {
  if (options.live || options.debug_folder) {
    Fail(ErrorCode::kBadInput, "a batch takes neither live nor a debug_folder");
  }
  pipeline.Start(options);  // Options that no clip can use must not become every clip's failure.
  const std::vector<Clip> clips = ListClips(inputs, table);
  const std::string described = DescribeOptions(pipeline.Describe(options));
  const auto log = [&](const std::string& line) {
    if (options.on_log) options.on_log(line);
  };

  ResultsTable rows(table, described);
  BatchSummary summary;
  for (const auto& [path, name] : clips) {
    if (rows.StatusOf(name)) {
      ++summary.resumed;
    } else {
      const std::string count =
          fmt::format("[{}/{}]", summary.measured + summary.failed + 1, clips.size());
      const MeasureOptions own = ForClip(options, count);
      Report(own.on_progress, {"Opening the recording"});
      log(fmt::format("{} {}", count, name));
      const std::string json = MeasureClip(pipeline, path, own);
      rows.Add(MakeRow(name, json, described));
      log(DescribeOutcome(Json::parse(json)));
    }
    ++(rows.StatusOf(name) == "ok" ? summary.measured : summary.failed);
  }
  return summary;
}

}  // namespace foodtrack
