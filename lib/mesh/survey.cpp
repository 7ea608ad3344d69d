#include "mesh/survey.h"

#include <algorithm>
#include <numbers>

#include "mesh/cgal.h"

namespace foodtrack {
namespace {

constexpr int kSamples = 30'000;
constexpr double kClearlyInside = 0.75;
constexpr double kClearlyOutside = 0.25;

// Two layers that face one way double the winding number, but hide no more of the sky than one.
double BlockedShare(const cgal::Search& search, const Eigen::Vector3d& point, double size) {
  // The corners of an icosahedron.
  constexpr double kPhi = std::numbers::phi;
  int blocked = 0;
  for (int ray = 0; ray < 12; ++ray) {
    Eigen::Vector3d direction = Eigen::Vector3d::Zero();
    direction[ray / 4] = ray % 2 == 0 ? 1 : -1;
    direction[(ray / 4 + 1) % 3] = ray % 4 < 2 ? kPhi : -kPhi;
    blocked += search.RayHits(point, size * direction);
  }
  return blocked / 12.0;
}

}  // namespace

Survey::Survey(const Mesh& surface) {
  // Roberts's R3 sequence fills a box more evenly than chance, and lines up with no wall.
  const Eigen::Array3d stride(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);
  const Eigen::AlignedBox3d bounds = Bounds(surface);
  const WindingNumber winding(surface);
  const cgal::Search search(surface);
  for (int i = 1; i <= kSamples; ++i) {
    const Eigen::Array3d share = i * stride - (i * stride).floor();
    const Eigen::Vector3d point = bounds.min().array() + share * bounds.sizes().array();
    double number = winding.At(point);
    if (number > kClearlyInside) {
      number = std::min(number, BlockedShare(search, point, bounds.diagonal().norm()));
    }
    samples_.push_back({point, number});
  }
}

double Survey::Enclosure(const Mesh& capped) const {
  const WindingNumber winding(capped);
  double sum = 0;
  int count = 0;
  for (const Sample& sample : samples_) {
    if (sample.winding < kClearlyInside && winding.At(sample.point) < 0.5) continue;
    sum += std::min(sample.winding, 1.0);
    ++count;
  }
  return sum / std::max(count, 1);
}

double Survey::Disagreement(const Mesh& solid) const {
  const WindingNumber winding(solid);
  int inside_count = 0;
  int wrong_count = 0;
  for (const Sample& sample : samples_) {
    const bool inside = winding.At(sample.point) > 0.5;
    inside_count += inside;
    wrong_count += inside ? sample.winding < kClearlyOutside : sample.winding > kClearlyInside;
  }
  return static_cast<double>(wrong_count) / std::max(inside_count, 1);
}

}  // namespace foodtrack
