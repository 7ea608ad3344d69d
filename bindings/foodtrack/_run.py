"""One clip, pushed frame by frame."""

import threading
import weakref
from dataclasses import dataclass

from ._frames import Frame
from ._loader import core
from ._progress import Progress
from ._result import Result, from_parts


@dataclass(frozen=True)
class Guidance:
    """How a clip is going, to show to the person who films it."""

    coverage: float
    """The share of the food's sides that have faced the camera, from 0 to 1."""
    hint: str
    frames_dropped: int


def _abandon(run: core.Run) -> None:
    # The garbage collector may strike on one of the run's own workers, which cannot wait for itself.
    if core.in_callback():
        threading.Thread(target=run.close).start()
    else:
        run.close()


class Run:
    """What `Pipeline.start` gives. Use it in a `with` block, which stops its workers on leaving.

    The stages work in the background, so what one raises may come out of a later call.
    """

    def __init__(self, native: core.Run, progress: Progress) -> None:
        self._native = native
        self._progress = progress
        self._lock = threading.RLock()
        self._close = weakref.finalize(self, _abandon, native)

    def push(self, frame: Frame) -> None:
        """Takes frames in order of time. Waits while the stages are behind, unless `live`."""
        with self._lock:
            self._native.push(frame)

    def guidance(self) -> Guidance:
        """The coverage so far, and how to turn the food next."""
        with self._lock:
            return self._native.guide()

    def finish(self) -> Result:
        """Ends the clip and measures it. Call it once."""
        with self._lock, self:
            return from_parts(self._native.finish())

    def close(self) -> None:
        """Gives the clip up."""
        self._close()
        self._progress.__exit__()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
