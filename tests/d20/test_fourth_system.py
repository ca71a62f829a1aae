"""The worked example of docs/architecture.md: a copy of the project gains `files/` and one word in the registry."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
REGISTRY = '_REGISTERED = ("strikes", "boxes", "skill"'


def test_a_fourth_system_needs_only_its_files_and_the_registry_line(tmp_path):
    for folder in ("bot", "rules", "migrations", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for file in (HERE / "files").rglob("*.*"):
        assert not (ROOT / file.relative_to(HERE / "files")).exists()
    shutil.copytree(HERE / "files", tmp_path, dirs_exist_ok=True)
    registry = tmp_path / "rules/systems/__init__.py"
    registry.write_text(registry.read_text("utf-8").replace(REGISTRY, f'{REGISTRY}, "d20"'), "utf-8")

    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "tests/d20/plays.py",
        "tests/properties",
        "-k",
        "d20 and not twins",
    ]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"WALKS": "1"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
