"""Prints a file with each line that starts with `REPEAT N` written N times, without those words.
In such a line, `{i}` counts from 0 and `{j}` from 1, and ` | ` breaks the line."""

import sys
from pathlib import Path

for line in Path(sys.argv[1]).read_text().splitlines():
    match line.split(maxsplit=2):
        case ["REPEAT", count, text]:
            for i in range(int(count)):
                print(text.replace("{i}", str(i)).replace("{j}", str(i + 1)).replace(" | ", "\n"))
        case _:
            print(line)
