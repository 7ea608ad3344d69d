#include "foodtrack/pose.h"

#include "core/fail.h"

namespace foodtrack {

Rigid3d PoseFromMatrix(const Eigen::Matrix4d& matrix, std::string_view name) {
  if (!matrix.allFinite())
    Fail(ErrorCode::kBadInput, "{} holds a value that is not a number", name);
  if (!matrix.row(3).isApprox(Eigen::RowVector4d::UnitW(), 1e-4)) {
    Fail(ErrorCode::kBadInput, "{} must end with the row 0, 0, 0, 1; is it transposed?", name);
  }
  Rigid3d pose = Rigid3d::Identity();
  pose.affine() = matrix.topRows<3>();
  if (!pose.linear().isUnitary(1e-3) || pose.linear().determinant() < 0) {
    Fail(ErrorCode::kBadInput, "{} is not a rotation and a translation", name);
  }
  return pose;
}

}  // namespace foodtrack
