#include "segment/region.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace foodtrack::segment {
namespace {

Region Morph(const cv::Mat& region, cv::MorphTypes operation, int radius) {
  Region result;
  cv::morphologyEx(region, result, operation,
                   cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1}));
  return result;
}

}  // namespace

float ShareIn(const cv::Mat& region, const cv::Mat& other) {
  return static_cast<float>(Area(region & other)) / std::max(1, Area(region));
}

float Overlap(const Region& a, const Region& b) { return ShareIn(a | b, a & b); }

Region Grown(const cv::Mat& region, int radius) { return Morph(region, cv::MORPH_DILATE, radius); }

Region Shrunk(const cv::Mat& region, int radius) { return Morph(region, cv::MORPH_ERODE, radius); }

Region Opened(const cv::Mat& region, int radius) { return Morph(region, cv::MORPH_OPEN, radius); }

Region Closed(const cv::Mat& region, int radius) { return Morph(region, cv::MORPH_CLOSE, radius); }

Region Hull(const std::vector<cv::Point>& points) {
  Region region = EmptyGrid();
  if (points.empty()) return region;
  std::vector<cv::Point> hull;
  cv::convexHull(points, hull);
  cv::fillConvexPoly(region, hull, 255);
  return region;
}

Region Hull(const Region& region) {
  std::vector<cv::Point> points;
  cv::findNonZero(region, points);
  return Hull(points);
}

float Depth(const Region& region) {
  cv::Mat1f depth;
  cv::distanceTransform(region, depth, cv::DIST_L2, 3);
  return std::min<float>(*std::max_element(depth.begin(), depth.end()), region.rows);
}

bool Touch(const Region& a, const Region& b, int gap) { return Area(Grown(a, gap) & b) > 0; }

std::vector<Region> Pieces(const Region& region) {
  cv::Mat1i labels;
  const int count = cv::connectedComponents(region, labels);
  std::vector<Region> pieces;
  for (int label = 1; label < count; ++label) pieces.emplace_back(labels == label);
  return pieces;
}

float RimShare(const Region& region) {
  Region rim = Region::zeros(region.size());
  cv::rectangle(rim, cv::Rect({}, rim.size()), 255);
  return ShareIn(rim, region);
}

std::vector<cv::Point> SpreadPoints(const cv::Mat& region, int count, float min_depth) {
  Region open = region.clone();
  cv::rectangle(open, cv::Rect({}, open.size()), 0);
  std::vector<cv::Point> points;
  while (std::ssize(points) < count) {
    cv::Mat1f depth;
    cv::distanceTransform(open, depth, cv::DIST_L2, 3);
    double deepest = 0;
    cv::Point point;
    cv::minMaxLoc(depth, nullptr, &deepest, nullptr, &point);
    if (deepest < min_depth) break;
    points.push_back(point);
    cv::circle(open, point, cvCeil(deepest), 0, cv::FILLED);
  }
  return points;
}

}  // namespace foodtrack::segment
