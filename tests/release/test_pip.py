"""pip builds the last commit in the environment, and the package outlives the clone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_pip_installs_the_package_and_the_command_from_git(tmp_path: Path) -> None:
    # The venv keeps the environment clean. pip removes its own clone when it is done.
    venv = tmp_path / "venv"
    subprocess.run(
        [sys.executable, "-m", "venv", "--system-site-packages", venv], check=True
    )
    # With the release preset's options and paths, the library comes out of the compiler's cache.
    cached = [
        "build-dir=build/pip",
        "cmake.define.FOODTRACK_WERROR=ON",
        "cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache",
    ]
    install = [
        venv / "bin/pip",
        "install",
        "--no-cache-dir",
        *(f"-C{setting}" for setting in cached),
    ]
    scratch = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path)}
    subprocess.run(
        [*install, f"git+{ROOT.as_uri()}"], env=os.environ | scratch, check=True
    )

    def run(program: str, *arguments: str) -> str:
        return subprocess.check_output(
            [venv / "bin" / program, *arguments], cwd=tmp_path, text=True
        )

    script = "import foodtrack as ft; print(ft.measure(ft.sample_path()).to_json())"
    assert json.loads(run("python", "-c", script))["volume_ml"] == pytest.approx(
        407.2, rel=0.05
    )
    assert str(venv) in run("foodtrack", "models")
