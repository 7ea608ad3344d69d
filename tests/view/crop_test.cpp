#include "view/crop.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "foodtrack/super_resolver.h"
#include "view/pixels.h"

namespace foodtrack {
namespace {

/// A red disc of food, with a joint at its centre and a coarse depth map that tells its columns.
Frame DiscFrame(const cv::Point& centre, int radius_px) {
  Frame frame{.camera = {1920, 1080, {1500, 1500}, {950, 545}},
              .image = RgbImage(1920, 1080),
              .mask = Mask{LabelImage(1920, 1080)}};
  cv::circle(AsMat(frame.image), centre, radius_px, {255, 0, 0}, cv::FILLED);
  cv::circle(AsMat(frame.mask->labels), centre, radius_px, cv::Scalar(kFood), cv::FILLED);
  frame.hands.emplace(1).front().joints_px.fill(Eigen::Vector3f(centre.x, centre.y, 30));
  frame.depth = DepthMap{frame.camera.Resized(256, 144), FloatImage(256, 144)};
  for (int x = 0; x < 256; ++x) AsMat(frame.depth->depth).col(x).setTo(1 + x);
  return frame;
}

/// The image, mask, joints and depth of `changed` show the disc along the same ray as before.
void ExpectSameScene(const Frame& changed, const Frame& original) {
  ASSERT_NO_THROW(changed.Validate());
  const Disc disc = FoodDisc(original);
  const Eigen::Vector3d ray = original.camera.Unproject(disc.centre_px);
  const Eigen::Vector2d pixel = changed.camera.Project(ray);
  const Eigen::Vector2d zoom = changed.camera.focal_px.cwiseQuotient(original.camera.focal_px);

  EXPECT_LT((FoodDisc(changed).centre_px - pixel).norm(), 0.1);
  EXPECT_NEAR(FoodDisc(changed).radius_px, std::sqrt(zoom.prod()) * disc.radius_px, 0.15);
  cv::Mat red;
  cv::extractChannel(AsMat(changed.image), red, 0);
  const cv::Moments moments = cv::moments(red);
  EXPECT_LT((Eigen::Vector2d(moments.m10, moments.m01) / moments.m00 - pixel).norm(), 0.1);
  const Eigen::Vector3d joint = changed.hands->at(0).joints_px[8].cast<double>();
  EXPECT_LT((joint - Eigen::Vector3d(pixel.x(), pixel.y(), 30 * zoom.x())).norm(), 1e-3);
  EXPECT_NEAR(DepthAlong(changed.depth.value(), ray).value(), *DepthAlong(*original.depth, ray),
              1e-3);
}

TEST(Cropper, CutsOutSmallFoodAtItsOwnResolution) {
  const Frame frame = DiscFrame({1500, 300}, 60);
  const Frame crop = Cropper().Crop(frame);
  ExpectSameScene(crop, frame);
  EXPECT_EQ(crop.camera.focal_px, frame.camera.focal_px);
  EXPECT_LT(crop.camera.width, 240);
  EXPECT_LT(crop.depth->depth.width(), 40);
}

TEST(Cropper, ShrinksLargeFood) {
  const Frame frame = DiscFrame({700, 520}, 450);
  const Frame crop = Cropper().Crop(frame);
  ExpectSameScene(crop, frame);
  EXPECT_LT(crop.camera.width, 500);
}

TEST(Cropper, StopsAtThePicturesEdge) {
  const Frame frame = DiscFrame({1850, 70}, 65);
  ExpectSameScene(Cropper().Crop(frame), frame);
}

TEST(Cropper, GivesAValidFrameForAGlimpseThroughALongLens) {
  Frame frame = DiscFrame({900, 500}, 8);
  frame.camera.focal_px *= 2;
  frame.depth->camera.focal_px *= 2;
  ExpectSameScene(Cropper().Crop(frame), frame);
}

TEST(Cropper, StaysSmallWhenTheFoodComesSuddenlyClose) {
  Cropper cropper;
  cropper.Crop(DiscFrame({700, 520}, 30));
  EXPECT_LT(cropper.Crop(DiscFrame({700, 520}, 500)).camera.width, 1000);
}

TEST(Cropper, OwnsItsPixels) {
  const Frame frame = DiscFrame({900, 500}, 60);
  const Frame crop = Cropper().Crop(frame);
  AsMat(frame.image).setTo(0);
  AsMat(frame.mask->labels).setTo(0);
  AsMat(frame.depth->depth).setTo(0);
  ExpectSameScene(crop, DiscFrame({900, 500}, 60));
}

TEST(Cropper, TakesASpeckForUnknown) {
  Frame frame = DiscFrame({900, 500}, 60);
  AsMat(frame.mask->labels)(cv::Rect(965, 499, 3, 3)).setTo(cv::Scalar(kFood));
  const Frame crop = Cropper().Crop(frame);
  EXPECT_EQ(LabelAt(crop, crop.camera.Project(frame.camera.Unproject({966, 500}))), kHand);
  EXPECT_EQ(LabelAt(frame, {966, 500}), kFood);
}

TEST(Cropper, DropsThePixelsWhereNoFoodShows) {
  Frame unmasked = DiscFrame({900, 500}, 60);
  unmasked.mask.reset();
  for (const Frame& frame : {unmasked, DiscFrame({900, 500}, 2), DiscFrame({-50, -50}, 2)}) {
    const Frame crop = Cropper().Crop(frame);
    EXPECT_FALSE(crop.mask);
    EXPECT_FALSE(crop.depth);
    EXPECT_TRUE(crop.image.empty());
  }
}

TEST(WithImage, RescalesTheCameraMaskAndJoints) {
  const Frame frame = Cropper().Crop(DiscFrame({1500, 300}, 90));
  for (const double zoom : {0.6, 2.0}) {
    cv::Mat image;
    cv::resize(AsMat(frame.image), image,
               {cvRound(zoom * frame.camera.width), cvRound(zoom * frame.camera.height)});
    const Frame resized = WithImage(frame, AsImage<RgbImage>(image));
    EXPECT_EQ(resized.camera.width, image.cols);
    ExpectSameScene(resized, frame);
  }
}

TEST(WithImage, KeepsHandsUnknown) {
  Frame frame = DiscFrame({900, 500}, 60);
  AsMat(frame.mask->labels).colRange(0, 900).setTo(cv::Scalar(kHand));
  const Frame half = WithImage(frame, RgbImage(960, 540));
  EXPECT_EQ(LabelAt(half, {449, 250}), kHand);
  EXPECT_EQ(LabelAt(half, {450, 250}), kFood);
  EXPECT_EQ(LabelAt(half, {450, 100}), kBackground);
}

}  // namespace
}  // namespace foodtrack
