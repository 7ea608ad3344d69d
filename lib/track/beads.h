#pragma once

#include <Eigen/Core>
#include <opencv2/core.hpp>
#include <vector>

#include "foodtrack/frame.h"
#include "view/pixels.h"

// Shared tangents leave poses loose where a hand hides one end of a food without markings. So the
// tracker also keeps a rough solid, a few dozen overlapping balls, that must fill every mask and
// stay out of every background.
namespace foodtrack {

using Bead = Eigen::Vector4d;  ///< Its centre in the object's frame, then its radius.

/// What beads are compared with in one exact mask.
struct Silhouette {
  std::vector<Eigen::Vector2d> edge;  ///< Pixels spread along the edge of the food.
  BackgroundDistance into_background;
};

Silhouette FindSilhouette(const Frame& frame);

/// The radius of the largest disc that fits on the food, about each of its pixels.
class FoodRoom {
 public:
  static constexpr int kStepPx = 2;  ///< From one sample to the next.

  /// The frame must show food.
  explicit FoodRoom(const Frame& frame);

  double At(const Eigen::Vector2d& pixel) const;
  double largest_px() const { return largest_px_; }
  const cv::Mat& samples() const { return samples_; }
  Eigen::Vector2d ToPixel(const cv::Point& sample) const {
    return corner_px_ + kStepPx * ToEigen(sample);
  }
  cv::Point ToSample(const Eigen::Vector2d& pixel) const {
    return ToCv((pixel - corner_px_) / kStepPx);
  }

 private:
  cv::Mat samples_;
  Eigen::Vector2d corner_px_;
  double largest_px_ = 0;
};

struct Nearest {
  int bead = 0;
  double gap_px = 0;  ///< Negative if the bead covers the pixel.
};

/// A bead's centre and radius in pixels.
Eigen::Vector3d ProjectBead(const Bead& bead, const Camera& camera, const Rigid3d& cam_from_object);

/// For each pixel of the edge, the bead that comes nearest to covering it. There must be one.
std::vector<Nearest> NearestBeads(const std::vector<Bead>& beads, const Silhouette& silhouette,
                                  const Camera& camera, const Rigid3d& cam_from_object);

/// How many pixels a projected bead sticks out into the background; negative if it keeps clear.
double Overhang(const Eigen::Vector3d& disc, const Silhouette& silhouette);

/// Drops the beads that have shrunk away, and adds some where this frame shows food that none
/// covers.
void Restring(std::vector<Bead>& beads, const Frame& frame, const FoodRoom& room,
              const Rigid3d& cam_from_object);

}  // namespace foodtrack
