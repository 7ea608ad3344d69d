#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "capi/support.h"
#include "support/sample.h"

namespace foodtrack::capi {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::NanSensitiveFloatEq;

/// Two pixels by one.
Owned<ft_frame> TinyFrame() {
  const uint8_t bgra[] = {3, 2, 1, 0, 6, 5, 4, 0};
  const Sized image(ft_image{0, 2, 1, bgra, 8, nullptr, 0, FT_PIXEL_BGRA});
  return Make(ft_frame_create, image, Sized(ft_camera{0, {10, 12}, {0.5, 0}}), 1.5);
}

ft_image ImageOf(const ft_frame* frame, ft_camera* camera = nullptr) {
  Sized<ft_image> rgb;
  Check(ft_frame_get_image(frame, &rgb, camera));
  return rgb;
}

TEST(CFrame, HoldsItsOwnPixelsAsRgb) {
  const Owned frame = TinyFrame();
  Sized<ft_camera> camera;
  const ft_image rgb = ImageOf(frame, &camera);
  EXPECT_THAT(std::span(rgb.data, 6), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(camera.focal_px, ElementsAre(10, 12));
  EXPECT_FALSE(camera.focal_is_guess);
  EXPECT_EQ(Get(ft_frame_get_info, frame).time_s, 1.5);
}

TEST(CFrame, TakesNv12WithItsStridesMatrixAndRange) {
  // Pure red, in full-range BT.601.
  const uint8_t luma[] = {76, 76, 0, 76, 76}, chroma[] = {85, 255};
  Sized image(ft_image{0, 2, 2, luma, 3, chroma, 2, FT_PIXEL_NV12, FT_YUV_BT601, 1});
  const Owned frame = Make(ft_frame_create, image, nullptr, 0);
  Sized<ft_camera> camera;
  const ft_image rgb = ImageOf(frame, &camera);
  EXPECT_THAT(std::span(rgb.data + rgb.stride, 3),
              ElementsAre(testing::Ge(252), testing::Le(3), testing::Le(3)));
  EXPECT_TRUE(camera.focal_is_guess);

  image.format = 99;
  ft_frame* out = frame;
  EXPECT_THAT(ft_frame_create(image, nullptr, 0, &out), IsRefused("format is 99"));
  EXPECT_EQ(out, nullptr);
}

TEST(CFrame, GivesBackEveryPart) {
  const Owned frame = TinyFrame();
  const float meters[] = {0.25F, -1, NAN}, trust[] = {1, 0.5F};
  Check(ft_frame_set_depth(frame, Sized(ft_depth{0, 1, 2, meters, 8, trust, 4, FT_DEPTH_RELATIVE}),
                           nullptr));
  const uint8_t labels[] = {FT_LABEL_HAND, FT_LABEL_FOOD};
  Check(ft_frame_set_mask(frame, Sized(ft_mask{0, 2, 1, labels, 2, 1})));
  std::array<ft_hand, 2> hands{Sized<ft_hand>(), Sized(ft_hand{.confidence = 0.5F, .id = 7})};
  hands[1].joints_px[20][2] = 9;
  Check(ft_frame_set_hands(frame, hands.data(), 2));
  const double pose[16] = {0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1};
  Check(ft_frame_set_device_pose(frame, pose));
  Check(ft_frame_set_camera_id(frame, 2));
  Check(ft_frame_set_index(frame, 40));

  const Owned copy = Make(ft_frame_copy, frame);
  Check(ft_frame_set_mask(frame, nullptr));
  Check(ft_frame_set_hands(frame, nullptr, 0));
  EXPECT_FALSE(Get(ft_frame_get_info, frame).has_hands);
  Sized<ft_mask> absent;
  EXPECT_THAT(ft_frame_get_mask(frame, &absent), IsRefused("has no mask"));

  EXPECT_THAT(Get(ft_frame_get_info, copy),
              testing::FieldsAre(sizeof(ft_frame_info), 40, 1.5, 2, 2, 0, 0, 1, 1, 1, 1, 0));
  Sized<ft_depth> depth;
  Sized<ft_camera> camera;
  Check(ft_frame_get_depth(copy, &depth, &camera));
  EXPECT_THAT(std::span(depth.data, 2), ElementsAre(0.25F, NanSensitiveFloatEq(NAN)));
  EXPECT_THAT(std::span(depth.confidence, 2), ElementsAreArray(trust));
  EXPECT_EQ(depth.unit, FT_DEPTH_RELATIVE);
  EXPECT_THAT(camera.focal_px, ElementsAre(5, 24));
  const ft_mask mask = Get(ft_frame_get_mask, copy);
  EXPECT_THAT(std::span(mask.data, 2), ElementsAreArray(labels));
  EXPECT_TRUE(mask.is_interpolated);
  EXPECT_EQ(Get(ft_frame_get_hand, copy, 0).confidence, 1);
  EXPECT_EQ(Get(ft_frame_get_hand, copy, 1).id, 7);
  EXPECT_EQ(Get(ft_frame_get_hand, copy, 1).joints_px[20][2], 9);
  double read[16];
  Check(ft_frame_get_device_pose(copy, read));
  EXPECT_THAT(read, ElementsAreArray(pose));
}

TEST(CFrame, TurnsUpright) {
  const Owned frame = TinyFrame();
  Check(ft_frame_set_orientation(frame, -1, 0));
  Check(ft_frame_make_upright(frame));
  Sized<ft_camera> camera;
  const ft_image rgb = ImageOf(frame, &camera);
  EXPECT_EQ(rgb.height, 2);
  EXPECT_EQ(rgb.data[0], 4);
  EXPECT_THAT(camera.focal_px, ElementsAre(12, 10));
}

TEST(CFrame, RefusesPartsThatDoNotFitAndStaysAsItWas) {
  const Owned frame = TinyFrame();
  const uint8_t labels[] = {1, 255};
  const float meters[] = {1, 1};
  const double by_columns[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1};
  const double stretched[16] = {2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  const std::array<ft_hand, 2> hands{Sized<ft_hand>(), {16}};
  EXPECT_THAT(ft_frame_set_mask(frame, Sized(ft_mask{0, 1, 1, labels, 1})), IsRefused("1x1"));
  EXPECT_THAT(ft_frame_set_mask(frame, Sized(ft_mask{0, 2, 1, labels, 2})), IsRefused("255"));
  EXPECT_THAT(ft_frame_set_mask(frame, Sized(ft_mask{0, 2, 1, nullptr, 2})), IsRefused("NULL"));
  EXPECT_THAT(ft_frame_set_depth(frame, Sized(ft_depth{0, 2, 1, meters, 2}), nullptr),
              IsRefused("stride of 2 bytes, but a row takes 8"));
  EXPECT_THAT(ft_frame_set_depth(frame, Sized(ft_depth{0, 1 << 30, 1 << 30, meters}), nullptr),
              IsRefused("must have from 1 to"));
  EXPECT_THAT(ft_frame_set_device_pose(frame, by_columns), IsRefused("transposed"));
  EXPECT_THAT(ft_frame_set_device_pose(frame, stretched), IsRefused("not a rotation"));
  EXPECT_THAT(ft_frame_set_orientation(frame, 180, 0), IsRefused("not degrees"));
  EXPECT_THAT(ft_frame_set_hands(frame, hands.data(), 2), IsRefused("differ in struct_size"));
  EXPECT_THAT(ft_frame_set_hands(frame, hands.data(), -1), IsRefused("entries"));
  EXPECT_THAT(Get(ft_frame_get_info, frame),
              testing::FieldsAre(sizeof(ft_frame_info), 0, 1.5, 0, 0, 0, 0, 0, 0, 0, 0, 0));
}

// The buffers are of exactly the stated size, so that AddressSanitizer sees any byte too many.
TEST(CStruct, OfAnOlderCallerIsTouchedOnlyAsFarAsItGoes) {
  const uint8_t pixel[] = {1, 2, 3};
  const ft_image whole{offsetof(ft_image, chroma), 1, 1, pixel, 3, nullptr, 0, 99};
  const auto* bytes = reinterpret_cast<const char*>(&whole);
  const std::vector<char> older(bytes, bytes + whole.struct_size);
  const Owned frame =
      Make(ft_frame_create, reinterpret_cast<const ft_image*>(older.data()), nullptr, 2.5);

  ft_frame_info info{.struct_size = offsetof(ft_frame_info, hand_count), .hand_count = 77};
  Check(ft_frame_get_info(frame, &info));
  EXPECT_EQ(info.struct_size, offsetof(ft_frame_info, hand_count));
  EXPECT_EQ(info.time_s, 2.5);
  EXPECT_EQ(info.hand_count, 77);
}

template <typename Struct>
struct Newer {
  Struct known{sizeof(Newer)};
  double added = 0;
};

TEST(CStruct, OfANewerCallerWorksUntilItUsesWhatWeLack) {
  const Owned frame = TinyFrame();
  std::array<Newer<ft_hand>, 2> hands;
  hands[1].known.id = 5;
  Check(ft_frame_set_hands(frame, &hands[0].known, 2));

  Newer<ft_hand> hand{.added = 1};
  Check(ft_frame_get_hand(frame, 1, &hand.known));
  EXPECT_EQ(hand.known.id, 5);
  EXPECT_EQ(hand.added, 0);

  hands[1].added = 1;
  EXPECT_THAT(ft_frame_set_hands(frame, &hands[0].known, 2), IsRefused("does not know"));
  EXPECT_THAT(ft_frame_set_hands(frame, Sized(ft_hand{.reserved = 1}), 1),
              IsRefused("does not know"));
}

TEST(CRecording, GivesEveryFrameAndThenNull) {
  const Owned recording = Make(ft_recording_open, SampleFolder().c_str());
  int count = 0;
  while (const Owned frame = Make(ft_recording_next, recording)) {
    count += Get(ft_frame_get_info, frame).has_depth;
  }
  EXPECT_EQ(count, 226);
}

}  // namespace
}  // namespace foodtrack::capi
