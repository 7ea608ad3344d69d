#include "mesh/shapes.h"

#include <algorithm>

#include "mesh/clean.h"
#include "mesh/geometry.h"

namespace foodtrack {

Mesh Sheet(int cells, const std::function<Point(double, double)>& place) {
  Mesh mesh;
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      const int a = mesh.vertices.size();
      mesh.vertices.push_back(place(2.0 * column / cells - 1, 2.0 * row / cells - 1));
      if (row == cells || column == cells) continue;
      mesh.triangles.push_back({a, a + 1, a + cells + 2});
      mesh.triangles.push_back({a, a + cells + 2, a + cells + 1});
    }
  }
  return mesh;
}

std::vector<Mesh> CubeFaces(int cells) {
  std::vector<Mesh> faces;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double height : {0.0, 1.0}) {
      const Mesh face = Sheet(cells, [&](double u, double v) {
        Point point = Point::Constant(height);
        point[(axis + 1) % 3] = (u + 1) / 2;
        point[(axis + 2) % 3] = (v + 1) / 2;
        return point;
      });
      faces.push_back(height == 0 ? Inverted(face) : face);
    }
  }
  return faces;
}

Mesh Cube(const Point& corner, int cells) {
  Mesh cube = Join(CubeFaces(cells));
  Weld(cube);
  for (Point& vertex : cube.vertices) vertex += corner;
  return cube;
}

Mesh Sphere(int cells) {
  Mesh sphere = Cube(Point::Constant(-0.5), cells);
  for (Point& vertex : sphere.vertices) vertex.normalize();
  return sphere;
}

Mesh Join(const std::vector<Mesh>& parts) {
  Mesh whole;
  for (const Mesh& part : parts) {
    const int first = whole.vertices.size();
    whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
    for (const auto& [a, b, c] : part.triangles) {
      whole.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return whole;
}

Mesh Moved(Mesh mesh, const Eigen::Affine3d& new_from_old) {
  for (Point& vertex : mesh.vertices) vertex = new_from_old * vertex;
  return mesh;
}

Mesh Scaled(const Mesh& mesh, const Point& factors) {
  return Moved(mesh, Eigen::Affine3d(factors.asDiagonal()));
}

Mesh Inverted(Mesh mesh) {
  std::ranges::for_each(mesh.triangles, Flip);
  return mesh;
}

Mesh Tilted(const Mesh& mesh) {
  return Moved(mesh, Eigen::Affine3d(Eigen::AngleAxisd(0.7, Point(1, 2, 3).normalized())));
}

Mesh Without(Mesh mesh, const std::function<bool(const Point&)>& unwanted) {
  std::erase_if(mesh.triangles,
                [&](const Triangle& triangle) { return unwanted(Centroid(mesh, triangle)); });
  return mesh;
}

Mesh Painted(Mesh mesh) {
  mesh.colors.resize(mesh.vertices.size());
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    for (int c = 0; c < 3; ++c) mesh.colors[i][c] = 128 + 127 * mesh.vertices[i][c];
  }
  return mesh;
}

}  // namespace foodtrack
