"""The manual's Python runs, and so does the example."""

import re
import runpy
import textwrap
from pathlib import Path

import pytest
from support import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    exec(compile("\n".join(map(textwrap.dedent, blocks)), page, "exec"), {})


def test_the_learnt_evaluation_beats_having_none_and_is_plotted():
    example = runpy.run_path(str(ROOT / "examples/learn_evaluation.py"))
    grades = example["main"]()
    keep = {name: at for at, name in enumerate(grades["agent"])}
    assert grades["keep_low"][keep["learnt@1"]] > grades["keep_high"][keep["zero@1"]]
    assert Path("learnt.png").read_bytes().startswith(b"\x89PNG")
