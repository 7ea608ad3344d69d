#include "view/sensor_unit.h"

#include <cmath>

#include "view/pixels.h"
#include "view/statistics.h"

namespace foodtrack {

std::vector<double> SensorUnitAtPoints(const Trajectory& trajectory) {
  constexpr std::size_t kMinPoints = 20;
  constexpr std::size_t kMinKeyframes = 5;
  std::vector<std::vector<double>> ratios(trajectory.keyframes.size());
  for (const SurfacePoint& point : trajectory.points) {
    for (const auto& [index, pixel] : point.sightings) {
      const auto& [frame, cam_from_object] = trajectory.keyframes.at(index);
      if (!cam_from_object || !frame.depth || frame.depth->unit != DepthUnit::kMeters) continue;
      const double depth = (*cam_from_object * point.position).z();
      const auto depth_m = DepthAlong(*frame.depth, frame.camera.Unproject(pixel));
      if (depth_m && depth > 0) ratios[index].push_back(std::log(*depth_m / depth));
    }
  }
  std::vector<double> by_frame;
  for (const std::vector<double>& some : ratios) {
    if (some.size() >= kMinPoints) by_frame.push_back(Median(some));
  }
  if (by_frame.size() < kMinKeyframes) by_frame.clear();
  return by_frame;
}

}  // namespace foodtrack
