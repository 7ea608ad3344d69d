#include "segment/scene.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"

namespace foodtrack::segment {

cv::Mat3b Texture(cv::Size size, const cv::Vec3b& colour, int seed) {
  cv::Mat1f brightness(size / 6);
  cv::RNG(seed).fill(brightness, cv::RNG::UNIFORM, 0.75, 1);
  cv::resize(brightness, brightness, size, 0, 0, cv::INTER_CUBIC);
  return Blend(cv::Mat3b::zeros(size), cv::Mat3b(size, colour), brightness);
}

cv::Mat1f Disc(cv::Size size, cv::Point2f centre, float radius) {
  cv::Mat1f cover(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      cover(y, x) = std::clamp(radius + 0.5 - cv::norm(cv::Point2f(x, y) - centre), 0.0, 1.0);
    }
  }
  return cover;
}

cv::Mat3b Blend(const cv::Mat3b& under, const cv::Mat3b& over, const cv::Mat1f& cover) {
  cv::Mat3b blend;
  cv::blendLinear(under, over, 1 - cover, cover, blend);
  return blend;
}

cv::Mat3b Shifted(const cv::Mat3b& image, cv::Point2f step) {
  cv::Mat3b shifted;
  cv::warpAffine(image, shifted, cv::Matx23f(1, 0, step.x, 0, 1, step.y), image.size(),
                 cv::INTER_LINEAR, cv::BORDER_REFLECT);
  return shifted;
}

cv::Mat3b BallScene::Draw(cv::Point2f centre) {
  return Blend(Texture(kSize, {90, 130, 190}, 1),
               Shifted(Texture(kSize, {250, 150, 30}, 2), centre), Disc(kSize, centre, kRadius));
}

Frame BallScene::At(cv::Point2f centre, double time_s) {
  return {.time_s = time_s, .image = AsImage<RgbImage>(Draw(centre))};
}

}  // namespace foodtrack::segment
