#include "reconstruct/appearance.h"

#include <algorithm>
#include <optional>

#include "core/parallel.h"
#include "view/pixels.h"

namespace foodtrack {

Witnesses::Witnesses(std::span<const Keyframe> keyframes) {
  for (const Keyframe& keyframe : keyframes) {
    if (!CanMeasure(keyframe)) continue;
    witnesses_.push_back({&keyframe, keyframe.cam_from_object->inverse().translation()});
  }
}

std::optional<Color> Witnesses::ColorAt(const Eigen::Vector3d& point, const Grid& field,
                                        double min_facing) const {
  constexpr int kBlended = 3;
  const Eigen::Vector3d normal = field.Gradient(point).normalized();
  std::vector<std::pair<double, const Witness*>> facing;
  facing.reserve(witnesses_.size());
  for (const Witness& witness : witnesses_) {
    const double cosine = (witness.position - point).normalized().dot(normal);
    if (cosine > min_facing) facing.emplace_back(-cosine, &witness);
  }
  std::ranges::sort(facing);

  Eigen::Array3i sum = Eigen::Array3i::Zero();
  int count = 0;
  for (const auto& [cosine, witness] : facing) {
    const Frame& frame = witness->keyframe->frame;
    const Eigen::Vector2d pixel = frame.camera.Project(*witness->keyframe->cam_from_object * point);
    if (LabelAt(frame, pixel) != kFood) continue;
    if (field.Cast(point + 1.5 * field.spacing * normal, witness->position - point)) continue;
    const std::uint8_t* rgb = &frame.image.at(cvRound(pixel.x()), cvRound(pixel.y()));
    sum += Eigen::Array3i(rgb[0], rgb[1], rgb[2]);
    if (++count == kBlended) break;
  }
  if (count == 0) return std::nullopt;
  const Eigen::Array<std::uint8_t, 3, 1> mean = (sum / count).cast<std::uint8_t>();
  return Color{mean[0], mean[1], mean[2]};
}

std::vector<bool> Paint(std::span<const Keyframe> keyframes, const Grid& field, Mesh& mesh) {
  constexpr double kMinFacing = 0.2;
  const Witnesses witnesses(keyframes);
  std::vector<std::optional<Color>> colors(mesh.vertices.size());
  ParallelFor(colors.size(),
              [&](int i) { colors[i] = witnesses.ColorAt(mesh.vertices[i], field, kMinFacing); });
  std::vector<bool> seen;
  for (const std::optional<Color>& color : colors) {
    seen.push_back(color.has_value());
    mesh.colors.push_back(color.value_or(Color{128, 128, 128}));
  }
  return seen;
}

}  // namespace foodtrack
