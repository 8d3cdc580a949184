"""A history that 0.1.0 wrote, too large to compute again while the bot starts."""

import asyncio
from contextlib import closing

import pytest

from storage.history import History
from tests.past import INDIA, past
from tests.process import BotProcess, wicketbot
from tests.standins.cricsheet import archive, cricsheet_file
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

MATCHES = 130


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
