"""Memory and command latency of the real `wicketbot run`: idle, then with 50 matches and 100,000 follows.

A command is timed from the platform having it to the platform having the reply. Alerts queue all the while.
"""

import asyncio
import itertools
import random
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.figures import resident_mb, scratch, spread
from core.match import Format
from core.simulation import simulate
from core.teams import make_team
from core.topics import team_topic
from storage.chats import Follow
from storage.store import Store
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

MATCHES, FOLLOWS, ROUNDS = 50, 100_000, 6
POLL_SECONDS, BALLS_A_POLL = 5, 12  # about 100 times as fast as life
COMMANDS = ("/score", "/predict", "/follow", "/scorecard")
SIDES = [
    (make_team(f"Home {n}", short=f"H{n}"), make_team(f"Away {n}", short=f"A{n}")) for n in range(MATCHES)
]
CROWDS = {
    "shared between the matches": lambda number: number // 5 % MATCHES,
    "on one match, bar one for each of the rest": lambda number: number if number < MATCHES else 0,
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
        command = f"{chance.choice(COMMANDS)} match:{game.id}"
        reply = await standin.ask(standin.private(next(strangers)), command)
        waits.append(reply.at - asked)
        await asyncio.sleep(chance.uniform(0.1, 0.5))


async def play(games):
    while any(game.left for game in games):
        for game in games:
            game.bowl(BALLS_A_POLL)
            await asyncio.sleep(POLL_SECONDS / MATCHES)
    for game in games:
        game.finish()
    await asyncio.sleep(8 * POLL_SECONDS)


def memory(bot, field="VmRSS"):
    """Of the bot and of the process that draws its charts."""
    threads = Path(f"/proc/{bot.process.pid}/task").iterdir()
    children = [pid for thread in threads for pid in (thread / "children").read_text().split()]
    return sum(resident_mb(pid, field) for pid in (bot.process.pid, *children))


async def idle(home):
    async with stand_ins() as (espn, platforms), BotProcess(home, espn, *platforms) as bot:
        for standin in platforms:
            await standin.ask(standin.private(1), "/follow IND")
        print(f"Idle on both platforms: {memory(bot):.0f} MB", flush=True)


async def crowded(home, match_of, rounds=ROUNDS):
    async with stand_ins() as (espn, platforms):
        subscribe(home, platforms, match_of)
        strangers, waits = itertools.count(FOLLOWS), {standin: [] for standin in platforms}
        async with BotProcess(home, espn, *platforms, poll_seconds=POLL_SECONDS) as bot:
            for turn in range(1, rounds + 1):
                espn.games.clear()
                espn.requests.clear()
                games = [
                    espn.add(simulate(seed, Format.T20, sides), id=str(seed), start=datetime.now(UTC))
                    for seed, sides in enumerate(SIDES, turn * 1000)
                ]
                for game in games:
                    game.bowl(1)
                await platforms[0].until(lambda games=games: all(game.served for game in games), 600)
                async with asyncio.TaskGroup() as tasks:
                    asking = [
                        tasks.create_task(keep_asking(each, games, strangers, waits[each]))
                        for each in platforms
                    ]
                    await play(games)
                    for task in asking:
                        task.cancel()
                now, peak = memory(bot), memory(bot, "VmHWM")
                print(f"  After {turn * MATCHES} matches: {now:.0f} MB, peak {peak:.0f} MB", flush=True)
        for standin in platforms:
            sent = f"{len(standin.received):,} messages, {standin.rate_limited} 429s"
            print(f"  Commands on {standin.name}: {spread(waits[standin])}; {sent}", flush=True)


def main():
    with scratch() as folder:
        asyncio.run(idle(folder / "idle"))
        for number, (title, match_of) in enumerate(CROWDS.items()):
            print(f"{FOLLOWS:,} follows {title}", flush=True)
            asyncio.run(crowded(folder / f"crowd{number}", match_of))


if __name__ == "__main__":
    main()
