#include "depth/sweep.h"

#include <ATen/ATen.h>

#include <vector>

namespace foodtrack {
namespace {

constexpr int kWindow = 9;

at::Tensor AsTensor(const cv::Mat& image) {
  return at::from_blob(image.data, {image.rows, image.cols}, at::kFloat);
}

cv::Mat ToMat(const at::Tensor& image) {
  const at::Tensor packed = image.contiguous();
  return cv::Mat(packed.size(0), packed.size(1), CV_32F, packed.data_ptr()).clone();
}

// Sums of three, then of three of those, along the first two axes: a window of nine.
at::Tensor WindowSum(at::Tensor values) {
  static_assert(kWindow == 9);
  for (const int axis : {0, 1}) {
    for (const int gap : {1, 3}) {
      const std::int64_t size = values.size(axis) - 2 * gap;
      values = (values.narrow(axis, 0, size) + values.narrow(axis, gap, size))
                   .add_(values.narrow(axis, 2 * gap, size));
    }
  }
  return values;
}

// What `source` shows at each pixel and depth of the reference: [H, W, D].
at::Tensor Warp(const StereoView& reference, const StereoView& source, const at::Tensor& depths) {
  const Camera& from = reference.camera;
  const Camera& to = source.camera;
  // grid_sampler counts from -1 to 1 between the outermost pixel centres.
  const Eigen::Array2d half((to.width - 1) / 2.0, (to.height - 1) / 2.0);
  Eigen::Matrix3d project = Eigen::Matrix3d::Identity();
  project.diagonal().head<2>() = to.focal_px.array() / half;
  project.col(2).head<2>() = to.centre_px.array() / half - 1;
  const Rigid3d source_from_reference =
      source.cam_from_object * reference.cam_from_object.inverse();
  const Eigen::Matrix3d rotate = project * source_from_reference.linear();
  const Eigen::Vector3d shift = project * source_from_reference.translation();

  const at::Tensor x =
      ((at::arange(from.width, at::kFloat) - from.centre_px.x()) / from.focal_px.x())
          .view({1, -1, 1});
  const at::Tensor y =
      ((at::arange(from.height, at::kFloat) - from.centre_px.y()) / from.focal_px.y())
          .view({-1, 1, 1});
  const auto coordinate = [&](int i) {
    return (depths * (x * rotate(i, 0) + y * rotate(i, 1) + rotate(i, 2))).add_(shift[i]);
  };
  const at::Tensor z = coordinate(2);
  const at::Tensor grid =
      at::view_as_real(at::complex(coordinate(0).div_(z), coordinate(1).div_(z)));
  return at::grid_sampler(AsTensor(source.texture).view({1, 1, to.height, to.width}),
                          grid.view({1, from.height, -1, 2}), 0, 0, true)
      .view(depths.sizes());
}

}  // namespace

SweepResult Sweep(const StereoView& reference, std::span<const StereoView* const> sources,
                  const cv::Mat& start, double step, int count) {
  const c10::InferenceMode inference;
  const at::Tensor depths = AsTensor(start).unsqueeze(2) + at::arange(count, at::kFloat) * step;
  const at::Tensor own = AsTensor(reference.texture).unsqueeze(2);
  const at::Tensor own_energy = WindowSum(own.square());

  // A source that is blocked or sees a highlight correlates badly at every depth. Clamping takes
  // its say away, and the mean of the better half is the score.
  std::vector<at::Tensor> correlations;
  at::Tensor total;
  for (const StereoView* source : sources) {
    at::Tensor other = Warp(reference, *source, depths);
    const at::Tensor product = WindowSum(other * own);
    correlations.push_back(
        product.mul_(WindowSum(other.square_()).mul_(own_energy).add_(1).rsqrt_()).relu_());
    total =
        total.defined() ? total.add_(correlations.back().square()) : correlations.back().square();
  }
  const at::Tensor best = total.argmax(2, true);
  const at::Tensor middle = best.clamp(1, count - 2);
  const at::Tensor before = total.gather(2, middle - 1);
  const at::Tensor peak = total.gather(2, middle);
  const at::Tensor after = total.gather(2, middle + 1);
  const at::Tensor offset = 0.5 * (after - before) / (2 * peak - before - after + 1e-6);
  for (at::Tensor& correlation : correlations) correlation = correlation.gather(2, middle);
  const at::Tensor score =
      std::get<0>(at::cat(correlations, 2).topk(std::max<int>(1, sources.size() / 2), 2))
          .mean(2, true);

  constexpr int kPad = kWindow / 2;
  const auto padded = [&](const at::Tensor& inner, double border) {
    return at::constant_pad_nd(inner.squeeze(2), {kPad, kPad, kPad, kPad}, border);
  };
  return {ToMat(AsTensor(start) + padded(middle + offset.clamp(-1, 1), 0) * step),
          ToMat(padded(score.masked_fill(best != middle, -1), -1))};
}

}  // namespace foodtrack
