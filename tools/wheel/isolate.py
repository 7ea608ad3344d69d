"""Copies a package's libraries into it, and gives them names that nothing else in a process has.

Renaming the files, as auditwheel does, is not enough for a second libtorch. PyTorch makes its OpenMP
and C++ runtimes global, so ours would bind to them in part; and the static variables of inline
functions, libtorch's dispatcher among them, are one for the whole process however they were loaded.
So every symbol is renamed too.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import elf

FILE_PREFIX = "ft-"  # The package's _loader.py knows it too.
SYMBOL_PREFIX = "ft_own_"

# Every Linux has these, and a process must have only one of each.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|util|resolv|pthread|gcc_s))\.so\.\d")

# OpenVINO opens these by their names, and from its own folder.
PLUGINS = [
    "openvino-*/libopenvino_intel_cpu_plugin.so",
    "libopenvino_tensorflow_lite_frontend.so.[0-9][0-9][0-9][0-9]",
]


def _find(name: str, folders: list[Path]) -> Path:
    for folder in folders:
        if (folder / name).exists():
            return (folder / name).resolve()
    raise FileNotFoundError(f"{name} is in none of {', '.join(map(str, folders))}")


def _collect(roots: list[Path], folders: list[Path]) -> dict[str, Path]:
    """The file behind each name that the roots need, directly or not."""
    found: dict[str, Path] = {}
    waiting = list(roots)
    while waiting:
        for name in elf.needed(waiting.pop()):
            if name not in found and not SYSTEM.fullmatch(name):
                found[name] = _find(name, folders)
                waiting.append(found[name])
    return found


def _rename_symbols(
    files: list[Path], opened: list[Path], command: Path
) -> dict[Path, dict[str, str]]:
    tables = {file: elf.symbols(file) for file in files}
    # A program seems to define the variables that it takes from glibc, such as stdout.
    ours = {name for file in files if file != command for name in tables[file][0]}
    for file in opened:  # Their entry points are looked up by name.
        ours -= {name for name in tables[file][0] if not name.startswith("_Z")}
    return {
        file: {name: SYMBOL_PREFIX + name for name in (defined | used) & ours}
        for file, (defined, used) in tables.items()
    }


def _leave_other_openmp_runtimes_alone(library: Path) -> None:
    """LLVM's and Intel's OpenMP abort on finding each other's mark, for fear of mixed symbols."""
    code = library.read_bytes()
    if b"__KMP_REGISTERED_LIB_" not in code:
        raise ValueError(
            f"{library} no longer marks the process in the way that we know"
        )
    library.write_bytes(
        code.replace(b"__KMP_REGISTERED_LIB_", b"__FTK_REGISTERED_LIB_")
    )


def _check_links(file: Path, lib: Path) -> None:
    report = subprocess.run(
        ["ldd", "-r", file], check=True, capture_output=True, text=True
    )
    for line in (report.stdout + report.stderr).splitlines():
        name, _, place = line.strip().partition(" => ")
        is_missing = "not found" in line or re.search(
            r"undefined symbol: (?!_?Py)", line
        )
        is_foreign = (
            place
            and not SYSTEM.fullmatch(name)
            and not place.startswith(str(lib.parent.parent))
        )
        if is_missing or is_foreign:
            raise ValueError(f"{file.name}: {line.strip()}")


def isolate(package: Path, environments: list[Path]) -> tuple[list[Path], list[Path]]:
    """Takes each library from the first environment that has it. Returns the files that were
    taken, and every binary that the package now has."""
    lib = package / "_native/lib"
    command = package / "_native/bin/foodtrack"
    (module,) = package.glob("_core.*.so")
    main = environments[-1] / "lib"
    places: dict[Path, Path] = {}
    for pattern in PLUGINS:
        (plugin,) = main.glob(pattern)
        places[plugin.resolve()] = lib / plugin.relative_to(main)
    opened = [module, *places.values()]

    sources = _collect(
        [module, command, *places], [lib, *(e / "lib" for e in environments)]
    )
    places |= {source: lib / (FILE_PREFIX + source.name) for source in sources.values()}
    for source, place in places.items():
        place.parent.mkdir(exist_ok=True)
        shutil.copyfile(source, place)
        if source.parent == lib:
            source.unlink()
    _leave_other_openmp_runtimes_alone(lib / f"{FILE_PREFIX}libomp.so")

    files = [module, command, *places.values()]
    for file, names in _rename_symbols(files, opened, command).items():
        own_name = FILE_PREFIX + file.name.removeprefix(FILE_PREFIX)
        elf.rewrite(
            file,
            soname=None if file in (module, command) else own_name,
            search_path="$ORIGIN/" + os.path.relpath(lib, file.parent),
            libraries={
                n: places[sources[n]].name for n in elf.needed(file) if n in sources
            },
            names=names,
        )
    for file in [command, *opened]:
        _check_links(file, lib)
    return [source for source in places if source.parent != lib], files
