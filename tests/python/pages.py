"""Runs the `python` blocks of a page. A `text` block is what the one before it prints."""

import contextlib
import io
import sys

from sources import ROOT

sys.path.append(str(ROOT / "tests"))
from check_manual import compare_output, read_blocks  # noqa: E402


def run_page(name):
    """Returns the page's variables."""
    page, variables, printed = ROOT / name, {}, None
    for block in read_blocks(page.read_text()):
        if block.language == "text":
            compare_output(block, printed)
        elif block.language == "python":
            code = compile("\n" * (block.line - 1) + block.text, str(page), "exec")
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(code, variables)
            printed = output.getvalue()
            print(printed, end="")
    return variables
