#include "track/adjust.h"

#include <ceres/autodiff_cost_function.h>
#include <ceres/evaluation_callback.h>
#include <ceres/loss_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "track/motion_residuals.h"
#include "track/residuals.h"

namespace foodtrack {
namespace {

// Standard deviations. Where many terms share one error, they are wider than each term's own.
constexpr double kFoodSigmaPx = 0.5;
constexpr double kHandSigmaPx = 1.5;  // A grip is only roughly rigid.
constexpr double kOutlineSigmaPx = 1.5;
constexpr double kHandTurnSigmaRad = 0.15;
constexpr double kSensorSigma = 0.02;         // Of the depth.
constexpr double kBulgeSigma = 1.5;           // Of the food's radius.
constexpr double kHandBulgeSigma = 5;         // Likewise.
constexpr double kCentreSigma = 0.5;          // Likewise.
constexpr double kBeadSigma = 0.04;           // Likewise.
constexpr double kBeadStepSigma = 0.33;       // Likewise.
constexpr double kTurnRateSigma = 3.0;        // rad/s.
constexpr double kTurnChangeSigma = 4.0;      // rad/s^2.
constexpr double kApproachChangeSigma = 1.0;  // Of the distance, per s^2.
// Of a guessed focal length. Lenses differ far more, but this stands alone against thousands of
// terms whose errors are not independent.
constexpr double kFocalSigma = 0.05;

// Noise and glints come and go, so a feature earns full weight only by lasting this many frames.
constexpr double kProvenAge = 10;
constexpr int kMaxOutlinePartners = 48;

// For each view, a factor on the standard deviation of the food's features. Where few of them last,
// those few are mostly glints and noise too, which do not turn with the food.
std::vector<double> FeatureDoubts(const Scene& scene) {
  constexpr double kFewLasting = 40;
  std::vector<double> doubts(scene.views.size());
  for (const auto& [id, landmark] : scene.landmarks) {
    if (landmark.on_hand || std::max<int>(landmark.age, landmark.sightings.size()) < kLastingAge)
      continue;
    for (const Sighting& sighting : landmark.sightings) ++doubts[sighting.view];
  }
  for (double& each : doubts)
    each = scene.feature_doubt * (1 + 2 / (1 + std::pow(each / kFewLasting, 4)));
  return doubts;
}

class Adjustment final : ceres::EvaluationCallback {
 public:
  Adjustment(Scene& scene, const AdjustOptions& options)
      : scene_(scene),
        options_(options),
        robust_(2 * options.tolerance),
        strict_(options.tolerance) {
    for (const View& view : scene.views) poses_.emplace_back(view.cam_from_object);
    for (auto& [id, landmark] : scene.landmarks) AddLandmark(landmark);
    for (int view = options.first_free_view; view < std::ssize(poses_); ++view) {
      AddMotion(view);
      AddOutline(view);
    }
    AddBeads();
  }

  double Solve() {
    const auto ordering = std::make_shared<ceres::ParameterBlockOrdering>();
    for (Eigen::Vector3d& point : points_) {
      if (!options_.free_landmarks) problem_.SetParameterBlockConstant(point.data());
      ordering->AddElementToGroup(point.data(), 0);
    }

    for (Bead& bead : beads_) {
      if (!problem_.HasParameterBlock(bead.data())) continue;
      if (!options_.free_landmarks) problem_.SetParameterBlockConstant(bead.data());
      ordering->AddElementToGroup(bead.data(), 1);
    }
    for (int view = 0; view < std::ssize(poses_); ++view) {
      if (!problem_.HasParameterBlock(Values(view))) continue;
      if (view < options_.first_free_view) problem_.SetParameterBlockConstant(Values(view));
      ordering->AddElementToGroup(Values(view), 2);
    }
    AddFocal();
    if (problem_.HasParameterBlock(origin_.data())) {
      problem_.SetParameterBlockConstant(origin_.data());
      ordering->AddElementToGroup(origin_.data(), 3);
    }
    ordering->AddElementToGroup(&zoom_, 3);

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

    if (!summary.IsSolutionUsable()) return std::numeric_limits<double>::infinity();
    Store();
    return summary.final_cost;
  }

