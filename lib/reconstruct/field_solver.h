#pragma once

#include <Eigen/Core>
#include <vector>

namespace foodtrack {

/// A least-squares problem on a grid whose samples are one unit apart, x fastest:
///   sum of weight * (f - value)^2 + slope_weight * |grad f - slope|^2 + stiffness * |hess f|^2.
/// The targets are stored already multiplied by their weights.
struct FieldProblem {
  explicit FieldProblem(const Eigen::Array3i& size)
      : size(size),
        weight(size.prod()),
        value(size.prod()),
        slope_weight(size.prod()),
        slope(3 * size.prod()) {}

  Eigen::Array3i size;
  std::vector<float> weight;
  std::vector<float> value;
  std::vector<float> slope_weight;
  std::vector<float> slope;  ///< All of x, then of y, then of z.
  double stiffness = 1;
};

/// Improves `field` by preconditioned conjugate gradients.
void SolveField(const FieldProblem& problem, int iterations, std::vector<float>& field);

}  // namespace foodtrack
