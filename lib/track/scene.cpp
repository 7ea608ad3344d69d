#include "track/scene.h"

#include "view/coverage.h"
#include "view/statistics.h"

namespace foodtrack {

double Radius(const Scene& scene) {
  std::vector<double> radii;
  radii.reserve(scene.views.size());
  for (const View& view : scene.views) {
    radii.push_back(view.disc.radius_px / view.camera().focal_px.x() *
                    view.cam_from_object.translation().z());
  }
  return Median(std::move(radii));
}

double CoverageOf(const Scene& scene) {
  std::vector<Eigen::Vector3d> sights;
  sights.reserve(scene.views.size());
  for (const View& view : scene.views) sights.push_back(view.position().normalized());
  return Coverage(sights);
}

Rigid3d Reframed(const Rigid3d& cam_from_old, const Eigen::Affine3d& new_from_old) {
  const double scale = new_from_old.linear().col(0).norm();
  return Rigid3d((Eigen::Scaling(scale) * cam_from_old * new_from_old.inverse()).matrix());
}

Bead Reframed(const Bead& bead, const Eigen::Affine3d& new_from_old) {
  return (Bead() << new_from_old * bead.head<3>(), bead[3] * new_from_old.linear().col(0).norm())
      .finished();
}

void Reframe(Scene& scene, const Eigen::Affine3d& new_from_old) {
  for (View& view : scene.views) {
    view.cam_from_object = Reframed(view.cam_from_object, new_from_old);
  }
  for (auto& [id, landmark] : scene.landmarks) landmark.position = new_from_old * landmark.position;
  for (Bead& bead : scene.beads) bead = Reframed(bead, new_from_old);
}

void Join(Scene& earlier, Scene later) {
  const int offset = static_cast<int>(earlier.views.size());
  later.views.front().follows_gap = true;
  for (View& view : later.views) {
    // The same picture with another focal length, from a distance to match.
    const double zoom = earlier.focal_factor / later.focal_factor;
    view.Zoom(zoom);
    view.cam_from_object.translation().z() *= zoom;
    for (HandTurn& turn : view.hand_turns) turn.from_view += offset;
    earlier.views.push_back(std::move(view));
  }
  for (auto& [id, landmark] : later.landmarks) {
    for (Sighting& sighting : landmark.sightings) sighting.view += offset;
  }
  earlier.landmarks.merge(later.landmarks);
  earlier.beads.insert(earlier.beads.end(), later.beads.begin(), later.beads.end());
}

}  // namespace foodtrack
