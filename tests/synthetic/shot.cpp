#include "synthetic/shot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "core/mat.h"

namespace foodtrack::synthetic {
namespace {

constexpr float kWallDepthM = 1;
constexpr double kFingerRadiusM = 0.007;

using Joints = std::array<Eigen::Vector3d, Hand::kJoints>;

// From -1 to 1.
double Hash(const Eigen::Array3i& cell, std::uint32_t seed) {
  std::uint32_t bits = seed;
  for (const int coordinate : cell) {
    bits = (bits ^ static_cast<std::uint32_t>(coordinate)) * 0x9E3779B1U;
    bits ^= bits >> 15;
  }
  return bits / 2147483648.0 - 1;
}

// Smooth blotches of about unit size.
double Blotches(const Eigen::Array3d& point, std::uint32_t seed) {
  const Eigen::Array3d low = point.floor();
  const Eigen::Array3d share = (point - low).square() * (3 - 2 * (point - low));
  double value = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Eigen::Array3i step(corner & 1, corner >> 1 & 1, corner >> 2);
    value += (1 - step.cast<double>() - share).abs().prod() * Hash(low.cast<int>() + step, seed);
  }
  return value;
}

Rigid3d CamFromObject(const Shot& shot, double time_s) {
  const double angle = 2 * std::numbers::pi * (shot.head_start_s + time_s) / kTurnS;
  const Eigen::Vector3d place(0.08 * std::sin(angle), 0.04 * std::cos(angle),
                              1 + 0.05 * std::sin(2 * angle));
  return Eigen::Translation3d(shot.distance_m * place) *
         Eigen::AngleAxisd(0.7 * std::sin(2 * angle), Eigen::Vector3d::UnitX()) *
         Eigen::AngleAxisd(angle, Eigen::Vector3d::UnitY());
}

template <typename ImageType>
void Unshare(ImageType& image) {
  image = AsImage<ImageType>(AsMat(image).clone());
}

std::uint8_t ToByte(double value) { return std::lround(std::clamp(value, 0.0, 255.0)); }

// Draws the solid where it is nearer than what the frame shows. The light stays with the camera.
template <typename Albedo>
void Draw(const Solid& solid, Label label, const Albedo& albedo, Keyframe& keyframe) {
  Frame& frame = keyframe.frame;
  const Rigid3d object_from_cam = keyframe.cam_from_object->inverse();
  const Eigen::Vector3d light =
      object_from_cam.linear() * Eigen::Vector3d(0.3, -0.4, -1).normalized();
  for (int y = 0; y < frame.camera.height; ++y) {
    for (int x = 0; x < frame.camera.width; ++x) {
      const Eigen::Vector3d ray = frame.camera.Unproject({x, y});
      const auto depth = solid.Cast(object_from_cam.translation(), object_from_cam.linear() * ray);
      if (!depth || *depth > frame.depth->depth.at(x, y)) continue;
      frame.depth->depth.at(x, y) = *depth;
      frame.mask->labels.at(x, y) = label;
      const Eigen::Vector3d point = object_from_cam * (*depth * ray);
      const Eigen::Array3d color = albedo(point) * (0.75 + 0.25 * solid.Normal(point).dot(light));
      for (int i = 0; i < 3; ++i) frame.image.at(x, y, i) = ToByte(color[i]);
    }
  }
}

// The fingers run along y to tips at the solid's waist, the thumb opposite the others.
Joints Grip(const Solid& solid, double hand_length_m) {
  // The landmark network's bones from the wrist to a fingertip add up to 0.653 of a hand's length,
  // in a mean in which the thumb counts twice as much as the four fingers together.
  const double finger_m = 0.243 * hand_length_m;
  const double palm_m = 0.41 * hand_length_m;
  constexpr std::array kAzimuthsRad = {-1.57, 0.8, 1.3, 1.8, 2.3};
  Joints joints;
  double spread_squared = 0;
  for (int finger = 0; finger < 5; ++finger) {
    const Eigen::Vector3d out(std::cos(kAzimuthsRad[finger]), 0, std::sin(kAzimuthsRad[finger]));
    const Eigen::Vector3d contact = solid.SurfaceAlong(out);
    const Eigen::Vector3d tip = contact + kFingerRadiusM * solid.Normal(contact);
    for (int i = 0; i < 4; ++i) {
      joints[4 * finger + 4 - i] = tip + Eigen::Vector3d(0, finger_m * i / 3, 0);
    }
    spread_squared += tip.squaredNorm() * (finger == 0 ? 8 : 1) / 12;
  }
  joints[0] = {0, finger_m + std::sqrt(palm_m * palm_m - spread_squared), 0};
  return joints;
}

Solid Fingers(const Joints& joints) {
  const auto distance = [=](const Eigen::Vector3d& point) {
    double nearest_squared = 1;
    for (int tip = 4; tip < Hand::kJoints; tip += 4) {
      Eigen::Vector3d on_bone = joints[tip];
      on_bone.y() = std::clamp(point.y(), joints[tip].y(), joints[tip - 3].y());
      nearest_squared = std::min(nearest_squared, (point - on_bone).squaredNorm());
    }
    return std::sqrt(nearest_squared) - kFingerRadiusM;
  };
  double reach = 0;
  for (int i = 1; i < Hand::kJoints; ++i) reach = std::max(reach, joints[i].norm());
  return {distance, reach + kFingerRadiusM};
}

Hand Landmarks(const Joints& joints, const Keyframe& keyframe) {
  const Camera& camera = keyframe.frame.camera;
  const double wrist_depth = (*keyframe.cam_from_object * joints[0]).z();
  Hand hand;
  for (int i = 0; i < Hand::kJoints; ++i) {
    const Eigen::Vector3d in_cam = *keyframe.cam_from_object * joints[i];
    hand.joints_px[i].head<2>() = camera.Project(in_cam).cast<float>();
    hand.joints_px[i].z() = camera.focal_px.x() * (in_cam.z() / wrist_depth - 1);
  }
  return hand;
}

}  // namespace

