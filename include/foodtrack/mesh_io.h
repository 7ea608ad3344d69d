#pragma once

#include <filesystem>

#include "foodtrack/export.h"
#include "foodtrack/mesh.h"

namespace foodtrack {

/// Reads PLY, OBJ, STL, OFF or GLB. Throws `ErrorCode::kBadInput`, naming the file and the cause.
FOODTRACK_EXPORT Mesh ReadMesh(const std::filesystem::path& path);

/// Writes PLY, OBJ, STL or GLB, by the file's ending. An existing file is replaced only by a whole
/// new one.
FOODTRACK_EXPORT void WriteMesh(const Mesh& mesh, const std::filesystem::path& path);

/// Throws what `WriteMesh` would for an unknown ending or a missing folder, before any costly work.
FOODTRACK_EXPORT void CheckMeshDestination(const std::filesystem::path& path);

}  // namespace foodtrack
