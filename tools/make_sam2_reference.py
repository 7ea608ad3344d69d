"""Stores what the `transformers` implementation of SAM 2.1 computes, for tests/nn to compare with.

Needs torch, transformers and safetensors:

    python tools/make_sam2_reference.py tests/nn/sam2_reference.safetensors
"""

import argparse
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import Sam2VideoConfig, Sam2VideoInferenceSession, Sam2VideoModel

MODEL = "facebook/sam2.1-hiera-tiny"
SIZE = 256
SAMPLES = 512
FRAMES = 3

Activations = dict[str, torch.Tensor]


def draw_frame(step: int) -> torch.Tensor:
    """A striped disc that moves over a ramp, in integers so that the test draws the same."""
    y, x = torch.meshgrid(torch.arange(SIZE), torch.arange(SIZE), indexing="ij")
    inside = (x - 110 - 12 * step) ** 2 + (y - 140 + 7 * step) ** 2 < 50**2
    disc = torch.stack([220 + 0 * x, 60 + (x + 2 * y) % 32, 30 + 0 * x], dim=-1)
    ramp = torch.stack([40 + x // 4, 90 + y // 4, 150 + (x * y) % 16], dim=-1)
    return torch.where(inside[..., None], disc, ramp)


def normalize(rgb: torch.Tensor) -> torch.Tensor:
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
    return ((rgb / 255 - mean) / deviation).permute(2, 0, 1)


def subsample(tensor: torch.Tensor) -> torch.Tensor:
    """Steps of a prime visit all channels and all parts of the image."""
    flat = tensor.flatten().float()
    return flat[torch.arange(min(SAMPLES, len(flat))) * 7919 % len(flat)]


def load_model(size: int) -> Sam2VideoModel:
    config = Sam2VideoConfig.from_pretrained(MODEL)
    config.image_size = config.prompt_encoder_config.image_size = size
    config.vision_config.backbone_feature_sizes = [
        [size // stride] * 2 for stride in (4, 8, 16)
    ]
    config.vision_config.backbone_config.window_size_per_stage = [
        8,
        4,
        size // 32,
        size // 64,
    ]
    config.memory_attention_rope_feat_sizes = [size // 16] * 2
    config.mask_decoder_config.dynamic_multimask_via_stability = False
    return Sam2VideoModel.from_pretrained(MODEL, config=config).eval()


def single_image(model: Sam2VideoModel) -> Activations:
    pixels = normalize(draw_frame(0))[None]
    fine, middle, coarse = model.get_image_features(pixels).fpn_hidden_states
    click = model._single_frame_forward(
        pixels, input_points=torch.tensor([[[[100.0, 150.0]]]])
    )
    box = model._single_frame_forward(
        pixels,
        input_points=torch.tensor([[[[20.0, 30.0]]]]),
        input_labels=torch.tensor([[[0]]]),
        input_boxes=torch.tensor([[[58.0, 88.0, 162.0, 192.0]]]),
        input_masks=click.pred_masks,
        multimask_output=False,
    )
    return {
        "fine": fine,
        "middle": middle,
        "coarse": coarse,
        "click.logits": click.pred_masks,
        "click.quality": click.iou_scores,
        "click.presence": click.object_score_logits,
        "box.logits": box.pred_masks,
    }


def video(model: Sam2VideoModel) -> Activations:
    session = Sam2VideoInferenceSession(
        video_height=SIZE, video_width=SIZE, dtype=torch.float32
    )
    index = session.obj_id_to_idx(1)
    click = {
        "point_coords": torch.tensor([[[[100.0, 150.0]]]]),
        "point_labels": torch.tensor([[[1]]]),
    }
    session.add_point_inputs(index, 0, click)
    session.obj_with_new_inputs = [1]
    activations = {}
    for step in range(FRAMES):
        model(session, frame=normalize(draw_frame(step)))
        kind = "non_cond_frame_outputs" if step else "cond_frame_outputs"
        output = session.output_dict_per_obj[index][kind][step]
        activations[f"frame{step}.logits"] = output["pred_masks"]
        activations[f"frame{step}.presence"] = output["object_score_logits"]
        activations[f"frame{step}.memory"] = output["maskmem_features"]
        activations[f"frame{step}.pointer"] = output["object_pointer"]
    return activations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    model = load_model(SIZE)
    with torch.inference_mode():
        activations = single_image(model) | video(model)
    save_file({name: subsample(tensor) for name, tensor in activations.items()}, output)


if __name__ == "__main__":
    main()
