"""Histories whose views an earlier version computed."""

import asyncio
from contextlib import closing

import pytest

from storage.database import reading
from storage.history import History
from tests.past import INDIA, past
from tests.process import BotProcess, wicketbot
from tests.rig import Rig
from tests.standins.cricsheet import archive, cricsheet_file
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn
from tests.upgrade.conftest import RELEASE, extract_release

MATCHES = 130  # too many to compute again while the bot starts
BEFORE_CATCHES = "5fa4495"  # its packed cards have no column for catches


@pytest.mark.slow
async def test_a_running_bot_rebuilds_the_views_and_gives_no_wrong_answer_meanwhile(home, as_released):
    matches = [past(seed) for seed in range(MATCHES)]
    (home.parent / "past.zip").write_bytes(archive(map(cricsheet_file, matches)))
    with as_released():
        assert wicketbot(home, "history", "import", "past.zip").returncode == 0
    highest, later = max(each.score.runs for it in matches for each in it.innings), past(999)
    with closing(History(home)) as history:
        assert history.outdated() == MATCHES
        (records,) = history.record_book(later.fixture, later.lineups).records
        assert (records.matches, records.total.value) == (MATCHES, highest)

    async with (
        EspnStandIn() as espn,
        TelegramStandIn(limits=False) as telegram,
        BotProcess(home, espn, telegram),
    ):
        for chat in range(1, 600):
            text = (await telegram.ask(telegram.private(chat), "/records india t20")).text
            if "rebuilding" not in text:
                break
            await asyncio.sleep(0.2)
    ours = max(each.score.runs for it in matches for each in it.innings if each.score.team == INDIA)
    assert f"In the {MATCHES} T20Is on record" in text and f"Highest total: {ours}" in text


@pytest.mark.slow
@pytest.mark.parametrize("commit", [RELEASE, BEFORE_CATCHES])
async def test_an_older_history_gains_its_catches_and_keeps_its_runs(home, tmp_path, commit):
    (source := tmp_path / "source").mkdir()
    if not extract_release(source, commit):
        pytest.skip(f"this checkout lacks commit {commit}")
    matches = [past(seed) for seed in range(4)]
    (home.parent / "past.zip").write_bytes(archive(map(cricsheet_file, matches)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(source))
        assert wicketbot(home, "history", "import", "past.zip").returncode == 0
    with reading(home / "history.db") as db:
        assert not db.execute("PRAGMA table_info(loading)").fetchall(), "today's code wrote it"

    assert wicketbot(fresh := home.with_name("fresh"), "history", "import", "past.zip").returncode == 0

    async def answers(folder):
        async with Rig(folder) as rig:
            return [(await rig.ask(rig.chat.private(1), f"/top {each}")).text for each in ("catches", "runs")]

    upgraded = await answers(home)
    assert upgraded == await answers(fresh)
    assert all("\n1. " in each for each in upgraded)
