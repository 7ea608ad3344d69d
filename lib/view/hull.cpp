#include "view/hull.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "view/pixels.h"
#include "view/sight_lines.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

struct Carver {
  const Keyframe* keyframe;
  BackgroundDistance distance_px;
};

// A cube around the point that is nearest to all lines of sight through the masks' middles.
Grid SearchBox(std::span<const Carver> silhouettes) {
  constexpr int kSide = 41;
  SightLines lines;
  for (const Carver& each : silhouettes) {
    const Frame& frame = each.keyframe->frame;
    lines.Add(*each.keyframe->cam_from_object, frame.camera.Unproject(FoodDisc(frame).centre_px));
  }
  const Eigen::Vector3d centre = lines.Meeting();

  std::vector<double> reaches;
  for (const Carver& each : silhouettes) {
    const Frame& frame = each.keyframe->frame;
    const cv::Rect box = cv::boundingRect(Pixels(frame, kFood));
    reaches.push_back(std::hypot(box.width, box.height) / 2 / frame.camera.focal_px.x() *
                      (*each.keyframe->cam_from_object * centre).z());
  }
  const double reach = 1.3 * Quantile(reaches, 0.9);
  return {.object_from_grid = Rigid3d(Eigen::Translation3d(centre.array() - reach)),
          .spacing = 2 * reach / (kSide - 1),
          .size = Eigen::Array3i::Constant(kSide)};
}

Grid Coarsened(const Grid& finest, int level) {
  return {.object_from_grid = finest.object_from_grid,
          .spacing = finest.spacing * (1 << level),
          .size = (finest.size - 1) / (1 << level) + 1};
}

// The distance outside the hull at each point. A few views may carve only `leeway` deeper than all
// the others, so that wrong masks or poses do no harm, yet a rare view along a flat face still
// counts.
Eigen::ArrayXf Distances(std::span<const Carver> silhouettes, const Eigen::MatrixX3f& points,
                         float leeway, float least) {
  constexpr int kMaxPassedOver = 3;
  const int passed_over = std::min<int>(kMaxPassedOver, silhouettes.size() / 15);
  // For each point, the largest distances so far, in falling order.
  Eigen::ArrayXXf largest = Eigen::ArrayXXf::Constant(passed_over + 1, points.rows(), least);
  Eigen::ArrayX3f seen(points.rows(), 3);  // The pixel and the depth.
  for (const auto& [keyframe, distance_px] : silhouettes) {
    const Camera& camera = keyframe->frame.camera;
    const Eigen::Isometry3f pose = keyframe->cam_from_object->cast<float>();
    const auto along = [&](int axis) {
      return pose(axis, 0) * points.col(0).array() + pose(axis, 1) * points.col(1).array() +
             pose(axis, 2) * points.col(2).array() + pose(axis, 3);
    };
    const Eigen::Vector2f focal = camera.focal_px.cast<float>();
    seen.col(2) = along(2);
    for (const int axis : {0, 1}) {
      seen.col(axis) =
          focal[axis] * along(axis) / seen.col(2) + static_cast<float>(camera.centre_px[axis]);
    }
    for (int i = 0; i < points.rows(); ++i) {
      const float x = seen(i, 0);
      const float y = seen(i, 1);
      if (!(seen(i, 2) > 0 && x >= 0 && y >= 0 && x <= camera.width - 1 &&
            y <= camera.height - 1)) {
        continue;
      }
      float distance = distance_px.At(x, y) * seen(i, 2) / focal.x();
      if (distance <= largest(passed_over, i)) continue;
      for (float& kept : largest.col(i)) {
        if (distance > kept) std::swap(distance, kept);
      }
    }
  }
  return largest.row(0).min(largest.row(passed_over) + leeway);
}

