"""Every test runs in a folder of its own, with a copy of the sample game."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(Path(__file__).parents[3] / "sample", tmp_path / "sample")
    monkeypatch.chdir(tmp_path)
