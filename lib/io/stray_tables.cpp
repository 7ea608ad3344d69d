#include "io/stray_tables.h"

#include <cmath>

#include "core/fail.h"
#include "io/csv.h"

namespace foodtrack {
namespace {

/// Refuses, at that row of the table, what no real camera with this picture has.
void CheckIntrinsics(const Camera& camera, const Csv& table, std::size_t row) {
  try {
    camera.Validate();
  } catch (const Error& error) {
    table.Refuse(row, error.what());
  }
  if (std::abs(camera.focal_px.x() / camera.focal_px.y() - 1) > 0.1) {
    table.Refuse(row, fmt::format("fx is {:g} and fy is {:g}, but they should be nearly equal",
                                  camera.focal_px.x(), camera.focal_px.y()));
  }
  const Eigen::Array2d size(camera.width, camera.height);
  if (((camera.centre_px.array() / size - 0.5).abs() > 0.1).any()) {
    table.Refuse(
        row, fmt::format("the principal point ({:g}, {:g}) is far from the middle of the "
                         "{}x{} video; was the video resized or turned?",
                         camera.centre_px.x(), camera.centre_px.y(), camera.width, camera.height));
  }
}

template <int N>
Eigen::Vector<double, N> Numbers(const Csv& table, std::size_t row,
                                 const std::array<std::string_view, N>& names) {
  Eigen::Vector<double, N> numbers;
  for (int i = 0; i < N; ++i) numbers[i] = table.Number(row, table.RequireColumn(names[i]));
  return numbers;
}

std::optional<Rigid3d> PoseAt(const Csv& table, std::size_t row) {
  const auto pose = Numbers<7>(table, row, {"x", "y", "z", "qx", "qy", "qz", "qw"});
  if (!pose.allFinite()) return std::nullopt;  // The app writes "nan" where it has no pose.
  const Eigen::Quaterniond rotation(pose.tail<4>());
  if (std::abs(rotation.norm() - 1) > 0.02) {
    table.Refuse(row, fmt::format("the quaternion has length {:g}, not 1", rotation.norm()));
  }
  return Eigen::Translation3d(pose.head<3>()) * rotation.normalized();
}

std::optional<Camera> CameraAt(const Csv& table, std::size_t row, int width, int height) {
  if (!table.FindColumn("fx")) return std::nullopt;
  const auto intrinsics = Numbers<4>(table, row, {"fx", "fy", "cx", "cy"});
  if (intrinsics.hasNaN()) return std::nullopt;
  const Camera camera{width, height, intrinsics.head<2>(), intrinsics.tail<2>()};
  CheckIntrinsics(camera, table, row);
  return camera;
}

std::int64_t FrameAt(const Csv& table, std::size_t row) {
  const auto column = table.FindColumn("frame");
  if (!column) return static_cast<std::int64_t>(row) - 1;
  const double frame = table.Number(row, *column);
  if (!(frame >= 0 && frame < 1e9 && frame == std::floor(frame))) {
    table.Refuse(row, fmt::format("expected a frame number, but found {}", frame));
  }
  return static_cast<std::int64_t>(frame);
}

std::optional<double> TimeAt(const Csv& table, std::size_t row) {
  const auto column = table.FindColumn("timestamp");
  if (!column) return std::nullopt;
  const double time_s = table.Number(row, *column);
  if (!std::isfinite(time_s)) table.Refuse(row, "the timestamp is missing");
  return time_s;
}

void CheckOrder(const OdometryRow& before, const OdometryRow& after, const Csv& table,
                std::size_t row) {
  if (after.frame <= before.frame) {
    table.Refuse(row, fmt::format("frame {} follows frame {}, but they must be in order",
                                  after.frame, before.frame));
  }
  if (after.time_s && after.time_s <= before.time_s) {
    table.Refuse(row, fmt::format("the timestamp {} follows {}, but time must increase",
                                  *after.time_s, *before.time_s));
  }
}

}  // namespace

Camera ReadCameraMatrix(const std::filesystem::path& path, int width, int height) {
  const Csv table(path);
  if (table.rows() != 3) {
    Fail(ErrorCode::kBadInput, "{} should have 3 rows of 3 numbers and no header, but has {} rows",
         path.string(), table.rows());
  }
  Eigen::Matrix3d matrix;
  for (int row = 0; row < 3; ++row) {
    const bool trailing_comma = table.columns(row) == 4 && std::isnan(table.Number(row, 3));
    if (table.columns(row) != 3 && !trailing_comma) {
      table.Refuse(row, fmt::format("expected 3 numbers, but found {}", table.columns(row)));
    }
    for (int column = 0; column < 3; ++column) matrix(row, column) = table.Number(row, column);
  }
  if (!matrix.row(2).isApprox(Eigen::RowVector3d::UnitZ(), 1e-6)) {
    table.Refuse(2, "the last row of a camera matrix is 0, 0, 1; is this one transposed?");
  }
  Camera camera{width, height, matrix.diagonal().head<2>(), matrix.col(2).head<2>()};
  CheckIntrinsics(camera, table, 0);
  return camera;
}

std::vector<OdometryRow> ReadOdometry(const std::filesystem::path& path, int width, int height) {
  const Csv table(path);
  if (table.rows() == 1) table.Refuse(0, "expected a row for each frame after this one");
  std::vector<OdometryRow> rows;
  for (std::size_t row = 1; row < table.rows(); ++row) {
    if (table.columns(row) != table.columns(0)) {
      table.Refuse(row, fmt::format("the header has {} fields, but this row has {}",
                                    table.columns(0), table.columns(row)));
    }
    rows.push_back({FrameAt(table, row), TimeAt(table, row), PoseAt(table, row),
                    CameraAt(table, row, width, height)});
    if (row > 1) CheckOrder(rows[row - 2], rows.back(), table, row);
  }
  return rows;
}

}  // namespace foodtrack
