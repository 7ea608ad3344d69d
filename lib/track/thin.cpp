#include "track/thin.h"

#include <algorithm>
#include <limits>

namespace foodtrack {
namespace {

constexpr int kRecentViews = 8;  // New views are posed from these.
constexpr int kMinSceneViews = 30;

// A view without an outline, or else the later of the two that are nearest in direction.
int MostRedundant(const Scene& scene) {
  constexpr double kWorthWithoutOutline = 0.3;
  std::vector<Eigen::Vector3d> sights;
  sights.reserve(scene.views.size());
  for (const View& view : scene.views) sights.push_back(view.position().normalized());
  int redundant = 1;
  double least = std::numeric_limits<double>::infinity();
  for (int later = 1; later < std::ssize(sights) - kRecentViews; ++later) {
    const bool is_exact = !scene.views[later].outline.empty();
    for (int earlier = 0; earlier < later; ++earlier) {
      if (is_exact && scene.views[earlier].outline.empty()) continue;
      const double worth =
          (sights[later] - sights[earlier]).norm() * (is_exact ? 1 : kWorthWithoutOutline);
      if (!(worth < least)) continue;
      least = worth;
      redundant = later;
    }
  }
  return redundant;
}

// Of any view but the first.
void Remove(Scene& scene, int index) {
  scene.views[index - 1].frames += scene.views[index].frames;
  scene.views.erase(scene.views.begin() + index);
  for (View& view : scene.views) {
    std::erase_if(view.hand_turns, [&](const HandTurn& turn) { return turn.from_view == index; });
    for (HandTurn& turn : view.hand_turns) turn.from_view -= turn.from_view > index;
  }
  for (auto& [id, landmark] : scene.landmarks) {
    std::erase_if(landmark.sightings, [&](const Sighting& each) { return each.view == index; });
    for (Sighting& sighting : landmark.sightings) sighting.view -= sighting.view > index;
  }
  std::erase_if(scene.landmarks, [](const auto& entry) { return entry.second.sightings.empty(); });
  ++scene.views_dropped;
}

}  // namespace

void Thin(std::vector<std::vector<Scene>>& stretches) {
  std::vector<Scene*> scenes;
  std::size_t views = 0;
  for (std::vector<Scene>& stretch : stretches) {
    for (Scene& scene : stretch) {
      if (!scene.views.empty()) scenes.push_back(&scene);
      views += scene.views.size();
    }
  }
  Scene& largest =
      *std::ranges::max(scenes, {}, [](const Scene* scene) { return scene->views.size(); });
  if (largest.views.size() > (views > kMaxViews ? kMinSceneViews : kMaxSceneViews)) {
    Remove(largest, MostRedundant(largest));
  } else if (views > kMaxViews) {
    scenes.pop_back();
    std::ranges::min(scenes, {}, [](const Scene* scene) {
      return CoverageOf(*scene);
    })->views.clear();
  }
  for (std::vector<Scene>& stretch : stretches) {
    std::erase_if(stretch, [](const Scene& scene) { return scene.views.empty(); });
  }
  std::erase_if(stretches, [](const std::vector<Scene>& stretch) { return stretch.empty(); });
}

}  // namespace foodtrack
