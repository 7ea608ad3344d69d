#include "mesh/file_audit.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/fail.h"
#include "mesh/line_reader.h"

namespace foodtrack {
namespace {

constexpr std::int64_t kCountLimit = std::numeric_limits<int>::max();

// Removes the first `size` bytes and returns them.
std::string_view Take(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) Fail(ErrorCode::kBadInput, "it is cut short");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

std::uint64_t Unsigned(std::string_view bytes, bool big_endian = false) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

void RequireEnd(LineReader lines) {
  if (lines.Next()) Fail(ErrorCode::kBadInput, "it holds more data than its header declares");
}

struct PlyProperty {
  int size = 0;
  int count_size = 0;  // Only for a list.
};

struct PlyElement {
  std::string name;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties;
};

int PlyTypeSize(const LineReader& lines, std::size_t place) {
  static const std::map<std::string_view, int> sizes = {
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  const auto found = sizes.find(lines.Word(place));
  if (found == sizes.end()) lines.Reject("a PLY type such as float or int");
  return found->second;
}

std::vector<PlyElement> ReadPlyHeader(LineReader& lines, std::string_view& encoding) {
  if (!lines.Next() || lines.Word(0) != "ply") lines.Reject("\"ply\"");
  std::vector<PlyElement> elements;
  while (lines.Next()) {
    const std::string_view keyword = lines.Word(0);
    if (keyword == "end_header") return elements;
    if (keyword == "format") {
      encoding = lines.Word(1);
    } else if (keyword == "element") {
      elements.push_back({std::string(lines.Word(1)), lines.Index(2, kCountLimit)});
    } else if (keyword == "property") {
      if (elements.empty()) lines.Reject("an element first");
      elements.back().properties.push_back(
          lines.Word(1) == "list" ? PlyProperty{PlyTypeSize(lines, 3), PlyTypeSize(lines, 2)}
                                  : PlyProperty{PlyTypeSize(lines, 1)});
    }
  }
  Fail(ErrorCode::kBadInput, "it is cut short within its header");
}

void SkipPlyText(LineReader& lines, const PlyElement& element) {
  for (std::int64_t i = 0; i < element.count; ++i) {
    lines.NextOf(element.name + " lines", i, element.count);
    std::size_t words = 0;
    for (const PlyProperty& property : element.properties) {
      words += 1 + (property.count_size > 0 ? lines.Index(words, kCountLimit) : 0);
    }
    if (words != lines.size()) lines.Reject(fmt::format("{} values", words));
    lines.RequireNumbers(0, words);
  }
}

void SkipPlyBinary(std::string_view& body, const PlyElement& element, bool big_endian) {
  for (std::int64_t i = 0; i < element.count; ++i) {
    for (const auto& [size, count_size] : element.properties) {
      Take(body, size * (count_size > 0 ? Unsigned(Take(body, count_size), big_endian) : 1));
    }
  }
}

// Counted from 0. The file counts from 1, or back from the latest vertex.
std::int64_t ObjVertexIndex(const LineReader& lines, std::size_t place, std::int64_t vertices) {
  std::string_view word = lines.Word(place);
  word = word.substr(0, word.find('/'));
  std::int64_t index = 0;
  const bool whole = std::from_chars(word.begin(), word.end(), index).ptr == word.end();
  if (!whole || index == 0 || index < -vertices || index > vertices) {
    lines.Reject(fmt::format("vertex numbers from 1 to {}", vertices));
  }
  return index > 0 ? index - 1 : vertices + index;
}

// Absent if there are strips, fans, lines or points.
std::optional<std::int64_t> CountGltfTriangles(const nlohmann::json& gltf) {
  constexpr int kTriangleList = 4;
  std::set<std::size_t> used;
  for (const auto& node : gltf.at("nodes")) {
    if (node.contains("mesh")) used.insert(node.at("mesh").get<std::size_t>());
  }
  std::int64_t triangles = 0;
  for (const std::size_t mesh : used) {
    for (const auto& primitive : gltf.at("meshes").at(mesh).at("primitives")) {
      if (primitive.value("mode", kTriangleList) != kTriangleList) return std::nullopt;
      const std::size_t corners =
          primitive.value("indices", primitive.at("attributes").at("POSITION"));
      triangles += gltf.at("accessors").at(corners).at("count").get<int>() / 3;
    }
  }
  return triangles;
}

}  // namespace

FileAudit AuditGlb(std::string_view bytes) {
  const std::size_t size = bytes.size();
  if (Take(bytes, 4) != "glTF") Fail(ErrorCode::kBadInput, "it does not start with \"glTF\"");
  Take(bytes, 4);  // The version.
  if (const std::uint64_t declared = Unsigned(Take(bytes, 4)); declared > size) {
    Fail(ErrorCode::kBadInput, "it is cut short after {} of {} bytes", size, declared);
  }
  const std::uint64_t json_size = Unsigned(Take(bytes, 8).substr(0, 4));
  try {
    return {CountGltfTriangles(nlohmann::json::parse(Take(bytes, json_size)))};
  } catch (const nlohmann::json::exception& error) {
    Fail(ErrorCode::kBadInput, "its description is damaged ({})", error.what());
  }
}

FileAudit AuditObj(std::string_view bytes) {
  std::vector<bool> used;
  std::int64_t faces = 0;
  for (LineReader lines(bytes); lines.Next();) {
    if (lines.Word(0) == "v") {
      if (lines.size() != 4 && lines.size() != 5 && lines.size() != 7) {
        lines.Reject("x y z, and then a weight, a colour or nothing");
      }
      lines.RequireNumbers(1, lines.size());
      used.push_back(false);
    } else if (lines.Word(0) == "f") {
      if (lines.size() < 4) lines.Reject("at least three corners");
      for (std::size_t place = 1; place < lines.size(); ++place) {
        used[ObjVertexIndex(lines, place, used.size())] = true;
      }
      ++faces;
    }
  }
  // Faces come last, so a cut leaves vertices unused. Whole scans have a few of those too.
  const double unused = std::ranges::count(used, false);
  return {faces, unused > (bytes.ends_with('\n') ? 0.1 * used.size() : 0)};
}

FileAudit AuditOff(std::string_view bytes) {
  LineReader lines(bytes);
  if (!lines.Next() || !lines.Word(0).ends_with("OFF")) lines.Reject("\"OFF\"");
  const std::size_t first = lines.size() > 1 ? 1 : 0;  // The counts may share that line.
  if (first == 0) lines.NextOf("header lines", 1, 2);
  const std::int64_t vertices = lines.Index(first, kCountLimit);
  const std::int64_t faces = lines.Index(first + 1, kCountLimit);
  for (std::int64_t i = 0; i < vertices; ++i) {
    lines.NextOf("vertices", i, vertices);
    lines.RequireNumbers(0, 3);
  }
  for (std::int64_t i = 0; i < faces; ++i) {
    lines.NextOf("faces", i, faces);
    const std::int64_t corners = lines.Index(0, kCountLimit);
    for (std::int64_t place = 1; place <= corners; ++place) lines.Index(place, vertices);
  }
  RequireEnd(lines);
  return {faces};
}

FileAudit AuditPly(std::string_view bytes) {
  LineReader lines(bytes);
  std::string_view encoding;
  const std::vector<PlyElement> elements = ReadPlyHeader(lines, encoding);
  std::string_view body = lines.rest();
  FileAudit audit{.faces = 0};
  for (const PlyElement& element : elements) {
    if (element.name == "face") audit.faces = element.count;
    if (element.count > 0 && element.properties.empty()) {
      Fail(ErrorCode::kBadInput, "its element {:?} has no properties", element.name);
    }
    if (encoding == "ascii") {
      SkipPlyText(lines, element);
    } else {
      SkipPlyBinary(body, element, encoding == "binary_big_endian");
    }
  }
  RequireEnd(encoding == "ascii" ? lines : LineReader(body));
  return audit;
}

FileAudit AuditStl(std::string_view bytes) {
  // A binary file may start with "solid" too, but its count of triangles has a zero byte.
  if (bytes.substr(0, 84).find('\0') != std::string_view::npos) {
    const std::size_t size = bytes.size();
    const std::uint64_t faces = Unsigned(Take(bytes, 84).substr(80));
    if (bytes.size() != 50 * faces) {
      Fail(ErrorCode::kBadInput, "it has {} bytes, but its {} triangles need {}", size, faces,
           84 + 50 * faces);
    }
    return {faces};
  }
  LineReader lines(bytes);
  if (!lines.Next() || !lines.Word(0).starts_with("solid")) lines.Reject("\"solid\"");
  std::int64_t faces = 0;
  bool ended = false;
  while (lines.Next()) {
    if (lines.Word(0) == "vertex") lines.RequireNumbers(1, 4);
    faces += lines.Word(0) == "facet";
    ended = lines.Word(0).starts_with("endsolid");
  }
  if (!ended) Fail(ErrorCode::kBadInput, "it is cut short before \"endsolid\"");
  return {faces};
}

}  // namespace foodtrack
