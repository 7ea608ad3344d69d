#pragma once

#include <opencv2/core.hpp>

namespace foodtrack::segment {

/// The network's masks are brought to a grid of this many cells a side, on which regions are
/// compared.
inline constexpr int kGridSide = 96;

/// Resizes quickly, with little aliasing down to an eighth.
cv::Mat Resized(const cv::Mat& picture, cv::Size size);

/// The part of a frame that the network looks at, stretched to a square.
struct Window {
  cv::Rect rect;  ///< Within the frame.

  /// `box` with a margin, which is a share of its longer side. Moved and cut to fit the frame.
  static Window Around(const cv::Rect2f& box, float margin, cv::Size frame);

  cv::Point2f ToGrid(cv::Point2f pixel) const;
  cv::Rect2f ToFrame(const cv::Rect& cells) const;
  /// This part of an image that covers the frame, at `side` by `side`.
  cv::Mat Cut(const cv::Mat& image, int side) const;
  /// A region on the grid of `source`, moved onto this window's grid.
  cv::Mat1b Import(const cv::Mat1b& region, const Window& source) const;
  /// Whether the region runs into an edge of the window that is not an edge of the frame.
  bool Clips(const cv::Mat1b& region, cv::Size frame) const;
};

}  // namespace foodtrack::segment
