"""Checks that the sources keep to the layers of docs/architecture.md.

A library is a folder whose CMakeLists.txt calls gpurunner_add_library(). It may include only from
the folders that this call names, and those must be beneath it.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'^#include ["<](.*)[">]', re.MULTILINE)
DECLARATION = re.compile(r"gpurunner_add_library\(([^)]*)\)")
# Besides a backend's or a driver's own folder, only these may name a kind of device.
TABLES = ("include/contracts/Target.h", "src/Target/")


def list_libraries(root: Path) -> dict[str, Path]:
    """From the lowest up, by their names in USES."""
    libraries: dict[str, Path] = {}
    for tree in root / "wrappers", root / "src":
        order = re.search(r"foreach\(folder\s([^)]*)\)", (tree / "CMakeLists.txt").read_text())
        libraries |= {name: tree / name for name in (order[1].split() if order else [])}
    return libraries


def list_sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".cpp", ".def", ".h"))


def check_library(name: str, libraries: dict[str, Path]) -> Iterator[tuple[Path, str]]:
    folder = libraries[name]
    listing = folder / "CMakeLists.txt"
    declaration = DECLARATION.search(listing.read_text())
    uses = declaration[1].partition("USES")[2].split() if declaration else []
    beneath = list(libraries)[:list(libraries).index(name)]
    for used in uses:
        if used not in beneath:
            yield listing, f"uses {used}, which is not beneath it"
        elif name.startswith("Backends/") and re.match("Backends/(?!Common)", used):
            yield listing, f"uses {used}, which is another backend"

    included = set()
    for source in list_sources(folder):
        for header in INCLUDE.findall(source.read_text()):
            owner = next((one for one in libraries if header.startswith(one + "/")), name)
            included.add(owner)
            if owner != name and owner not in uses:
                yield source, f"includes {header}, but {name} does not use {owner}"
            if ".." in header or (folder.parent.name == "wrappers" and header.startswith("llvm/")):
                yield source, f"includes {header}, which is out of its reach"
    for used in set(uses) - included:
        yield listing, f"uses {used}, but includes nothing of it"


def check(root: Path) -> Iterator[tuple[Path, str]]:
    libraries = list_libraries(root)
    for name in libraries:
        yield from check_library(name, libraries)
    for source in list_sources(root / "include"):
        for header in INCLUDE.findall(source.read_text()):
            if "/" in header and not header.startswith(("contracts/", "gpurunner/")):
                yield source, f"includes {header}, but contracts are beneath all else"

    for tree in "include", "runners", "src", "wrappers":
        for source in list_sources(root / tree):
            path = source.relative_to(root).as_posix()
            is_own = re.match("src/Backends/(?!Common)|wrappers/(cpu|cuda|hip|vulkan)/", path)
            if "DeviceKind::" in source.read_text() and not (is_own or path.startswith(TABLES)):
                yield source, "names a kind of device; ask the table of backends or drivers"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    findings = list(check(root))
    for path, text in findings:
        print(f"{path.relative_to(root)}: error: {text}")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main())
