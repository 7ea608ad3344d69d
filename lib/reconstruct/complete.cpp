#include "reconstruct/complete.h"

#include <algorithm>
#include <cmath>

#include "reconstruct/appearance.h"

namespace foodtrack {
namespace {

// Lowers the values to their convex envelope.
void MakeConvex(std::span<float* const> line) {
  std::vector<int> corners;
  corners.reserve(line.size());
  const auto slope = [&](int from, int to) { return (*line[to] - *line[from]) / (to - from); };
  for (int i = 0; i < std::ssize(line); ++i) {
    while (corners.size() >= 2 &&
           slope(corners.end()[-2], corners.back()) >= slope(corners.back(), i)) {
      corners.pop_back();
    }
    corners.push_back(i);
  }
  for (std::size_t next = 1; next < corners.size(); ++next) {
    const int from = corners[next - 1];
    const float rate = slope(from, corners[next]);
    for (int i = from + 1; i < corners[next]; ++i) *line[i] = *line[from] + rate * (i - from);
  }
}

// A convex solid's distance is convex along every line. The grid's 13 directions come near enough.
// No chord is drawn through space that was seen to be empty, so a bent food stays bent.
Grid ConvexHull(Grid field, const Grid& hull) {
  const auto holds = [&](const Eigen::Array3i& cell) {
    return (cell >= 0).all() && (cell < field.size).all() &&
           hull.values[field.Index(cell)] < field.spacing;
  };
  std::vector<float*> line;
  for (int code = 14; code < 27; ++code) {
    const Eigen::Array3i step(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
    for (std::size_t i = 0; i < field.values.size(); ++i) {
      Eigen::Array3i cell = field.Cell(i);
      if (!holds(cell) || holds(cell - step)) continue;
      for (line.clear(); holds(cell); cell += step)
        line.push_back(&field.values[field.Index(cell)]);
      MakeConvex(line);
    }
  }
  return field;
}

}  // namespace

std::vector<Sample> CompleteHidden(std::span<const Keyframe> keyframes, const Grid& hull,
                                   const Grid& field) {
  constexpr double kTrust = 0.3;
  const Grid bound = Resample(hull, field, 0);
  Grid full = ConvexHull(field, bound);
  for (std::size_t i = 0; i < full.values.size(); ++i) {
    full.values[i] = std::max(full.values[i], bound.values[i]);
  }
  const Witnesses witnesses(keyframes);
  std::vector<Sample> samples;
  for (std::size_t i = 0; i < full.values.size(); ++i) {
    if (std::abs(full.values[i]) > full.spacing / 2) continue;
    const Eigen::Vector3d node = full.Position(full.Cell(i).cast<double>());
    const Eigen::Vector3d normal = full.Gradient(node).normalized();
    const Eigen::Vector3d point = node - full.values[i] * normal;
    const double notch = std::min(1.0, field.At(point) / field.spacing);
    if (notch <= 0 || witnesses.ColorAt(point, full, 0.4)) continue;
    samples.push_back(
        {point, normal, static_cast<float>(kTrust * notch * full.spacing * full.spacing), true});
  }
  return samples;
}

}  // namespace foodtrack
