#include "foodtrack/result.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace foodtrack {
namespace {

using nlohmann::json;

Item ItemOf(double volume_ml) {
  const ShapeState whole{.volume_ml = volume_ml,
                         .volume_interval_ml = {volume_ml - 10, volume_ml + 20},
                         .dimensions_mm = {90, 80, 30},
                         .seen_fraction = 0.75};
  return {.states = {whole, ShapeState{.volume_ml = 1}},
          .scale = {.source = "known_length", .evidence = {{"known_length", 0.5, 0.01}}}};
}

TEST(ResultJson, LeadsWithTheFirstItemAndSumsAll) {
  const json object = json::parse(ToJson(Result{.status = Status::kOk,
                                                .items = {ItemOf(100), ItemOf(50)},
                                                .frames_read = 9,
                                                .provenance = {.known = {.length_mm = 120}}}));
  EXPECT_EQ(object["status"], "ok");
  EXPECT_EQ(object["format_version"], 1);
  EXPECT_EQ(object["volume_ml"], 100);
  EXPECT_EQ(object["volume_interval_ml"], json({90, 120}));
  EXPECT_EQ(object["dimensions_mm"], json({90, 80, 30}));
  EXPECT_EQ(object["scale"]["evidence"][0]["sigma"], 0.01);
  EXPECT_EQ(object["items"][1]["volume_ml"], 50);
  EXPECT_EQ(object["totals"]["volume_ml"], 150);
  EXPECT_EQ(object["totals"]["volume_interval_ml"], json({130, 190}));
  EXPECT_EQ(object["frames"]["read"], 9);
  EXPECT_EQ(object["provenance"]["options"]["length_mm"], 120);
}

TEST(ResultJson, HasEveryFieldButNoVolumeOnFailure) {
  const json measured = json::parse(ToJson(Result{.status = Status::kOk, .items = {ItemOf(1)}}));
  for (const auto& [text, status] :
       {std::pair(ToJson(Result{.status = Status::kTooFewViews, .message = "why"}),
                  "too_few_views"),
        {ToJson(Error(ErrorCode::kBadInput, "why")), "bad_input"}}) {
    const json object = json::parse(text);
    EXPECT_EQ(object["status"], status);
    EXPECT_EQ(object["message"], "why");
    for (const auto& field : measured.items())
      ASSERT_TRUE(object.contains(field.key())) << field.key();
    EXPECT_TRUE(object["volume_ml"].is_null());
    EXPECT_TRUE(object["volume_interval_ml"].is_null());
    EXPECT_TRUE(object["totals"]["volume_ml"].is_null());
  }
}

TEST(ResultJson, StaysValidWhenAFileNameIsNotUtf8) {
  const json object = json::parse(ToJson(Error(ErrorCode::kBadInput, "caf\xE9 \"1\".mp4")));
  EXPECT_EQ(object["message"], "caf\uFFFD \"1\".mp4");
}

}  // namespace
}  // namespace foodtrack
