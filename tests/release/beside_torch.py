"""Run in a plain venv: imports the packages in the order given, uses all three, and prints the
sample's volume.

    beside_torch.py torch,cv2,foodtrack
"""

import importlib
import sys
from pathlib import Path

for name in sys.argv[1].split(","):
    importlib.import_module(name)

import cv2  # noqa: E402
import foodtrack as ft  # noqa: E402
import numpy as np  # noqa: E402
import torch  # noqa: E402


def use_the_others() -> None:
    weights = torch.ones(300, 300, requires_grad=True)
    (weights @ weights).sum().backward()
    assert weights.grad[0, 0] == 600
    assert torch.linalg.inv(2 * torch.eye(50))[0, 0] == 0.5
    assert cv2.blur(np.full((500, 500), 7, np.uint8), (5, 5)).min() == 7
    assert cv2.VideoCapture(str(ft.sample_path() / "rgb.mp4")).read()[1].shape == (
        960,
        1280,
        3,
    )
    for fail, error in [
        (lambda: torch.ones(2) @ torch.ones(3), RuntimeError),
        (lambda: cv2.blur(None, (5, 5)), cv2.error),
        (lambda: ft.measure("absent.mp4"), ft.BadInputError),
    ]:
        try:
            fail()
        except error:
            continue
        raise AssertionError(f"no {error}")


class DepthThroughTorch(ft.SensorDepth):
    def estimate(self, window: list[ft.Keyframe]) -> list[ft.DepthMap | None]:
        depths = super().estimate(window)
        for depth in filter(None, depths):
            depth.depth = (torch.tensor(depth.depth) * 1).numpy()
        return depths


torch.set_num_threads(3)
cv2.setNumThreads(5)
use_the_others()
ft.set_thread_count(2)
result = ft.Pipeline(unposed_depth=DepthThroughTorch()).measure(ft.sample_path())
assert (torch.get_num_threads(), cv2.getNumThreads()) == (3, 5)
use_the_others()

# Nothing may come from the checkout or from the environment that built the wheel.
maps = Path("/proc/self/maps").read_text().splitlines()
files = {line.split(maxsplit=5)[-1] for line in maps if ".so" in line}
files |= {str(ft.sample_path()), *(str(model.path) for model in ft.list_models()[1:])}
allowed = (sys.prefix, sys.base_prefix, "/usr/", "/lib")
assert not (foreign := [file for file in files if not file.startswith(allowed)]), (
    foreign
)
print(result.volume_ml)
