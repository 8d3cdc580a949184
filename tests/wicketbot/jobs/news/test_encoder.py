"""Where the sentence encoder comes from, and what happens without it."""

import subprocess
import time
from datetime import UTC, datetime

import pytest

from core.news.encoder import FEWEST_HEADLINES, NETWORK
from tests import news_data as data
from tests.process import COMMAND, NOWHERE, environment
from wicketbot.jobs.news_sync.pipeline import ENCODER_FOLDER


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
