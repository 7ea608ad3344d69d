#include "segment/mask_network.h"

#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "nn/sam2.h"

namespace foodtrack::segment {

struct Network {
  nn::Sam2 coarse;
  nn::Sam2 fine;
};

namespace {

constexpr int kAnchorAge = 15;  // As old as the network can tell.

nn::Sam2Prompt ToInput(const Prompt& prompt, const nn::Sam2& network) {
  const float scale = static_cast<float>(network.image_size()) / kGridSide;
  nn::Sam2Prompt points;
  const auto add = [&](cv::Point2f cell, nn::Sam2Point::Kind kind) {
    points.push_back({(cell.x + 0.5F) * scale - 0.5F, (cell.y + 0.5F) * scale - 0.5F, kind});
  };
  for (const cv::Point& cell : prompt.inside) add(cell, nn::Sam2Point::kInside);
  for (const cv::Point& cell : prompt.outside) add(cell, nn::Sam2Point::kOutside);
  if (prompt.box) {
    const cv::Point2f half_cell(0.5F, 0.5F);  // A box runs along the edges of its cells.
    add(prompt.box->tl() - half_cell, nn::Sam2Point::kBoxTopLeft);
    add(prompt.box->br() - half_cell, nn::Sam2Point::kBoxBottomRight);
  }
  return points;
}

std::vector<Proposal> ToProposals(nn::Sam2Masks masks, int first, int last) {
  const auto source = std::make_shared<const nn::Sam2Masks>(std::move(masks));
  const int side = static_cast<int>(source->logits.size(1));
  std::vector<Proposal> proposals;
  for (int i = first; i <= last; ++i) {
    cv::Mat1f logits;
    cv::resize(cv::Mat1f(side, side, source->logits[i].data_ptr<float>()), logits,
               {kGridSide, kGridSide}, 0, 0, cv::INTER_CUBIC);
    proposals.push_back({logits, logits > 0, source->quality[i].item<float>(),
                         ShareIn(logits > -1, logits > 1), source->presence, source, i});
  }
  return proposals;
}

}  // namespace

std::shared_ptr<const Network> LoadNetwork(const ModelOptions& models) {
  const at::TensorOptions options = nn::FastestOptions(models);
  const nn::Safetensors file(FetchModel(Model::kSam2, models).path);
  const nn::Weights weights(file, options);
  return std::make_shared<const Network>(nn::Sam2(weights, 256), nn::Sam2(weights, 384));
}

Prompt PromptFor(const Region& region, const Region& other) {
  return {.inside = SpreadPoints(region, 2, 1),
          .outside = SpreadPoints(other & ~region, 2, 2),
          .box = cv::boundingRect(region)};
}

View::View(const Network& network, const cv::Mat3b& image, const Window& window, Detail detail)
    : network_(detail == Detail::kFine ? &network.fine : &network.coarse), window_(window) {
  const c10::InferenceMode inference;
  const int side = static_cast<int>(network_->image_size());
  const cv::Mat3b input = window.Cut(image, side);
  colours_ = Resized(input, {kGridSide, kGridSide});
  features_ = std::make_shared<const nn::Sam2Features>(
      network_->Encode(at::from_blob(input.data, {side, side, 3}, at::kByte)));
}

std::vector<Proposal> View::ProposeAt(const std::vector<cv::Point>& clicks) const {
  const c10::InferenceMode inference;
  std::vector<Proposal> proposals;
  for (const cv::Point& click : clicks) {
    const nn::Sam2Prompt prompt = ToInput({.inside = {click}}, *network_);
    std::ranges::move(ToProposals(network_->Segment(*features_, prompt), 1, 3),
                      std::back_inserter(proposals));
  }
  return proposals;
}

Proposal View::Segment(const Prompt& prompt) const {
  const c10::InferenceMode inference;
  return ToProposals(network_->Segment(*features_, ToInput(prompt, *network_)), 0, 0).front();
}

std::vector<Proposal> View::Readings(const ObjectMemory& memory) const {
  const c10::InferenceMode inference;
  std::vector<nn::Sam2Recollection> past = {{*memory.anchor, kAnchorAge, /*is_prompted=*/true}};
  int age = 0;
  for (const auto& recent : memory.recent) past.push_back({*recent, ++age});
  std::vector<Proposal> readings = ToProposals(network_->Track(*features_, past), 1, 3);
  // When a new face turns into view, the network is surer of the old one alone than of the whole.
  std::ranges::stable_sort(readings, std::greater{}, [](const Proposal& each) {
    return each.quality * std::sqrt(Area(each.region));
  });
  return readings;
}

ObjectMemory View::Anchor(const Proposal& mask) const {
  return {.anchor = Memorize(mask, /*is_anchor=*/true)};
}

void View::Remember(const Proposal& mask, int capacity, ObjectMemory& memory) const {
  memory.recent.push_front(Memorize(mask, /*is_anchor=*/false));
  if (std::ssize(memory.recent) > capacity) memory.recent.pop_back();
}

std::shared_ptr<const nn::Sam2Memory> View::Memorize(const Proposal& mask, bool is_anchor) const {
  const c10::InferenceMode inference;
  const at::Tensor logits = at::from_blob(mask.logits.data, {kGridSide, kGridSide}, at::kFloat);
  return std::make_shared<const nn::Sam2Memory>(
      network_->Memorize(*features_, logits, mask.source->tokens[mask.index], is_anchor));
}

}  // namespace foodtrack::segment
