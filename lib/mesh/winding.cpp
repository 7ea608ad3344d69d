#include "mesh/winding.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace foodtrack {
namespace {

constexpr int kLeafSize = 8;
constexpr double kFarInRadii = 2.5;  // From here on, a node counts as one flat piece.

// Van Oosterom and Strackee, 1983.
double SolidAngle(const Mesh& mesh, const Triangle& triangle, const Eigen::Vector3d& point) {
  const Eigen::Vector3d a = mesh.vertices[triangle[0]] - point;
  const Eigen::Vector3d b = mesh.vertices[triangle[1]] - point;
  const Eigen::Vector3d c = mesh.vertices[triangle[2]] - point;
  const double la = a.norm();
  const double lb = b.norm();
  const double lc = c.norm();
  return 2 * std::atan2(a.dot(b.cross(c)),
                        la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
}

}  // namespace

WindingNumber::WindingNumber(const Mesh& mesh) : mesh_(mesh) {
  facets_.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    facets_.push_back({triangle, Centroid(mesh, triangle), AreaVector(mesh, triangle)});
  }
  if (!facets_.empty()) Build(0, facets_.size());
}

WindingNumber::Node WindingNumber::Summarize(int begin, int end) const {
  Node node{.centre = facets_[begin].centroid, .begin = begin, .end = end};
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  double total_area = 0;
  for (int i = begin; i < end; ++i) {
    const double area = facets_[i].area_vector.norm();
    node.area_vector += facets_[i].area_vector;
    moment += area * facets_[i].centroid;
    total_area += area;
  }
  if (total_area > 0) node.centre = moment / total_area;
  double squared_radius = 0;
  for (int i = begin; i < end; ++i) {
    for (const int corner : facets_[i].triangle) {
      squared_radius =
          std::max(squared_radius, (mesh_.vertices[corner] - node.centre).squaredNorm());
    }
  }
  node.radius = std::sqrt(squared_radius);
  return node;
}

void WindingNumber::Build(int begin, int end) {
  const std::size_t index = nodes_.size();
  nodes_.push_back(Summarize(begin, end));
  if (end - begin > kLeafSize) {
    Eigen::AlignedBox3d box;
    for (int i = begin; i < end; ++i) box.extend(facets_[i].centroid);
    int axis = 0;
    box.sizes().maxCoeff(&axis);
    const int middle = begin + (end - begin) / 2;
    std::ranges::nth_element(facets_.begin() + begin, facets_.begin() + middle,
                             facets_.begin() + end, {},
                             [&](const Facet& facet) { return facet.centroid[axis]; });
    Build(begin, middle);
    Build(middle, end);
  }
  nodes_[index].next = nodes_.size();
}

double WindingNumber::At(const Eigen::Vector3d& point, const std::optional<Triangle>& on) const {
  double angle = 0;
  for (int index = 0; index < std::ssize(nodes_);) {
    const Node& node = nodes_[index];
    const Eigen::Vector3d offset = node.centre - point;
    const double distance = offset.norm();
    if (distance > kFarInRadii * node.radius) {
      angle += node.area_vector.dot(offset) / (distance * distance * distance);
      index = node.next;
      continue;
    }
    if (node.next == ++index) {
      for (int i = node.begin; i < node.end; ++i) {
        if (facets_[i].triangle != on) angle += SolidAngle(mesh_, facets_[i].triangle, point);
      }
    }
  }
  return angle / (4 * std::numbers::pi);
}

}  // namespace foodtrack
