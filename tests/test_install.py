import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree, so that a file which git ignores is missed here too."""
    clone = tmp_path_factory.mktemp("install") / "clone"
    shutil.copytree(ROOT / "hoptrail", clone / "hoptrail")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *step, cwd=clone)
    return clone


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_outside_the_checkout_it_answers(clone, tmp_path, origin):
    requirement = f"git+{clone.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, clone)
        (requirement,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path / "site", requirement)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert run(sys.executable, "-c", "import hoptrail; print(hoptrail.__file__)", **outside).startswith(
        str(tmp_path)
    )
    printed = run(
        tmp_path / "site/bin/hoptrail",
        "ask",
        "Who wrote the libretto of The Bartered Bride?",
        "--json",
        **outside,
    )
    assert json.loads(printed)["answer"] == "Karel Sabina"
