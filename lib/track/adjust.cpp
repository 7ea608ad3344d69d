#include "track/adjust.h"

#include <ceres/autodiff_cost_function.h>
#include <ceres/loss_function.h>
#include <ceres/normal_prior.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "track/residuals.h"
#include "track/tune.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

using Pose = std::array<double, 6>;

// Standard deviations. Where many terms share one error, they are wider than each term's own.
#define kFoodSigmaPx Tune("FS", 0.5)
#define kHandSigmaPx Tune("HS", 1.5)
#define kOutlineSigmaPx Tune("OS", 1.5)
#define kHandTurnSigmaRad Tune("HT", 0.15)
constexpr double kSensorSigma = 0.02;         // Of the depth.
#define kBulgeSigma Tune("BS", 1.5)           // Of the food's radius.
constexpr double kCentreSigma = 0.5;          // Of the food's radius.
constexpr double kTurnRateSigma = 3.0;        // rad/s.
#define kTurnChangeSigma Tune("TC", 4.0)      // rad/s^2.
constexpr double kApproachChangeSigma = 1.0;  // Of the distance, per s^2.
constexpr double kFocalSigma = 0.25;          // Of a guessed focal length.

constexpr int kMaxOutlinePartners = 48;

Pose ToPose(const Rigid3d& cam_from_object) {
  Pose pose;
  const Eigen::Matrix3d rotation = cam_from_object.linear();
  ceres::RotationMatrixToAngleAxis(rotation.data(), pose.data());
  std::ranges::copy(cam_from_object.translation(), pose.begin() + 3);
  return pose;
}

// The tangencies of two views that at least one of them can see, weighted to give pixels.
std::vector<residuals::Tangency> Tangencies(const View& first, const View& second) {
  constexpr double kMinBaseline = 0.05;  // A shorter one has no steady direction.
  if (first.outline.empty() || second.outline.empty()) return {};
  const Eigen::Vector3d from = first.position();
  const Eigen::Vector3d to = second.position();
  if (from.normalized().cross(to.normalized()).norm() < kMinBaseline) return {};
  std::vector<residuals::Tangency> tangencies;
  for (const double side : {-1.0, 1.0}) {
    residuals::Tangency tangency{&first, &second, side};
    const auto corners = tangency.Touch(first.cam_from_object.linear(),
                                        second.cam_from_object.linear(), from, to, 1);
    if (!corners || ((*corners)[0].hidden && (*corners)[1].hidden)) continue;
    tangency.first_hidden = (*corners)[0].hidden;
    tangency.second_hidden = (*corners)[1].hidden;
    tangency.weight = std::sqrt(first.camera().focal_px.x() * second.camera().focal_px.x());
    tangencies.push_back(tangency);
  }
  return tangencies;
}

class Adjustment {
 public:
  Adjustment(Scene& scene, const AdjustOptions& options)
      : scene_(scene),
        options_(options),
        robust_(2 * options.tolerance),
        outline_loss_(Tune("OL", 1) * options.tolerance) {
    for (const View& view : scene.views) poses_.push_back(ToPose(view.cam_from_object));
    for (auto& [id, landmark] : scene.landmarks) AddLandmark(landmark);
    for (int view = options.first_free_view; view < std::ssize(poses_); ++view) {
      AddMotion(view);
      AddOutline(view);
    }
  }

