"""Composes stages into a measurement."""

from __future__ import annotations

import dataclasses
import enum
import logging
import operator
import os
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _default_stages as defaults
from ._errors import BadInputError
from ._frames import Frame, Recording
from ._loader import core
from ._options import HandProfile, MeasureOptions, ModelOptions, OptionKeywords
from ._progress import Progress, ProgressChoice
from ._result import Result, from_parts
from ._run import Run
from ._stages import (
    DepthEstimator,
    HandDetector,
    PoseTracker,
    Reconstructor,
    Scaler,
    Segmenter,
    SuperResolver,
)
from ._types import PathLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

Input = PathLike | Iterable[Frame] | Iterable[ArrayLike]

_log = logging.getLogger("foodtrack").info


class _Default(enum.Enum):
    DEFAULT = enum.auto()

    def __repr__(self) -> str:
        return "default"


_DEFAULT = _Default.DEFAULT


@dataclasses.dataclass(frozen=True)
class BatchSummary:
    """Counts of the inputs. The first two include those that the table held already."""

    measured: int
    failed: int
    resumed: int


class Pipeline:
    """Loads the models once, and serves any number of clips and threads.

    Each keyword replaces a stage, and None leaves it out. Without a `segmenter`, frames must bring
    their masks. A network that is replaced or left out is neither downloaded nor loaded.
    """

    def __init__(
        self,
        models: ModelOptions | None = None,
        *,
        hand_detector: HandDetector | _Default | None = _DEFAULT,
        segmenter: Segmenter | _Default | None = _DEFAULT,
        super_resolver: SuperResolver | _Default | None = _DEFAULT,
        unposed_depth: DepthEstimator | _Default | None = _DEFAULT,
        pose_tracker: PoseTracker | _Default = _DEFAULT,
        posed_depth: DepthEstimator | _Default | None = _DEFAULT,
        reconstructor: Reconstructor | _Default = _DEFAULT,
        scaler: Scaler | _Default = _DEFAULT,
        progress: ProgressChoice = None,
    ) -> None:
        models = models or ModelOptions()
        slots: dict[str, tuple[object, type, Any]] = {
            "hand_detector": (
                hand_detector,
                HandDetector,
                defaults.DefaultHandDetector,
            ),
            "segmenter": (segmenter, Segmenter, defaults.DefaultSegmenter),
            "super_resolver": (super_resolver, SuperResolver, None),
            "unposed_depth": (unposed_depth, DepthEstimator, defaults.SensorDepth),
            "pose_tracker": (pose_tracker, PoseTracker, defaults.DefaultPoseTracker),
            "posed_depth": (posed_depth, DepthEstimator, defaults.StereoDepth),
            "reconstructor": (
                reconstructor,
                Reconstructor,
                defaults.DefaultReconstructor,
            ),
            "scaler": (scaler, Scaler, defaults.DefaultScaler),
        }
        # The library's own set of defaults comes with both networks.
        whole_set = hand_detector is _DEFAULT and segmenter is _DEFAULT
        stages = {}
        for name, (stage, interface, default) in slots.items():
            if stage is None or isinstance(stage, interface):
                stages[name] = stage
            elif stage is not _DEFAULT:
                raise TypeError(
                    f"{name} must be an instance of foodtrack.{interface.__name__}, not {stage!r}"
                )
            elif default and not whole_set:
                has_weights = interface in (HandDetector, Segmenter)
                stages[name] = (
                    default(models, progress=progress) if has_weights else default()
                )
        weights: dict[str, str] = {}
        for stage in stages.values():
            weights |= defaults.weights_of(stage)
        given = {name: defaults.unwrap(stage) for name, stage in stages.items()}
        with Progress(progress) as report:
            self._native = core.Pipeline(
                models if whole_set else None, report, given, weights
            )

    def measure(
        self,
        recording: Input,
        options: MeasureOptions | None = None,
        *,
        fps: float | None = None,
        progress: ProgressChoice = None,
        **keywords: Unpack[OptionKeywords],
    ) -> Result:
        """As `foodtrack.measure`, with this pipeline's stages."""
        return self._measure(_open(recording, fps), _merge(options, keywords), progress)

    def start(
        self,
        options: MeasureOptions | None = None,
        *,
        progress: ProgressChoice = None,
        **keywords: Unpack[OptionKeywords],
    ) -> Run:
        """Starts a clip whose frames you push, as from a camera.

        With `live=True`, frames are dropped while the stages are behind.
        """
        report = Progress(progress)
        return Run(self._native.start(_merge(options, keywords), report, _log), report)

    def measure_batch(
        self,
        inputs: Iterable[PathLike],
        out: PathLike,
        options: MeasureOptions | None = None,
        *,
        progress: ProgressChoice = None,
        **keywords: Unpack[OptionKeywords],
    ) -> BatchSummary:
        """As `foodtrack batch`: adds a row to the CSV file `out` for each input that it lacks."""
        with Progress(progress) as report:
            return self._native.measure_batch(
                inputs, out, _merge(options, keywords), report, _log
            )

    def _measure(
        self,
        source: core.FrameSource | _Frames,
        options: MeasureOptions,
        progress: ProgressChoice,
    ) -> Result:
        with Progress(progress) as report:
            if isinstance(source, core.FrameSource):
                return from_parts(self._native.measure(source, options, report, _log))
            if options.live:
                raise BadInputError(
                    "live is for frames that you push from a camera: see Pipeline.start"
                )
            with self.start(options, progress=report) as run:
                for count, frame in enumerate(source.frames):
                    fraction = (
                        min(1.0, count / source.expected) if source.expected else None
                    )
                    report("Following the food", fraction)
                    run.push(frame)
                return run.finish()


