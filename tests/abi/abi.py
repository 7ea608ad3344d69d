"""Compares the C header and library with the copy that is frozen beside this file.

To freeze them anew, before a release: python tests/abi/abi.py build/release/lib/libfoodtrack_c.so
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

HEADER = Path(__file__).parents[2] / "include/foodtrack/foodtrack_c.h"
FROZEN = Path(__file__).parent / "frozen"
FROZEN_HEADER = FROZEN / "foodtrack/foodtrack_c.h"
FROZEN_SYMBOLS = FROZEN / "symbols.txt"


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def parse(header: Path, dump: str) -> str:
    return output(
        "clang-22", "-std=c99", "-xc", "-fsyntax-only", "-Xclang", dump, header
    )


def declarations(header: Path) -> set[str]:
    """A line for each function, type name and constant."""
    lines = set()
    for node in json.loads(parse(header, "-ast-dump=json"))["inner"]:
        kind, name = node["kind"], node.get("name", "")
        if kind in ("FunctionDecl", "TypedefDecl") and name.startswith("ft_"):
            lines.add(
                f"{kind.removesuffix('Decl').lower()} {name}: {node['type']['qualType']}"
            )
        if kind == "EnumDecl":
            constants = (
                inner for inner in node["inner"] if inner["kind"] == "EnumConstantDecl"
            )
            lines |= {
                f"constant {c['name']} = {c['inner'][0]['value']}" for c in constants
            }
    return lines


def layouts(header: Path) -> set[str]:
    """A line for each field, with its type and offset. One that is reserved may be given a use."""
    lines = set()
    dump = parse(header, "-fdump-record-layouts-complete")
    for struct, body in re.findall(
        r"\| struct (ft_\w+)\n(.*?)\[sizeof", dump, re.DOTALL
    ):
        for offset, field in re.findall(r"(\d+) \|\s+(.+)", body):
            if not field.endswith(" reserved"):
                lines.add(f"field of {struct}: {field} at {offset}")
    return lines


def padding(header: Path) -> list[str]:
    """A caller leaves padding unset, so a field that later took its place would read garbage."""
    command = ["clang-22", "-xc", "-fsyntax-only", "-Wpadded"]
    command += ["-Xclang", "-fdump-record-layouts-complete", str(header)]
    warnings = subprocess.run(
        command, check=True, capture_output=True, text=True
    ).stderr
    return re.findall(r"warning: (padding .*ft_.*)", warnings)


def header_faults(header: Path) -> list[str]:
    frozen = declarations(FROZEN_HEADER) | layouts(FROZEN_HEADER)
    lost = frozen - declarations(header) - layouts(header)
    return [f"changed or removed: {line}" for line in sorted(lost)] + padding(header)


def symbols(library: Path) -> set[str]:
    """The soname, and each export as name@@version."""
    table = output(
        "nm", "--dynamic", "--defined-only", "--with-symbol-versions", library
    )
    rows = (line.split() for line in table.splitlines())
    sonames = re.findall(r"SONAME\s+(\S+)", output("objdump", "-p", library))
    return {name for _, kind, name in rows if kind != "A"} | {
        f"soname {s}" for s in sonames
    }


def library_faults(library: Path, header: Path) -> list[str]:
    frozen, current = set(FROZEN_SYMBOLS.read_text().splitlines()), symbols(library)
    released = {symbol.partition("@@")[2] for symbol in frozen}
    exported = {s.partition("@")[0] for s in current if not s.startswith("soname ")}
    declared = set(re.findall(r"function (\w+)", "\n".join(declarations(header))))
    late = {
        symbol for symbol in current - frozen if symbol.partition("@@")[2] in released
    }
    return sorted(
        [f"no longer there: {symbol}" for symbol in frozen - current]
        + [f"needs a new version node: {symbol}" for symbol in late]
        + [f"exported but not declared: {name}" for name in exported - declared]
        + [f"declared but not exported: {name}" for name in declared - exported]
    )


if __name__ == "__main__":
    FROZEN_SYMBOLS.write_text("\n".join(sorted(symbols(Path(sys.argv[1])))) + "\n")
    shutil.copy(HEADER, FROZEN_HEADER)
