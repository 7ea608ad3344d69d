#include <gmock/gmock.h>

#include "foodtrack/hand_profile.h"
#include "support/refusal.h"
#include "support/scratch.h"

namespace foodtrack {
namespace {

constexpr std::string_view kFirstFormat =
    R"({"format": "foodtrack-hand-profile", "format_version": 1,
        "hand_length_mm": 181.5, "sigma": 0.02, "ruler": 1})";

std::string With(std::string_view old_text, std::string_view new_text) {
  std::string text(kFirstFormat);
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

TEST(HandProfileFile, GivesBackWhatWasWritten) {
  const ScratchFolder folder;
  WriteHandProfile({172.123456789, 0.0213, 3}, folder / "me.json");
  EXPECT_THAT(ReadHandProfile(folder / "me.json"), testing::FieldsAre(172.123456789, 0.0213, 3));
}

TEST(HandProfileFile, ReadsTheFirstFormatAsEditorsSaveIt) {
  const ScratchFolder folder;
  for (const std::string& text : {std::string(kFirstFormat), With("{", "\xEF\xBB\xBF{"),
                                  With("\n", "\r\n"), With("{", R"({"name": "left", )")}) {
    EXPECT_THAT(ReadHandProfile(folder.Write("me.json", text)), testing::FieldsAre(181.5, 0.02, 1));
  }
}

TEST(HandProfileFile, NamesTheFileAndItsFault) {
  const ScratchFolder folder;
  for (const auto& fault : {std::pair(std::string(), "is empty"),
                            {With("}", ""), "not valid JSON"},
                            {With("181.5", "181,5"), "not valid JSON"},
                            {With("{", "\xFF\xFE{"), "UTF-16"},
                            {"[181.5]", "calibrate-hand"},
                            {With("hand-profile", "result"), "calibrate-hand"},
                            {With(": 1,", ": 2,"), "format_version 2"},
                            {With("sigma", "doubt"), "sigma is missing"},
                            {With("181.5", R"("181.5")"), "hand_length_mm must be a number"},
                            {With("181.5", "18.15"), "18.15"},
                            {With("181.5", "1e999"), "too large"},
                            {With("0.02", "0"), "sigma is 0"},
                            {With("1}", "1e30}"), "ruler"}}) {
    EXPECT_THAT([&] { ReadHandProfile(folder.Write("me.json", fault.first)); },
                testing::AllOf(IsRefusedWith("me.json"), IsRefusedWith(fault.second)));
  }
}

TEST(HandProfileFile, KeepsTheOldFileWhenTheNewProfileIsBad) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { WriteHandProfile({}, folder.Write("me.json", kFirstFormat)); },
              IsRefusedWith("hand_length_mm"));
  EXPECT_EQ(folder.Read("me.json"), kFirstFormat);
}

}  // namespace
}  // namespace foodtrack
