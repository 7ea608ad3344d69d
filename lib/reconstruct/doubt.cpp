#include "reconstruct/doubt.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "core/parallel.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr double kMaskBiasPx = 0.4;  // What all masks may share, so that it shows in no misfit.
constexpr double kSharedMisfit =
    0.7;  // The share of the outlines' misfit that may not average out.
// How far the surface may lie from its estimate, as a share of the food's radius.
constexpr double kHollowSigma = 0.012;  // Where only outlines bound it, and would miss a hollow.
constexpr double kUnseenSigma = 0.25;   // Where no view shows it, times the root of that share.
// Of an estimated focal length. It bends the shape only as far as the food is near for its size.
constexpr double kFocalSigma = 0.2;

// Whether a sample lies near each vertex.
std::vector<bool> Measured(const Grid& field, std::span<const Sample> samples, const Mesh& mesh) {
  constexpr int kBlock = 4;
  const auto block = [&](const Eigen::Vector3d& point) {
    return field.Index(
        field.Coordinates(point).max(0).min(field.size.cast<double>() - 1).cast<int>() / kBlock);
  };
  std::vector<bool> occupied(field.values.size());
  for (const Sample& sample : samples) {
    if (std::abs(field.At(sample.position)) < field.spacing) {
      occupied[block(sample.position)] = true;
    }
  }
  std::vector<bool> measured;
  measured.reserve(mesh.vertices.size());
  for (const Eigen::Vector3d& vertex : mesh.vertices) measured.push_back(occupied[block(vertex)]);
  return measured;
}

// One standard deviation of the outlines' distance from the surface. It is more if a part was lost,
// which most views then reach far beyond, unlike the few whose masks took in something else.
std::optional<double> Misfit(std::span<const OutlineRays> outlines, const Grid& field) {
  std::vector<std::vector<double>> by_view(outlines.size());
  ParallelFor(outlines.size(),
              [&](int i) { by_view[i] = Graze(outlines.subspan(i, 1), field).misses; });
  std::vector<double> all;
  std::vector<double> furthest;
  for (std::vector<double>& misses : by_view) {
    if (misses.empty()) continue;
    for (double& miss : misses) miss = std::abs(miss);
    all.insert(all.end(), misses.begin(), misses.end());
    furthest.push_back(Quantile(misses, 0.95));
  }
  if (all.empty()) return std::nullopt;
  return std::max(Quantile(all, 0.68), Median(furthest) / 4);
}

// Poses that few features hold were fitted to the outlines, and hide up to half of their misfit.
double PoseFreedom(const Trajectory& trajectory) {
  constexpr double kFewFeatures = 25;  // In a view.
  double sightings = 0;
  for (const SurfacePoint& point : trajectory.points) sightings += point.sightings.size();
  return 1 + 1 / (1 + std::pow(sightings / trajectory.keyframes.size() / kFewFeatures, 2));
}

}  // namespace

void Assess(const Grid& field, std::span<const OutlineRays> outlines,
            std::span<const Sample> measured, const std::vector<bool>& seen,
            const Trajectory& trajectory, Surface& surface) {
  const Mesh& mesh = surface.mesh;
  const std::vector<bool> is_measured = Measured(field, measured, mesh);
  double area = 0;
  double unseen_area = 0;
  double unmeasured_area = 0;
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Eigen::Vector3d normal =
        (mesh.vertices[b] - mesh.vertices[a]).cross(mesh.vertices[c] - mesh.vertices[a]) / 2;
    volume += normal.dot(mesh.vertices[a]) / 3;
    area += normal.norm();
    if (!seen[a]) unseen_area += normal.norm();
    if (!is_measured[a]) unmeasured_area += normal.norm();
  }
  const double radius = std::cbrt(volume * 3 / (4 * std::numbers::pi));
  surface.seen_fraction = 1 - unseen_area / area;

  const double misfit = Misfit(outlines, field).value_or(radius);
  surface.outline_error = misfit / radius;

  double pixel_size = 0;
  double perspective = 0;
  for (const OutlineRays& outline : outlines) {
    const double distance = (field.Centre() - outline.origin).norm();
    pixel_size += distance * outline.step_rad / outlines.size();
    perspective += radius / distance / outlines.size();
  }
  surface.volume_sigma =
      std::hypot(area * std::hypot(kMaskBiasPx * pixel_size,
                                   kSharedMisfit * PoseFreedom(trajectory) * misfit),
                 unmeasured_area * kHollowSigma * radius,
                 unseen_area * kUnseenSigma * radius * std::sqrt(unseen_area / area)) /
      volume;
  if (trajectory.keyframes[0].frame.camera.focal_is_guess) {
    surface.volume_sigma = std::hypot(surface.volume_sigma, kFocalSigma * perspective);
  }
}

}  // namespace foodtrack
