"""Release 0.1.0 itself, taken from git, so that the data under test is what it really writes."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

RELEASE = "74e9769"
PACKAGES = ("core", "storage", "predictor", "bots", "wicketbot")


def extract_release(folder, commit=RELEASE):
    """Put its source in the folder, and say whether this checkout has it."""
    command = ["git", "archive", commit, *PACKAGES]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)
    if not archive.returncode:
        subprocess.run(["tar", "--extract", "--directory", folder], input=archive.stdout, check=True)
    return not archive.returncode


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The folder that holds its source."""
    if not extract_release(folder := tmp_path_factory.mktemp("release")):
        pytest.skip(f"this checkout lacks commit {RELEASE}")
    return folder


@pytest.fixture
def as_released(release, monkeypatch):
    """Processes that are set up inside `with as_released():` run 0.1.0."""

    @contextmanager
    def switch():
        with monkeypatch.context() as patch:
            patch.setenv("PYTHONPATH", str(release))
            yield

    return switch
