"""Crowds of commands to the real `wicketbot run`, with stand-ins that keep the limits and answer in 100 ms.

`python -m benchmarks.rush telegram` runs one half. `--scale 0.1` makes the crowds smaller, and `--home`
names a data folder with a history to copy, in place of importing the reference one.
"""

import argparse
import asyncio
import itertools
import os
import random
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.costs import HISTORY, whole_home
from benchmarks.figures import COMMON, family_mb, scratch, spread
from benchmarks.load import until_following
from core.cricket.match import Format
from core.identity.teams import make_team
from core.identity.topics import match_topic
from core.identity.well_known import sides
from core.simulation.match import simulate
from storage.bot.chats import Follow
from storage.bot.preferences import Preferences, Preset
from storage.bot.store import Store
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

CHATS, A_SECOND, FOLLOWERS, WICKETS = 10_000, 40, 20, 4
INTERACTIONS, MATCHES, DELAY = 3000, 30, 15
COMMANDS = (
    *("/score {match}", "/predict {match}", "/scorecard {match}", "/chart {match}", "/matches"),
    *("/follow {team}", "/settings", "/h2h {pair}", "/records {team}", "/records T20I", "/stats {player}"),
)
PLAYERS = ("Kohli", "Root", "Bumrah", "Babar Azam", "Perry", "Williamson")


def prepare(home, standin, chats, preferences, topic=""):
    store = Store(home)
    with store.transaction():
        for place in map(standin.place, chats):
            store.set_preferences(store.chats.ensure(place), preferences)
            if topic:
                store.chats.follow(place, Follow(topic, topic))
    store.close()


async def up_to_a_wicket(game):
    """Bowl the balls before it, and leave time for any alert of theirs."""
    game.bowl(next(n for n, ball in enumerate(game.balls[game.bowled :]) if ball.dismissals))
    await asyncio.sleep(8)


async def telegram(home, scale):
    asked, numbers = {}, itertools.count(FOLLOWERS)
    async with EspnStandIn() as espn, TelegramStandIn(checks=False, latency=0.1) as standin:

        async def ask(chat):
            asked[chat] = time.time()
            await standin.say(chat, "/score")

        async def keep_asking():
            began = time.monotonic()
            for count in itertools.count():
                await asyncio.sleep(began + count / A_SECOND - time.monotonic())
                await ask(standin.private(next(numbers)))

        def heard(out):
            told = (each for chat in followers for each in standin.messages[chat])
            return [each.at for each in told if f"WICKET · {out.player.name}" in each.text]

        followers = [standin.private(number) for number in range(FOLLOWERS)]
        game = espn.add(simulate(1, Format.T20), id="1", start=datetime.now(UTC))
        game.bowl(1)
        prepare(home, standin, followers, Preferences(off=Preset.KEY_MOMENTS.off), match_topic(game.id))
        async with BotProcess(home, espn, standin, poll_seconds=0.5) as bot:
            await standin.ask(standin.private(next(numbers)), "/score")
            await up_to_a_wicket(game)
            for _ in range(round(CHATS * scale)):
                await ask(standin.private(next(numbers)))
            asking, lags = asyncio.create_task(keep_asking()), []
            for _ in range(WICKETS):
                await asyncio.sleep(2)  # so the first falls while the crowd's commands are still arriving
                (out,) = game.bowl(1)[0].dismissals
                await standin.until(lambda out=out: len(heard(out)) == FOLLOWERS, 300)
                lags.append(max(heard(out)) - game.served[game.bowled - 1])
                await up_to_a_wicket(game)
            asking.cancel()
            memory = family_mb(bot.process.pid)
    replies = [each for each in standin.received if each.chat in asked]
    order = [asked[each.chat] for each in replies]
    overtaken = max(latest - at for latest, at in zip(itertools.accumulate(order, max), order, strict=True))
    # The first crowd all asked at one moment, so their places in the queue say more than their times.
    places = [int(each.chat) for each in replies]
    jumped = max(latest - at for latest, at in zip(itertools.accumulate(places, max), places, strict=True))
    print(f"Telegram: {round(CHATS * scale):,} chats send /score, then {A_SECOND} more a second")
    print(f"  A wicket, from the feed to all {FOLLOWERS} followers: {', '.join(f'{n:.2f} s' for n in lags)}")
    print(f"  No reply overtook one asked more than {overtaken:.2f} s, or {jumped} places, before it")
    rate = len(standin.received) / (replies[-1].at - replies[0].at)
    print(
        f"  {len(replies):,} replies, {rate:.1f} sends a second, {standin.rate_limited} 429s, {memory:.0f} MB"
    )


async def discord(home, scale):
    luck, count = random.Random(1), round(INTERACTIONS * scale)
    teams = [make_team(each.name) for each in sides()[: 2 * MATCHES]]
    async with EspnStandIn() as espn, DiscordStandIn(checks=False, latency=0.1) as standin:
        games = [
            espn.add(simulate(seed, Format.T20, pair), id=str(9_000_000 + seed), start=datetime.now(UTC))
            for seed, pair in enumerate(zip(teams[::2], teams[1::2], strict=True))
        ]
        chats = [standin.group(number, server=1 + number % 500) for number in range(count)]
        prepare(home, standin, chats[::3], Preferences(delay=DELAY))
        for number, game in enumerate(games):
            prepare(home, standin, [standin.private(number)], Preferences(), match_topic(game.id))
            game.bowl(30)

        async def play():
            for game in itertools.cycle(games):
                game.bowl(1)
                await asyncio.sleep(5 / MATCHES)

        def command():
            fixture = luck.choice(games).match.fixture
            return luck.choice(COMMANDS).format(
                match=match_topic(fixture.id),
                team=fixture.teams[0].name,
                pair=" v ".join(each.name for each in fixture.teams),
                player=luck.choice(PLAYERS),
            )

        async with BotProcess(home, espn, standin, poll_seconds=2.5) as bot:
            await standin.until(lambda: standin.commands, 120)
            await until_following(bot, MATCHES, standin, itertools.count(MATCHES))
            playing = asyncio.create_task(play())
            await asyncio.sleep(DELAY + 5)
            began = time.monotonic()
            sent = [await standin.say(chat, command()) for chat in chats]
            took = time.monotonic() - began
            await asyncio.sleep(4)
            in_time = [each for each in sent if each.answered]
            await standin.until(lambda: all(each.original for each in in_time), 600)
            answered = time.monotonic() - began
            playing.cancel()
            memory = family_mb(bot.process.pid)
    failed = sum("went wrong" in each.original.text for each in in_time)
    print(f"Discord: {count:,} commands within {took:.2f} s, a third delayed, {MATCHES} matches live")
    print(f"  {len(in_time):,} acknowledged within 3 s: {spread([each.took for each in in_time])}")
    print(f"  Those were all answered after {answered:.1f} s, {failed} with an error; {memory:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", nargs="?", choices=["telegram", "discord"])
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with scratch() as folder:
        os.environ.setdefault(COMMON, str(folder))
        if options.platform != "discord":
            asyncio.run(telegram(folder / "telegram", options.scale))
        if options.platform == "telegram":
            return
        if options.home or HISTORY.is_dir():
            asyncio.run(
                discord(shutil.copytree(options.home or whole_home(), folder / "discord"), options.scale)
            )
        else:
            print("The reference history is absent.")


if __name__ == "__main__":
    main()
