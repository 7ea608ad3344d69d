#include <memory>

#include "foodtrack/frame_source.h"
#include "foodtrack/pose.h"
#include "foodtrack/super_resolver.h"
#include "handles.h"
#include "pictures.h"

namespace foodtrack::capi {

FOODTRACK_HANDLE(ft_recording, std::unique_ptr<FrameSource>);

namespace {

using RowMajorPose = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;

static_assert(FT_HAND_JOINTS == Hand::kJoints);

std::optional<Rigid3d> PoseFrom(const double* numbers, std::string_view name) {
  if (numbers == nullptr) return std::nullopt;
  return PoseFromMatrix(RowMajorPose(numbers), name);
}

Hand HandFrom(const ft_hand& given) {
  Hand hand{.confidence = given.confidence != 0 ? given.confidence : 1, .id = given.id};
  for (int i = 0; i < Hand::kJoints; ++i) hand.joints_px[i] = Eigen::Vector3f(given.joints_px[i]);
  return hand;
}

/// Changes a copy, and keeps it if it is still a valid frame.
template <typename Change>
ft_status Edit(ft_frame* handle, const Change& change) {
  return Guard([&] {
    Frame frame = Unwrap(handle).frame;
    change(frame);
    frame.Validate();
    Unwrap(handle).frame = std::move(frame);
  });
}

template <typename T>
const T& Part(const std::optional<T>& part, std::string_view name) {
  if (!part) Refuse("the frame has no {}", name);
  return *part;
}

}  // namespace
}  // namespace foodtrack::capi

using namespace foodtrack;
using namespace foodtrack::capi;

ft_status ft_frame_create(const ft_image* image, const ft_camera* camera, double time_s,
                          ft_frame** out) {
  return Create(out, [&] {
    Frame frame{.time_s = time_s, .image = From(image)};
    const int width = frame.image.width(), height = frame.image.height();
    frame.camera = camera != nullptr ? From(camera, width, height) : Camera::Guess(width, height);
    frame.Validate();
    return Keyframe{std::move(frame)};
  });
}

ft_status ft_frame_copy(const ft_frame* frame, ft_frame** out) {
  return Create(out, [&] { return Unwrap(frame); });
}

void ft_frame_destroy(ft_frame* frame) { Destroy(frame); }

ft_status ft_frame_set_orientation(ft_frame* frame, int32_t quarter_turns_clockwise,
                                   int32_t mirrored) {
  return Edit(frame,
              [&](Frame& copy) { copy.orientation = {quarter_turns_clockwise, mirrored != 0}; });
}

ft_status ft_frame_set_camera_id(ft_frame* frame, int32_t camera_id) {
  return Guard([&] { Unwrap(frame).frame.camera_id = camera_id; });
}

ft_status ft_frame_set_index(ft_frame* frame, int64_t index) {
  return Guard([&] { Unwrap(frame).frame.index = index; });
}

ft_status ft_frame_set_image(ft_frame* frame, const ft_image* image) {
  return Edit(frame, [&](Frame& copy) { copy = WithImage(copy, From(image)); });
}

ft_status ft_frame_make_upright(ft_frame* frame) {
  return Edit(frame, [&](Frame& copy) {
    if (Unwrap(frame).cam_from_object)
      Refuse("make a frame upright before setting its object pose");
    copy = Upright(copy);
  });
}

ft_status ft_frame_set_depth(ft_frame* frame, const ft_depth* depth, const ft_camera* camera) {
  return Edit(frame, [&](Frame& copy) {
    copy.depth.reset();
    if (depth != nullptr) copy.depth = From(depth, camera, &copy.camera);
  });
}

ft_status ft_frame_set_mask(ft_frame* frame, const ft_mask* mask) {
  return Edit(frame, [&](Frame& copy) {
    copy.mask.reset();
    if (mask != nullptr) copy.mask = From(mask);
  });
}

