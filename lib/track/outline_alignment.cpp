#include "track/outline_alignment.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <vector>

#include "core/parallel.h"
#include "track/tangents.h"
#include "view/coverage.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr int kViewsPerScene = 8;
constexpr int kIterations = 12;
constexpr double kFinalTolerance = 0.03;  // Of the food's radius.

// A turn of the later scene, a shift in units of the food's radius, and the logarithm of a scale.
using Change = Eigen::Matrix<double, 7, 1>;

std::vector<View> SomeViews(const Scene& scene) {
  std::vector<View> all;
  std::ranges::copy_if(scene.views, std::back_inserter(all),
                       [](const View& view) { return !view.outline.empty(); });
  return EvenChoice(all, kViewsPerScene);
}

class Search {
 public:
  Search(const Scene& earlier, const Scene& later)
      : earlier_(SomeViews(earlier)), later_(SomeViews(later)), radius_(Radius(earlier)) {}

  // Gauss-Newton, with a tolerance that narrows. Returns the cost.
  double Improve(Eigen::Affine3d& similarity) const {
    constexpr double kStep = 1e-3;
    for (int i = 0; i < kIterations; ++i) {
      const double tolerance = kFinalTolerance * std::pow(1.25, kIterations - 1 - i);
      const Eigen::ArrayXd misses = Misses(similarity);
      Eigen::Array<double, Eigen::Dynamic, 7> slopes(misses.size(), 7);
      for (int k = 0; k < 7; ++k) {
        slopes.col(k) = (Misses(Changed(similarity, kStep * Change::Unit(k))) - misses) / kStep;
      }
      const Eigen::ArrayXd weights = (1 + (misses / tolerance).square()).rsqrt();
      const auto usable = slopes.isFinite().rowwise().all().eval();
      const Eigen::MatrixXd jacobian =
          usable.replicate<1, 7>().select(slopes.colwise() * weights, 0);
      const Eigen::VectorXd residuals = usable.select(misses * weights, 0);
      const Eigen::Matrix<double, 7, 7> normal =
          jacobian.transpose() * jacobian + 0.3 * Eigen::Matrix<double, 7, 7>::Identity();
      similarity = Changed(similarity, -normal.ldlt().solve(jacobian.transpose() * residuals));
    }
    // A tangent that cannot be tested counts as a fair miss, so that hiding them all is no gain.
    const Eigen::ArrayXd misses = Misses(similarity) / kFinalTolerance;
    return misses.isFinite().select(misses, 1).square().log1p().mean();
  }

 private:
  Eigen::Affine3d Changed(const Eigen::Affine3d& similarity, const Change& change) const {
    return Eigen::Translation3d(radius_ * change.segment<3>(3)) *
           Eigen::Scaling(std::exp(change[6])) *
           Eigen::AngleAxisd(change.head<3>().norm(), change.head<3>().normalized()) * similarity;
  }

  // In units of the food's radius; NaN for a tangent that is hidden or does not exist.
  Eigen::ArrayXd Misses(const Eigen::Affine3d& similarity) const {
    Eigen::ArrayXd misses(2 * earlier_.size() * later_.size());
    int i = 0;
    for (const View& after : later_) {
      const Rigid3d pose = Reframed(after.cam_from_object, similarity);
      for (const View& before : earlier_) {
        for (const double excess :
             TangentExcess(before.posed_outline(), {after.outline, after.camera(), pose})) {
          misses[i++] = excess / before.disc.radius_px;
        }
      }
    }
    return misses;
  }

  std::vector<View> earlier_;
  std::vector<View> later_;
  double radius_;
};

}  // namespace

Eigen::Affine3d AlignOutlines(const Scene& earlier, const Scene& later) {
  constexpr double kCostPerSquareRad = 0.05;
  const Rigid3d& last = earlier.views.back().cam_from_object;
  const Rigid3d& first = later.views.front().cam_from_object;
  const Eigen::Affine3d still(last.linear().transpose() * first.linear() * last.translation().z() /
                              first.translation().z());

  std::vector<Eigen::Affine3d> starts{still};
  for (const double angle_rad : {0.6, 1.2}) {
    for (const Eigen::Vector3d& axis : SphereDirections(static_cast<int>(25 * angle_rad))) {
      starts.push_back(Eigen::AngleAxisd(angle_rad, axis) * still);
    }
  }
  const Search search(earlier, later);
  std::vector<double> costs(starts.size());
  ParallelFor(starts.size(), [&](int i) {
    costs[i] = search.Improve(starts[i]);
    costs[i] +=
        kCostPerSquareRad *
        std::pow(Eigen::AngleAxisd(starts[i].rotation() * still.rotation().transpose()).angle(), 2);
    costs[i] += std::pow(std::log(starts[i].linear().norm() / still.linear().norm()), 2);
  });

  return starts[std::ranges::min_element(costs) - costs.begin()];
}

}  // namespace foodtrack
