#pragma once

#include <ceres/jet.h>
#include <ceres/rotation.h>

#include <Eigen/Geometry>
#include <array>

// The few terms of the bundle adjustment that need no picture, for automatic derivatives. Poses and
// units are as in residuals.h.
namespace foodtrack::residuals {

template <typename T>
using Vector3 = Eigen::Matrix<T, 3, 1>;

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

}  // namespace foodtrack::residuals
