"""A fault run: the real bot is killed at random while the platforms throw 429s, 5xx and time-outs."""

import asyncio
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from core.cricket.match import Format
from core.cricket.played import updates
from core.simulation.match import simulate
from storage.bot.chats import Follow
from storage.bot.store import Store
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.replay import alerts_by_ball

CHATS = 4
# What a chat must hear. Scores and forecasts may be replaced, and the rest depend on when the feed was read.
OWED = {"toss", "wicket", "batter_milestone", "five_wickets", "hat_trick", "result"}
ICONS = "🪙🔴🏏💯🖐🎩🏆🤝"


@dataclass
class Verdict:
    owed: int = 0
    lost: int = 0
    reordered: int = 0
    repeated: int = 0


def owed_headlines(match, home):
    knowledge = Knowledge(home)
    told = [each for ball in alerts_by_ball(updates(match), knowledge.context) for each in ball]
    knowledge.close()
    return [each.content.lines[0] for each in told if each.event.fact.kind in OWED]


def headlines(texts):
    return [line for text in texts for line in text.split("\n") if line[:1] and line[0] in ICONS]


def judge(verdict, expected, heard):
    # What is left of the match before can only be a late repeat.
    extra = Counter(heard) - Counter(expected)
    heard = [line for line in heard if line in expected]
    verdict.owed += len(expected)
    verdict.lost += (Counter(expected) - Counter(heard)).total()
    verdict.repeated += extra.total()
    verdict.reordered += list(dict.fromkeys(heard)) != list(dict.fromkeys(expected))


async def fault_run(folder, kills, seed):
    """Returns a verdict for each platform, and how many faults each injected."""
    chance, home = random.Random(seed), folder / "home"
    faults = {"fault_rate": 0.15, "hang_seconds": 0.3, "latency": 0.03, "seed": seed}
    async with (
        EspnStandIn() as espn,
        TelegramStandIn(**faults) as telegram,
        DiscordStandIn(**faults) as discord,
    ):
        standins, store = (telegram, discord), Store(home)
        for standin in standins:
            for number in range(CHATS):
                store.chats.follow(standin.place(standin.private(number)), Follow("team:india", "India"))
        store.close()
        matches = [simulate(seed + number, Format.ONE_DAY) for number in range(-(-kills // 25))]
        verdicts = {standin.name: Verdict() for standin in standins}

        def heard(standin):
            return [headlines(standin.texts(standin.private(number))) for number in range(CHATS)]

        def all_heard(expected):
            return all(expected[-1] in each for standin in standins for each in heard(standin))

        async with BotProcess(home, espn, *standins) as bot:
            for index, match in enumerate(matches):
                game = espn.add(match, id=str(index + 1), start=datetime.now(UTC))
                game.toss()
                await telegram.until(lambda game=game: espn.asked("playbyplay", game.id), 120)
                await asyncio.sleep(0.5)
                share = min(kills - 25 * index, 25)
                for left in range(share, 0, -1):
                    polls = len(espn.requests)
                    await telegram.until(lambda polls=polls: len(espn.requests) > polls + 1, 120)
                    balls = game.left // (left + 1)
                    for _ in range(3):
                        game.bowl(balls // 3)
                        await asyncio.sleep(chance.uniform(0, 0.5))
                    await bot.kill()
                    await bot.start()
                game.finish()
                expected = owed_headlines(match, folder / "reference")
                with suppress(TimeoutError):  # what never came is counted as lost
                    await telegram.until(partial(all_heard, expected), 180)
                for standin in standins:
                    assert not standin.violations
                    for lines in heard(standin):
                        judge(verdicts[standin.name], expected, lines)
                    standin.messages.clear()
        return verdicts, {standin.name: standin.faults for standin in standins}
