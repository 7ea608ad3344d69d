#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "segment/window.h"

namespace foodtrack::segment {

/// A set of cells or pixels: 255 inside, 0 outside.
using Region = cv::Mat1b;

inline Region EmptyGrid() { return Region::zeros(kGridSide, kGridSide); }

inline int Area(const cv::Mat& region) { return cv::countNonZero(region); }

/// The share of `region` that lies in `other`; 0 if it is empty.
float ShareIn(const cv::Mat& region, const cv::Mat& other);

/// Intersection over union.
float Overlap(const Region& a, const Region& b);

Region Grown(const cv::Mat& region, int radius);
Region Shrunk(const cv::Mat& region, int radius);
/// Without the parts that a disc of this radius does not fit into.
Region Opened(const cv::Mat& region, int radius);
/// With the gaps filled that a disc of this radius cannot enter.
Region Closed(const cv::Mat& region, int radius);

/// The convex hull, on the grid.
Region Hull(const std::vector<cv::Point>& points);
Region Hull(const Region& region);

/// The radius of the largest disc that fits inside.
float Depth(const Region& region);

/// Whether they come within `gap` of each other.
bool Touch(const Region& a, const Region& b, int gap);

/// Its connected pieces.
std::vector<Region> Pieces(const Region& region);

/// The share of the grid's rim that it covers.
float RimShare(const Region& region);

/// Up to `count` points that lie deep inside the region and far from each other, the deepest
/// first. None is nearer than `min_depth` to its edge or to another.
std::vector<cv::Point> SpreadPoints(const cv::Mat& region, int count, float min_depth);

}  // namespace foodtrack::segment
