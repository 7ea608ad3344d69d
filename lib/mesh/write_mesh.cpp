#include <assimp/scene.h>
#include <unistd.h>

#include <assimp/Exporter.hpp>
#include <map>

#include "core/fail.h"
#include "core/write_file.h"
#include "foodtrack/mesh_io.h"
#include "mesh/file_format.h"
#include "mesh/geometry.h"
#include "mesh/srgb.h"

namespace foodtrack {
namespace {

const char* ExporterFor(const std::filesystem::path& path) {
  static const std::map<std::string, const char*> exporters = {
      {"glb", "glb2"}, {"obj", "objnomtl"}, {"ply", "plyb"}, {"stl", "stlb"}};
  const auto found = exporters.find(FormatOf(path));
  if (found == exporters.end()) {
    Fail(ErrorCode::kBadInput,
         "cannot write {}: expected a name that ends in .ply, .obj, .stl or .glb", path.string());
  }
  return found->second;
}

void FillPart(const Mesh& mesh, bool linear_colors, aiMesh& part) {
  part.mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
  part.mVertices = new aiVector3D[mesh.vertices.size()];
  for (const Eigen::Vector3d& vertex : mesh.vertices) {
    part.mVertices[part.mNumVertices++].Set(vertex.x(), vertex.y(), vertex.z());
  }
  if (!mesh.colors.empty()) part.mColors[0] = new aiColor4D[mesh.colors.size()];
  for (std::size_t i = 0; i < mesh.colors.size(); ++i) {
    aiColor4D& color = part.mColors[0][i];
    for (int c = 0; c < 3; ++c) color[c] = ToFileChannel(mesh.colors[i][c], linear_colors);
    color.a = 1;
  }
  part.mFaces = new aiFace[mesh.triangles.size()];
  for (const Triangle& triangle : mesh.triangles) {
    aiFace& face = part.mFaces[part.mNumFaces++];
    face.mNumIndices = 3;
    face.mIndices = new unsigned[3];
    std::ranges::copy(triangle, face.mIndices);
  }
}

// The scene owns all that is allocated for it.
void FillScene(const Mesh& mesh, bool linear_colors, aiScene& scene) {
  scene.mMaterials = new aiMaterial*[1]{new aiMaterial};
  scene.mNumMaterials = 1;
  const float metallic = 0;  // glTF's default is a metal.
  scene.mMaterials[0]->AddProperty(&metallic, 1, AI_MATKEY_METALLIC_FACTOR);
  scene.mMeshes = new aiMesh*[1]{new aiMesh};
  scene.mNumMeshes = 1;
  FillPart(mesh, linear_colors, *scene.mMeshes[0]);
  scene.mRootNode = new aiNode("mesh");
  scene.mRootNode->mMeshes = new unsigned[1]{0};
  scene.mRootNode->mNumMeshes = 1;
}

}  // namespace

void CheckMeshDestination(const std::filesystem::path& path) {
  ExporterFor(path);
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code ignored;
  const char* cause = !is_directory(folder, ignored)      ? "its folder does not exist"
                      : access(folder.c_str(), W_OK) != 0 ? "its folder is read-only"
                      : is_directory(path, ignored)       ? "it is a folder"
                                                          : nullptr;
  if (cause != nullptr) Fail(ErrorCode::kWriteFailed, "cannot write {}: {}", path.string(), cause);
}

void WriteMesh(const Mesh& mesh, const std::filesystem::path& path) {
  CheckMeshDestination(path);
  ValidateMesh(mesh);
  aiScene scene;
  FillScene(mesh, FormatOf(path) == "glb", scene);
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, ExporterFor(path));
  if (blob == nullptr) {
    Fail(ErrorCode::kWriteFailed, "cannot write {}: {}", path.string(), exporter.GetErrorString());
  }
  WriteFile(path, std::string_view(static_cast<const char*>(blob->data), blob->size));
}

}  // namespace foodtrack
