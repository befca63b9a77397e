"""The build backend (PEP 517) of pyproject.toml. As a script, it writes the wheel to a folder.

The wheel is the tree that scripts/install makes, which pip spreads over its environment. So the
runner lies in `bin` as a plain executable, and finds its libraries as in any other prefix.
"""

import base64
import contextlib
import fcntl
import hashlib
import io
import os
import re
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

import portability

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"project\(\S+ VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
STEM = f"{PROJECT['name'].replace('-', '_')}-{VERSION}"
# Where the wheel keeps each folder of the installation. The first that matches counts.
PLACES = {"lib/python3/dist-packages/": "", "bin/": f"{STEM}.data/scripts/",
          "": f"{STEM}.data/data/"}


def format_metadata() -> bytes:
    return (f"Metadata-Version: 2.2\nName: {PROJECT['name']}\nVersion: {VERSION}\n"
            f"Summary: {PROJECT['description']}\nRequires-Python: {PROJECT['requires-python']}\n"
            "Description-Content-Type: text/markdown\n\n"
            ).encode() + (ROOT / PROJECT["readme"]).read_bytes()


class Wheel(zipfile.ZipFile):
    """An archive that lists what is added to it, for its RECORD."""

    record = ""

    def add(self, name: str, contents: bytes, is_executable: bool = False) -> None:
        entry = zipfile.ZipInfo(name)
        entry.external_attr = (stat.S_IFREG | (0o755 if is_executable else 0o644)) << 16
        self.writestr(entry, contents, zipfile.ZIP_DEFLATED)
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
        self.record += f"{name},sha256={digest.decode()},{len(contents)}\n"


def pack(prefix: Path, folder: Path) -> str:
    """Writes the wheel of an installation, and returns its name."""
    is_portable = not any(portability.check(prefix))
    tag = f"cp311-abi3-{portability.PLATFORM if is_portable else 'linux_x86_64'}"
    name, info = f"{STEM}-{tag}.whl", f"{STEM}.dist-info"
    with Wheel(folder / name, "w") as wheel:
        # A wheel cannot hold a symbolic link, so it gets a copy.
        for path in sorted(filter(Path.is_file, prefix.rglob("*"))):
            relative = path.relative_to(prefix).as_posix()
            start = next(filter(relative.startswith, PLACES))
            wheel.add(PLACES[start] + relative.removeprefix(start), path.read_bytes(),
                      is_executable=bool(path.stat().st_mode & stat.S_IXUSR))
        wheel.add(f"{info}/LICENSE", (ROOT / "LICENSE").read_bytes())
        wheel.add(f"{info}/METADATA", format_metadata())
        wheel.add(f"{info}/WHEEL", (f"Wheel-Version: 1.0\nGenerator: {PROJECT['name']}\n"
                                    f"Root-Is-Purelib: false\nTag: {tag}\n").encode())
        wheel.add(f"{info}/RECORD", f"{wheel.record}{info}/RECORD,,\n".encode())
    return name


@contextlib.contextmanager
def place_source() -> Iterator[Path]:
    """Gives the tree to build: this one if it has been built, or else a copy at a fixed path.

    pip clones to a new folder each time. Precompiled headers hold their paths, so ccache would
    serve nothing there.
    """
    if (ROOT / "build/build.ninja").exists():
        yield ROOT
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    copy = cache / f"{PROJECT['name']}-build/source"
    copy.parent.mkdir(parents=True, exist_ok=True)
    with copy.with_name("lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(copy, ignore_errors=True)
        try:
            yield shutil.copytree(ROOT, copy, symlinks=True, dirs_exist_ok=True,
                                  ignore=shutil.ignore_patterns(".*", "build"))
        finally:
            shutil.rmtree(copy, ignore_errors=True)


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    info = Path(metadata_directory, f"{STEM}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(format_metadata())
    return info.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with place_source() as source, tempfile.TemporaryDirectory() as prefix:
        # pip hides what a build says, so this one must not change the system.
        if status := subprocess.call([source / "scripts/install", prefix],
                                     env=os.environ | {"GPURUNNER_NO_APT": "1"}):
            sys.exit(status)
        return pack(Path(prefix), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name, metadata = f"{STEM}.tar.gz", format_metadata()
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path in tracked.split("\0")[:-1]:
            archive.add(ROOT / path, f"{STEM}/{path}")
        entry = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return name


if __name__ == "__main__":
    build_wheel(sys.argv[1])