  void Solve() {
    const auto ordering = std::make_shared<ceres::ParameterBlockOrdering>();
    for (Eigen::Vector3d& point : points_) {
      if (!options_.free_landmarks) problem_.SetParameterBlockConstant(point.data());
      ordering->AddElementToGroup(point.data(), 0);
    }
    // One view stays where it is, since only relative poses show.
    for (int view = 0; view < std::ssize(poses_); ++view) {
      if (!problem_.HasParameterBlock(poses_[view].data())) continue;
      if (view < options_.first_free_view) problem_.SetParameterBlockConstant(poses_[view].data());
      ordering->AddElementToGroup(poses_[view].data(), 1);
    }
    AddFocal();
    ordering->AddElementToGroup(&zoom_, 2);

    ceres::Solver::Options solver;
    const bool has_points = options_.free_landmarks && !points_.empty();
    solver.linear_solver_type = has_points ? ceres::DENSE_SCHUR : ceres::DENSE_NORMAL_CHOLESKY;
    if (has_points) solver.linear_solver_ordering = ordering;
    if (!has_points && poses_.size() - options_.first_free_view > 8) {
      solver.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
    }
    solver.max_num_iterations = options_.iterations;
    solver.function_tolerance = 3e-4;
    solver.logging_type = ceres::SILENT;
    ceres::Solver::Summary summary;
    ceres::Solve(solver, &problem_, &summary);
    if (Tune("VERB", 0) && options_.first_free_view == 0)
      printf("%s\n  res %d jac %.2f lin %.2f tot %.2f\n", summary.BriefReport().c_str(),
             summary.num_residual_blocks, summary.jacobian_evaluation_time_in_seconds,
             summary.linear_solver_time_in_seconds, summary.total_time_in_seconds);
    if (summary.IsSolutionUsable()) Store();
  }

 private:
  template <int Residuals, int... Sizes, typename Term, typename... Blocks>
  void Add(const Term& term, ceres::LossFunction* loss, Blocks*... blocks) {
    problem_.AddResidualBlock(
        new ceres::AutoDiffCostFunction<Term, Residuals, Sizes...>(new Term(term)), loss,
        blocks...);
  }

  void AddLandmark(Landmark& landmark) {
    const auto is_free = [&](const Sighting& s) { return s.view >= options_.first_free_view; };
    if (landmark.sightings.size() < 2 || std::ranges::none_of(landmark.sightings, is_free)) return;
    landmarks_.push_back(&landmark);
    double* point = points_.emplace_back(landmark.position).data();

    for (const Sighting& sighting : landmark.sightings) {
      if (!options_.free_landmarks && !is_free(sighting)) continue;
      const View& view = scene_.views[sighting.view];
      const Eigen::Vector3d ray = view.camera().Unproject(sighting.pixel);
      const double sigma_px = landmark.on_hand ? kHandSigmaPx : kFoodSigmaPx;
      Add<2, 6, 3, 1>(residuals::Reprojection{ray.head<2>(), view.camera().focal_px.x() / sigma_px},
                      landmark.on_hand ? &outline_loss_ : &robust_, poses_[sighting.view].data(),
                      point, &zoom_);
      if (!scene_.is_metric || !view.frame.depth || landmark.on_hand) continue;
      if (const auto depth = DepthAlong(*view.frame.depth, ray)) {
        Add<1, 6, 3>(residuals::Depth{*depth, 0, 1 / kSensorSigma}, &robust_,
                     poses_[sighting.view].data(), point);
      }
    }

    // Food bulges toward the camera. Without this, a small turn of a solid looks just like the
    // opposite turn of a hollow.
    const int first = landmark.sightings.front().view;
    const View& view = scene_.views[first];
    const double radius = view.disc.radius_px / view.camera().focal_px.x();
    Add<1, 6, 3>(residuals::Depth{0, 1 - landmark.bulge,
                                  (landmark.on_hand ? 0.3 : 1.0) / (kBulgeSigma * radius)},
                 &robust_, poses_[first].data(), point);
  }

  void AddMotion(int index) {
    const View& view = scene_.views[index];
    double* pose = poses_[index].data();
    Add<2, 6, 1>(
        residuals::Centre{view.camera().Unproject(view.disc.centre_px).head<2>(),
                          view.camera().focal_px.x() / (kCentreSigma * view.disc.radius_px)},
        nullptr, pose, &zoom_);
    for (const HandTurn& turn : view.hand_turns) {
      Add<3, 6, 6>(residuals::Turned{Eigen::Quaterniond(turn.rotation), 1 / kHandTurnSigmaRad},
                   &robust_, poses_[turn.earlier_view].data(), pose);
    }

    if (index < 1 || view.follows_gap) return;
    const auto step_s = [&](int to) {
      return std::max(0.02, scene_.views[to].frame.time_s - scene_.views[to - 1].frame.time_s);
    };
    Add<3, 6, 6>(
        residuals::Turned{Eigen::Quaterniond::Identity(), 1 / (kTurnRateSigma * step_s(index))},
        nullptr, poses_[index - 1].data(), pose);
    if (index < 2 || scene_.views[index - 1].follows_gap) return;
    const double span_s = std::max(0.15, (step_s(index - 1) + step_s(index)) / 2);
    Add<4, 6, 6, 6>(
        residuals::Steady{step_s(index - 1), step_s(index), 1 / (kTurnChangeSigma * span_s),
                          1 / (kApproachChangeSigma * span_s)},
        &robust_, poses_[index - 2].data(), poses_[index - 1].data(), pose);
  }

