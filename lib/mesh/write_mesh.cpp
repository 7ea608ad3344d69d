#include <assimp/scene.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <assimp/Exporter.hpp>
#include <bit>
#include <map>

#include "core/fail.h"
#include "core/write_file.h"
#include "foodtrack/mesh_io.h"
#include "foodtrack/mesh_repair.h"
#include "mesh/file_format.h"
#include "mesh/geometry.h"
#include "mesh/srgb.h"

namespace foodtrack {
namespace {

template <typename T>
void Put(std::ostream& file, T value) {
  static_assert(std::endian::native == std::endian::little);
  file.write(reinterpret_cast<const char*>(&value), sizeof(value));
}

// Not left to assimp 6.0, whose PLY header omits the colours that its data then has.
void WritePly(const Mesh& mesh, std::ostream& file) {
  file << fmt::format(
      "ply\nformat binary_little_endian 1.0\n"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n{}"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.vertices.size(),
      mesh.colors.empty() ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
      mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    for (const double coordinate : mesh.vertices[i]) Put<float>(file, coordinate);
    if (!mesh.colors.empty()) Put(file, mesh.colors[i]);
  }
  for (const Triangle& triangle : mesh.triangles) {
    Put<std::uint8_t>(file, 3);
    Put(file, triangle);
  }
}

// Not left to assimp 6.0, which writes malformed corners ("f 1/ 2/ 3/").
void WriteObj(const Mesh& mesh, std::ostream& file) {
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    file << fmt::format("v {}", fmt::join(mesh.vertices[i], " "));
    for (int c = 0; c < 3 && !mesh.colors.empty(); ++c) {
      file << fmt::format(" {:.4f}", ToFileChannel(mesh.colors[i][c], /*linear=*/false));
    }
    file << '\n';
  }
  for (const auto& [a, b, c] : mesh.triangles)
    file << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
}

void FillPart(const Mesh& mesh, aiMesh& part) {
  part.mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
  part.mVertices = new aiVector3D[mesh.vertices.size()];
  for (const Eigen::Vector3d& vertex : mesh.vertices) {
    part.mVertices[part.mNumVertices++].Set(vertex.x(), vertex.y(), vertex.z());
  }
  if (!mesh.colors.empty()) part.mColors[0] = new aiColor4D[mesh.colors.size()];
  for (std::size_t i = 0; i < mesh.colors.size(); ++i) {
    aiColor4D& color = part.mColors[0][i];
    for (int c = 0; c < 3; ++c) color[c] = ToFileChannel(mesh.colors[i][c], /*linear=*/true);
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
void FillScene(const Mesh& mesh, aiScene& scene) {
  scene.mMaterials = new aiMaterial*[1]{new aiMaterial};
  scene.mNumMaterials = 1;
  const float metallic = 0;  // glTF's default is a metal.
  scene.mMaterials[0]->AddProperty(&metallic, 1, AI_MATKEY_METALLIC_FACTOR);
  scene.mMeshes = new aiMesh*[1]{new aiMesh};
  scene.mNumMeshes = 1;
  FillPart(mesh, *scene.mMeshes[0]);
  scene.mRootNode = new aiNode("mesh");
  scene.mRootNode->mMeshes = new unsigned[1]{0};
  scene.mRootNode->mNumMeshes = 1;
}

void Export(const Mesh& mesh, const char* exporter_id, std::ostream& file) {
  aiScene scene;
  FillScene(mesh, scene);
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, exporter_id);
  if (blob == nullptr) Fail(ErrorCode::kInternal, "assimp failed: {}", exporter.GetErrorString());
  file.write(static_cast<const char*>(blob->data), blob->size);
}

void WriteGlb(const Mesh& mesh, std::ostream& file) { Export(mesh, "glb2", file); }

void WriteStl(const Mesh& mesh, std::ostream& file) { Export(mesh, "stlb", file); }

using Writer = void (*)(const Mesh&, std::ostream&);

Writer WriterFor(const std::filesystem::path& path) {
  static const std::map<std::string, Writer> writers = {
      {"glb", WriteGlb}, {"obj", WriteObj}, {"ply", WritePly}, {"stl", WriteStl}};
  const auto found = writers.find(FormatOf(path));
  if (found == writers.end()) {
    Fail(ErrorCode::kBadInput,
         "cannot write {}: expected a name that ends in .ply, .obj, .stl or .glb", path.string());
  }
  return found->second;
}

}  // namespace

void CheckMeshDestination(const std::filesystem::path& path) {
  WriterFor(path);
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
  WriteFile(path, [&](std::ostream& file) { WriterFor(path)(mesh, file); });
}

}  // namespace foodtrack
