#include "reconstruct/fit.h"

#include <algorithm>
#include <cmath>

#include "reconstruct/field_solver.h"
#include "reconstruct/redistance.h"

namespace foodtrack {
namespace {

constexpr double kStiffness = 0.3;
constexpr double kSlopeWeight = 0.3;
constexpr float kHullWeight = 1;
constexpr double kReachTolerance = 3;

// Shares the sample among the eight nearest nodes, each of which should lie at its distance from
// the sample's tangent plane.
void Splat(const Sample& sample, const Grid& field, double tolerance, FieldProblem& problem) {
  const Eigen::Array3d at = field.Coordinates(sample.position);
  if ((at < 0).any() || (at >= field.size.cast<double>() - 1).any()) return;
  const double miss =
      field.At(sample.position) / tolerance / (sample.must_reach ? kReachTolerance : 1);
  const double weight =
      sample.weight / (field.spacing * field.spacing) / std::pow(1 + miss * miss, 2);
  const bool oriented = !sample.normal.isZero();
  const Eigen::Vector3d normal =
      field.object_from_grid.linear().transpose() *
      (oriented ? sample.normal : field.Gradient(sample.position).normalized());

  for (int corner = 0; corner < 8; ++corner) {
    const Eigen::Array3i node =
        at.cast<int>() + Eigen::Array3i(corner & 1, corner >> 1 & 1, corner >> 2);
    const Eigen::Array3d offset = node.cast<double>() - at;
    const double share = weight * (1 - offset.abs()).prod();
    const std::size_t index = field.Index(node);
    problem.weight[index] += share;
    problem.value[index] += share * normal.dot(offset.matrix());
    if (!oriented) continue;
    problem.slope_weight[index] += kSlopeWeight * share;
    for (int axis = 0; axis < 3; ++axis) {
      problem.slope[axis * field.values.size() + index] += kSlopeWeight * share * normal[axis];
    }
  }
}

}  // namespace

void FitField(std::span<const Sample> samples, const Grid& hull, const FitOptions& options,
              Grid& field) {
  FieldProblem problem(field.size);
  problem.stiffness = kStiffness;
  for (const Sample& sample : samples) Splat(sample, field, options.tolerance, problem);

  // Under tension the field levels off on either side of the surface, so it is solved for in that
  // form, and made a distance again afterwards.
  const auto levelled = [&](float distance) {
    return std::clamp<float>(distance / field.spacing, -1, 1);
  };
  const int step = (hull.size.x() - 1) / (field.size.x() - 1);
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    field.values[i] = levelled(field.values[i]);
    problem.slope_weight[i] += options.tension;
    // Outside the hull it is at least half the hull's.
    const float least = levelled(hull.values[hull.Index(field.Cell(i) * step)]) / 2;
    if (least > 0 && field.values[i] < least) {
      problem.weight[i] += kHullWeight;
      problem.value[i] += kHullWeight * least;
    }
  }
  SolveField(problem, options.iterations, field.values);
  Redistance(field);
}

}  // namespace foodtrack