Keyframe Render(const Shot& shot, double time_s) {
  const int width = shot.camera.width;
  const int height = shot.camera.height;
  Keyframe keyframe{{.time_s = time_s,
                     .camera = shot.camera,
                     .image = RgbImage(width, height),
                     .depth = DepthMap{shot.camera, FloatImage(width, height)},
                     .mask = Mask{LabelImage(width, height)}},
                    CamFromObject(shot, time_s)};
  AsMat(keyframe.frame.image).setTo(cv::Scalar(30, 60, 30));
  AsMat(keyframe.frame.depth->depth).setTo(kWallDepthM);
  const auto albedo = [&](const Eigen::Vector3d& point) -> Eigen::Array3d {
    const double orange = std::clamp(0.5 + point.x() / 0.02, 0.0, 1.0);
    const double markings = 0.25 * Blotches(point.array() / 0.003, shot.seed) +
                            0.25 * Blotches(point.array() / 0.007, ~shot.seed);
    return (orange * Eigen::Array3d(190, 115, 60) + (1 - orange) * Eigen::Array3d(70, 151, 190)) *
           (1 + shot.markings * markings);
  };
  Draw(shot.solid, kFood, albedo, keyframe);
  return keyframe;
}

Clip Film(const Shot& shot, double start_s, double end_s, double frames_per_s) {
  Clip clip;
  for (auto i = std::lround(start_s * frames_per_s); i < std::lround(end_s * frames_per_s); ++i) {
    clip.push_back(Render(shot, i / frames_per_s));
    clip.back().frame.index = i;
  }
  return clip;
}

Clip Then(Clip first, const Clip& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Clip WithHand(Clip clip, const Solid& solid, double hand_length_mm) {
  const Joints joints = Grip(solid, hand_length_mm / 1000);
  const Solid fingers = Fingers(joints);
  const auto skin = [](const Eigen::Vector3d&) { return Eigen::Array3d(230, 190, 170); };
  for (Keyframe& keyframe : clip) {
    Frame& frame = keyframe.frame;
    Unshare(frame.image);
    Unshare(frame.mask->labels);
    Unshare(frame.depth.value().depth);
    Draw(fingers, kHand, skin, keyframe);
    frame.hands = {Landmarks(joints, keyframe)};
  }
  return clip;
}

Clip WithNoise(Clip clip, const Noise& noise) {
  // Uniform, since the standard library's distributions differ from one maker to the next.
  std::mt19937 bits(noise.seed);
  const auto draw = [&](double sigma) {
    return sigma * std::numbers::sqrt3 * (bits() / 2147483648.0 - 1);
  };
  for (auto& [frame, cam_from_object] : clip) {
    Unshare(frame.image);
    if (frame.depth) Unshare(frame.depth->depth);
    for (int y = 0; y < frame.camera.height; ++y) {
      for (int x = 0; x < frame.camera.width; ++x) {
        for (int i = 0; i < 3; ++i) {
          frame.image.at(x, y, i) = ToByte(frame.image.at(x, y, i) + draw(noise.grey_levels));
        }
        if (frame.depth) frame.depth->depth.at(x, y) += draw(noise.depth_m);
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      cam_from_object->rotate(Eigen::AngleAxisd(draw(noise.pose_rad), Eigen::Vector3d::Unit(axis)));
    }
    if (!frame.hands) continue;
    for (Eigen::Vector3f& joint : frame.hands->at(0).joints_px) {
      for (float& coordinate : joint) coordinate += draw(noise.joint_px);
    }
  }
  return clip;
}

Clip WithoutDepth(Clip clip) {
  for (Keyframe& keyframe : clip) keyframe.frame.depth.reset();
  return clip;
}

Clip InUnitsOf(Clip clip, double meters_per_unit) {
  for (Keyframe& keyframe : clip) keyframe.cam_from_object->translation() /= meters_per_unit;
  return clip;
}

}  // namespace foodtrack::synthetic