// Carves every fourth sample, and then halves the step twice, but only near the surface.
void Carve(std::span<const Carver> silhouettes, Grid& grid) {
  constexpr double kLeeway = 0.012;  // Of the box's mean side.
  constexpr int kCoarsest = 2;
  constexpr std::size_t kBatch = 512;
  const float leeway = kLeeway * grid.spacing * std::cbrt(grid.size.prod());
  const float least = -grid.spacing * grid.size.maxCoeff();
  Grid level = Coarsened(grid, kCoarsest);
  level.values.assign(level.size.prod(), 0);
  for (int halvings = kCoarsest; halvings >= 0; --halvings) {
    if (halvings < kCoarsest) level = Resample(level, grid, halvings);
    std::vector<std::size_t> near;
    for (std::size_t i = 0; i < level.values.size(); ++i) {
      if (std::abs(level.values[i]) < 2 * level.spacing) near.push_back(i);
    }
    ParallelFor((near.size() + kBatch - 1) / kBatch, [&](int batch) {
      const std::size_t first = batch * kBatch;
      Eigen::MatrixX3f points(std::min(kBatch, near.size() - first), 3);
      for (int i = 0; i < points.rows(); ++i) {
        points.row(i) = level.Position(level.Cell(near[first + i]).cast<double>()).cast<float>();
      }
      const Eigen::ArrayXf distances = Distances(silhouettes, points, leeway, least);
      for (int i = 0; i < points.rows(); ++i) level.values[near[first + i]] = distances[i];
    });
  }
  grid = std::move(level);
}

// Whether the point shows as food in a fair share of views, rather than merely not as background.
bool OftenFood(std::span<const Carver> silhouettes, const Eigen::Vector3d& point) {
  const auto votes = std::ranges::count_if(silhouettes, [&](const Carver& each) {
    const Frame& frame = each.keyframe->frame;
    return LabelAt(frame, frame.camera.Project(*each.keyframe->cam_from_object * point)) == kFood;
  });
  return votes > 0.15 * silhouettes.size();
}

// A box along the points' principal axes.
Grid BoxAround(const std::vector<Eigen::Vector3d>& points, double margin, int samples) {
  const Eigen::Map<const Eigen::Matrix3Xd> cloud(points.front().data(), 3, std::ssize(points));
  const Eigen::Matrix3Xd centred = cloud.colwise() - cloud.rowwise().mean();
  Eigen::Matrix3d axes =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(centred * centred.transpose()).eigenvectors();
  axes.col(0).swap(axes.col(2));
  axes.col(2) = axes.col(0).cross(axes.col(1));
  const Eigen::Matrix3Xd along = axes.transpose() * cloud;
  const Eigen::Array3d low = along.rowwise().minCoeff().array() - margin;
  const Eigen::Array3d extent = along.rowwise().maxCoeff().array() + margin - low;

  Grid grid;
  grid.spacing = std::cbrt(extent.prod() / samples);
  // One more than a multiple of eight, so that the grid can be halved three times.
  grid.size = (extent / grid.spacing / 8).ceil().cast<int>() * 8 + 1;
  grid.object_from_grid.linear() = axes;
  grid.object_from_grid.translation() =
      axes * (low + (extent - (grid.size - 1).cast<double>() * grid.spacing) / 2).matrix();
  return grid;
}

}  // namespace

float Grid::AtCoordinates(const Eigen::Array3d& wanted) const {
  const Eigen::Array3d inside = wanted.max(0).min(size.cast<double>() - 1.000001);
  const Eigen::Array3i cell = inside.cast<int>();
  const Eigen::Array3f share = (inside - cell.cast<double>()).cast<float>();
  const float* corner = &values[Index(cell)];
  const auto mix = [](float a, float b, float t) { return a + t * (b - a); };
  const auto in_plane = [&](const float* v) {
    return mix(mix(v[0], v[1], share.x()), mix(v[size.x()], v[size.x() + 1], share.x()), share.y());
  };
  return mix(in_plane(corner), in_plane(corner + size.x() * size.y()), share.z()) +
         (wanted - inside).matrix().norm() * spacing;
}

Eigen::Vector3d Grid::Gradient(const Eigen::Vector3d& point) const {
  Eigen::Vector3d gradient;
  for (int axis = 0; axis < 3; ++axis) {
    const Eigen::Vector3d step = Eigen::Vector3d::Unit(axis) * spacing;
    gradient[axis] = (At(point + step) - At(point - step)) / (2 * spacing);
  }
  return gradient;
}

