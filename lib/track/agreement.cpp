#include "track/agreement.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "view/hull.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

// The `TangentExcess` of two views, without the tangents that cannot be tested.
std::vector<double> OutlineExcess(const View& first, const View& second) {
  std::vector<double> excesses;
  for (const double excess : TangentExcess(first.posed_outline(), second.posed_outline())) {
    if (std::isfinite(excess)) excesses.push_back(excess);
  }
  return excesses;
}

// By how many pixels a view's outline misses those of the others.
struct OutlineError {
  double usual = 0;  // 0 if it shares no tangent.
  double large = 0;  // Of one tangent in seven, which shows a mask that lost or gained a part.
};

std::vector<OutlineError> OutlineErrors(std::span<const View> views) {
  std::vector<OutlineError> errors(views.size());
  ParallelFor(errors.size(), [&](int i) {
    std::vector<double> misses;
    for (const View& other : views) {
      for (const double excess : OutlineExcess(views[i], other)) misses.push_back(std::abs(excess));
    }
    if (!misses.empty()) errors[i] = {Median(misses), Quantile(misses, 0.85)};
  });
  return errors;
}

// The larger of `fair` and a multiple of the median.
double Limit(std::span<const OutlineError> errors, double OutlineError::* which, double fair) {
  std::vector<double> known;
  for (const OutlineError& error : errors) {
    if (error.usual > 0) known.push_back(error.*which);
  }
  return known.empty() ? 0 : std::max(fair, 2.5 * Median(known));
}

// Whether the outline of one view, by row, reaches beyond that of another by this share of the
// food's radius.
Eigen::ArrayXXi ReachesBeyond(std::span<const View> first, std::span<const View> second,
                              double min_excess) {
  Eigen::ArrayXXi beyond(first.size(), second.size());
  for (int a = 0; a < beyond.rows(); ++a) {
    for (int b = 0; b < beyond.cols(); ++b) {
      beyond(a, b) = std::ranges::any_of(OutlineExcess(first[a], second[b]), [&](double excess) {
        return excess > min_excess * first[a].disc.radius_px;
      });
    }
  }
  return beyond;
}

// The share of views that take part, on whichever side has fewer. A single wrong mask adds little.
double ShareInvolved(const Eigen::ArrayXXi& beyond) {
  return std::min((beyond.rowwise().sum() >= 2).cast<double>().mean(),
                  (beyond.colwise().sum() >= 2).cast<double>().mean());
}

}  // namespace

double Disagreement(const Scene& scene) {
  constexpr int kMaxViews = 28;
  constexpr int kHullSamples = 40'000;
  constexpr double kFairMiss = 0.04;  // What masks and so coarse a hull account for.
  constexpr double kMaxMiss = 0.2;
  std::vector<const View*> views;
  for (const View& view : scene.views) {
    if (!view.outline.empty()) views.push_back(&view);
  }
  views = EvenChoice(views, kMaxViews);
  std::vector<Keyframe> keyframes;
  keyframes.reserve(views.size());
  for (const View* view : views) keyframes.push_back({view->frame, view->cam_from_object});
  const std::optional<Grid> hull = VisualHull(keyframes, kHullSamples);
  if (!hull) return kMaxMiss;

  const double radius = Radius(scene);
  double sum = 0;
  int count = 0;
  for (const View* view : views) {
    for (const Eigen::Vector2d& pixel : view->silhouette.edge) {
      const Eigen::Vector3d ray =
          view->cam_from_object.linear().transpose() * view->camera().Unproject(pixel).normalized();
      sum += std::clamp(hull->Approach(view->position(), ray, 0).distance / radius - kFairMiss, 0.0,
                        kMaxMiss);
      ++count;
    }
  }
  return sum / count;
}

std::vector<bool> TrustedViews(const Scene& scene, int first, int end) {
  constexpr int kMinSightings = 15;
  constexpr double kFairErrorPx = 1.5;
  std::vector<int> sightings(scene.views.size());
  for (const auto& [id, landmark] : scene.landmarks) {
    if (landmark.on_hand || landmark.sightings.size() < 3) continue;
    for (const Sighting& sighting : landmark.sightings) ++sightings[sighting.view];
  }
  const std::vector<OutlineError> errors =
      OutlineErrors(std::span(scene.views).subspan(first, end - first));
  const double usual_limit = Limit(errors, &OutlineError::usual, kFairErrorPx);
  const double large_limit = Limit(errors, &OutlineError::large, 4 * kFairErrorPx);
  std::vector<bool> trusted(errors.size());
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const auto [usual, large] = errors[i];
    trusted[i] = usual > 0 ? usual < usual_limit && large < large_limit
                           : sightings[first + i] >= kMinSightings;
  }
  return trusted;
}

bool LostAPart(std::span<const View> earlier, std::span<const View> later) {
  // Errors of masks and poses go both ways, but a bite only ever takes away.
  constexpr double kMinShare = 0.09;
  constexpr double kMinExcess = 0.04;
  return ShareInvolved(ReachesBeyond(earlier, later, kMinExcess)) >
         ShareInvolved(ReachesBeyond(later, earlier, kMinExcess)) + kMinShare;
}

std::optional<int> FindBite(std::span<const View> views) {
  // Stricter than after a gap, since every moment is a candidate.
  constexpr double kMinExcess = 0.07;
  constexpr double kMinShare = 0.4;
  constexpr int kMinViews = 6;
  const Eigen::ArrayXXi beyond = ReachesBeyond(views, views, kMinExcess);
  std::optional<int> bite;
  int most = 0;
  for (int before = kMinViews, after = std::ssize(views) - before; after >= kMinViews;
       ++before, --after) {
    const Eigen::ArrayXXi lost = beyond.topRightCorner(before, after);
    const Eigen::ArrayXXi gained = beyond.bottomLeftCorner(after, before);
    const int balance = lost.sum() - gained.sum();
    if (balance <= most || ShareInvolved(lost) < ShareInvolved(gained) + kMinShare) continue;
    most = balance;
    bite = before;
  }
  return bite;
}

}  // namespace foodtrack
