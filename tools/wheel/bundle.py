"""Turns a wheel that needs its conda environment into one that needs only glibc.

Run it with the Python of the environment that environment.yml in this folder describes.
"""

import argparse
import base64
import csv
import hashlib
import io
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import elf
import notices
from isolate import isolate


def pack(tree: Path, metadata: Path, wheel: Path) -> None:
    record = metadata / "RECORD"
    listing = io.StringIO()
    rows = csv.writer(listing)
    partial = wheel.with_suffix(".incomplete")
    # The highest level would take several times as long, to save a tenth.
    with zipfile.ZipFile(
        partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for file in sorted(
            tree.rglob("*"), key=lambda file: (metadata in file.parents, file)
        ):
            if file.is_dir() or file == record:
                continue
            digest = base64.urlsafe_b64encode(
                hashlib.sha256(file.read_bytes()).digest()
            )
            name = file.relative_to(tree)
            rows.writerow(
                [name, "sha256=" + digest.decode().rstrip("="), file.stat().st_size]
            )
            archive.write(file, name)
        rows.writerow([record.relative_to(tree), "", ""])
        archive.writestr(str(record.relative_to(tree)), listing.getvalue())
    partial.replace(wheel)


def bundle(wheel: Path, main_environment: Path, out: Path, tree: Path) -> Path:
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tree)
    package = tree / "foodtrack"
    (package / "_native/bin/foodtrack").chmod(0o755)
    (metadata,) = tree.glob("*.dist-info")

    environments = [Path(sys.prefix).resolve(), main_environment.resolve()]
    carried, binaries = isolate(package, environments)
    certificates = environments[0] / "ssl/cacert.pem"
    shutil.copyfile(certificates, package / "_native/lib/foodtrack-models/cacert.pem")
    notices.write(metadata / "licenses/carried", [*carried, certificates], environments)

    platform = f"manylinux_2_{max(map(elf.glibc_minor, binaries))}_x86_64"
    tags = metadata / "WHEEL"
    tags.write_text(tags.read_text().replace("linux_x86_64", platform))
    out.mkdir(exist_ok=True)
    bundled = out / wheel.name.replace("linux_x86_64", platform)
    pack(tree, metadata, bundled)
    return bundled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("environment", type=Path, help="the environment that built it")
    parser.add_argument("out", type=Path, help="the folder for the new wheel")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as tree:
        print(
            bundle(
                arguments.wheel,
                arguments.environment,
                arguments.out,
                Path(tree).resolve(),
            )
        )


if __name__ == "__main__":
    main()
