"""Memory and command latency of the real `wicketbot run`: idle, then with 50 matches and 100,000 follows."""

import asyncio
import itertools
import time
from datetime import UTC, datetime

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

MATCHES, FOLLOWS, ROUNDS = 50, 100_000, 4
POLL_SECONDS = 5  # with 12 balls a poll, play runs about 100 times as fast as life
SIDES = [
    (make_team(f"Home {n}", short=f"H{n}"), make_team(f"Away {n}", short=f"A{n}")) for n in range(MATCHES)
]


def subscribe(home, telegram, discord):
    store = Store(home)
    with store.transaction():
        for number in range(FOLLOWS):
            standin, side = discord if number % 5 == 4 else telegram, SIDES[number // 5 % MATCHES][0]
            store.chats.follow(standin.place(standin.private(number)), Follow(team_topic(side), side.name))
    store.close()


async def keep_asking(telegram, games, waits):
    for number in itertools.count(FOLLOWS):
        command = ("/score", "/predict", "/follow", "/scorecard")[number % 4]
        game, asked = games[number % MATCHES], time.time()
        if 0 < game.bowled < len(game.balls):
            reply = await telegram.ask(telegram.private(number), f"{command} match:{game.id}")
            waits.append(reply.at - asked)
        await asyncio.sleep(0.31)


async def measure(home):
    options = {"checks": False, "latency": 0.1}
    async with (
        EspnStandIn() as espn,
        TelegramStandIn(**options) as telegram,
        DiscordStandIn(**options) as discord,
    ):
        async with BotProcess(home, espn, telegram, discord, poll_seconds=POLL_SECONDS) as bot:
            for standin in (telegram, discord):
                await standin.ask(standin.private(FOLLOWS * 2), "/follow IND")
            print(f"Idle on both platforms: {resident_mb(bot.process.pid):.0f} MB", flush=True)

        subscribe(home, telegram, discord)
        async with BotProcess(home, espn, telegram, discord, poll_seconds=POLL_SECONDS) as bot:
            waits = []
            for turn in range(1, ROUNDS + 1):
                espn.games.clear()
                seeds = range(turn * 1000, turn * 1000 + MATCHES)
                games = [
                    espn.add(simulate(seed, Format.T20, sides), id=str(seed), start=datetime.now(UTC))
                    for seed, sides in zip(seeds, SIDES, strict=True)
                ]
                for game in games:
                    game.bowl(1)
                await telegram.ask(telegram.private(FOLLOWS * 2 + turn), "/start")
                await telegram.until(lambda games=games: all(game.served for game in games), 200)
                asking = asyncio.create_task(keep_asking(telegram, games, waits))
                while any(game.left for game in games):
                    for game in games:
                        game.bowl(12)
                        await asyncio.sleep(POLL_SECONDS / MATCHES)
                asking.cancel()
                for game in games:
                    game.finish()
                await asyncio.sleep(10 * POLL_SECONDS)
                espn.requests.clear()
                now, peak = resident_mb(bot.process.pid), resident_mb(bot.process.pid, "VmHWM")
                print(f"After {turn * MATCHES} matches: {now:.0f} MB, peak {peak:.0f} MB", flush=True)
            print(f"Commands during the fan-out: {spread(waits)}")
            sent, refused = (
                len(telegram.received) + len(discord.received),
                telegram.rate_limited + discord.rate_limited,
            )
            print(f"{sent:,} messages, {refused} 429s")


def main():
    with scratch() as folder:
        asyncio.run(measure(folder / "home"))


if __name__ == "__main__":
    main()
