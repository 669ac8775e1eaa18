import re
import runpy
from pathlib import Path

import pytest

import pakkit


def test_the_examples_in_the_manual_run() -> None:
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) >= 4
    Path("examples.py").write_text("\n".join(examples))
    with pytest.warns(pakkit.PakkitWarning, match="does not load id1/pak3.pak"):
        runpy.run_path("examples.py")


def test_every_public_name_is_documented() -> None:
    assert [name for name in pakkit.__all__ if not getattr(pakkit, name).__doc__] == []
