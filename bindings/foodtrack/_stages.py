"""The stages' interfaces. Subclass one, and pass it to `Pipeline`.

A stage is shared between clips and threads. One that keeps state starts a run for each clip. A run
is called by one thread at a time, but that is often a worker and not the thread that started it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ._frames import DepthMap, Frame, Hand
from ._mesh import Mesh
from ._stage_values import Keyframe, KnownSizes, Scale, Surface, Target, Trajectory
from ._types import Vector3


class HandDetector(ABC):
    """Finds the joints of hands."""

    class Run(ABC):
        @abstractmethod
        def push(self, frame: Frame) -> list[Hand]:
            """Takes upright frames in order of time; any may be skipped."""

    @abstractmethod
    def start(self) -> "HandDetector.Run": ...


class Segmenter(ABC):
    """Labels pixels as food, hand or background."""

    class Run(ABC):
        @abstractmethod
        def push(self, frame: Frame) -> list[Frame]:
            """Gives each frame back once, in order, but perhaps from a later call. It comes back
            with a `mask` if the food is in sight."""

        def finish(self) -> list[Frame]:
            """The frames that are still held."""
            return []

    @abstractmethod
    def start(self, target: Target) -> "Segmenter.Run": ...


class SuperResolver(ABC):
    """Sharpens the food's crop before tracking."""

    class Run(ABC):
        @abstractmethod
        def push(self, frame: Frame) -> list[Frame]:
            """Gives each frame back once, in order, but perhaps from a later call. Use
            `Frame.with_image`, which rescales the camera, the mask and the hands."""

        def finish(self) -> list[Frame]:
            """The frames that are still held."""
            return []

    @abstractmethod
    def start(self) -> "SuperResolver.Run": ...


class DepthEstimator(ABC):
    """Gives depth for a window of keyframes."""

    @abstractmethod
    def estimate(self, window: Sequence[Keyframe]) -> list[DepthMap | None]:
        """An entry for each keyframe. Uses their poses where they have them."""


class PoseTracker(ABC):
    """Finds the food's pose in each view."""

    class Run(ABC):
        @abstractmethod
        def push(self, frame: Frame) -> None:
            """Takes the food's crops in order of time, each with a mask."""

        def sights(self) -> list[Vector3]:
            """Unit directions along which the camera has looked at the food so far, turned with
            the food into the latest camera's axes. They serve only for `Guidance`."""
            return []

        @abstractmethod
        def finish(self) -> list[Trajectory]:
            """One for each state of the shape; none if the food was seen too briefly."""

    @abstractmethod
    def start(self) -> "PoseTracker.Run": ...


class Reconstructor(ABC):
    """Builds a surface from posed views."""

    @abstractmethod
    def reconstruct(
        self, trajectory: Trajectory, depths: Sequence[DepthMap | None]
    ) -> Surface:
        """`depths` has an entry for each keyframe, or is empty."""


class Scaler(ABC):
    """Finds the real length of the tracker's unit."""

    @abstractmethod
    def estimate(
        self, trajectory: Trajectory, mesh: Mesh, known: KnownSizes
    ) -> Scale | None:
        """None if there is no evidence of size. `mesh` is closed, and in the tracker's units."""
