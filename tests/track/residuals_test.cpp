#include "track/residuals.h"

#include <gtest/gtest.h>

#include "synthetic/shot.h"
#include "track/odometry.h"

namespace foodtrack {
namespace {

using namespace synthetic;

class Residuals : public testing::Test {
 protected:
  static View ViewAt(double time_s) {
    const auto [frame, cam_from_object] = Render({}, time_s);
    View view = MakeView(frame, FoodDisc(frame), {}, {});
    view.cam_from_object = Eigen::Translation3d(0.004, -0.003, 0.01) * *cam_from_object;
    return view;
  }

  /// Compares each derivative with a central difference.
  void ExpectTrueSlopes(const ceres::CostFunction& term, std::vector<double*> blocks,
                        double tolerance = 1e-5) {
    constexpr double kStep = 1e-6;
    const auto evaluate = [&](double** jacobians) {
      first.Update();
      second.Update();
      Eigen::VectorXd residuals(term.num_residuals());
      EXPECT_TRUE(term.Evaluate(blocks.data(), residuals.data(), jacobians));
      return residuals;
    };
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      Eigen::MatrixXd slopes(term.parameter_block_sizes()[block], term.num_residuals());
      std::vector<double*> jacobians(blocks.size());
      jacobians[block] = slopes.data();
      ASSERT_NE(evaluate(jacobians.data())[0], 0);
      for (int i = 0; i < slopes.rows(); ++i) {
        blocks[block][i] += kStep;
        const Eigen::VectorXd after = evaluate(nullptr);
        blocks[block][i] -= 2 * kStep;
        const Eigen::VectorXd expected = (after - evaluate(nullptr)) / (2 * kStep);
        blocks[block][i] += kStep;
        EXPECT_LE((slopes.row(i).transpose() - expected).norm(), tolerance * slopes.norm())
            << "block " << block << ", value " << i;
      }
    }
  }

  View first_view = ViewAt(0.7);
  View second_view = ViewAt(1.9);
  residuals::Pose first{first_view.cam_from_object};
  residuals::Pose second{second_view.cam_from_object};
  Bead bead{0.03, 0.01, -0.01, 0.03};
  double zoom = 1.05;
};

TEST_F(Residuals, OfPointsHaveTrueDerivatives) {
  EXPECT_TRUE(first.cam_from_object.isApprox(first_view.cam_from_object));
  ExpectTrueSlopes(residuals::Reprojection(first, {0.1, 0.2, 1}, 3),
                   {first.values.data(), bead.data(), &zoom});
  ExpectTrueSlopes(residuals::Depth(first, 0.05, 0.7, 3), {first.values.data(), bead.data()});
}

TEST_F(Residuals, OfBeadsHaveTrueDerivatives) {
  const Eigen::Vector2d pixel(20, 30);
  const std::vector<double*> blocks{first.values.data(), bead.data(), &zoom};
  ExpectTrueSlopes(residuals::BeadFit(first, first_view, &pixel, 3), blocks);
  // The background's slope is taken over a whole pixel.
  ExpectTrueSlopes(residuals::BeadFit(first, first_view, nullptr, 3), blocks, 0.1);
}

TEST_F(Residuals, OfTangentsHaveTrueDerivatives) {
  for (const double side : {-1.0, 1.0}) {
    ExpectTrueSlopes(
        residuals::Tangency({first, first_view, false}, {second, second_view, false}, side, 3),
        {first.values.data(), second.values.data(), &zoom});
  }
}

}  // namespace
}  // namespace foodtrack
