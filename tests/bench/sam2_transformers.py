"""Times the steps of network_bench.cpp in PyTorch. Needs torch and transformers."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import Sam2VideoInferenceSession

sys.path.append(str(Path(__file__).parents[2] / "tools"))
from make_sam2_reference import load_model


def median_ms(step: Callable[[], object]) -> float:
    times = []
    for _ in range(12):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[3:])


@torch.inference_mode()
def report(size: int, dtype: torch.dtype) -> None:
    model = load_model(size).to(dtype)
    model.num_maskmem = model.config.max_object_pointers_in_encoder = 3
    pixels = torch.randn(3, size, size, dtype=dtype)
    session = Sam2VideoInferenceSession(
        video_height=size, video_width=size, dtype=dtype
    )
    click = {
        "point_coords": torch.tensor([[[[100.0, 150.0]]]]),
        "point_labels": torch.tensor([[[1]]]),
    }
    session.add_point_inputs(session.obj_id_to_idx(1), 0, click)
    session.obj_with_new_inputs = [1]
    encode = median_ms(lambda: model.get_image_features(pixels[None]))
    track = median_ms(lambda: model(session, frame=pixels))
    print(
        f"{size} pixels, {dtype}: encode {encode:.0f} ms, track a frame {track:.0f} ms"
    )


if __name__ == "__main__":
    for size in (256, 384):
        for dtype in (torch.bfloat16, torch.float32):
            report(size, dtype)
