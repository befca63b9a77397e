"""Finds the programs that launch a kernel and succeed on a device with the given features."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path


def directive(text: str, name: str) -> str:
    return " ".join(re.findall(rf"^[ \t]*// {name}:(.*)$", text, re.MULTILINE)).strip()


def conditions(text: str, name: str, features: set[str]) -> list[bool]:
    """Whether each condition of a directive holds. The only operator is `||`."""
    words = re.sub(r" *\|\| *", "||", directive(text, name)).replace(",", " ").split()
    return [not features.isdisjoint(word.split("||")) for word in words]


def find_programs(folder: Path, features: set[str]) -> Iterator[tuple[Path, list[str]]]:
    """Yields each with its flags."""
    for path in sorted(folder.rglob("*.mlir")):
        text = path.read_text()
        required, unsupported = (conditions(text, name, features)
                                 for name in ["REQUIRES", "UNSUPPORTED"])
        fails = directive(text, "EXIT") not in ("", "0") or directive(text, "EXPECT-ERROR-LINE")
        if (all(required) and not any(unsupported) and not fails
                and re.search(r"\bgpu\.launch(_func)?\s", text)):
            yield path, shlex.split(directive(text, "ARGS"))
