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
Vector3<T> Translation(const T* pose) {
  return {pose[3], pose[4], pose[5]};
}

inline Rigid3d ToRigid(const double* pose) {
  Eigen::Matrix3d rotation;
  ceres::AngleAxisToRotationMatrix(pose, rotation.data());
  Rigid3d rigid(rotation);
  rigid.translation() = Translation(pose);
  return rigid;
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

/// Expects parameters to stay near given values. Ceres's own prior frees Eigen memory that we
/// allocated, which breaks when the two are compiled with different alignment.
template <int N>
struct Near {
  Eigen::Matrix<double, N, 1> expected;
  double weight;

  template <typename T>
  bool operator()(const T* values, T* residual) const {
    for (int i = 0; i < N; ++i) residual[i] = weight * (values[i] - expected[i]);
    return true;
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

/// A bead's centre and radius in a view's pixels.
template <typename T>
Vector3<T> BeadInPicture(const Camera& camera, const T* pose, const T* bead, const T& zoom) {
  const Vector3<T> centre = InCamera(pose, bead);
  const T factor = zoom / centre.z();
  return {camera.focal_px.x() * factor * centre.x() + camera.centre_px.x(),
          camera.focal_px.y() * factor * centre.y() + camera.centre_px.y(),
          camera.focal_px.x() * factor * bead[3]};
}

/// Expects a bead to cover a pixel of the food.
struct Covers {
  const View* view;
  Eigen::Vector2d pixel;
  double weight;

  template <typename T>
  bool operator()(const T* pose, const T* bead, const T* zoom, T* residual) const {
    const Vector3<T> disc = BeadInPicture(view->camera(), pose, bead, zoom[0]);
    const T gap = sqrt((disc.template head<2>() - pixel).squaredNorm() + 1e-9) - disc.z();
    residual[0] = Value(gap) > 0 ? weight * gap : T(0);
    return true;
  }
};

/// Expects a bead to stay out of the background.
struct Clears {
  const View* view;
  double weight;

  template <typename T>
  bool operator()(const T* pose, const T* bead, const T* zoom, T* residual) const {
    const Vector3<T> disc = BeadInPicture(view->camera(), pose, bead, zoom[0]);
    const Eigen::Vector3d at(Value(disc.x()), Value(disc.y()), Value(disc.z()));
    const auto overhang = [&](double x, double y) {
      return Overhang(at + Eigen::Vector3d(x, y, 0), view->silhouette);
    };
    const Eigen::Vector3d slope(overhang(0.5, 0) - overhang(-0.5, 0),
                                overhang(0, 0.5) - overhang(0, -0.5), 1);
    residual[0] =
        overhang(0, 0) > 0 ? weight * (overhang(0, 0) + (disc - at).dot(slope.cast<T>())) : T(0);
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

  template <typename T>
  bool operator()(const T* a, const T* b, const T* zoom, T* residual) const {
    residual[0] = T(0);
    // The corners stay the same under a small change, so they need no derivative.
    const auto posed = [&](const View& view, const T* pose) {
      std::array<double, 6> values{};
      for (int i = 0; i < 6; ++i) values[i] = Value(pose[i]);
      PosedOutline outline{view.outline, view.camera(), ToRigid(values.data())};
      outline.camera.focal_px *= Value(zoom[0]);
      return outline;
    };
    const auto corners = Touch(posed(*first, a), posed(*second, b), side);
    if (!corners) return true;

    const auto ray = [&](const View& view, const T* pose, const OutlineCorner& corner) {
      const Eigen::Vector3d in_cam = view.camera().Unproject(corner.pixel);
      return RotateBack(pose, Vector3<T>(in_cam.x() / zoom[0], in_cam.y() / zoom[0], T(1)));
    };
    const Vector3<T> axis = RotateBack(a, Translation(a)) - RotateBack(b, Translation(b));
    const T excess = zoom[0] * PlaneGap(axis, ray(*first, a, (*corners)[0]),
                                        ray(*second, b, (*corners)[1]), side);
    if (!(Value(excess) > 0 ? second_hidden : first_hidden)) residual[0] = weight * excess;
    return true;
  }
};

}  // namespace foodtrack::residuals
