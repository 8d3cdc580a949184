"""5,000 members of one group pick within a minute, while wickets fall in a match that another chat follows.

It runs the real `wicketbot run`, with stand-ins that keep the limits and answer in 100 ms. `python -m
benchmarks.game telegram` runs one half, `--members` and `--seconds` change the crowd, and it fails on a miss.
"""

import argparse
import asyncio
import random
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from statistics import median

from benchmarks.figures import scratch, spread
from core.cricket.match import Format
from core.identity.teams import make_team
from core.simulation.match import simulate
from storage.bot.store import Store
from tests.game_rig import arrival, ask, private_answers
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

SIDES = ("India", "Australia")
ALLOWED = {"telegram": 15, "discord": 3}  # seconds in which a tap must have its first answer
QUIET_WICKETS, WICKET_GAP, MOST_LATE = 3, 7, 1


class TimedTelegram(TelegramStandIn):
    """Notes how long each tap waits for its answer."""

    def __init__(self, **options):
        super().__init__(**options)
        self.tapped, self.waits = {}, []

    def push(self, **update):
        if press := update.get("callback_query"):
            self.tapped[press["id"]] = time.monotonic()
        super().push(**update)

    def _call(self, method, form):
        if method == "answerCallbackQuery":
            self.waits.append(time.monotonic() - self.tapped[form["callback_query_id"]])
        return super()._call(method, form)


async def wicket_lag(standin, chat, game):
    """From the feed's reply that had the next wicket to the chat."""
    game.bowl(next(n for n, ball in enumerate(game.balls[game.bowled :]) if ball.dismissals))
    await asyncio.sleep(WICKET_GAP - 2)  # so that no alert of those balls is still to go
    seen, (out,) = len(standin.messages[chat]), game.bowl(1)[0].dismissals
    told = await arrival(standin, chat, f"WICKET · {out.player.name}", seen)
    return told.at - game.served[game.bowled - 1]


async def crowd(home, platform, members, seconds):
    luck, taps = random.Random(1), []
    picks = {10_000 + number: luck.randrange(2) for number in range(members)}
    async with EspnStandIn() as espn, platform(checks=False, latency=0.1) as standin:
        group, other, now = standin.group(1), standin.private(1), datetime.now(UTC)
        coming = espn.add(simulate(1, Format.T20), id="1", start=now + timedelta(minutes=50))
        live = espn.add(
            simulate(2, Format.MULTI_DAY, (make_team("England"), make_team("Pakistan"))), id="2", start=now
        )
        live.bowl(1)
        async with BotProcess(home, espn, standin, poll_seconds=1) as bot:
            await standin.until(lambda: standin.commands, 120)
            await ask(standin, other, "/follow match:2 key", "Following")
            await ask(standin, group, "/follow match:1 result", "Following")
            await ask(standin, group, "/game on", "game is on")
            message = await arrival(standin, group, "Who will win?")
            quiet = [await wicket_lag(standin, other, live) for _ in range(QUIET_WICKETS)]
            posts = sum(not each.private for each in standin.messages[group])

            async def pick():
                began = time.monotonic()
                for at, (user, choice) in zip(
                    sorted(luck.uniform(0, seconds) for _ in picks), picks.items(), strict=True
                ):
                    await asyncio.sleep(began + at - time.monotonic())
                    taps.append(await standin.press(message, SIDES[choice], member=(user, f"Member {user}")))

            picking, busy = asyncio.create_task(pick()), []
            while not (picking.done() and busy):
                busy.append(await wicket_lag(standin, other, live))
            picking.result()
            await asyncio.sleep(ALLOWED[standin.name])
            answered = sum("You picked" in each for each in private_answers(standin))
            await standin.until(lambda: f"{sum(picks.values()):,} picks" in message.text, 90)
            new_posts = sum(not each.private for each in standin.messages[group]) - posts
            coming.finish()
            await arrival(standin, group, "Who called it")
            await asyncio.sleep(2)
            asked = time.time()
            board = (await ask(standin, group, "/leaderboard", "🏅", (10_000, "Member 10000"))).at - asked
            await bot.kill()
    with closing(Store(home)) as store:
        played = store.game_rounds.get(store.chats.find(standin.place(group)).id, coming.id)
        stored = sum(store.game_picks.entry(played, str(user)).choice == it for user, it in picks.items())
    waits = standin.waits if standin.name == "telegram" else [each.took for each in taps if each.answered]
    in_time, late = sum(each <= ALLOWED[standin.name] for each in waits), max(busy) - median(quiet)
    print(f"{standin.name.title()}: {members:,} members pick within {seconds:g} s")
    print(f"  {stored:,} picks stored, {answered:,} answered privately, {in_time:,} in time: {spread(waits)}")
    print(
        f"  The group got {new_posts} new posts and {len(message.edits)} edits; {standin.rate_limited} 429s"
    )
    print(f"  A wicket in another chat, before: {spread(quiet)}")
    print(f"  And meanwhile: {spread(busy)}")
    print(f"  /leaderboard after the result: {board * 1000:.0f} ms")
    return stored == answered == in_time == members and not new_posts and late <= MOST_LATE


def main():
    platforms = {each.name: each for each in (TimedTelegram, DiscordStandIn)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", nargs="?", choices=list(platforms))
    parser.add_argument("--members", type=int, default=5000)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with scratch() as folder:
        met = [
            asyncio.run(crowd(folder / name, platforms[name], options.members, options.seconds))
            for name in ([options.platform] if options.platform else platforms)
        ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
