#include "mesh.h"

#include <cmath>

#include "foodtrack/mesh_io.h"
#include "foodtrack/mesh_repair.h"
#include "handles.h"

namespace foodtrack::capi {
namespace {

struct RepairHandle {
  RepairResult result;
  double volume_ml = 0;
  std::string method;
  std::string json;
};

/// Threes of numbers, which both sides store without gaps.
template <typename Triple, typename Number>
void CopyTriples(const Number* numbers, std::size_t count, std::string_view name,
                 std::vector<Triple>& triples) {
  static_assert(sizeof(Triple) == 3 * sizeof(Number));
  RequireArray(numbers, count, name);
  triples.resize(count);
  for (std::size_t i = 0; i < count; ++i) std::copy_n(numbers + 3 * i, 3, triples[i].data());
}

template <typename Triple>
auto NumbersOf(const std::vector<Triple>& triples) {
  return triples.empty() ? nullptr : triples.front().data();
}

RepairHandle Repair(const Mesh& mesh, double meters_per_unit) {
  if (!(meters_per_unit > 0 && std::isfinite(meters_per_unit))) {
    Refuse("meters_per_unit is {:g}, but must be positive, such as 0.001 for millimetres",
           meters_per_unit);
  }
  RepairHandle repair{RepairMesh(mesh)};
  repair.volume_ml = VolumeMl(repair.result, meters_per_unit).value_or(NAN);
  repair.method = ToString(repair.result.report.method);
  repair.json = ToJson(repair.result, meters_per_unit);
  return repair;
}

ft_repair_outcome OutcomeOf(RepairStatus status) {
  switch (status) {
    case RepairStatus::kOk:
      return FT_REPAIR_OK;
    case RepairStatus::kSheet:
      return FT_REPAIR_SHEET;
    case RepairStatus::kLooseTriangles:
      return FT_REPAIR_LOOSE_TRIANGLES;
    case RepairStatus::kUnrepairable:
      break;
  }
  return FT_REPAIR_UNREPAIRABLE;
}

}  // namespace

FOODTRACK_HANDLE(ft_repair, RepairHandle);

Mesh From(const ft_mesh* mesh) {
  const ft_mesh given = Read(mesh, "mesh");
  Mesh copy;
  CopyTriples(given.vertices, given.vertex_count, "mesh->vertices", copy.vertices);
  CopyTriples(given.triangles, given.triangle_count, "mesh->triangles", copy.triangles);
  if (given.colors != nullptr) {
    CopyTriples(given.colors, given.vertex_count, "mesh->colors", copy.colors);
  }
  return copy;
}

ft_mesh ViewOf(const Mesh& mesh) {
  return {.struct_size = sizeof(ft_mesh),
          .vertices = NumbersOf(mesh.vertices),
          .vertex_count = mesh.vertices.size(),
          .triangles = NumbersOf(mesh.triangles),
          .triangle_count = mesh.triangles.size(),
          .colors = NumbersOf(mesh.colors)};
}

}  // namespace foodtrack::capi

using namespace foodtrack;
using namespace foodtrack::capi;

ft_status ft_mesh_write(const ft_mesh* mesh, const char* path) {
  return Guard([&] { WriteMesh(From(mesh), RequireText(path, "path")); });
}

ft_status ft_mesh_volume_ml(const ft_mesh* mesh, double meters_per_unit, double* volume_ml) {
  return Guard([&] {
    Require(volume_ml, "volume_ml") = NAN;
    const RepairHandle repair = Repair(From(mesh), meters_per_unit);
    if (!repair.result.volume) Refuse("{}", repair.result.message);
    *volume_ml = repair.volume_ml;
  });
}

ft_status ft_repair_mesh(const ft_mesh* mesh, double meters_per_unit, ft_repair** out) {
  return Create(out, [&] { return Repair(From(mesh), meters_per_unit); });
}

ft_status ft_repair_file(const char* path, double meters_per_unit, ft_repair** out) {
  return Create(out, [&] { return Repair(ReadMesh(RequireText(path, "path")), meters_per_unit); });
}

ft_status ft_repair_get_info(const ft_repair* repair, ft_repair_info* info) {
  return Guard([&] {
    const RepairHandle& ours = Unwrap(repair);
    Write({.message = ours.result.message.c_str(),
           .method = ours.method.c_str(),
           .volume_ml = ours.volume_ml,
           .added_area_fraction = ours.result.report.added_area_fraction,
           .outcome = OutcomeOf(ours.result.status),
           .holes = ours.result.report.holes},
          info, "info");
  });
}

ft_status ft_repair_get_mesh(const ft_repair* repair, ft_mesh* mesh) {
  return Guard([&] { Write(ViewOf(Unwrap(repair).result.mesh), mesh, "mesh"); });
}

const char* ft_repair_json(const ft_repair* repair) {
  return repair != nullptr ? UnwrapOrNull(repair)->json.c_str() : nullptr;
}

void ft_repair_destroy(ft_repair* repair) { Destroy(repair); }
