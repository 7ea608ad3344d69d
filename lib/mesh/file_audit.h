#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Assimp makes the best of a damaged file: it fills in missing numbers, clamps indices and drops
// faces. That would give a wrong volume, so each file is first held against its own header.
namespace foodtrack {

struct FileAudit {
  std::optional<std::int64_t> faces;  ///< How many polygons a complete reading gives.
  bool may_be_cut = false;            ///< For OBJ, which does not state its length.
};

/// Each throws `ErrorCode::kBadInput` with a cause that does not name the file.
FileAudit AuditGlb(std::string_view bytes);
FileAudit AuditObj(std::string_view bytes);
FileAudit AuditOff(std::string_view bytes);
FileAudit AuditPly(std::string_view bytes);
FileAudit AuditStl(std::string_view bytes);

}  // namespace foodtrack
