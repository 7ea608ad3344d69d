"""Shows progress as a bar, in a notebook or on a terminal, or hands it to a callback."""

import html
import sys
import threading
from typing import Any

from ._types import ProgressCallback

ProgressChoice = bool | ProgressCallback | None
"""A callback, True for a bar or False for none. None shows a bar where a person is watching."""


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _is_watched() -> bool:
    if threading.current_thread() is not threading.main_thread():
        return False  # A pool of threads would draw over itself.
    return _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


class _NotebookBar:
    """Plain HTML, which needs no widgets."""

    def __init__(self) -> None:
        self._display: Any = sys.modules["IPython.display"].DisplayHandle()
        self._display.display({"text/html": "", "text/plain": ""}, raw=True)

    def show(self, step: str, percent: int | None) -> None:
        value = "" if percent is None else f' value="{percent}"'
        bar = f'<progress max="100"{value}></progress> {html.escape(step)}'
        self._display.update({"text/html": bar, "text/plain": step}, raw=True)

    def close(self) -> None:
        self._display.update({"text/html": "", "text/plain": ""}, raw=True)


class _TerminalBar:
    def __init__(self) -> None:
        from tqdm import tqdm

        self._bar = tqdm(total=100, leave=False, bar_format="{desc}")

    def show(self, step: str, percent: int | None) -> None:
        self._bar.bar_format = (
            "{desc}..." if percent is None else "{desc} |{bar:24}| {n}%"
        )
        self._bar.n = percent or 0
        self._bar.set_description_str(step)

    def close(self) -> None:
        self._bar.close()


class Progress:
    """The callback that the library calls. A bar appears at the first call, and goes on leaving."""

    def __init__(self, choice: ProgressChoice) -> None:
        self._callback = choice if callable(choice) else None
        self._draws = _is_watched() if choice is None else bool(choice)
        self._bar: _NotebookBar | _TerminalBar | None = None
        self._shown: tuple[str, int | None] | None = None

    def __call__(self, step: str, fraction: float | None) -> None:
        state = (step, None if fraction is None else int(100 * fraction))
        if self._callback is not None:
            self._callback(step, fraction)
        elif self._draws and state != self._shown:
            self._bar = self._bar or (
                _NotebookBar() if _in_notebook() else _TerminalBar()
            )
            self._bar.show(*state)
            self._shown = state

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.close()
        self._bar = self._shown = None
