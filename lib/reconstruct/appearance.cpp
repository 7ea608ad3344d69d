#include "reconstruct/appearance.h"

#include <algorithm>
#include <optional>

#include "core/parallel.h"
#include "view/pixels.h"

namespace foodtrack {
namespace {

using Color = std::array<std::uint8_t, 3>;

struct Witness {
  const Keyframe* keyframe;
  Eigen::Vector3d position;
};

// The colour in the most frontal keyframes in which nothing hides the point.
std::optional<Color> ColorAt(const Eigen::Vector3d& point, std::span<const Witness> witnesses,
                             const Grid& field) {
  constexpr double kMinFacing = 0.2;
  constexpr int kBlended = 3;
  const Eigen::Vector3d normal = field.Gradient(point).normalized();
  std::vector<std::pair<double, const Witness*>> facing;
  for (const Witness& witness : witnesses) {
    const double cosine = (witness.position - point).normalized().dot(normal);
    if (cosine > kMinFacing) facing.emplace_back(-cosine, &witness);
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

}  // namespace

std::vector<bool> Paint(std::span<const Keyframe> keyframes, const Grid& field, Mesh& mesh) {
  std::vector<Witness> witnesses;
  for (const Keyframe& keyframe : keyframes) {
    if (!CanMeasure(keyframe)) continue;
    witnesses.push_back({&keyframe, keyframe.cam_from_object->inverse().translation()});
  }
  std::vector<std::optional<Color>> colors(mesh.vertices.size());
  ParallelFor(colors.size(),
              [&](int i) { colors[i] = ColorAt(mesh.vertices[i], witnesses, field); });
  std::vector<bool> seen;
  for (const std::optional<Color>& color : colors) {
    seen.push_back(color.has_value());
    mesh.colors.push_back(color.value_or(Color{128, 128, 128}));
  }
  return seen;
}

}  // namespace foodtrack
