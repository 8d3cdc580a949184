"""Each chat and CLI command, through the real process: on a quiet day, a busy one, and ten times that.

What is asked is drawn at random from the data, with a new seed each run, so nothing can be tuned to it.
"""

import asyncio
import csv
import itertools
import random
import shutil
import time
import zoneinfo
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import median
from typing import NamedTuple

import typer.main

from benchmarks.costs import HISTORY, CommandFailed, cost_of, drawn, importing, training, whole_home
from benchmarks.figures import scratch
from benchmarks.tournament import season_of_70
from bots.commands.registry import COMMANDS
from core.cricket.match import Format
from core.identity.scopes import scopes_of
from core.identity.teams import make_team
from core.identity.topics import team_topic
from core.importers.cricsheet.reader import read_match
from core.simulation.match import simulate
from storage.bot.chats import Follow
from storage.bot.store import Store
from tests.news_data import made_up_headlines
from tests.process import BotProcess
from tests.standins.cricsheet import CricsheetStandIn
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.espn_series import SeriesStandIn
from tests.standins.news_sites import NewsSite
from tests.standins.telegram import TelegramStandIn
from wicketbot.cli import app


class Size(NamedTuple):
    matches: int  # listed by the feed, and given as files
    chats: int
    follows: int  # of each chat that asks
    match_format: Format  # of the match in play
    archive: str  # the history; with none named, all of it
    headlines: int
    sites: int
    left: int  # to play, of a league's 70 matches


SIZES = {
    "Small": Size(1, 10, 1, Format.T20, "mdms_json.zip", 500, 1, 4),
    "Large": Size(40, 10_000, 5, Format.MULTI_DAY, "odms_json.zip", 5_000, 10, 20),
    "10 × large": Size(400, 100_000, 49, Format.MULTI_DAY, "", 50_000, 100, 60),
}
TYPED = (
    *("/score IND", "/predict IND", "/scorecard IND", "/chart IND", "/live IND", "/matches", "/follow"),
    *("/follow {pair}", "/follow {player}", "/following", "/unfollow all", "/settings", "/settings key"),
    *("/delay {number}", "/mute {number}m", "/quiet 23-7", "/timezone {zone}", "/language"),
    *("/forget yes", "/game on", "/pick IND", "/guess 185", "/leaderboard", "/forgetme"),
    *("/stats {player}", "/h2h {pair}", "/records {series}", "/records {team}", "/records {ground}"),
    *("/stats {player} last 5", "/stats {player} v Starc", "/stats {player}, Kohli", "/top sixes"),
    *("/top runs {series}", "/matches tomorrow", "/score Kohli", "/scorecard {series} final"),
    *("/summary IND", "/xi IND", "/summary {pair} {day}", "/xi {pair} {day}", "/chart overs IND"),
    *("/table IPL", "/table CSK", "/predict CSK", "/table {series} {year}", "/table {pair} {year}"),
    *("/results", "/results {team}", "/schedule IPL", "/digest 08:00", "/top catches", "/top wickets {year}"),
    *("/top runs at {ground}", "who won {pair} {day}", "/language hindi", "/h2h भारत बनाम पाकिस्तान"),
    *("/scorecard {pair} {day}", "/trending", "/trending india", "/help", "/start"),
)
REPEATS = 5
FAILED = "failed"


def subjects(file, luck):
    match = read_match(file)
    fixture, players = match.fixture, [each for side in match.lineups.values() for each in side]
    return {
        "pair": " v ".join(each.name for each in fixture.teams),
        "team": luck.choice(fixture.teams).name,
        "player": luck.choice(players).name.split()[-1],
        "series": fixture.series or "ODI",
        "ground": fixture.venue.partition(",")[0],
        "day": f"{fixture.start:%d %b %Y}",
        "year": fixture.start.year,
        "number": luck.randrange(5, 300),
        "zone": luck.choice(sorted(zoneinfo.available_timezones())).rpartition("/")[2],
    }


