#include "reconstruct/field_solver.h"

#include <ATen/ATen.h>

#include <array>

namespace foodtrack {
namespace {

// Axis 0 is x, which is a tensor's last dimension.
at::Tensor Part(const at::Tensor& grid, int axis, int skip_first, int skip_last) {
  return grid.narrow(2 - axis, skip_first, grid.size(2 - axis) - skip_first - skip_last);
}

at::Tensor Difference(const at::Tensor& grid, int axis) {
  return Part(grid, axis, 1, 0) - Part(grid, axis, 0, 1);
}

// Adds the transpose of `Difference`, applied to `edges`.
void AddTransposed(const at::Tensor& grid, const at::Tensor& edges, int axis, double factor = 1) {
  Part(grid, axis, 1, 0).add_(edges, factor);
  Part(grid, axis, 0, 1).sub_(edges, factor);
}

at::Tensor OnEdges(const at::Tensor& grid, int axis) {
  return 0.5 * (Part(grid, axis, 1, 0) + Part(grid, axis, 0, 1));
}

// A tensor's own sum depends on the number of threads.
double Dot(const at::Tensor& a, const at::Tensor& b) {
  using Values = Eigen::Map<const Eigen::VectorXf>;
  return Values(a.data_ptr<float>(), a.numel()).dot(Values(b.data_ptr<float>(), b.numel()));
}

}  // namespace

void SolveField(const FieldProblem& problem, int iterations, std::vector<float>& field) {
  const c10::InferenceMode inference;
  const auto grid = [&](const float* data) {
    return at::from_blob(const_cast<float*>(data),
                         {problem.size.z(), problem.size.y(), problem.size.x()}, at::kFloat);
  };
  const at::Tensor weight = grid(problem.weight.data());
  at::Tensor right = grid(problem.value.data()).clone();
  std::array<at::Tensor, 3> edge_weights;
  for (int axis = 0; axis < 3; ++axis) {
    edge_weights[axis] = OnEdges(grid(problem.slope_weight.data()), axis);
    AddTransposed(right, OnEdges(grid(&problem.slope[axis * field.size()]), axis), axis);
  }

  // The normal equations. The Hessian's norm is that of the first differences' own differences.
  const auto apply = [&](const at::Tensor& f) {
    at::Tensor result = weight * f;
    for (int axis = 0; axis < 3; ++axis) {
      const at::Tensor slope = Difference(f, axis);
      const at::Tensor pull = edge_weights[axis] * slope;
      for (int other = axis; other < 3; ++other) {
        AddTransposed(pull, Difference(slope, other), other,
                      (other == axis ? 1 : 2) * problem.stiffness);
      }
      AddTransposed(result, pull, axis);
    }
    return result;
  };
  const at::Tensor inverse_diagonal =
      1 / (weight + 6 * grid(problem.slope_weight.data()) + 42 * problem.stiffness);

  const at::Tensor f = grid(field.data());
  const at::Tensor residual = right - apply(f);
  const at::Tensor direction = at::zeros_like(f);
  double previous = 1;
  for (int i = 0; i < iterations; ++i) {
    const at::Tensor scaled = residual * inverse_diagonal;
    const double progress = Dot(residual, scaled);
    if (!(progress > 1e-12)) break;
    direction.mul_(progress / previous).add_(scaled);
    previous = progress;
    const at::Tensor response = apply(direction);
    const double step = progress / Dot(direction, response);
    f.add_(direction, step);
    residual.sub_(response, step);
  }
}

}  // namespace foodtrack
