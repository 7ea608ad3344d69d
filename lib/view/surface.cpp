#include "view/surface.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include "view/coverage.h"

namespace foodtrack {
namespace {

Eigen::Map<const Eigen::Matrix3Xd> Vertices(const Mesh& mesh) {
  return {mesh.vertices.front().data(), 3, std::ssize(mesh.vertices)};
}

double Cross(const Eigen::Vector2d& a, const Eigen::Vector2d& b) {
  return a.x() * b.y() - a.y() * b.x();
}

}  // namespace

cv::Mat RenderDepth(const Mesh& mesh, const Camera& camera, const Rigid3d& cam_from_object) {
  cv::Mat depth(camera.height, camera.width, CV_32F, std::numeric_limits<double>::infinity());
  std::vector<Eigen::Vector3d> projected;  // The pixel, and the inverse of the depth.
  projected.reserve(mesh.vertices.size());
  for (const Eigen::Vector3d& vertex : mesh.vertices) {
    const Eigen::Vector3d in_cam = cam_from_object * vertex;
    const Eigen::Vector2d pixel = camera.Project(in_cam);
    projected.emplace_back(pixel.x(), pixel.y(), 1 / in_cam.z());
  }
  const Eigen::Array2d last(camera.width - 1, camera.height - 1);
  for (const auto& triangle : mesh.triangles) {
    const Eigen::Vector3d& a = projected[triangle[0]];
    const Eigen::Vector3d& b = projected[triangle[1]];
    const Eigen::Vector3d& c = projected[triangle[2]];
    const double area = Cross((b - a).head<2>(), (c - a).head<2>());
    const Eigen::Array3d low = a.cwiseMin(b).cwiseMin(c);
    if (!(area < 0) || !(low.z() > 0)) continue;
    const Eigen::Array2d from = low.head<2>().max(0).min(last + 1).ceil();
    const Eigen::Array2d to = a.cwiseMax(b).cwiseMax(c).head<2>().array().min(last);
    for (int y = from.y(); y <= to.y(); ++y) {
      for (int x = from.x(); x <= to.x(); ++x) {
        const Eigen::Vector2d offset = Eigen::Vector2d(x, y) - a.head<2>();
        const double toward_b = Cross(offset, (c - a).head<2>()) / area;
        const double toward_c = Cross((b - a).head<2>(), offset) / area;
        if (toward_b < 0 || toward_c < 0 || toward_b + toward_c > 1) continue;
        const float z = 1 / (a.z() + toward_b * (b.z() - a.z()) + toward_c * (c.z() - a.z()));
        depth.at<float>(y, x) = std::min(depth.at<float>(y, x), z);
      }
    }
  }
  return depth;
}

std::array<Eigen::Vector3d, 2> FurthestVertices(const Mesh& mesh) {
  // The outermost vertices along directions 9 degrees apart, each then turned to its own span.
  std::vector<Eigen::Vector3d> directions = SphereDirections(500);
  directions.resize(directions.size() / 2);
  const auto ends_along = [vertices = Vertices(mesh)](const Eigen::Vector3d& direction) {
    const Eigen::RowVectorXd heights = direction.transpose() * vertices;
    Eigen::Index low = 0;
    Eigen::Index high = 0;
    heights.minCoeff(&low);
    heights.maxCoeff(&high);
    return std::array<Eigen::Vector3d, 2>{vertices.col(low), vertices.col(high)};
  };
  std::array<Eigen::Vector3d, 2> best{mesh.vertices[0], mesh.vertices[0]};
  for (const Eigen::Vector3d& direction : directions) {
    const auto [from, to] = ends_along(direction);
    if ((to - from).norm() > (best[1] - best[0]).norm()) best = ends_along(to - from);
  }
  return best;
}

Eigen::Vector3d Extents(const Mesh& mesh) {
  const Eigen::Matrix3Xd centred = Vertices(mesh).colwise() - Vertices(mesh).rowwise().mean();
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes(centred * centred.transpose());
  const Eigen::Matrix3Xd along = axes.eigenvectors().transpose() * centred;
  Eigen::Vector3d extents = along.rowwise().maxCoeff() - along.rowwise().minCoeff();
  std::ranges::sort(extents, std::greater());
  return extents;
}

}  // namespace foodtrack