def is_official(file):
    """Only those have official totals to import."""
    match = read_match(file)
    return scopes_of(match.fixture, match.match_type)[0].id.startswith("t20i")


def write_csv(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


class Round:
    """All the commands at one size."""

    def __init__(self, folder, size, luck):
        self.folder, self.home, self.size, self.luck = folder, folder / "home", size, luck
        self.times = {}

    async def cli(self, name, *arguments, **settings):
        run = partial(cost_of, self.home, *name.split(), *arguments, news_defaults="false", **settings)
        try:
            self.note(name, (await asyncio.to_thread(run)).seconds)
        except CommandFailed as error:
            print(error, flush=True)
            self.times[f"wicketbot {name}"] = FAILED

    def note(self, name, seconds):
        self.times[f"wicketbot {name}"] = f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"

    async def run(self):
        await self.cli("--help")
        await self.past_matches()
        await self.news()
        await self.live()
        await self.cli("restore", self.folder / "saved")
        await self.cli("change-bot", "telegram")
        return self.times

    async def past_matches(self):
        size, some, weights = self.size, self.folder / "some", self.folder / "weights"
        if size.archive:
            await self.cli("history import", HISTORY / size.archive)
            await self.cli("train", "--out", weights)
        else:
            self.note("history import", importing().seconds)
            self.note("train", training().seconds)
            shutil.copytree(whole_home(), self.home, dirs_exist_ok=True)
        await self.cli("history rebuild")

        files = [*filter(is_official, drawn("t20s_json.zip", 2 * size.matches + 20, self.luck))][
            : size.matches
        ]
        some.mkdir()
        for file in files:
            # Moved past the last day that the shipped weights saw, or `backtest` would refuse it.
            year = f'"{read_match(file).fixture.start.year}-'.encode()
            (some / f"{file.id}.json").write_bytes(file.content.replace(year, b'"2028-'))
        await self.cli("replay", some)
        await self.cli("backtest", some, "--csv", self.folder / "forecasts.csv")
        await self.cli("demo", "--speed", "0", "--match", self.demo_match())
        async with EspnStandIn() as espn:
            with CricsheetStandIn() as site:
                for file in files:
                    site.publish(file)
                await self.cli("history sync", cricsheet_url=site.url, espn_url=espn.url, poll_seconds=0.01)
        players = {each.id: each.name for file in files for each in read_match(file).lineups.popitem()[1]}
        today = datetime.now(UTC).date()
        rows = [(name, key, "T20I", today, 9000) for key, name in players.items()][: size.matches]
        header = ("player", "id", "format", "as_of", "runs")
        await self.cli("history totals", write_csv(self.folder / "totals.csv", header, rows))

    def demo_match(self):
        archive = "t20s_json.zip" if self.size.match_format is Format.T20 else "tests_json.zip"
        (file,) = drawn(archive, 1, self.luck)
        (path := self.folder / file.origin).write_bytes(file.content)
        return path

    async def news(self):
        count, seed = self.size.headlines, self.luck.random()
        rows = [
            (each.outlet, each.headline, each.url, datetime.fromtimestamp(each.published, UTC))
            for each in made_up_headlines(count, count / 700, time.time(), seed)
        ]
        header = ("outlet", "headline", "url", "published")
        await self.cli("news import", write_csv(self.folder / "headlines.csv", header, rows))
        with ExitStack() as stack:
            sites = [stack.enter_context(closing(NewsSite(f"Site {n}"))) for n in range(self.size.sites)]
            for site, each in zip(itertools.cycle(sites), made_up_headlines(20 * len(sites), 1, time.time())):
                site.post(each.headline, each.published)
            await self.cli("news add", *(each.feed for each in sites))
            for command in ("crawl", "top", "sources", "patterns"):
                await self.cli(f"news {command}")
            await self.cli("news remove", *(each.feed for each in sites))

    async def live(self):
        async with (
            SeriesStandIn() as espn,
            TelegramStandIn(checks=False) as telegram,
            DiscordStandIn(checks=False) as discord,
        ):
            game, askers = self.list_matches(espn), self.store_chats(telegram)
            began = time.time()
            async with BotProcess(self.home, espn, telegram, discord, poll_seconds=10):
                (first, *_) = await telegram.until(lambda: espn.requests)
                self.note("run", first.at - began)
                await asyncio.sleep(1)
                await self.chat(telegram, askers)
                await self.cli("doctor", espn_url=espn.url)
                await self.cli("health")
                await self.cli("backup", self.folder / "saved")
            game.finish()
            await self.cli("record", game.id, espn_url=espn.url)

    def list_matches(self, espn):
        now, seed = datetime.now(UTC), self.luck.randrange(10**6)
        game = espn.add(simulate(seed, self.size.match_format), id="77", start=now)
        game.bowl(game.left - 10)
        for number in range(1, self.size.matches):
            sides = make_team(f"Town {number}"), make_team(f"County {number}")
            start = now + timedelta(hours=number % 2 * 5)
            other = espn.add(simulate(number, Format.T20, sides), id=str(1000 + number), start=start)
            if number % 2 == 0:
                other.bowl(50)
        pairs = season_of_70()
        espn.last_week(" ".join(pairs[: -self.size.left]), " ".join(pairs[-self.size.left :]), 300)
        for each in espn.games.values():
            each.event()  # the stand-in scores a match when first asked, and that time is not the bot's
        return game

    def store_chats(self, telegram):
        """A crowd, and a chat for each question: a chat's rate limit is not what is to be timed."""
        chats = [telegram.private(number) for number in range(self.size.chats + len(TYPED) * REPEATS)]
        sides = [make_team(f"Village {number}") for number in range(self.size.follows)]
        with closing(Store(self.home)) as store, store.transaction():
            for number, chat in enumerate(chats):
                for side in sides[: 1 if number < self.size.chats else None]:
                    store.chats.follow(telegram.place(chat), Follow(team_topic(side), side.name))
        return iter(chats[self.size.chats :])

    async def chat(self, telegram, askers):
        files = iter(
            drawn(self.size.archive or "*.zip", REPEATS * sum("{" in each for each in TYPED), self.luck)
        )
        for typed in TYPED:
            waits = []
            for _ in range(REPEATS):
                text = typed.format_map(subjects(next(files), self.luck)) if "{" in typed else typed
                asked = time.time()
                waits.append((await telegram.ask(next(askers), text)).at - asked)
                await asyncio.sleep(0.12)  # or Telegram's rate limit is what gets timed
            self.times[typed] = f"{median(waits) * 1000:.0f} ({max(waits) * 1000:.0f}) ms"


def every_command():
    """Bar those of the cluster, which need Kafka."""
    yield from (f"/{each.command.name}" for each in COMMANDS)
    for name, command in typer.main.get_command(app).commands.items():
        if name != "cluster":
            yield from (f"wicketbot {name} {each}".strip() for each in getattr(command, "commands", [""]))


def main():
    if not HISTORY.is_dir():
        print("The reference history is absent, so there is nothing to ask about.")
        return
    seed, columns = random.randrange(10**6), {}
    print(f"Seed {seed}. A chat command has its median and its worst; `run` is timed to its first poll.")
    for name, size in SIZES.items():
        with scratch() as folder:
            columns[name] = timed = asyncio.run(Round(folder, size, random.Random(seed)).run())
    print(f"| Command | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for command in sorted(timed):
        print(f"| `{command}` | {' | '.join(each[command] for each in columns.values())} |")
    if missed := set(every_command()) - {*timed, *(each.split()[0] for each in timed)}:
        raise SystemExit(f"not timed: {', '.join(sorted(missed))}")
    if any(FAILED in each.values() for each in columns.values()):
        raise SystemExit("a command failed")


if __name__ == "__main__":
    main()