 private:
  void PrepareForEvaluation(bool /*jacobians*/, bool is_new_point) override {
    if (!is_new_point) return;
    for (int view = options_.first_free_view; view < std::ssize(poses_); ++view)
      poses_[view].Update();
  }

  double* Values(int view) { return poses_[view].values.data(); }

  template <typename... Blocks>
  void Add(ceres::CostFunction* term, ceres::LossFunction* loss, Blocks*... blocks) {
    problem_.AddResidualBlock(terms_.emplace_back(term).get(), loss, blocks...);
  }

  template <int Residuals, int... Sizes, typename Term, typename... Blocks>
  void AddAutomatic(const Term& term, ceres::LossFunction* loss, Blocks*... blocks) {
    Add(new ceres::AutoDiffCostFunction<Term, Residuals, Sizes...>(new Term(term)), loss,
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
      const double sigma_px =
          (landmark.on_hand ? kHandSigmaPx : kFoodSigmaPx * doubts_[sighting.view]) *
          std::hypot(1.0, kProvenAge / std::max<double>(landmark.age, landmark.sightings.size()));
      Add(new residuals::Reprojection(poses_[sighting.view], ray,
                                      view.camera().focal_px.x() / sigma_px),
          landmark.on_hand ? &strict_ : &robust_, Values(sighting.view), point, &zoom_);
      if (!scene_.is_metric || !view.frame.depth || landmark.on_hand) continue;
      if (const auto depth = DepthAlong(*view.frame.depth, ray)) {
        Add(new residuals::Depth(poses_[sighting.view], *depth, 0, 1 / kSensorSigma), &robust_,
            Values(sighting.view), point);
      }
    }

    // Food bulges toward the camera. Without this, a small turn of a solid looks just like the
    // opposite turn of a hollow.
    const int first = landmark.sightings.front().view;
    const View& view = scene_.views[first];
    const double radius = view.disc.radius_px / view.camera().focal_px.x();
    Add(new residuals::Depth(poses_[first], 0, 1 - landmark.bulge,
                             1 / ((landmark.on_hand ? kHandBulgeSigma : kBulgeSigma) * radius)),
        &robust_, Values(first), point);
  }

  void AddMotion(int index) {
    const View& view = scene_.views[index];
    double* pose = Values(index);
    Add(new residuals::Reprojection(
            poses_[index], view.camera().Unproject(view.disc.centre_px),
            view.camera().focal_px.x() / (kCentreSigma * view.disc.radius_px)),
        nullptr, pose, origin_.data(), &zoom_);
    for (const HandTurn& turn : view.hand_turns) {
      AddAutomatic<3, 6, 6>(
          residuals::Turned{Eigen::Quaterniond(turn.rotation), 1 / kHandTurnSigmaRad}, &robust_,
          Values(turn.from_view), pose);
    }

    if (index < 1 || view.follows_gap) return;
    const auto step_s = [&](int to) {
      return std::max(0.02,
                      std::abs(scene_.views[to].frame.time_s - scene_.views[to - 1].frame.time_s));
    };
    AddAutomatic<3, 6, 6>(
        residuals::Turned{Eigen::Quaterniond::Identity(), 1 / (kTurnRateSigma * step_s(index))},
        nullptr, Values(index - 1), pose);
    if (index < 2 || scene_.views[index - 1].follows_gap) return;
    const double span_s = std::max(0.15, (step_s(index - 1) + step_s(index)) / 2);
    AddAutomatic<4, 6, 6, 6>(
        residuals::Steady{step_s(index - 1), step_s(index), 1 / (kTurnChangeSigma * span_s),
                          1 / (kApproachChangeSigma * span_s)},
        &robust_, Values(index - 2), Values(index - 1), pose);
  }

