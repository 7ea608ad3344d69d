"""Measures the volume of a food that someone turns in their hands in front of a camera.

>>> result = foodtrack.measure("lunch.mov", length_mm=135)
>>> result.volume_ml, result.volume_interval_ml
"""

from . import _loader
from ._default_stages import (
    DefaultHandDetector,
    DefaultPoseTracker,
    DefaultReconstructor,
    DefaultScaler,
    DefaultSegmenter,
    SensorDepth,
    StereoDepth,
)
from ._errors import (
    BadInputError,
    Error,
    InternalError,
    ModelUnavailableError,
    WriteError,
)
from ._frames import (
    Camera,
    DepthMap,
    Frame,
    Hand,
    Label,
    Orientation,
    Recording,
    sample_path,
    to_rgb,
)
from ._mesh import Mesh, RepairReport, RepairResult, repair_mesh
from ._models import ModelInfo, download_models, list_models
from ._options import HandProfile, MeasureOptions, ModelOptions
from ._pipeline import BatchSummary, Pipeline, measure, set_thread_count
from ._result import FrameCounts, Interval, Item, Provenance, Result, ShapeState, Totals
from ._run import Guidance, Run
from ._stage_values import (
    Keyframe,
    KnownSizes,
    Scale,
    ScaleEvidence,
    Sighting,
    Surface,
    SurfacePoint,
    Target,
    Trajectory,
    fuse_scale,
)
from ._stages import (
    DepthEstimator,
    HandDetector,
    PoseTracker,
    Reconstructor,
    Scaler,
    Segmenter,
    SuperResolver,
)

__version__ = _loader.core.version()

__all__ = [
    "BadInputError",
    "BatchSummary",
    "Camera",
    "DefaultHandDetector",
    "DefaultPoseTracker",
    "DefaultReconstructor",
    "DefaultScaler",
    "DefaultSegmenter",
    "DepthEstimator",
    "DepthMap",
    "Error",
    "Frame",
    "FrameCounts",
    "Guidance",
    "Hand",
    "HandDetector",
    "HandProfile",
    "InternalError",
    "Interval",
    "Item",
    "Keyframe",
    "KnownSizes",
    "Label",
    "MeasureOptions",
    "Mesh",
    "ModelInfo",
    "ModelOptions",
    "ModelUnavailableError",
    "Orientation",
    "Pipeline",
    "PoseTracker",
    "Provenance",
    "Reconstructor",
    "Recording",
    "RepairReport",
    "RepairResult",
    "Result",
    "Run",
    "Scale",
    "ScaleEvidence",
    "Scaler",
    "Segmenter",
    "SensorDepth",
    "ShapeState",
    "Sighting",
    "StereoDepth",
    "SuperResolver",
    "Surface",
    "SurfacePoint",
    "Target",
    "Totals",
    "Trajectory",
    "WriteError",
    "download_models",
    "fuse_scale",
    "list_models",
    "measure",
    "repair_mesh",
    "sample_path",
    "set_thread_count",
    "to_rgb",
]

# Pickles and tracebacks then name foodtrack.Result, wherever it is defined.
for _name in __all__:
    if isinstance(_class := globals()[_name], type):
        _class.__module__ = __name__
