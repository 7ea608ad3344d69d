"""Holds the ABI, and shows that each check fails when it is broken."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import abi

LIBRARY = Path(os.environ["FOODTRACK_C_LIBRARY"])
CC = os.environ["CC"]
SCRIPT = abi.HEADER.parents[2] / "capi/foodtrack_c.map"


class Abi(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def edited(self, header: Path, old: str, new: str) -> Path:
        text = header.read_text()
        self.assertIn(old, text)
        copy = self.folder / "foodtrack/foodtrack_c.h"
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(text.replace(old, new, 1))
        return copy

    def stub_faults(
        self, script: str, extra: str = "", soname: str = "libfoodtrack_c.so.1"
    ) -> str:
        """Those of a library of empty functions that is linked with this version script."""
        names = [
            s.partition("@")[0] for s in abi.symbols(LIBRARY) if "@" in s
        ] + extra.split()
        source, versions, stub = (
            self.folder / name for name in ("stub.c", "stub.map", "stub.so")
        )
        source.write_text("".join(f"void {name}(void) {{}}\n" for name in names))
        versions.write_text(script)
        flags = f"-Wl,--version-script={versions},-soname,{soname}"
        abi.output(CC, "-shared", "-fPIC", flags, source, "-o", stub)
        return "\n".join(abi.library_faults(stub, abi.HEADER))

    def run_client(self, header: Path) -> subprocess.CompletedProcess[str]:
        client = self.folder / "client"
        flags = [
            "-std=c99",
            "-Wall",
            "-Wextra",
            "-Wpedantic",
            "-Werror",
            f"-I{header.parents[1]}",
        ]
        source = Path(__file__).with_name("client.c")
        search = f"-Wl,-rpath,{LIBRARY.parent},-rpath-link,{LIBRARY.parent}"
        abi.output(CC, *flags, source, LIBRARY, search, "-o", client)
        return subprocess.run([client], capture_output=True, text=True, check=False)

    def test_the_header_keeps_all_that_was_frozen(self) -> None:
        self.assertEqual(abi.header_faults(abi.HEADER), [])

    def test_a_header_may_grow(self) -> None:
        for old, new in [
            ("} ft_target;", "const char* prompt; } ft_target;"),
            ("int32_t reserved;", "int32_t flags;"),
            ("FT_ROLE_SCALER = 8", "FT_ROLE_SCALER = 8, FT_ROLE_NEXT = 1000"),
        ]:
            self.assertEqual(abi.header_faults(self.edited(abi.HEADER, old, new)), [])

    def test_a_changed_header_is_caught(self) -> None:
        for old, new, fault in [
            ("double focal_px[2];", "double skew; double focal_px[2];", "ft_camera"),
            ("const float* data;", "const double* data;", "ft_depth"),
            ("FT_PIXEL_BGRA = 3", "FT_PIXEL_BGRA = 30", "FT_PIXEL_BGRA"),
            ("typedef int32_t ft_status", "typedef int64_t ft_status", "ft_status"),
            ("(int32_t threads)", "(size_t threads)", "ft_set_thread_count"),
            ("(*stop)(void* run)", "(*stop)(void* run, int how)", "stop"),
            ("} ft_target;", "int32_t flag; } ft_target;", "padding"),
        ]:
            faults = abi.header_faults(self.edited(abi.HEADER, old, new))
            self.assertIn(fault, "\n".join(faults))

    def test_the_library_exports_the_header_and_nothing_else(self) -> None:
        self.assertEqual(abi.library_faults(LIBRARY, abi.HEADER), [])

    def test_changed_exports_are_caught(self) -> None:
        script = SCRIPT.read_text()
        self.assertEqual(self.stub_faults(script), "")
        lost = script.replace("ft_run_push;", "")
        self.assertIn("no longer there: ft_run_push", self.stub_faults(lost))
        added = script.replace("ft_run_push;", "ft_run_push; ft_new;")
        self.assertIn(
            "needs a new version node: ft_new", self.stub_faults(added, "ft_new")
        )
        leaky = script.replace("    *;", "    hidden;")
        self.assertIn(
            "exported but not declared: leak", self.stub_faults(leaky, "leak")
        )
        self.assertIn("soname", self.stub_faults(script, soname="libfoodtrack_c.so.2"))

    def test_a_client_of_the_frozen_header_works(self) -> None:
        client = self.run_client(abi.FROZEN_HEADER)
        self.assertEqual((client.returncode, client.stderr), (0, ""))

    def test_a_client_notices_another_layout(self) -> None:
        for old, new in [
            ("double start_s;", "double added; double start_s;"),
            ("FT_PIXEL_BGRA = 3", "FT_PIXEL_BGRA = 2"),
        ]:
            client = self.run_client(self.edited(abi.FROZEN_HEADER, old, new))
            self.assertEqual(client.returncode, 1)
            self.assertIn("expected", client.stderr)
