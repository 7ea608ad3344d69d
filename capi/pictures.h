#pragma once

#include "foodtrack/foodtrack_c.h"
#include "foodtrack/frame.h"

// `From` copies and checks what a caller passes. `ViewOf` lends the C++ object's own memory.
namespace foodtrack::capi {

RgbImage From(const ft_image* image);
Camera From(const ft_camera* camera, int width, int height);
Mask From(const ft_mask* mask);
/// Without a camera of its own, the map takes that of its frame, resized.
DepthMap From(const ft_depth* depth, const ft_camera* camera, const Camera* frame_camera);

ft_image ViewOf(const RgbImage& image);
ft_camera ViewOf(const Camera& camera);
ft_mask ViewOf(const Mask& mask);
ft_depth ViewOf(const DepthMap& map);

}  // namespace foodtrack::capi