  // Pairs the view with its nearest predecessors and an even choice of the others.
  void AddOutline(int index) {
    const int stride = 1 + index / kMaxOutlinePartners;
    for (int other = index - 1; other >= 0; other -= index - other < 6 ? 1 : stride) {
      const View& first = scene_.views[other];
      const View& second = scene_.views[index];
      for (const double side : {-1.0, 1.0}) {
        const auto corners = Touch(first.posed_outline(), second.posed_outline(), side, 1.5);
        if (!corners || ((*corners)[0].hidden && (*corners)[1].hidden)) continue;
        const double focal_px =
            std::sqrt(first.camera().focal_px.x() * second.camera().focal_px.x());
        Add(new residuals::Tangency({poses_[other], first, (*corners)[0].hidden},
                                    {poses_[index], second, (*corners)[1].hidden}, side,
                                    focal_px / kOutlineSigmaPx),
            &strict_, Values(other), Values(index), &zoom_);
      }
    }
  }

  // The free views, and a few held ones that keep the beads' shape.
  void AddBeads() {
    constexpr int kHeldViews = 10;
    if (beads_.empty()) return;
    int held = 0;
    const int held_stride = 1 + options_.first_free_view / kHeldViews;
    for (int index = options_.free_landmarks ? 0 : options_.first_free_view;
         index < std::ssize(poses_); ++index) {
      const View& view = scene_.views[index];
      if (view.outline.empty() || (index < options_.first_free_view && held++ % held_stride != 0)) {
        continue;
      }
      const std::vector<Nearest> nearest =
          NearestBeads(beads_, view.silhouette, view.camera(), view.cam_from_object);
      const double weight = 1 / (kBeadSigma * view.disc.radius_px);
      double* pose = Values(index);
      for (std::size_t i = 0; i < nearest.size(); ++i) {
        Add(new residuals::BeadFit(poses_[index], view, &view.silhouette.edge[i], weight),
            &bead_loss_, pose, beads_[nearest[i].bead].data(), &zoom_);
      }
      for (Bead& bead : beads_) {
        Add(new residuals::BeadFit(poses_[index], view, nullptr, 1.5 * weight), &bead_loss_, pose,
            bead.data(), &zoom_);
      }
    }
    const double step_sigma = kBeadStepSigma * Radius(scene_);
    // A bead that nothing pins, such as along the only line of sight, stays where it is.
    for (Bead& bead : beads_) {
      AddAutomatic<4, 4>(residuals::Near<4>{bead, 1 / step_sigma}, nullptr, bead.data());
    }
  }

  void AddFocal() {
    const double weight = 1 / kFocalSigma;
    AddAutomatic<1, 1>(residuals::Near<1>{Eigen::Matrix<double, 1, 1>(1 / scene_.focal_factor),
                                          weight * scene_.focal_factor},
                       nullptr, &zoom_);
    if (!options_.free_focal || !scene_.views.front().camera().focal_is_guess) {
      problem_.SetParameterBlockConstant(&zoom_);
    }
  }

  void Store() {
    scene_.focal_factor *= zoom_;
    scene_.beads = beads_;
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      View& view = scene_.views[i];
      poses_[i].Update();
      view.cam_from_object = poses_[i].cam_from_object;
      view.Zoom(zoom_);
    }
    for (std::size_t i = 0; i < points_.size(); ++i) landmarks_[i]->position = points_[i];
  }

  ceres::Problem::Options ProblemOptions() {
    ceres::Problem::Options options;
    options.evaluation_callback = this;
    options.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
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
  std::vector<residuals::Pose> poses_;
  std::vector<Eigen::Vector3d> points_ = Reserved(scene_.landmarks.size());
  std::vector<Landmark*> landmarks_;
  std::vector<Bead> beads_ = scene_.beads;
  std::vector<double> doubts_ = FeatureDoubts(scene_);
  double zoom_ = 1;
  Eigen::Vector3d origin_ = Eigen::Vector3d::Zero();
  std::vector<std::unique_ptr<ceres::CostFunction>> terms_;
  ceres::CauchyLoss robust_;
  ceres::CauchyLoss strict_;
  ceres::HuberLoss bead_loss_{1};  // Never levels off, or one huge bead would pay.

  ceres::Problem problem_{ProblemOptions()};
};

}  // namespace

double Adjust(Scene& scene, const AdjustOptions& options) {
  return Adjustment(scene, options).Solve();
}

}  // namespace foodtrack
