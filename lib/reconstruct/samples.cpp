#include "reconstruct/samples.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "view/pixels.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

OutlineRays Trace(const Keyframe& keyframe) {
  const Frame& frame = keyframe.frame;
  const Rigid3d object_from_cam = keyframe.cam_from_object->inverse();
  cv::Mat food = Pixels(frame, kFood);
  const cv::Rect box =
      (cv::boundingRect(food) - cv::Point(6, 6) + cv::Size(12, 12)) & cv::Rect({}, food.size());
  food = food(box).clone();
  const cv::Mat distance = SignedDistance(food);
  const cv::Mat clear = ClearOfHands(frame)(box);
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(food, contours, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);

  OutlineRays outline{object_from_cam.translation(), 1 / frame.camera.focal_px.x()};
  for (const std::vector<cv::Point>& contour : contours) {
    for (const cv::Point& at : contour) {
      if (!cv::Rect(3, 3, food.cols - 6, food.rows - 6).contains(at)) continue;
      const auto slope = [&](const cv::Point& step) {
        return distance.at<float>(at + step) - distance.at<float>(at - step);
      };
      const Eigen::Vector2d outward = Eigen::Vector2d(slope({3, 0}), slope({0, 3})).normalized();
      const Eigen::Vector3d ray =
          frame.camera.Unproject(ToEigen(at + box.tl()) - distance.at<float>(at) * outward);
      const Eigen::Vector3d normal(outward.x(), outward.y(), -outward.dot(ray.head<2>()));
      outline.rays.push_back({object_from_cam.linear() * ray.normalized(),
                              object_from_cam.linear() * normal.normalized(),
                              clear.at<std::uint8_t>(at) == 0});
    }
  }
  return outline;
}

Grazing GrazeOne(const OutlineRays& outline, const Grid& field, double trust) {
  constexpr double kSlack = 0.005;       // Of the grid's half diagonal.
  constexpr double kSureStretch = 0.15;  // Likewise.
  const double ray_gap = (field.Centre() - outline.origin).norm() * outline.step_rad;
  const int stride = std::max(1, cvRound(1.5 * field.spacing / ray_gap));
  const double area = stride * ray_gap * field.spacing;

  Grazing grazing;
  for (std::size_t i = 0; i < outline.rays.size(); i += stride) {
    const OutlineRays::Ray& ray = outline.rays[i];
    const Grid::Pass pass =
        field.Approach(outline.origin, ray.direction, kSlack * field.HalfDiagonal());
    if (ray.at_hand && pass.distance < -0.3 * field.spacing) continue;
    grazing.misses.push_back(pass.distance);
    // The ray touches the food somewhere in the stretch over which it runs close to the surface.
    // The longer that is, the less its middle can be trusted.
    const double stretch = (pass.to - pass.from) / (kSureStretch * field.HalfDiagonal());
    grazing.samples.push_back(
        {outline.origin + (pass.from + pass.to) / 2 * ray.direction, ray.normal,
         static_cast<float>(trust * area / std::pow(1 + stretch * stretch, 2)), pass.distance > 0});
  }
  return grazing;
}

}  // namespace

std::vector<OutlineRays> TraceOutlines(std::span<const Keyframe> keyframes) {
  std::vector<OutlineRays> outlines(keyframes.size());
  ParallelFor(keyframes.size(), [&](int i) {
    if (CanMeasure(keyframes[i])) outlines[i] = Trace(keyframes[i]);
  });
  std::erase_if(outlines, [](const OutlineRays& outline) { return outline.rays.empty(); });
  return outlines;
}

Grazing Graze(std::span<const OutlineRays> outlines, const Grid& field) {
  // Together the outlines count the same, however many they are.
  constexpr double kOutlinesTrust = 70;
  std::vector<Grazing> each(outlines.size());
  ParallelFor(outlines.size(), [&](int i) {
    each[i] = GrazeOne(outlines[i], field, kOutlinesTrust / outlines.size());
  });
  Grazing all;
  for (const Grazing& one : each) {
    all.samples.insert(all.samples.end(), one.samples.begin(), one.samples.end());
    all.misses.insert(all.misses.end(), one.misses.begin(), one.misses.end());
  }
  return all;
}

std::vector<Sample> SampleDepth(const DepthMap& map, double factor, const Rigid3d& cam_from_object,
                                const Grid& field, double trust) {
  constexpr double kMinFacing = 0.4;
  const Rigid3d object_from_cam = cam_from_object.inverse();
  const double pixel_size = (cam_from_object * field.Centre()).norm() / map.camera.focal_px.x();
  const int stride = std::clamp(cvRound(1.2 * field.spacing / pixel_size), 1, 8);
  const int reach = std::max(2, stride);
  const auto point = [&](int x, int y) -> Eigen::Vector3d {
    return map.camera.Unproject({x, y}) * (factor * map.depth.at(x, y));
  };
  std::vector<Sample> samples;
  for (int y = reach; y + reach < map.depth.height(); y += stride) {
    for (int x = reach; x + reach < map.depth.width(); x += stride) {
      const Eigen::Vector3d at = point(x, y);
      const Eigen::Vector3d normal = (point(x, y + reach) - point(x, y - reach))
                                         .cross(point(x + reach, y) - point(x - reach, y))
                                         .normalized();
      if (!(-normal.dot(at.normalized()) > kMinFacing)) continue;
      const double confidence = map.confidence.empty() ? 1 : map.confidence.at(x, y);
      const double side = stride * at.z() / map.camera.focal_px.x();
      samples.push_back({object_from_cam * at, object_from_cam.linear() * normal,
                         static_cast<float>(trust * confidence * side * side)});
    }
  }
  return samples;
}

std::optional<double> DepthFactor(const DepthMap& map, const Rigid3d& cam_from_object,
                                  const Grid& field) {
  const Rigid3d object_from_cam = cam_from_object.inverse();
  const int stride = 1 + std::max(map.depth.width(), map.depth.height()) / 40;
  std::vector<double> ratios;
  for (int y = 0; y < map.depth.height(); y += stride) {
    for (int x = 0; x < map.depth.width(); x += stride) {
      if (!(map.depth.at(x, y) > 0)) continue;
      const auto depth = field.Cast(object_from_cam.translation(),
                                    object_from_cam.linear() * map.camera.Unproject({x, y}));
      if (depth) ratios.push_back(*depth / map.depth.at(x, y));
    }
  }
  return ratios.size() < 10 ? std::nullopt : std::optional(Median(std::move(ratios)));
}

std::vector<Sample> SamplePoints(const Trajectory& trajectory, double spacing) {
  constexpr double kMaxCosine = 0.9;
  constexpr double kAreaInCells = 3;
  std::vector<Sample> samples;
  for (const SurfacePoint& point : trajectory.points) {
    std::vector<Eigen::Vector3d> sights;
    for (const SurfacePoint::Sighting& sighting : point.sightings) {
      const Rigid3d& pose = *trajectory.keyframes.at(sighting.keyframe).cam_from_object;
      sights.push_back((pose.inverse().translation() - point.position).normalized());
    }
    const auto is_far = [&](const Eigen::Vector3d& sight) {
      return sight.dot(sights[0]) < kMaxCosine;
    };
    if (sights.size() >= 4 && std::ranges::any_of(sights, is_far)) {
      samples.push_back({point.position, Eigen::Vector3d::Zero(),
                         static_cast<float>(kAreaInCells * spacing * spacing)});
    }
  }
  return samples;
}

}  // namespace foodtrack
