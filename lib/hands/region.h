#pragma once

#include <Eigen/Geometry>

#include "foodtrack/frame.h"

namespace foodtrack::hands {

/// A turned square of the picture, which a network sees as its whole input.
struct Region {
  Eigen::Vector2f centre_px = Eigen::Vector2f::Zero();
  float side_px = 0;
  float angle_rad = 0;  ///< Clockwise.

  /// From an input that spans 0 to `input_size` on both axes, to pixels of the picture.
  Eigen::Affine2f ImageFromInput(int input_size) const;
};

/// The smallest upright region that holds all of the picture.
Region WholePicture(const RgbImage& image);

/// The angle of a region whose top lies in this direction.
float AngleOfUp(const Eigen::Vector2f& up);

/// The region in which the landmark network was trained to see a hand with these joints.
Region RegionAround(const Hand& hand);

}  // namespace foodtrack::hands
