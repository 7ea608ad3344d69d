#include "track/rematch.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <vector>

#include "core/parallel.h"

namespace foodtrack {
namespace {

constexpr int kHalfPatch = 7;
constexpr int kPatch = 2 * kHalfPatch + 1;
constexpr int kNeighbours = 16;
constexpr double kMinCorrelation = 0.7;
constexpr double kMinFacing = 0.45;      // The cosine between the normal and the line of sight.
constexpr double kMinSimilarView = 0.6;  // The cosine between two lines of sight.

using Patch = Eigen::Array<float, kPatch + 1, kPatch>;  // [x, y]; the spare row is for SIMD.

Eigen::Vector3d Toward(const View& view, const Eigen::Vector3d& point) {
  return (view.position() - point).normalized();
}

// The plane through the nearest landmarks, or the mean line of sight if they do not form one.
Eigen::Vector3d Normal(const Scene& scene, const Landmark& landmark,
                       std::vector<Eigen::Vector3d> cloud) {
  Eigen::Vector3d sight = Eigen::Vector3d::Zero();
  for (const Sighting& sighting : landmark.sightings) {
    sight += Toward(scene.views[sighting.view], landmark.position);
  }
  sight.normalize();
  if (cloud.size() <= kNeighbours) return sight;
  std::ranges::nth_element(cloud, cloud.begin() + kNeighbours, {}, [&](const Eigen::Vector3d& p) {
    return (p - landmark.position).squaredNorm();
  });
  Eigen::Map<Eigen::Matrix<double, 3, kNeighbours>> near(cloud.front().data());
  near.colwise() -= near.rowwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes(near * near.transpose());
  const Eigen::Vector3d normal = axes.eigenvectors().col(0);
  const bool flat = axes.eigenvalues()[0] < 0.3 * axes.eigenvalues()[1];
  if (!flat || std::abs(normal.dot(sight)) < 0.3) return sight;
  return normal.dot(sight) > 0 ? normal : -normal;
}

// The patch around a sighting as `target` would see it, with zero mean and unit length.
std::optional<Patch> Predict(const View& source, const cv::Mat& texture,
                             const Eigen::Vector2d& pixel, const View& target,
                             const Eigen::Vector3d& point, const Eigen::Vector3d& normal) {
  Eigen::Matrix<double, 3, 2> tangents;
  tangents << normal.unitOrthogonal(), normal.cross(normal.unitOrthogonal());
  const auto pixels_per_step = [&](const View& view) -> Eigen::Matrix2d {
    const Eigen::Vector3d in_cam = view.cam_from_object * point;
    Eigen::Matrix<double, 2, 3> projection;
    projection << Eigen::Matrix2d::Identity(), -in_cam.hnormalized();
    return view.camera().focal_px.asDiagonal() * projection * view.cam_from_object.linear() *
           tangents / in_cam.z();
  };
  const Eigen::Matrix2d source_from_target =
      pixels_per_step(source) * pixels_per_step(target).inverse();
  const Eigen::Vector2d reach = source_from_target.cwiseAbs().rowwise().sum() * kHalfPatch;
  if (!Contains(texture, pixel - reach) || !Contains(texture, pixel + reach)) return std::nullopt;
  const Eigen::Matrix2f steps = source_from_target.cast<float>();
  Patch patch = Patch::Zero();
  for (int y = 0; y < kPatch; ++y) {
    Eigen::Vector2f at = pixel.cast<float>() + steps * Eigen::Vector2f(-kHalfPatch, y - kHalfPatch);
    for (int x = 0; x < kPatch; ++x, at += steps.col(0))
      patch(x, y) = Bilinear(texture, at.x(), at.y());
  }
  patch.topRows<kPatch>() -= patch.topRows<kPatch>().mean();
  return patch / (patch.matrix().norm() + 1e-6F);
}

// The food's box in a view.
struct SearchImage {
  Eigen::Vector2d corner_px;
  cv::Mat texture;  // Floats about zero.
  cv::Mat energy;   // Of the patch around each pixel.
  cv::Mat allowed;
};

SearchImage PrepareSearch(const View& view) {
  constexpr int kMarginPx = 12;
  cv::Mat food = Pixels(view.frame, kFood);
  const cv::Rect box = (cv::boundingRect(food) - cv::Point(kMarginPx, kMarginPx) +
                        cv::Size(2 * kMarginPx, 2 * kMarginPx)) &
                       cv::Rect({}, food.size());
  food = food(box).clone();
  SearchImage image{ToEigen(box.tl())};
  view.texture(box).convertTo(image.texture, CV_32F, 1, -128);
  image.texture.setTo(0, ~food);
  cv::sqrBoxFilter(image.texture, image.energy, CV_32F, {kPatch, kPatch}, {-1, -1}, false);
  image.allowed = Eroded(food, 5);
  return image;
}

// The clear peak of correlation near `around`, to a fraction of a pixel.
std::optional<Eigen::Vector2d> Search(const SearchImage& image, const Patch& patch,
                                      const Eigen::Vector2d& around, int radius) {
  const cv::Point centre(ToCv(around));
  const int reach = radius + kHalfPatch + 1;
  if (!cv::Rect(reach, reach, image.texture.cols - 2 * reach, image.texture.rows - 2 * reach)
           .contains(centre)) {
    return std::nullopt;
  }
  Eigen::ArrayXXf scores(2 * radius + 1, 2 * radius + 1);
  for (int y = 0; y < scores.cols(); ++y) {
    for (int x = 0; x < scores.rows(); ++x) {
      const cv::Point at = centre + cv::Point(x - radius, y - radius);
      const Eigen::Map<const Patch, 0, Eigen::OuterStride<>> window(
          &image.texture.at<float>(at.y - kHalfPatch, at.x - kHalfPatch),
          Eigen::OuterStride<>(image.texture.cols));
      Eigen::Array<float, kPatch + 1, 1> sum = window.col(0) * patch.col(0);
      for (int row = 1; row < kPatch; ++row) sum += window.col(row) * patch.col(row);
      scores(x, y) = sum.sum() / std::sqrt(std::max(1.0F, image.energy.at<float>(at)));
    }
  }
  int x = 0;
  int y = 0;
  const float best = scores.maxCoeff(&x, &y);
  if (best < kMinCorrelation || std::min(x, y) == 0 || std::max(x, y) == 2 * radius) {
    return std::nullopt;
  }
  const Eigen::Array33f near = scores.block<3, 3>(x - 1, y - 1);
  const Eigen::Vector2d slope((near(2, 1) - near(0, 1)) / 2, (near(1, 2) - near(1, 0)) / 2);
  const double twist = (near(2, 2) + near(0, 0) - near(2, 0) - near(0, 2)) / 4;
  Eigen::Matrix2d curvature;
  curvature << near(2, 1) + near(0, 1) - 2 * best, twist, twist, near(1, 2) + near(1, 0) - 2 * best;
  const Eigen::Vector2d offset = -curvature.inverse() * slope;
  // A ridge, as along an edge, has no one best place.
  if (curvature.determinant() < 0.08 * std::pow(curvature.trace(), 2) || !(offset.norm() < 1)) {
    return std::nullopt;
  }
  return image.corner_px + ToEigen(centre) + Eigen::Vector2d(x - radius, y - radius) + offset;
}

void RematchLandmark(const Scene& scene, const std::vector<SearchImage>& images,
                     const Eigen::Vector3d& normal, int radius_px, Landmark& landmark) {
  const Eigen::Vector3d& point = landmark.position;
  const Sighting reference = std::ranges::max(landmark.sightings, {}, [&](const Sighting& s) {
    return Toward(scene.views[s.view], point).dot(normal);
  });
  const View& source = scene.views[reference.view];
  const Eigen::Vector3d from_source = Toward(source, point);

  std::vector<Sighting> sightings;
  for (int index = 0; index < std::ssize(scene.views); ++index) {
    const View& view = scene.views[index];
    if (index == reference.view) {
      sightings.push_back(reference);
      continue;
    }
    const Eigen::Vector3d sight = Toward(view, point);
    if (sight.dot(normal) < kMinFacing || sight.dot(from_source) < kMinSimilarView) continue;
    const auto known = std::ranges::find(landmark.sightings, index, &Sighting::view);
    const bool is_known = known != landmark.sightings.end();
    const SearchImage& image = images[index];
    const Eigen::Vector2d expected =
        (is_known ? known->pixel : view.camera().Project(view.cam_from_object * point)) -
        image.corner_px;
    if (!Contains(image.allowed, expected) ||
        !image.allowed.at<std::uint8_t>(cv::Point(ToCv(expected)))) {
      continue;
    }
    const auto patch =
        Predict(source, images[reference.view].texture,
                reference.pixel - images[reference.view].corner_px, view, point, normal);
    if (!patch) continue;
    if (const auto found =
            Search(image, *patch, expected, is_known ? std::min(3, radius_px - 1) : radius_px)) {
      sightings.push_back({index, *found});
    }
  }
  // A marking that changes too fast to be found again still says how neighbouring views relate.
  if (sightings.size() >= 3) landmark.sightings = std::move(sightings);
}

}  // namespace

void Rematch(Scene& scene, int radius_px) {
  std::vector<Landmark*> landmarks;
  std::vector<Eigen::Vector3d> cloud;
  for (auto& [id, landmark] : scene.landmarks) {
    if (landmark.on_hand || landmark.sightings.size() < 3) continue;
    landmarks.push_back(&landmark);
    cloud.push_back(landmark.position);
  }
  std::vector<SearchImage> images(scene.views.size());
  ParallelFor(images.size(), [&](int i) { images[i] = PrepareSearch(scene.views[i]); });
  ParallelFor(landmarks.size(), [&](int i) {
    RematchLandmark(scene, images, Normal(scene, *landmarks[i], cloud), radius_px, *landmarks[i]);
  });
}

}  // namespace foodtrack
