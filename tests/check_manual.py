#!/usr/bin/env python3
"""Runs the commands in the `sh` blocks of the manual. Each must end with exit status 0.

A page runs in a scratch folder of its own, on the CPU device, with the runner on PATH and copies of
the examples and test programs that it names. A block is one shell, so its variables last to its
end. Comments on the lines before a block say how it differs:

  <!-- skip: REASON -->          its commands cannot run here
  <!-- skip "TEXT": REASON -->   those of them that contain TEXT cannot
  <!-- exit: N -->               they end with status N; this takes a "TEXT" too
  <!-- setup: COMMAND -->        COMMAND runs first, unseen by the reader
  <!-- output -->                this block is the stdout and stderr of the `sh` block before it;
                                 "..." stands for any text
  <!-- file: NAME -->            this block is a file, for the commands below it
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The scripts are not among these, so that one that lacks its marker cannot install or build.
COPIED = ["examples", "tests/programs", "cmake", "include"]
TIMEOUT_SECONDS = 120

BLOCK = re.compile(r"(?P<markers>(?:^ *<!--.*-->\n+)*)"
                   r"^(?P<indent> *)```(?P<language>.*)\n(?P<text>(?s:.*?))^(?P=indent)```$", re.M)
MARKER = re.compile(
    r'<!-- (?:output|(?:setup|file): .+|skip(?: ".+?")?: .+|exit(?: ".+?")?: \d+) -->')
MARKER_PARTS = re.compile(r'<!-- (\w+)(?: "(.+?)")?(?:: (.+))? -->')


class Mistake(Exception):
    """The manual is wrong at a line."""

    def __init__(self, line: int, text: str) -> None:
        super().__init__(f"{line}: error: {text}")


@dataclass
class Marker:
    kind: str
    # It applies to the commands that contain this.
    selector: str
    value: str


@dataclass
class Command:
    line: int
    text: str
    status: int = 0


@dataclass
class Block:
    line: int
    language: str
    text: str
    markers: list[Marker]

    def find(self, kind: str, command: str = "") -> list[str]:
        return [marker.value for marker in self.markers
                if marker.kind == kind and marker.selector in command]


def read_blocks(page: str) -> Iterator[Block]:
    for match in BLOCK.finditer(page):
        line = page.count("\n", 0, match.start("text")) + 1
        markers = []
        for comment in re.findall(r"<!--.*-->", match["markers"]):
            if not MARKER.fullmatch(comment):
                raise Mistake(line, f"{comment} is no marker")
            marker = Marker(*MARKER_PARTS.findall(comment)[0])
            if marker.selector not in match["text"]:
                raise Mistake(line, f"{comment} matches no command")
            markers.append(marker)
        yield Block(line, match["language"], textwrap.dedent(match["text"]), markers)


def is_complete(text: str) -> bool:
    # Bash only warns of a here-document that has no end yet.
    return not text.endswith("\\\n") and not subprocess.run(
        ["bash", "-n"], input=text, text=True, capture_output=True).stderr


def split_commands(block: Block) -> Iterator[Command]:
    first, text = block.line, ""
    for number, line in enumerate(block.text.splitlines(keepends=True), block.line):
        if not text and line.strip()[:1] in ("", "#"):
            continue
        first, text = first if text else number, text + line
        if is_complete(text):
            yield Command(first, text.rstrip(), int((block.find("exit", text) or ["0"])[-1]))
            text = ""
    if text:
        raise Mistake(first, "bash cannot parse this command")


def compare_output(block: Block, output: str | None) -> None:
    if output is None:
        raise Mistake(block.line, "this output follows no command that was run")
    shown, got = (re.sub(r" +$", "", text, flags=re.M).strip("\n") for text in (block.text, output))
    if not re.fullmatch(".*".join(map(re.escape, re.split(r"\n?\.\.\.", shown))), got, re.S):
        raise Mistake(block.line, f"the output is in fact:\n{got}")


class Scratch:
    """Where the commands of one page run."""

    def __init__(self, folder: Path, runner: Path) -> None:
        self.log, self.progress = folder / "log", folder / "progress"
        self.folder = folder / "work"
        self.runner = self.folder / "build/bin/mlir-gpu-runner"
        self.runner.parent.mkdir(parents=True)
        self.runner.symlink_to(runner)
        (self.folder / "build/lib").symlink_to(runner.parents[1] / "lib")
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("MLIR_GPU_RUNNER_")}
        self.environment.update(
            PATH=f"{self.runner.parent}:{os.environ['PATH']}", MLIR_GPU_RUNNER_DEVICE="cpu",
            XDG_CACHE_HOME=str(folder), XDG_RUNTIME_DIR=str(folder))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def run(self, commands: list[Command]) -> str:
        """Returns what they print."""
        script = "set -o pipefail\n"
        for command in commands:
            for name in COPIED:
                if name in command.text and not (self.folder / name).exists():
                    shutil.copytree(ROOT / name, self.folder / name)
            script += (f"{command.text}\n"
                       f'status=$?; echo $status >>"$0"; ((status == {command.status})) || exit\n')

        self.progress.write_text("")
        # A resident worker might hold a pipe open.
        with self.log.open("w") as log, subprocess.Popen(
                ["bash", "-c", script, self.progress], cwd=self.folder, env=self.environment,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True) as shell:
            try:
                shell.wait(TIMEOUT_SECONDS)
            except (subprocess.TimeoutExpired, KeyboardInterrupt) as error:
                os.killpg(shell.pid, signal.SIGKILL)
                if isinstance(error, KeyboardInterrupt):
                    raise

        output = self.log.read_text(errors="replace")
        for command, status in zip(commands, [*self.progress.read_text().split(), "none"]):
            if status != str(command.status):
                raise Mistake(command.line, f"the exit status is {status}, not {command.status}:\n"
                                            f"{command.text}\n{output[-4000:]}")
        return output

    def stop_workers(self) -> None:
        subprocess.run([self.runner, "resident", "stop"], env=self.environment, capture_output=True)


def check_page(page: Path, scratch: Scratch, counts: Counter[str]) -> None:
    """Stops at the first mistake, since later commands may need the files of earlier ones."""
    output = None
    for block in read_blocks(page.read_text()):
        for name in block.find("file"):
            scratch.write(name, block.text)
        if block.find("output"):
            compare_output(block, output)
        if block.language != "sh":
            continue
        commands = []
        for command in split_commands(block):
            if reasons := block.find("skip", command.text):
                print(f"{page}:{command.line}: skipped: {reasons[0]}")
                counts["skipped"] += 1
            else:
                commands.append(command)
        setup = [Command(block.line, text) for text in block.find("setup")]
        output = scratch.run(setup + commands) if commands else None
        counts["passed"] += len(commands)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runner", type=Path, default=ROOT / "build/bin/mlir-gpu-runner")
    parser.add_argument("pages", type=Path, nargs="*", help="by default, README.md and docs/*.md")
    options = parser.parse_args()

    counts: Counter[str] = Counter()
    for page in options.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Scratch(Path(folder), options.runner.resolve(strict=True))
            try:
                check_page(page, scratch, counts)
            except Mistake as mistake:
                print(f"{page}:{mistake}")
                counts["failed"] += 1
            finally:
                scratch.stop_workers()
    print(", ".join(f"{counts[name]} {name}" for name in ["passed", "failed", "skipped"]))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
