#include "foodtrack/mesh_io.h"

#include <bit>

#include "mesh/geometry.h"
#include "mesh/shapes.h"
#include "support/refusal.h"
#include "support/scratch.h"

namespace foodtrack {
namespace {

// One tetrahedron of volume 1.
const std::string kVertices = "0 0 0\n1.5 0 0\n0 2 0\n0 0 2\n";
const std::string kFaces = "3 0 2 1\n3 0 1 3\n3 1 2 3\n3 2 0 3\n";
const std::string kOff = "OFF\n4 4 0\n" + kVertices + kFaces;
const std::string kPly =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n" +
    kVertices + kFaces;
const std::string kObj =
    "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf -2 -4 -1\n";
const std::pair<const char*, std::string> kTexts[] = {
    {"a.off", kOff}, {"a.ply", kPly}, {"a.obj", kObj}};

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

class MeshFiles : public testing::Test {
 protected:
  auto Reading(const std::string& name, const std::string& bytes) const {
    return [path = folder_.Write(name, bytes)] { return ReadMesh(path); };
  }
  ScratchFolder folder_;
};

TEST_F(MeshFiles, SurviveWritingWithTheirColoursAndNoSideFiles) {
  const Mesh sphere = Painted(Sphere(4));
  for (const std::string name : {"a.ply", "a.obj", "a.glb", "crème brûlée.STL"}) {
    SCOPED_TRACE(name);
    WriteMesh(sphere, folder_ / name);
    const Mesh read = ReadMesh(folder_ / name);
    EXPECT_EQ(read.vertices.size(), sphere.vertices.size());
    EXPECT_NEAR(SignedVolume(read), SignedVolume(sphere), 1e-6);
    EXPECT_EQ(read.colors, name.ends_with("STL") ? Mesh().colors : Painted(read).colors);
  }
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder_.path())), 4);
}

TEST_F(MeshFiles, BinaryPlyDataMayStartWithALineBreak) {
  for (const std::uint32_t first_bytes : {0x0A, 0x0D, 0x0A0D, 0x20}) {
    const float x = std::bit_cast<float>(0x3F800000 | first_bytes);
    WriteMesh(Cube({x, 0, 0}), folder_ / "a.ply");
    EXPECT_NEAR(SignedVolume(ReadMesh(folder_ / "a.ply")), 1, 1e-6);
  }
}

TEST_F(MeshFiles, TextIsReadAsPeopleSaveIt) {
  for (const auto& [name, text] : kTexts) {
    for (const std::string& variant :
         {text, Replaced(text, "\n", "\r\n"), "\xEF\xBB\xBF" + text, text + "\n\n",
          text.substr(0, text.size() - 1), Replaced(text, "1.5 ", "+15e-1\t")}) {
      SCOPED_TRACE(variant);
      EXPECT_NEAR(SignedVolume(Reading(name, variant)()), 1, 1e-6);
    }
  }
}

TEST_F(MeshFiles, PolygonsAreSplitIntoTriangles) {
  const std::string arrow = "v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nf 1 2 3 4\n";
  EXPECT_NEAR(Area(Reading("a.obj", arrow)()), 1, 1e-6);
}

TEST_F(MeshFiles, ACutFileIsRefused) {
  for (const std::string name : {"a.ply", "a.obj", "a.glb", "a.stl"}) {
    WriteMesh(Sphere(6), folder_ / name);
    const std::string bytes = folder_.Read(name);
    for (int percent = 0; percent < 95; percent += 3) {
      EXPECT_THAT(Reading(name, bytes.substr(0, bytes.size() * percent / 100)), IsRefusedWith(name))
          << percent;
    }
  }
  EXPECT_THAT(Reading("a.off", kOff.substr(0, kOff.size() - 8)), IsRefusedWith("3 of 4 faces"));
  EXPECT_THAT(Reading("a.ply", kPly.substr(0, kPly.size() - 8)), IsRefusedWith("3 of 4 face"));
  EXPECT_THAT(Reading("a.stl", "solid a\nfacet normal 0 0 1\n"), IsRefusedWith("endsolid"));
}

TEST_F(MeshFiles, AHeaderThatDeclaresTooLittleIsRefused) {
  EXPECT_THAT(Reading("a.off", Replaced(kOff, "4 4", "4 3")), IsRefusedWith("more data"));
  EXPECT_THAT(Reading("a.ply", Replaced(kPly, "face 4", "face 3")), IsRefusedWith("more data"));
}

TEST_F(MeshFiles, BadNumbersAreRefused) {
  for (const auto& [name, text] : kTexts) {
    for (const char* number : {"nan", "inf", "1e99", "1,5", "x", ""}) {
      EXPECT_THAT(Reading(name, Replaced(text, "1.5", number)), IsRefusedWith(name)) << number;
    }
    EXPECT_THAT(Reading(name, Replaced(text, " 2 3", " 2 9")), IsRefusedWith(name));
  }
  EXPECT_THAT(Reading("a.obj", Replaced(kObj, "1.5", "1,5")), IsRefusedWith("line 2"));
}

TEST_F(MeshFiles, MislabelledFilesAreRefused) {
  for (const char* name : {"a.obj", "a.stl", "a.off", "a.glb", "a.txt", "a"}) {
    EXPECT_THAT(Reading(name, kPly), IsRefusedWith(name));
  }
  EXPECT_THAT(Reading("a.obj", "v 0 0 0\nv 1 1 1\n"), IsRefusedWith("point cloud"));
  EXPECT_THAT([&] { ReadMesh(folder_ / "absent.ply"); }, IsRefusedWith("absent.ply"));
}

TEST_F(MeshFiles, AMeshTooFarOutForFloatsIsRefused) {
  WriteMesh(Cube({1e6 + 0.3, 0, 0}), folder_ / "a.obj");
  EXPECT_THAT([&] { ReadMesh(folder_ / "a.obj"); }, IsRefusedWith("from the origin"));
}

TEST_F(MeshFiles, AFailedWriteLeavesTheOldFile) {
  folder_.Write("a.ply", "old");
  EXPECT_THROW(WriteMesh({}, folder_ / "a.ply"), Error);
  EXPECT_EQ(folder_.Read("a.ply"), "old");
  EXPECT_THAT([&] { CheckMeshDestination(folder_ / "a.fbx"); }, IsRefusedWith(".glb"));
  EXPECT_THROW(CheckMeshDestination(folder_ / "absent/a.ply"), Error);
}

}  // namespace
}  // namespace foodtrack
