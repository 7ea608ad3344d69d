// Feeds frames from memory as a camera app does, with a stage of its own, and prints the result as
// JSON. Standard input stands in for the camera:
//
//   ffmpeg -i lunch.mov -s 1280x720 -r 30 -pix_fmt bgra -f rawvideo - | cpp_push_frames
#include <foodtrack/pipeline.h>
#include <foodtrack/pixel_buffer.h>

#include <cstdio>
#include <exception>
#include <iostream>
#include <vector>

namespace {

constexpr int kWidth = 1280;
constexpr int kHeight = 720;
constexpr double kFramesPerSecond = 30;

// For a rig that holds the food 30 cm from the camera, give or take 2%.
class FixedDistance final : public foodtrack::Scaler {
 public:
  std::optional<foodtrack::Scale> Estimate(const foodtrack::Trajectory& trajectory,
                                           const foodtrack::Mesh& mesh,
                                           const foodtrack::KnownSizes&) const override {
    Eigen::AlignedBox3d bounds;
    for (const Eigen::Vector3d& vertex : mesh.vertices) bounds.extend(vertex);
    const double distance = (*trajectory.keyframes[0].cam_from_object * bounds.center()).norm();
    const foodtrack::ScaleEvidence evidence{"fixed_distance", 0.3 / distance, 0.02};
    return foodtrack::FuseScale({&evidence, 1});
  }
};

}  // namespace

int main() try {
  foodtrack::Stages stages = foodtrack::DefaultStages();
  stages.scaler = std::make_shared<FixedDistance>();
  const foodtrack::Pipeline pipeline(stages);

  std::vector<std::uint8_t> bgra(kWidth * kHeight * 4);
  const auto run = pipeline.Start({.live = false});  // A pipe can wait; a camera cannot.
  for (int i = 0; std::fread(bgra.data(), bgra.size(), 1, stdin) == 1; ++i) {
    run->Push({.time_s = i / kFramesPerSecond,
               .camera = foodtrack::Camera::Guess(kWidth, kHeight),
               .image = foodtrack::ToRgb(
                   {foodtrack::PixelFormat::kBgra, kWidth, kHeight, bgra.data(), 4 * kWidth})});
    std::cerr << run->Guide().hint << '\n';
  }
  std::cout << foodtrack::ToJson(run->Finish()) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