  // Pairs the view with its nearest predecessors and an even choice of the others.
  void AddOutline(int index) {
    const int stride = 1 + index / kMaxOutlinePartners;
    for (int other = index - 1; other >= 0; other -= index - other < 6 ? 1 : stride) {
      for (residuals::Tangency tangency : Tangencies(scene_.views[other], scene_.views[index])) {
        tangency.weight /= kOutlineSigmaPx;
        Add<1, 6, 6, 1>(tangency, &outline_loss_, poses_[other].data(), poses_[index].data(),
                        &zoom_);
      }
    }
  }

  void AddFocal() {
    const double weight = 1 / kFocalSigma;
    problem_.AddResidualBlock(
        new ceres::NormalPrior(ceres::Matrix::Constant(1, 1, weight * scene_.focal_factor),
                               ceres::Vector::Constant(1, 1 / scene_.focal_factor)),
        nullptr, &zoom_);
    if (!options_.free_focal || !scene_.views.front().camera().focal_is_guess) {
      problem_.SetParameterBlockConstant(&zoom_);
    }
  }

  void Store() {
    scene_.focal_factor *= zoom_;
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      View& view = scene_.views[i];
      view.cam_from_object.linear() = residuals::Rotation(poses_[i].data());
      view.cam_from_object.translation() = residuals::Translation(poses_[i].data());
      view.Zoom(zoom_);
    }
    for (std::size_t i = 0; i < points_.size(); ++i) landmarks_[i]->position = points_[i];
  }

  static ceres::Problem::Options ProblemOptions() {
    ceres::Problem::Options options;
    options.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
    options.disable_all_safety_checks = true;
    return options;
  }

  // Ceres orders a group's blocks by address, so keeping them in one array makes runs repeatable.
  static std::vector<Eigen::Vector3d> Reserved(std::size_t size) {
    std::vector<Eigen::Vector3d> points;
    points.reserve(size);
    return points;
  }

  Scene& scene_;
  AdjustOptions options_;
  std::vector<Pose> poses_;
  std::vector<Eigen::Vector3d> points_ = Reserved(scene_.landmarks.size());
  std::vector<Landmark*> landmarks_;
  double zoom_ = 1;
  ceres::CauchyLoss robust_;
  ceres::CauchyLoss outline_loss_;
  ceres::Problem problem_{ProblemOptions()};
};

}  // namespace

void Adjust(Scene& scene, const AdjustOptions& options) { Adjustment(scene, options).Solve(); }

std::vector<double> OutlineErrors(const Scene& scene) {
  std::vector<std::vector<double>> misses(scene.views.size());
  for (std::size_t a = 0; a < misses.size(); ++a) {
    const Pose first = ToPose(scene.views[a].cam_from_object);
    for (std::size_t b = a + 1; b < misses.size(); ++b) {
      const Pose second = ToPose(scene.views[b].cam_from_object);
      for (const residuals::Tangency& tangency : Tangencies(scene.views[a], scene.views[b])) {
        if (tangency.first_hidden || tangency.second_hidden) continue;
        const double zoom = 1;
        double miss = 0;
        tangency(first.data(), second.data(), &zoom, &miss);
        misses[a].push_back(std::abs(miss));
        misses[b].push_back(std::abs(miss));
      }
    }
  }
  std::vector<double> errors;
  errors.reserve(misses.size());
  for (const std::vector<double>& list : misses) errors.push_back(list.empty() ? 0 : Median(list));
  return errors;
}

}  // namespace foodtrack
