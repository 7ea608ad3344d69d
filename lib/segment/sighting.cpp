#include "segment/sighting.h"

#include <opencv2/imgproc.hpp>

#include "core/mat.h"

namespace foodtrack::segment {

Sighting CloseUp(const Network& network, const Frame& frame, const Sighting& sighting) {
  const cv::Mat3b image = AsMat(frame.image);
  const Window& wide = sighting.view.window();
  const cv::Rect2f box = wide.ToFrame(cv::boundingRect(sighting.food.region));
  const View view(network, image, Window::Around(box, kFoodMargin, image.size()));
  const Region rough = view.window().Import(sighting.food.region, wide);
  Sighting close{view, sighting.FindIn(view)};
  if (Overlap(close.food.region, rough) < 0.5F) return sighting;
  if (sighting.hands.mask) close.hands.Add(view.Track(sighting.view.Anchor(*sighting.hands.mask)));

  // What was too small to see from afar, such as a hole, is not in the memory either.
  const Proposal fresh = view.Segment(PromptFor(close.food.region, close.hands.region));
  if (fresh.quality > 0.9F && fresh.stability > 0.92F &&
      Overlap(fresh.region, close.food.region) > 0.9F) {
    close.food = fresh;
  }
  return close;
}

}  // namespace foodtrack::segment
