"""Runs clang-tidy on the sources that are, or include, the given files, unless it has passed them.

A pass is remembered under a hash of the tool's version, its configuration, the flags and every file
that the source reads. The checkout's own path is left out, so another clone finds the same entries.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mlir-gpu-runner-lint"
LLVM = (ROOT / "cmake/llvm-version").read_text().strip()
TIDY = [f"clang-tidy-{LLVM}", "--quiet"]
JOBS = len(os.sched_getaffinity(0))

# Without precompiled headers nothing has to be built first, and a missing #include shows.
PRECOMPILED = re.compile(r" -Xclang -include(-pch)? -Xclang (\"[^\"]*\"|\S+)")


def read_commands(build: Path) -> dict[Path, dict]:
    """Returns the entries of the compilation database for the project's own sources."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if not source.is_relative_to(build):
            arguments = shlex.split(PRECOMPILED.sub("", entry.pop("command")))
            commands[source] = entry | {"arguments": arguments}
    return commands


def scan_includes(database: Path) -> dict[Path, set[Path]]:
    """Returns the files that each source reads."""
    scan = subprocess.run([f"clang-scan-deps-{LLVM}", "-compilation-database", database,
                           "-j", str(JOBS), "-format", "experimental-full"], stdout=subprocess.PIPE)
    if scan.returncode != 0:
        sys.exit("clang-tidy cannot start, for not every source preprocesses")
    resolve = functools.cache(lambda name: Path(name).resolve())
    return {resolve(command["input-file"]): set(map(resolve, command["file-deps"]))
            for unit in json.loads(scan.stdout)["translation-units"]
            for command in unit["commands"]}


@functools.cache
def hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def describe_tool(folder: Path) -> str:
    """Returns the version of clang-tidy, and its configuration for the sources in `folder`."""
    version = subprocess.check_output([*TIDY, "--version"], text=True)
    configurations = [parent / ".clang-tidy" for parent in [folder, *folder.parents]
                      if parent.is_relative_to(ROOT)]
    # The version's last line names this machine's processor.
    return " ".join([*TIDY, version.partition("Host CPU")[0],
                     *(hash_file(path) for path in configurations if path.exists())])


def find_entry(source: Path, arguments: list[str], reads: set[Path]) -> Path:
    def relative(text: object) -> str:
        return str(text).replace(str(ROOT), "")

    key = [describe_tool(source.parent), list(map(relative, arguments)),
           sorted((relative(path), hash_file(path)) for path in reads)]
    return CACHE / hashlib.sha256(json.dumps(key).encode()).hexdigest()


def check(source: Path, database: Path, entry: Path) -> bool:
    done = subprocess.run([*TIDY, "-p", database.parent, source], capture_output=True, text=True)
    if done.returncode != 0:
        print(f"clang-tidy fails {source.relative_to(ROOT)}:\n{done.stdout}{done.stderr}",
              flush=True)
    else:
        try:
            CACHE.mkdir(parents=True, exist_ok=True)
            entry.touch()
        except OSError:
            pass  # A cache that cannot be written costs only time.
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    files = {file.resolve() for file in options.files}
    commands = read_commands(options.build.resolve())
    unbuilt = sorted(file for file in files if file.suffix == ".cpp" and file not in commands)
    for file in unbuilt:
        print(f"clang-tidy skips {file.relative_to(ROOT)}, which no target here compiles")

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(JOBS) as pool:
        database = Path(folder) / "compile_commands.json"
        database.write_text(json.dumps(list(commands.values())))
        reads = scan_includes(database)
        entries = {source: find_entry(source, command["arguments"], reads[source])
                   for source, command in commands.items() if files & reads[source]}
        stale = [source for source, entry in entries.items() if not entry.exists()]
        # The slowest go first, so that no core idles at the end.
        stale.sort(key=lambda source: -len(reads[source]))
        passed = list(pool.map(lambda source: check(source, database, entries[source]), stale))

    print(f"clang-tidy: {len(stale)} checked, {len(entries) - len(stale)} unchanged, "
          f"{len(unbuilt)} skipped, {passed.count(False)} with findings")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
