#pragma once

#include <ceres/jet.h>
#include <ceres/rotation.h>

#include <array>
#include <optional>

#include "track/scene.h"

// The terms of the bundle adjustment, each in units of its standard deviation. A pose is six
// numbers: cam_from_object's rotation vector, then its translation. `zoom` multiplies the focal
// length.
namespace foodtrack::residuals {

template <typename T>
using Vector3 = Eigen::Matrix<T, 3, 1>;
template <typename T>
using Matrix3 = Eigen::Matrix<T, 3, 3>;

template <typename T>
Vector3<T> Translation(const T* pose) {
  return {pose[3], pose[4], pose[5]};
}

template <typename T>
Matrix3<T> Rotation(const T* pose) {
  Matrix3<T> rotation;
  ceres::AngleAxisToRotationMatrix(pose, rotation.data());
  return rotation;
}

template <typename T>
Vector3<T> Rotate(const T* pose, const Vector3<T>& vector) {
  Vector3<T> rotated;
  ceres::AngleAxisRotatePoint(pose, vector.data(), rotated.data());
  return rotated;
}

template <typename T>
Vector3<T> RotateBack(const T* pose, const Vector3<T>& vector) {
  const Vector3<T> inverse(-pose[0], -pose[1], -pose[2]);
  return Rotate(inverse.data(), vector);
}

template <typename T>
Vector3<T> InCamera(const T* pose, const T* point) {
  return Rotate(pose, Vector3<T>(point)) + Translation(pose);
}

/// The rotation vector that takes one pose to another, in the camera's frame, less `expected`.
template <typename T>
Vector3<T> Turn(const T* from, const T* to,
                const Eigen::Quaterniond& expected = Eigen::Quaterniond::Identity()) {
  const auto quaternion = [](const T* pose) {
    std::array<T, 4> q;
    ceres::AngleAxisToQuaternion(pose, q.data());
    return Eigen::Quaternion<T>(q[0], q[1], q[2], q[3]);
  };
  const Eigen::Quaternion<T> turn =
      quaternion(to) * quaternion(from).conjugate() * expected.conjugate().cast<T>();
  const std::array<T, 4> q{turn.w(), turn.x(), turn.y(), turn.z()};
  Vector3<T> vector;
  ceres::QuaternionToAngleAxis(q.data(), vector.data());
  return vector;
}

inline double Value(double number) { return number; }
template <int N>
double Value(const ceres::Jet<double, N>& number) {
  return number.a;
}

struct Reprojection {
  Eigen::Vector2d ray;
  double weight;

  template <typename T>
  bool operator()(const T* pose, const T* point, const T* zoom, T* residual) const {
    const Vector3<T> in_cam = InCamera(pose, point);
    const T factor = zoom[0] / in_cam.z();
    residual[0] = weight * (factor * in_cam.x() - ray.x());
    residual[1] = weight * (factor * in_cam.y() - ray.y());
    return true;
  }
};

/// Expects a landmark at the depth `fixed + share * (depth of the food's centre)`.
struct Depth {
  double fixed;
  double share;
  double weight;  // Per relative error.

  template <typename T>
  bool operator()(const T* pose, const T* point, T* residual) const {
    residual[0] = weight * (InCamera(pose, point).z() / (fixed + share * pose[5]) - 1.0);
    return true;
  }
};

/// Expects the object's origin at the middle of the mask.
struct Centre {
  Eigen::Vector2d ray;
  double weight;

  template <typename T>
  bool operator()(const T* pose, const T* zoom, T* residual) const {
    const std::array<T, 3> origin{};
    return Reprojection{ray, weight}(pose, origin.data(), zoom, residual);
  }
};

/// Expects a known rotation between two views.
struct Turned {
  Eigen::Quaterniond rotation;
  double weight;

  template <typename T>
  bool operator()(const T* from, const T* to, T* residual) const {
    Eigen::Map<Vector3<T>>{residual} = Turn(from, to, rotation) * T(weight);
    return true;
  }
};

/// Expects the speed of turning, and of coming nearer, to stay as it was.
struct Steady {
  double first_s;
  double second_s;
  double turn_weight;
  double approach_weight;

  template <typename T>
  bool operator()(const T* a, const T* b, const T* c, T* residual) const {
    Eigen::Map<Vector3<T>>{residual} =
        (Turn(b, c) / T(second_s) - Turn(a, b) / T(first_s)) * T(turn_weight);
    residual[3] = approach_weight * ((c[5] - b[5]) / second_s - (b[5] - a[5]) / first_s) / b[5];
    return true;
  }
};

/// Expects two views' outlines to touch the same plane through both cameras.
struct Tangency {
  const View* first;
  const View* second;
  double side;  // Which of the two planes: 1 or -1.
  double weight = 1;
  // Where the food may go on unseen, its outline may fall short of the plane, but not pass it.
  bool first_hidden = false;
  bool second_hidden = false;

  using Corners = std::array<OutlineCorner, 2>;

  /// Where each outline touches its plane. The views' cameras stand at `from` and `to`.
  std::optional<Corners> Touch(const Eigen::Matrix3d& first_from_object,
                               const Eigen::Matrix3d& second_from_object,
                               const Eigen::Vector3d& from, const Eigen::Vector3d& to,
                               double zoom) const {
    const Eigen::Vector3d axis = (to - from).normalized();
    const Eigen::Vector3d normal = side * from.cross(to).normalized();
    const auto corner = [&](const View& view, const Eigen::Matrix3d& rotation) {
      Camera camera = view.camera();
      camera.focal_px *= zoom;
      return TangentCorner(view.outline, camera, rotation * axis, rotation * normal);
    };
    const auto in_first = corner(*first, first_from_object);
    const auto in_second = corner(*second, second_from_object);
    if (!in_first || !in_second) return std::nullopt;
    return Corners{*in_first, *in_second};
  }

  template <typename T>
  bool operator()(const T* a, const T* b, const T* zoom, T* residual) const {
    residual[0] = T(0);
    const auto values = [](const Vector3<T>& v) {
      return Eigen::Vector3d(Value(v.x()), Value(v.y()), Value(v.z()));
    };
    const Vector3<T> from = -RotateBack(a, Translation(a));
    const Vector3<T> to = -RotateBack(b, Translation(b));
    // The corners stay the same under a small change, so they need no derivative.
    const auto corners =
        Touch(Rotation(values(Vector3<T>(a)).data()), Rotation(values(Vector3<T>(b)).data()),
              values(from), values(to), Value(zoom[0]));
    if (!corners) return true;

    const Vector3<T> axis = to - from;
    const auto plane = [&](const View& view, const T* pose, const OutlineCorner& corner) {
      const Eigen::Vector3d ray = view.camera().Unproject(corner.pixel);
      return axis.cross(RotateBack(pose, Vector3<T>(ray.x() / zoom[0], ray.y() / zoom[0], T(1))));
    };
    const Vector3<T> first_plane = plane(*first, a, (*corners)[0]);
    const Vector3<T> second_plane = plane(*second, b, (*corners)[1]);
    // The angle between the planes, as a distance in the pictures. Positive if the first reaches
    // further.
    const T excess =
        side * zoom[0] * first_plane.cross(second_plane).dot(axis) /
        (axis.squaredNorm() * sqrt(0.5 * (first_plane.squaredNorm() + second_plane.squaredNorm())));
    if (!(Value(excess) > 0 ? second_hidden : first_hidden)) residual[0] = weight * excess;
    return true;
  }
};

}  // namespace foodtrack::residuals
