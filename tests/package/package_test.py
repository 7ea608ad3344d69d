"""Installs the build, moves the prefix, and builds and runs the examples against it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


class MovedPrefix(unittest.TestCase):
    folder: Path
    prefix: Path

    @classmethod
    def output(cls, *command: str | Path, stdin: bytes = b"") -> str:
        done = subprocess.run(
            command, cwd=cls.folder, input=stdin, capture_output=True, check=False
        )
        if done.returncode != 0:
            raise AssertionError(
                f"{command} failed:\n{(done.stdout + done.stderr).decode()}"
            )
        return done.stdout.decode()

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.output(
            "cmake", "--install", os.environ["FOODTRACK_BUILD"], "--prefix", "installed"
        )
        cls.prefix = (cls.folder / "installed").rename(cls.folder / "moved here")
        for language in ("c", "cpp"):
            shutil.copytree(EXAMPLES / language, cls.folder / language)
            options = ["-GNinja", f"-DCMAKE_PREFIX_PATH={cls.prefix}"]
            cls.output("cmake", *options, "-S", language, "-B", f"{language}/build")
            cls.output("cmake", "--build", f"{language}/build")

    def build_with_pkg_config(
        self, compiler: str, standard: str, source: str, package: str
    ) -> str:
        found = self.prefix / os.environ["FOODTRACK_LIBDIR"] / "pkgconfig"
        path = f"PKG_CONFIG_PATH={found}:{os.environ.get('PKG_CONFIG_PATH', '')}"
        flags = shlex.split(
            self.output("env", path, "pkg-config", "--cflags", "--libs", package)
        )
        self.output(
            os.environ[compiler], f"-std={standard}", source, *flags, "-o", package
        )
        return f"./{package}"

    def frames_read(self, program: str, bytes_per_pixel: float) -> int:
        frames = bytes(int(2 * 1280 * 720 * bytes_per_pixel))
        return int(json.loads(self.output(program, stdin=frames))["frames"]["read"])

    def test_nothing_leads_back_to_the_checkout(self) -> None:
        loaded = self.output("ldd", "c/build/c_measure")
        self.assertEqual(loaded.count(f"=> {self.prefix}"), 2, loaded)

    def test_pkg_config_builds_c(self) -> None:
        program = self.build_with_pkg_config(
            "CC", "c99", "c/mesh_volume.c", "foodtrack"
        )
        self.assertEqual(self.output(program), "36 mL\n")

    def test_pkg_config_builds_cpp(self) -> None:
        program = self.build_with_pkg_config(
            "CXX", "c++20", "cpp/push_frames.cpp", "foodtrack-cpp"
        )
        self.assertEqual(self.frames_read(program, 4), 2)

    def test_frames_are_pushed_from_c(self) -> None:
        self.assertEqual(self.frames_read("c/build/c_push_frames", 1.5), 2)

    def test_a_segmenter_in_c_finds_what_no_hand_holds(self) -> None:
        clip = "color=0x00ff00:size=160x120:rate=10:d=0.3,drawbox=50:30:60:60:red:fill"
        self.output("ffmpeg", "-f", "lavfi", "-i", clip, "-c:v", "mpeg4", "still.mp4")
        result = json.loads(self.output("c/build/c_green_screen", "still.mp4"))
        self.assertEqual(result["status"], "too_few_views")

    def test_the_command_cpp_and_c_agree_on_the_sample(self) -> None:
        sample = self.prefix / "share/foodtrack/sample"
        result = json.loads(
            self.output(self.prefix / "bin/foodtrack", "demo", "--json")
        )
        expected = [
            f"{ml:g}" for ml in (result["volume_ml"], *result["volume_interval_ml"])
        ]
        for program in ("cpp/build/cpp_measure", "c/build/c_measure"):
            self.assertEqual(
                re.findall(r"[\d.]+", self.output(program, sample)), expected
            )
