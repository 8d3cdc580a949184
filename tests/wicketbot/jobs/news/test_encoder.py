"""Where the sentence encoder comes from, and what happens without it."""

import os
import re
import subprocess
import time
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from core.news.encoder import FEWEST_HEADLINES, FILES, LIBRARIES, NETWORK, is_installed
from tests import news_data as data
from tests.process import COMMAND, NOWHERE, environment, wicketbot
from wicketbot.jobs.news_sync.pipeline import ENCODER_FOLDER

needs_extra = pytest.mark.skipif(not is_installed(), reason="the encoder extra is not installed")


@pytest.fixture
def default_install(monkeypatch, tmp_path):
    """No process that the test starts can import the extra's libraries."""
    (folder := tmp_path / "hidden").mkdir()
    (folder / "sitecustomize.py").write_text(f"import sys; sys.modules.update(dict.fromkeys({LIBRARIES}))")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


@pytest.fixture
def import_offline(home, tmp_path):
    def run(count=2 * FEWEST_HEADLINES, news_encoder=True):
        rows = (
            f"{each.outlet},{each.headline},{each.url},{datetime.fromtimestamp(each.published, UTC)}"
            for each in data.made_up_headlines(count, 1, time.time())
        )
        (file := tmp_path / "headlines.csv").write_text("\n".join(("outlet,headline,url,published", *rows)))
        env = environment(home, news_encoder=news_encoder) | {"HF_ENDPOINT": NOWHERE}
        done = subprocess.run([*COMMAND, "news", "import", file], env=env, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, f"Headlines: {count} new.\n")
        return done.stderr

    return run


def test_only_the_extra_brings_the_libraries():
    project = tomllib.loads((Path(__file__).parents[4] / "pyproject.toml").read_text())["project"]
    for name in (each.replace("_", "-") for each in LIBRARIES):
        assert name in str(project["optional-dependencies"]["encoder"])
        assert name not in str(project["dependencies"])


def test_a_default_install_groups_with_no_download_and_no_warning(
    default_install, import_offline, pipeline, home
):
    assert import_offline() == ""
    assert pipeline.news.stories.shared()
    assert not (home / ENCODER_FOLDER).exists()


def test_a_default_install_passes_over_a_model_from_an_earlier_release(default_install, import_offline, home):
    for name in FILES:
        (file := home / ENCODER_FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"never read")
    assert import_offline() == ""


def test_the_doctor_finds_no_fault_in_a_default_install(default_install, home):
    report = wicketbot(home, "doctor", news_sync=True, news_encoder=True).stdout
    assert re.search("^ok +news: headlines are grouped by their words", report, re.MULTILINE)


@needs_extra
def test_with_no_network_the_headlines_are_still_grouped_and_one_line_says_how(import_offline, pipeline):
    (line,) = import_offline().splitlines()
    assert "by their words alone: cannot download" in line
    assert pipeline.news.stories.shared()


def test_a_few_headlines_download_nothing(import_offline):
    assert import_offline(FEWEST_HEADLINES - 1) == ""


def test_the_encoder_can_be_turned_off(import_offline):
    assert import_offline(news_encoder=False) == ""


def test_an_encoder_in_the_data_folder_needs_no_network(import_offline, home):
    data.encoder_or_skip()
    data.give_encoder(home)
    assert import_offline() == ""


def test_a_damaged_encoder_is_named(import_offline, home):
    data.encoder_or_skip()
    data.give_encoder(home)
    (home / ENCODER_FOLDER / NETWORK).write_bytes(b"cut short")
    (line,) = import_offline().splitlines()
    assert f"{ENCODER_FOLDER} is damaged" in line
