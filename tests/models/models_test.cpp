#include "foodtrack/models.h"

#include <gtest/gtest.h>

#include "models/checksum.h"

namespace foodtrack {
namespace {

// Downloads the real weights, unless they are cached.
TEST(Models, EveryListedModelIsFetchedAndThenPresent) {
  for (const ModelInfo& info : ListModels({})) {
    const ModelFile file = FetchModel(info.model, {});
    EXPECT_EQ(file.name, info.file.name);
    EXPECT_EQ(FindDamage(file.path, {info.size_bytes, file.sha256}), std::nullopt);
  }
  const std::vector<ModelInfo> models = ListModels({});
  EXPECT_EQ(models.size(), 3);
  for (const ModelInfo& info : models) EXPECT_EQ(info.state, ModelState::kPresent);
}

TEST(Models, AnEmptyFolderLacksOnlyTheHubsWeights) {
  for (const ModelInfo& info : ListModels({.folder = "no such folder"})) {
    EXPECT_EQ(ToString(info.state), info.model == Model::kSam2 ? "missing" : "present");
  }
}

}  // namespace
}  // namespace foodtrack