@dataclasses.dataclass
class _Frames:
    frames: Iterable[Frame]
    expected: int | None


def _open(recording: Any, fps: float | None) -> core.FrameSource | _Frames:  # noqa: ANN401
    if isinstance(recording, Recording):
        recording = recording.path
    if isinstance(recording, str | bytes | os.PathLike):
        if fps is not None:
            raise BadInputError("fps is for bare images; a file has times of its own")
        return core.FrameSource(recording)
    if not isinstance(recording, Iterable):
        raise TypeError(
            f"recording must be a path or frames, not {type(recording).__name__}"
        )
    if fps is not None and not 0 < fps < float("inf"):
        raise BadInputError(f"fps is {fps}, but must be a positive number")
    frames = (_as_frame(member, index, fps) for index, member in enumerate(recording))
    return _Frames(frames, operator.length_hint(recording))


def _as_frame(member: Frame | ArrayLike, index: int, fps: float | None) -> Frame:
    if isinstance(member, str | os.PathLike):
        raise TypeError(
            "measure takes one recording; Pipeline.measure_batch takes many"
        )
    if isinstance(member, Frame):
        if fps is not None:
            raise BadInputError("fps is for bare images; a Frame has a time of its own")
        return member
    if fps is None:
        raise BadInputError(
            "images need times: give fps=, or a foodtrack.Frame for each"
        )
    return Frame(np.asarray(member), index / fps)


def _merge(options: MeasureOptions | None, keywords: OptionKeywords) -> MeasureOptions:
    if not isinstance(options, MeasureOptions | None):
        raise TypeError(f"options must be a foodtrack.MeasureOptions, not {options!r}")
    changes: dict[str, Any] = dict(keywords)
    if unknown := changes.keys() - OptionKeywords.__annotations__.keys():
        names = ", ".join(OptionKeywords.__annotations__)
        raise TypeError(f"there is no option {min(unknown)!r}; there are: {names}")
    if isinstance(profile := changes.get("hand_profile"), str | os.PathLike):
        changes["hand_profile"] = HandProfile.read(profile)
    return dataclasses.replace(options or MeasureOptions(), **changes)


_loaded: dict[ModelOptions, Pipeline] = {}
_loading = threading.Lock()


def measure(
    recording: Input,
    options: MeasureOptions | None = None,
    *,
    fps: float | None = None,
    models: ModelOptions | None = None,
    progress: ProgressChoice = None,
    **keywords: Unpack[OptionKeywords],
) -> Result:
    """Measures the food that is turned in the hand: `measure("lunch.mov", length_mm=135)`.

    A recording that is readable but cannot be measured raises nothing: see `Result.status`.

    Args:
        recording: A video or a Stray Scanner folder; or `Frame`s; or RGB arrays, with `fps`.
        options: All options at once. Keywords override it.
        fps: The frame rate of bare arrays.
        models: Where the weights are. They are downloaded on first use, and stay loaded.
        progress: A function of the step and its fraction, or whether to show a bar. By default
            there is one in a notebook and on a terminal.
        length_mm: The longest straight distance across the food.
        hand_length_mm: From the wrist crease to the middle finger's tip.
        hand_profile: A `HandProfile` or its file, in place of `hand_length_mm`.
        focal_px: Replaces the recording's own focal length.
        point_px: (x, y) on the food in the first frame.
        box_px: (x0, y0, x1, y1) around the food in the first frame.
        debug_folder: Masks, tracks and the mesh drawn over keyframes are saved here.
        live: Refused here. It is for frames that you push: see `Pipeline.start`.
    """
    merged, source = _merge(options, keywords), _open(recording, fps)
    models = models or ModelOptions()
    with _loading:
        if models not in _loaded:
            _loaded[models] = Pipeline(models, progress=progress)
    return _loaded[models]._measure(source, merged, progress)


def set_thread_count(threads: int) -> None:
    """Sets how many cores a measurement keeps busy; by default, all.

    Nothing else in this package changes a thread setting. In a conda environment this one is
    PyTorch's and OpenCV's too, since the libraries are shared. In the self-contained wheel it is not.
    """
    core.set_thread_count(threads)
