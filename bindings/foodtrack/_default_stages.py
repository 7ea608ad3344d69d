"""The library's own stages. Call one alone, or subclass it to change a part."""

import threading
from collections.abc import Sequence
from typing import Any

from ._errors import BadInputError
from ._frames import DepthMap, Frame, Hand
from ._loader import core
from ._mesh import Mesh
from ._options import ModelOptions
from ._progress import Progress, ProgressChoice
from ._stage_values import Keyframe, KnownSizes, Scale, Surface, Target, Trajectory
from ._stages import (
    DepthEstimator,
    HandDetector,
    PoseTracker,
    Reconstructor,
    Scaler,
    Segmenter,
)
from ._types import Vector3


class _NativeRun:
    """Keeps a second thread out, and any call after the last."""

    def __init__(self, run: object) -> None:
        self._run: object = run
        self._lock = threading.Lock()

    def _call(self, method: str, *arguments: object) -> Any:  # noqa: ANN401
        with self._lock:
            run = self._run
            if run is None:
                raise BadInputError("the run was finished")
            if method == "finish":
                self._run = None
            return getattr(run, method)(*arguments)


class _HandsRun(_NativeRun, HandDetector.Run):
    def push(self, frame: Frame) -> list[Hand]:
        return list(self._call("push", frame))


class _SegmenterRun(_NativeRun, Segmenter.Run):
    def push(self, frame: Frame) -> list[Frame]:
        return list(self._call("push", frame))

    def finish(self) -> list[Frame]:
        return list(self._call("finish"))


class _TrackerRun(_NativeRun, PoseTracker.Run):
    def push(self, frame: Frame) -> None:
        self._call("push", frame)

    def sights(self) -> list[Vector3]:
        return list(self._call("sights"))

    def finish(self) -> list[Trajectory]:
        return list(self._call("finish"))


class DefaultHandDetector(HandDetector):
    """MediaPipe's palm detector and landmark network, for up to two hands."""

    def __init__(
        self, models: ModelOptions | None = None, *, progress: ProgressChoice = None
    ) -> None:
        with Progress(progress) as report:
            self._native, self._weights = core.load_hand_detector(
                models or ModelOptions(), report
            )

    def start(self) -> HandDetector.Run:
        return _HandsRun(self._native.start())


class DefaultSegmenter(Segmenter):
    """SAM 2.1 with its video memory. The weights are downloaded on first use."""

    def __init__(
        self, models: ModelOptions | None = None, *, progress: ProgressChoice = None
    ) -> None:
        with Progress(progress) as report:
            self._native, self._weights = core.load_segmenter(
                models or ModelOptions(), report
            )

    def start(self, target: Target | None = None) -> Segmenter.Run:
        return _SegmenterRun(self._native.start(target or Target()))


class SensorDepth(DepthEstimator):
    """The depth that came with each frame, where it can be trusted to lie on the food."""

    _native = core.create_sensor_depth()

    def estimate(self, window: Sequence[Keyframe]) -> list[DepthMap | None]:
        return self._native.estimate(window)


class StereoDepth(DepthEstimator):
    """Multi-view stereo between posed keyframes, in the tracker's units."""

    _native = core.create_stereo_depth()

    def estimate(self, window: Sequence[Keyframe]) -> list[DepthMap | None]:
        return self._native.estimate(window)


class DefaultPoseTracker(PoseTracker):
    """Feature tracks, outlines and sensor depth, in one bundle adjustment."""

    _native = core.create_pose_tracker()

    def start(self) -> PoseTracker.Run:
        return _TrackerRun(self._native.start())


class DefaultReconstructor(Reconstructor):
    """One signed distance field, fitted to outlines, points and depth."""

    _native = core.create_reconstructor()

    def reconstruct(
        self, trajectory: Trajectory, depths: Sequence[DepthMap | None] = ()
    ) -> Surface:
        return self._native.reconstruct(trajectory, depths)


class DefaultScaler(Scaler):
    """Fuses a known length, sensor depth and the hand as a ruler."""

    _native = core.create_scaler()

    def estimate(
        self, trajectory: Trajectory, mesh: Mesh, known: KnownSizes | None = None
    ) -> Scale | None:
        return self._native.estimate(trajectory, mesh, known or KnownSizes())


_NETWORKS = (DefaultHandDetector, DefaultSegmenter)
_GEOMETRY = (
    SensorDepth,
    StereoDepth,
    DefaultPoseTracker,
    DefaultReconstructor,
    DefaultScaler,
)


def unwrap(stage: Any) -> object:  # noqa: ANN401
    """The C++ stage, so that a pipeline calls it without Python. A subclass stays as it is."""
    return stage._native if type(stage) in _NETWORKS + _GEOMETRY else stage


def weights_of(stage: object) -> dict[str, str]:
    return stage._weights if isinstance(stage, _NETWORKS) else {}
