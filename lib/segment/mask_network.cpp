#include "segment/mask_network.h"

#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "nn/sam2.h"

namespace foodtrack::segment {
namespace {

constexpr int kAnchorAge = 15;  // As old as the network can tell.

nn::Sam2Point ToInput(cv::Point2f cell, nn::Sam2Point::Kind kind) {
  constexpr float kScale = float{kInputSide} / kGridSide;
  return {(cell.x + 0.5F) * kScale - 0.5F, (cell.y + 0.5F) * kScale - 0.5F, kind};
}

nn::Sam2Prompt ToInput(const Prompt& prompt) {
  nn::Sam2Prompt points;
  for (const cv::Point& cell : prompt.inside)
    points.push_back(ToInput(cell, nn::Sam2Point::kInside));
  for (const cv::Point& cell : prompt.outside) {
    points.push_back(ToInput(cell, nn::Sam2Point::kOutside));
  }
  if (prompt.box) {
    const cv::Point2f half_cell(0.5F, 0.5F);  // A box runs along the edges of its cells.
    points.push_back(ToInput(prompt.box->tl() - half_cell, nn::Sam2Point::kBoxTopLeft));
    points.push_back(ToInput(prompt.box->br() - half_cell, nn::Sam2Point::kBoxBottomRight));
  }
  return points;
}

std::vector<Proposal> ToProposals(nn::Sam2Masks masks, int first, int last) {
  const auto source = std::make_shared<const nn::Sam2Masks>(std::move(masks));
  std::vector<Proposal> proposals;
  for (int i = first; i <= last; ++i) {
    const cv::Mat1f logits =
        cv::Mat1f(kGridSide, kGridSide, source->logits[i].data_ptr<float>()).clone();
    proposals.push_back({logits, logits > 0, source->quality[i].item<float>(),
                         ShareIn(logits > -1, logits > 1), source->presence, source, i});
  }
  return proposals;
}

}  // namespace

std::shared_ptr<const nn::Sam2> LoadSam2(const ModelOptions& models) {
  const at::TensorOptions options = nn::FastestOptions(models.device);
  const nn::Safetensors file(FetchModel(Model::kSam2, models).path);
  return std::make_shared<const nn::Sam2>(nn::Weights(file, options), kInputSide);
}

Prompt PromptFor(const Region& region, const Region& other) {
  return {.inside = SpreadPoints(region, 2, 1),
          .outside = SpreadPoints(other & ~region, 2, 2),
          .box = cv::boundingRect(region)};
}

View::View(const nn::Sam2& network, const cv::Mat3b& image, const Window& window)
    : network_(&network), window_(window) {
  const c10::InferenceMode inference;
  const cv::Mat3b input = window.Cut(image, kInputSide);
  cv::resize(input, colours_, {kGridSide, kGridSide}, 0, 0, cv::INTER_AREA);
  features_ = std::make_shared<const nn::Sam2Features>(
      network.Encode(at::from_blob(input.data, {kInputSide, kInputSide, 3}, at::kByte)));
}

std::vector<Proposal> View::ProposeAt(const std::vector<cv::Point>& clicks) const {
  const c10::InferenceMode inference;
  std::vector<Proposal> proposals;
  for (const cv::Point& click : clicks) {
    const nn::Sam2Prompt prompt = {ToInput(click, nn::Sam2Point::kInside)};
    std::ranges::move(ToProposals(network_->Segment(*features_, prompt), 1, 3),
                      std::back_inserter(proposals));
  }
  return proposals;
}

Proposal View::Segment(const Prompt& prompt) const {
  const c10::InferenceMode inference;
  return ToProposals(network_->Segment(*features_, ToInput(prompt)), 0, 0).front();
}

Proposal View::Track(const ObjectMemory& memory) const {
  const c10::InferenceMode inference;
  std::vector<nn::Sam2Recollection> past = {{*memory.anchor, kAnchorAge, /*is_prompted=*/true}};
  int age = 0;
  for (const auto& recent : memory.recent) past.push_back({*recent, ++age});
  return std::ranges::max(ToProposals(network_->Track(*features_, past), 1, 3), {},
                          &Proposal::quality);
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
