"""The prediction game through the real process, and in the demo."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from core.cricket.match import Format
from core.simulation.match import simulate
from storage.bot.schema import FILE_NAME
from storage.database import reading
from tests.game_rig import arrival, ask, boards, tap, worth
from tests.process import BotProcess, wicketbot
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

pytestmark = pytest.mark.slow

NAMES = ("Asha", "Ben", "Cara", "Dev", "Ed", "Fay", "Gita", "Hal")
MEMBERS = [(200 + number, name) for number, name in enumerate(NAMES)]
SIDES, BOT = ("India", "Australia"), "🤖 The bot"


class Match:
    """One match as the group plays it, with a count of its own from what the members did and were shown."""

    def __init__(self, espn, standin, chat, seed):
        self.standin, self.chat, self.luck = standin, chat, random.Random(seed)
        self.seen = len(standin.messages[chat])
        start = datetime.now(UTC) + timedelta(minutes=30)
        self.game = espn.add(simulate(seed, Format.T20), id=str(seed), start=start)
        self.picks, self.guesses = {}, {}

    async def heard(self, words):
        return await arrival(self.standin, self.chat, words, self.seen)

    async def enter(self, count):
        """Members pick and guess at random, so some change their minds."""
        self.message = await self.heard("Who will win?")
        for member in self.luck.choices(MEMBERS, k=count):
            side = self.picks[member[1]] = self.luck.choice(SIDES)
            assert f"You picked {side}" in await tap(self.standin, self.message, side, member)
        for member in self.luck.sample(MEMBERS, 3):
            runs = self.guesses[member[1]] = self.luck.randrange(120, 220)
            await ask(self.standin, self.chat, f"/guess {runs}", f"guessed {runs}", member)

    def count(self, winner):
        points, total = worth(self.message, winner), self.game.match.innings[0].score.runs
        picks = self.picks | {BOT: self.message.text.partition("My pick: ")[2].partition(",")[0]}
        scored = Counter({name: points * (side == winner) for name, side in picks.items()})
        nearest = min(abs(runs - total) for runs in self.guesses.values())
        scored.update({name: 25 * (abs(runs - total) == nearest) for name, runs in self.guesses.items()})
        return scored


@pytest.mark.parametrize("platform", [TelegramStandIn, DiscordStandIn])
async def test_three_matches_with_restarts_a_washout_and_a_correction_agree_with_a_separate_count(
    home, platform
):
    async with (
        EspnStandIn() as espn,
        platform(limits=False) as standin,
        BotProcess(home, espn, standin) as bot,
    ):
        chat, expected = standin.group(1), Counter()

        async def board():
            return boards(await ask(standin, chat, "/leaderboard all", "🏅", MEMBERS[0]))["All time"]

        async def crash():
            """Once what was sent is recorded: Telegram cannot be asked whether a send arrived."""
            await settled(home, standin)
            await bot.kill()

        await standin.until(lambda: standin.commands, 90)
        await ask(standin, chat, "/follow IND-AUS result", "Following")
        await ask(standin, chat, "/game on", "game is on")

        first = Match(espn, standin, chat, 1)
        await first.enter(6)
        await crash()
        await bot.start()
        await first.enter(6)
        buttons = dict(first.message.buttons)
        await crash()
        first.game.finish()  # all of it while the bot is down
        await bot.start()
        await first.heard("Who called it")
        first.message.buttons = buttons
        assert "closed" in await tap(standin, first.message, "India", (999, "Latecomer"))
        expected.update(first.count(first.game.match.result.winner.name))
        assert await board() == dict(expected)

        washout = Match(espn, standin, chat, 2)
        await washout.enter(10)
        washout.game.bowl(150)
        washout.game.abandon()
        await washout.heard("no pick or guess scores")
        assert await board() == dict(expected)

        third = Match(espn, standin, chat, 3)
        await third.enter(12)
        third.game.finish()
        await third.heard("Who called it")
        announced = third.game.match.result.winner
        before = expected.copy()
        before.update(third.count(announced.name))
        assert await board() == dict(before)
        winner = third.game.match.fixture.opponent(announced)
        third.game.abandon(f"{winner.name} won by 1 run", winner)
        correction = await third.heard("are scored again")
        assert all(name in correction.text for name, side in third.picks.items() if side == winner.name)
        expected.update(third.count(winner.name))
        await crash()
        await bot.start()
        assert await board() == dict(expected) != dict(before)

        told = "\n".join(text for each in standin.messages[chat] for text in (each.edits or [each.text])[:1])
        once_each = ("Who will win?", "Who called it", "no pick or guess scores", "are scored again")
        assert [told.count(each) for each in once_each] == [3, 2, 1, 1]
    assert not standin.violations and "Traceback" not in bot.output


async def settled(home, standin):
    def is_recorded():
        with reading(home / FILE_NAME) as db:
            unsent = db.execute("SELECT 1 FROM outgoing_messages WHERE content IS NOT NULL").fetchone()
        return not (unsent or any(home.rglob("[0-9]*.json")))

    await standin.until(is_recorded, 90)


def test_the_demo_can_be_played(home):
    done = wicketbot(home, "demo", "--game", "--speed", 0, typed="/guess 300\n2\n")
    assert "You picked Australia" in done.stdout and "You (300)" in done.stdout
    assert "Nobody here picked India" in done.stdout and "You · 25 points" in done.stdout


def test_the_terminals_player_is_named_in_the_chats_language(home):
    done = wicketbot(home, "demo", "--game", "--speed", 0, typed="/language hindi\n/guess 300\n")
    assert "आप (300)" in done.stdout
