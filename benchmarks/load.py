"""Memory and command latency of the real `wicketbot run`: idle, then with 50 matches and 100,000 follows.

A command is timed from the platform having it to the platform having the reply. Alerts queue all the while.
"""

import asyncio
import itertools
import random
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import httpx

from benchmarks.figures import family_mb, resident_mb, scratch, size, spread
from core.cricket.match import Format
from core.identity.teams import make_team
from core.identity.topics import team_topic
from core.simulation.match import simulate
from storage.bot.chats import Follow
from storage.bot.store import Store
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn
from wicketbot.ops.home import HEALTH_FILE

MATCHES, FOLLOWS, POLL_SECONDS = 50, 100_000, 2.5
# Balls a poll in each round of matches. Commands are timed at the first pace, about 100 times that of life.
TIMED, HURRIED = 6, 20
COMMANDS = ("/score {match}", "/predict {match}", "/follow {match}", "/scorecard {match}", "/h2h {pair}")
SIDES = [
    (make_team(f"Home {n}", short=f"H{n}"), make_team(f"Away {n}", short=f"A{n}")) for n in range(MATCHES)
]
CROWDS = {
    "shared between the matches": (
        lambda number: number // 5 % MATCHES,
        [TIMED] + [HURRIED] * size(5, full=15),
    ),
    "on one match, bar one for each of the rest": (
        lambda number: number if number < MATCHES else 0,
        [TIMED],
    ),
}


class PromptTelegram(TelegramStandIn):
    """Sends are answered late, but commands are handed over at once: that wait would not be the bot's."""

    async def _handle(self, request):
        return await (self.serve if request.path.endswith("getUpdates") else super()._handle)(request)


@asynccontextmanager
async def stand_ins():
    options = {"checks": False, "latency": 0.1}
    async with (
        EspnStandIn() as espn,
        PromptTelegram(**options) as telegram,
        DiscordStandIn(**options) as discord,
    ):
        yield espn, (telegram, discord)


def subscribe(home, platforms, match_of):
    """Four chats in five are on Telegram."""
    store = Store(home)
    with store.transaction():
        for number in range(FOLLOWS):
            standin, side = platforms[number % 5 == 4], SIDES[match_of(number)][0]
            store.chats.follow(standin.place(standin.private(number)), Follow(team_topic(side), side.name))
    store.close()


async def keep_asking(standin, games, strangers, waits):
    chance = random.Random(1)
    while True:
        game, asked = chance.choice(games), time.time()
        pair = " v ".join(each.name for each in game.match.fixture.teams)
        command = chance.choice(COMMANDS).format(match=f"match:{game.id}", pair=pair)
        reply = await standin.ask(standin.private(next(strangers)), command)
        waits.append(reply.at - asked)
        await asyncio.sleep(chance.uniform(0.1, 0.5))


async def play(games, balls_a_poll):
    while any(game.left for game in games):
        for game in games:
            game.bowl(balls_a_poll)
            if not game.left:
                game.finish()
            await asyncio.sleep(POLL_SECONDS / MATCHES)


async def until_following(bot, count, standin, strangers):
    """With nothing on, the bot reads the match list only now and then, or when someone asks for it."""
    async with httpx.AsyncClient(trust_env=False) as client, asyncio.timeout(600):
        while True:
            await standin.ask(standin.private(next(strangers)), "/matches")
            metrics = await client.get(f"{(bot.home / HEALTH_FILE).read_text()}/metrics")
            if f"wicketbot_followed_matches {count}.0" in metrics.text:
                return
            await asyncio.sleep(1)


def memory(bot, field="VmRSS"):
    """Of the bot and of the process that draws its charts."""
    return family_mb(bot.process.pid, field)


async def idle(home):
    async with stand_ins() as (espn, platforms), BotProcess(home, espn, *platforms) as bot:
        for standin in platforms:
            await standin.ask(standin.private(1), "/follow IND")
        print(f"Idle on both platforms: {memory(bot):.0f} MB", flush=True)


async def crowded(home, match_of, paces):
    async with stand_ins() as (espn, platforms):
        subscribe(home, platforms, match_of)
        strangers, waits = itertools.count(FOLLOWS), {standin: [] for standin in platforms}
        async with BotProcess(home, espn, *platforms, poll_seconds=POLL_SECONDS) as bot:
            for turn, pace in enumerate(paces, 1):
                espn.games.clear()
                espn.requests.clear()
                games = [
                    espn.add(simulate(seed, Format.T20, sides), id=str(seed), start=datetime.now(UTC))
                    for seed, sides in enumerate(SIDES, turn * 1000)
                ]
                for game in games:
                    game.bowl(1)
                await until_following(bot, MATCHES, platforms[0], strangers)
                async with asyncio.TaskGroup() as tasks:
                    asking = [
                        tasks.create_task(
                            keep_asking(each, games, strangers, waits[each] if pace == TIMED else [])
                        )
                        for each in platforms
                    ]
                    await play(games, pace)
                    await until_following(bot, 0, platforms[0], strangers)
                    for task in asking:
                        task.cancel()
                now, own, peak = memory(bot), resident_mb(bot.process.pid), memory(bot, "VmHWM")
                sizes = f"{now:.0f} MB, of which charts {now - own:.0f} MB; peak {peak:.0f} MB"
                print(f"  After {turn * MATCHES} matches: {sizes}", flush=True)
        for standin in platforms:
            sent = f"{len(standin.received):,} messages, {standin.rate_limited} 429s"
            print(f"  Commands on {standin.name}: {spread(waits[standin])}; {sent}", flush=True)


def main():
    with scratch() as folder:
        asyncio.run(idle(folder / "idle"))
        for number, (title, crowd) in enumerate(CROWDS.items()):
            print(f"{FOLLOWS:,} follows {title}", flush=True)
            asyncio.run(crowded(folder / f"crowd{number}", *crowd))


if __name__ == "__main__":
    main()
