#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <limits>
#include <map>
#include <span>

#include "core/fail.h"
#include "foodtrack/mesh_io.h"
#include "foodtrack/mesh_repair.h"
#include "io/read_file.h"
#include "mesh/clean.h"
#include "mesh/file_audit.h"
#include "mesh/file_format.h"
#include "mesh/geometry.h"
#include "mesh/srgb.h"
#include "mesh/topology.h"

namespace foodtrack {
namespace {

std::span<aiMesh*> PartsOf(const aiScene* scene, const Assimp::Importer& importer) {
  if (scene == nullptr) Fail(ErrorCode::kBadInput, "{}", importer.GetErrorString());
  return {scene->mMeshes, scene->mNumMeshes};
}

void RequireAllFaces(std::span<aiMesh*> parts, std::int64_t expected) {
  std::int64_t faces = 0;
  for (const aiMesh* part : parts) {
    faces += std::ranges::count_if(std::span(part->mFaces, part->mNumFaces),
                                   [](const aiFace& face) { return face.mNumIndices >= 3; });
  }
  if (faces != expected) {
    Fail(ErrorCode::kBadInput, "{} faces could be read, expected {}", faces, expected);
  }
}

void Append(const aiMesh& part, bool linear_colors, Mesh& mesh) {
  const int first = mesh.vertices.size();
  for (const aiVector3D& vertex : std::span(part.mVertices, part.mNumVertices)) {
    mesh.vertices.emplace_back(vertex.x, vertex.y, vertex.z);
  }
  for (unsigned i = 0; part.HasVertexColors(0) && i < part.mNumVertices; ++i) {
    auto& color = mesh.colors.emplace_back();
    for (int c = 0; c < 3; ++c) color[c] = FromFileChannel(part.mColors[0][i][c], linear_colors);
  }
  for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
    if (face.mNumIndices != 3) continue;  // Lines and points bound nothing.
    Triangle& triangle = mesh.triangles.emplace_back();
    for (int k = 0; k < 3; ++k) triangle[k] = first + face.mIndices[k];
  }
}

Mesh Import(std::string_view bytes, const std::string& format, const FileAudit& audit) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_ValidateDataStructure, format.c_str());
  const std::span<aiMesh*> polygons = PartsOf(scene, importer);
  if (audit.faces) RequireAllFaces(polygons, *audit.faces);
  scene = importer.ApplyPostProcessing(aiProcess_Triangulate | aiProcess_PreTransformVertices);
  Mesh mesh;
  for (const aiMesh* part : PartsOf(scene, importer)) Append(*part, format == "glb", mesh);
  if (mesh.colors.size() != mesh.vertices.size()) mesh.colors.clear();
  return mesh;
}

// Assimp reads single precision.
void RequirePrecision(const Mesh& mesh) {
  const double distance = Bounds(mesh).center().cwiseAbs().maxCoeff();
  if (distance * std::numeric_limits<float>::epsilon() > 1e-3 * Size(mesh)) {
    Fail(ErrorCode::kBadInput,
         "it is {:g} units across and {:g} from the origin, too far to be read precisely. Move it "
         "to the origin",
         Size(mesh), distance);
  }
}

bool IsOpen(Mesh mesh) {
  Weld(mesh);
  return CountEdges(mesh, [](Edge edge) { return edge.size() == 1; }) > 0;
}

Mesh Decode(std::string_view bytes, const std::string& format) {
  static const std::map<std::string, FileAudit (*)(std::string_view)> audits = {{"glb", AuditGlb},
                                                                                {"obj", AuditObj},
                                                                                {"off", AuditOff},
                                                                                {"ply", AuditPly},
                                                                                {"stl", AuditStl}};
  if (!audits.contains(format)) {
    Fail(ErrorCode::kBadInput, "expected a name that ends in .ply, .obj, .stl, .off or .glb");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const FileAudit audit = audits.at(format)(bytes);
  if (audit.faces == 0) {
    Fail(ErrorCode::kBadInput, "it has no faces: it is a point cloud, cut short or another format");
  }
  Mesh mesh = Import(bytes, format, audit);
  ValidateMesh(mesh);
  MergeEqualVertices(mesh);
  RequirePrecision(mesh);
  if (audit.may_be_cut && IsOpen(mesh)) {
    Fail(ErrorCode::kBadInput,
         "it looks cut short: the surface is open, and some vertices belong to no face. If it is "
         "whole, remove those vertices");
  }
  return mesh;
}

}  // namespace

Mesh ReadMesh(const std::filesystem::path& path) {
  const std::string bytes = ReadSmallFile(path);
  try {
    return Decode(bytes, FormatOf(path));
  } catch (const Error& error) {
    Fail(error.code(), "{} cannot be read as a mesh: {}", path.string(), error.what());
  }
}

}  // namespace foodtrack