ft_status ft_frame_set_hands(ft_frame* frame, const ft_hand* hands, size_t count) {
  return Edit(frame, [&](Frame& copy) {
    std::vector<Hand> list;
    for (const ft_hand& hand : ReadArray(hands, count, "hands")) list.push_back(HandFrom(hand));
    copy.hands = hands != nullptr ? std::optional(std::move(list)) : std::nullopt;
  });
}

ft_status ft_frame_set_device_pose(ft_frame* frame, const double world_from_cam[16]) {
  return Edit(frame, [&](Frame& copy) {
    copy.world_from_cam = PoseFrom(world_from_cam, "world_from_cam");
  });
}

ft_status ft_frame_set_object_pose(ft_frame* frame, const double cam_from_object[16]) {
  return Guard(
      [&] { Unwrap(frame).cam_from_object = PoseFrom(cam_from_object, "cam_from_object"); });
}

ft_status ft_frame_get_info(const ft_frame* frame, ft_frame_info* info) {
  return Guard([&] {
    const Frame& ours = Unwrap(frame).frame;
    Write({.index = ours.index,
           .time_s = ours.time_s,
           .hand_count = ours.hands ? ours.hands->size() : 0,
           .camera_id = ours.camera_id,
           .quarter_turns_clockwise = ours.orientation.quarter_turns_clockwise,
           .mirrored = ours.orientation.mirrored,
           .has_depth = ours.depth.has_value(),
           .has_mask = ours.mask.has_value(),
           .has_hands = ours.hands.has_value(),
           .has_device_pose = ours.world_from_cam.has_value(),
           .has_object_pose = Unwrap(frame).cam_from_object.has_value()},
          info, "info");
  });
}

ft_status ft_frame_get_image(const ft_frame* frame, ft_image* rgb, ft_camera* camera) {
  return Guard([&] {
    Write(ViewOf(Unwrap(frame).frame.image), rgb, "rgb");
    WriteIfWanted(ViewOf(Unwrap(frame).frame.camera), camera, "camera");
  });
}

ft_status ft_frame_get_depth(const ft_frame* frame, ft_depth* depth, ft_camera* camera) {
  return Guard([&] {
    const DepthMap& map = Part(Unwrap(frame).frame.depth, "depth");
    Write(ViewOf(map), depth, "depth");
    WriteIfWanted(ViewOf(map.camera), camera, "camera");
  });
}

ft_status ft_frame_get_mask(const ft_frame* frame, ft_mask* mask) {
  return Guard([&] { Write(ViewOf(Part(Unwrap(frame).frame.mask, "mask")), mask, "mask"); });
}

ft_status ft_frame_get_hand(const ft_frame* frame, size_t index, ft_hand* hand) {
  return Guard([&] {
    const Hand& ours = At(Part(Unwrap(frame).frame.hands, "hands"), index, "hand");
    ft_hand view{.confidence = ours.confidence, .id = ours.id};
    for (int i = 0; i < Hand::kJoints; ++i) std::ranges::copy(ours.joints_px[i], view.joints_px[i]);
    Write(view, hand, "hand");
  });
}

ft_status ft_frame_get_device_pose(const ft_frame* frame, double world_from_cam[16]) {
  return Guard([&] {
    RowMajorPose::Map(&Require(world_from_cam, "world_from_cam")) =
        Part(Unwrap(frame).frame.world_from_cam, "device pose").matrix();
  });
}

ft_status ft_frame_get_object_pose(const ft_frame* frame, double cam_from_object[16]) {
  return Guard([&] {
    RowMajorPose::Map(&Require(cam_from_object, "cam_from_object")) =
        Part(Unwrap(frame).cam_from_object, "object pose").matrix();
  });
}

ft_status ft_recording_open(const char* path, ft_recording** out) {
  return Create(out, [&] { return OpenRecording(RequireText(path, "path")); });
}

ft_status ft_recording_next(ft_recording* recording, ft_frame** out) {
  return Create(out, [&]() -> std::optional<Keyframe> {
    std::optional<Frame> frame = Unwrap(recording)->Next();
    if (!frame) return std::nullopt;
    return Keyframe{*std::move(frame)};
  });
}

void ft_recording_destroy(ft_recording* recording) { Destroy(recording); }