Grid::Pass Grid::Approach(const Eigen::Vector3d& origin, const Eigen::Vector3d& direction,
                          double slack) const {
  constexpr int kMaxSteps = 256;
  const double middle = (Centre() - origin).dot(direction);
  const double reach = HalfDiagonal();
  const double step = std::clamp(spacing, 2 * reach / (kMaxSteps - 1), reach / 30);
  std::array<std::array<float, 2>, kMaxSteps> profile;  // Along the ray, and the value there.
  int count = 0;
  const Eigen::Array3d start = Coordinates(origin);
  const Eigen::Array3d rate = Coordinates(origin + direction) - start;
  Pass pass{std::numeric_limits<double>::infinity(), middle + reach, middle - reach};
  for (double t = middle - reach; t < middle + reach && count < kMaxSteps;) {
    const double value = AtCoordinates(start + t * rate);
    profile[count++] = {static_cast<float>(t), static_cast<float>(value)};
    pass.distance = std::min(pass.distance, value);
    t += std::max(step, 0.7 * (value - std::min(pass.distance, 0.0) - 2 * step));
  }
  for (const auto& [t, value] : std::span(profile).first(count)) {
    if (value > std::max(pass.distance, 0.0) + slack) continue;
    pass.from = std::min<double>(pass.from, t);
    pass.to = t;
  }
  return pass;
}

std::optional<double> Grid::Cast(const Eigen::Vector3d& origin,
                                 const Eigen::Vector3d& direction) const {
  const Eigen::Array3d start = Coordinates(origin);
  const Eigen::Array3d rate = Coordinates(origin + direction) - start;
  const Eigen::Array3d to_low = -start / rate;
  const Eigen::Array3d to_high = (size.cast<double>() - 1 - start) / rate;
  const double end = to_low.max(to_high).minCoeff();
  const double length = direction.norm();
  double t = std::max(0.0, to_low.min(to_high).maxCoeff());
  double value = AtCoordinates(start + t * rate);
  while (t < end && value > 0) {
    const double step = std::max(0.8 * value, 0.5 * spacing) / length;
    const double next = AtCoordinates(start + (t + step) * rate);
    if (next <= 0) return t + step * value / (value - next);
    t += step;
    value = next;
  }
  return t < end ? std::optional(t) : std::nullopt;
}

Grid Resample(const Grid& field, const Grid& finest, int level) {
  Grid grid = Coarsened(finest, level);
  grid.values.resize(grid.size.prod());
  const double step = grid.spacing / field.spacing;
  ParallelFor(grid.size.z(), [&](int z) {
    float* value = &grid.values[grid.Index({0, 0, z})];
    for (int y = 0; y < grid.size.y(); ++y) {
      for (int x = 0; x < grid.size.x(); ++x)
        *value++ = field.AtCoordinates(step * Eigen::Array3d(x, y, z));
    }
  });
  return grid;
}

bool CanMeasure(const Keyframe& keyframe) {
  return keyframe.cam_from_object && keyframe.frame.mask && !keyframe.frame.mask->is_interpolated;
}

std::optional<Grid> VisualHull(std::span<const Keyframe> keyframes, int samples) {
  std::vector<Carver> silhouettes;
  for (const Keyframe& keyframe : keyframes) {
    if (CanMeasure(keyframe)) silhouettes.push_back({&keyframe});
  }
  if (silhouettes.size() < 2) return std::nullopt;
  ParallelFor(silhouettes.size(), [&](int i) {
    silhouettes[i].distance_px = BackgroundDistance(silhouettes[i].keyframe->frame);
  });

  Grid coarse = SearchBox(silhouettes);
  if (!(coarse.spacing > 0) || !coarse.object_from_grid.translation().allFinite()) {
    return std::nullopt;
  }
  Carve(silhouettes, coarse);
  std::vector<Eigen::Vector3d> inside;
  for (std::size_t i = 0; i < coarse.values.size(); ++i) {
    if (coarse.values[i] > 0.3 * coarse.spacing) continue;
    const Eigen::Vector3d point = coarse.Position(coarse.Cell(i).cast<double>());
    if (OftenFood(silhouettes, point)) inside.push_back(point);
  }
  if (inside.size() < 8) return std::nullopt;
  Grid hull = BoxAround(inside, 2 * coarse.spacing, samples);
  Carve(silhouettes, hull);
  return hull;
}

}  // namespace foodtrack
