"""Pushes frames as a camera would, and says how to turn the food: live.py [INPUT]"""

import sys
import time
from collections.abc import Iterator

import foodtrack
import numpy as np
from numpy.typing import NDArray


def camera() -> Iterator[tuple[NDArray[np.uint8], float]]:
    """Plays a recording at its own pace, in BGR, as cv2.VideoCapture gives it."""
    start_s = time.monotonic()
    for frame in foodtrack.Recording(
        sys.argv[1] if sys.argv[1:] else foodtrack.sample_path()
    ):
        time.sleep(max(0, start_s + frame.time_s - time.monotonic()))
        yield np.ascontiguousarray(frame.image[..., ::-1]), frame.time_s


pipeline = foodtrack.Pipeline()
with pipeline.start(live=True, hand_length_mm=165) as run:
    for picture, time_s in camera():
        run.push(foodtrack.Frame(foodtrack.to_rgb(picture, "bgr"), time_s))
        guidance = run.guidance()
        print(f"{guidance.coverage:4.0%} {guidance.hint:70}", end="\r")
    result = run.finish()

print(f"\n{result}, {result.frames.dropped} of {result.frames.read} frames dropped")
