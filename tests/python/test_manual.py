"""The package's page of the manual, and its example."""

from pages import run_page
from sources import ROOT, run_python


def test_the_page():
    assert run_page("docs/python.md")["timed"].kernel == "scale"


def test_the_example():
    assert run_python((ROOT / "examples/python/scale.py").read_text()).startswith("[0.0, 2.0, ")
