import os
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import foodtrack as ft
import pytest


@pytest.fixture(autouse=True)
def _with_workers_in_a_scratch_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    ft.set_thread_count(2)


@pytest.fixture
def blank_video() -> Path:
    source = "color=gray:size=320x240:rate=10:d=0.5"
    subprocess.run(
        f"ffmpeg -v error -f lavfi -i {source} -c:v mpeg4 blank.mp4".split(), check=True
    )
    return Path("blank.mp4").absolute()


@pytest.fixture
def python() -> Callable[[str], str]:
    """Runs a script in a new process, which must end cleanly, and gives what it printed."""

    def run(script: str) -> str:
        paths = f"{Path(__file__).parent}:{Path(ft.__file__).parent.parent}"
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(script)],
            env=os.environ | {"PYTHONPATH": paths},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
