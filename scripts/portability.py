"""Checks that the binaries in the given files and folders suit any Linux with glibc 2.34.

An executable or a shared library may need only glibc, and libgcc_s, which glibc needs itself. An
archive is linked by its user's compiler, and so may need that system's libstdc++ too.
"""

import functools
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PLATFORM = "manylinux_2_34_x86_64"
LIBRARIES = ("ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libgcc_s.so.1")
# The newest symbol versions of RHEL 9, which has glibc 2.34 and GCC 11. Ubuntu 22.04 has them too.
NEWEST = {"GLIBC": (2, 34), "GCC": (7, 0, 0), "GLIBCXX": (3, 4, 29), "CXXABI": (1, 3, 13)}


def run(*command: str | Path) -> str:
    return subprocess.check_output(["env", "LC_ALL=C", *command], text=True)


def is_old_enough(version: str) -> bool:
    match = re.fullmatch(r"([A-Z]+)_([\d.]+)", version)
    return match is not None and tuple(map(int, match[2].split("."))) <= NEWEST.get(match[1], ())


def list_symbols(path: Path | str, *options: str) -> set[str]:
    """A versioned one is NAME@VERSION."""
    return set(run("nm", "--just-symbols", "--quiet", *options, path).replace("@@", "@").split())


@functools.cache
def list_recent_symbols() -> set[str]:
    """The names that this system's libraries have only in versions that are too new."""
    names: dict[bool, set[str]] = {False: set(), True: set()}
    for library in *LIBRARIES, "libstdc++.so.6":
        path = run("cc", f"-print-file-name={library}").strip()
        for symbol in list_symbols(path, "--dynamic", "--defined-only"):
            name, _, version = symbol.partition("@")
            names[is_old_enough(version)].add(name)
    return names[False] - names[True]


def check_linked(path: Path) -> Iterator[str]:
    headers = run("readelf", "--dynamic", "--version-info", "--wide", path)
    for kind, value in re.findall(r"\((NEEDED|RPATH|RUNPATH)\).*\[(.*)\]", headers):
        if kind != "NEEDED" or value not in LIBRARIES:
            yield value
    for version in re.findall(r"Name: (\S+) +Flags: \S+ +Version:", headers):
        if not is_old_enough(version):
            yield version


def check_archive(path: Path) -> Iterator[str]:
    imports = list_symbols(path, "--undefined-only") - list_symbols(path, "--defined-only")
    yield from sorted(imports & list_recent_symbols())


def check(top: Path) -> Iterator[str]:
    for path in sorted(filter(Path.is_file, top.rglob("*"))) if top.is_dir() else [top]:
        with path.open("rb") as file:
            checker = {b"\x7fELF": check_linked, b"!<ar": check_archive}.get(file.read(4))
        for need in checker(path) if checker else ():
            yield f"{path}: error: needs {need}"


def main() -> int:
    findings = [finding for top in sys.argv[1:] for finding in check(Path(top))]
    for finding in findings:
        print(finding)
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main())
