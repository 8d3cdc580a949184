"""Importing the reference history, importing it again, and looking things up."""

import asyncio
import hashlib
import random
import shutil
import time
from collections import defaultdict
from contextlib import closing, suppress
from datetime import UTC, datetime
from types import SimpleNamespace

from benchmarks.costs import HISTORY, cost_of, drawn, importing, whole_home
from benchmarks.figures import scratch, spread
from bots.commands.context import CommandContext, Refusal
from bots.commands.history import COMMANDS, past_scorecard
from core.clock import Clock
from core.cricket.match import Format
from core.identity.topics import competition_of
from core.importers.cricsheet.reader import read_match
from tests.past import looks, past
from wicketbot.app.knowledge import Knowledge

MATCHES = 550


def digest(home):
    with (home / "history.db").open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def questions(match, luck):
    """What a fan of that match might ask."""
    fixture, player = match.fixture, luck.choice([each for side in match.lineups.values() for each in side])
    pair, competition = " v ".join(each.name for each in fixture.teams), competition_of(fixture)
    yield "stats", player.name
    yield "h2h", pair
    yield "records", competition.name if competition else luck.choice(["Test", "ODI", "T20I"])
    yield "records", luck.choice([fixture.teams[0].name, fixture.venue.partition(",")[0]])
    yield "scorecard", f"{pair} {fixture.start:%Y-%m-%d}"


async def lookups(home):
    """Whole commands, wording included, with a ball of a live one-day match logged before each."""
    luck, times, now = random.Random(1), defaultdict(list), datetime.now(UTC)

    def clocked(name, began):
        times[name].append(time.perf_counter() - began)

    with closing(Knowledge(home)) as knowledge:
        history = knowledge.history
        sample = [each for each in map(read_match, drawn("*.zip", MATCHES, luck)) if each.lineups]
        live = (look for seed in range(9) for look in looks(past(seed, now.date(), Format.ONE_DAY), 1))
        nothing_listed = {
            "tracker": SimpleNamespace(listed=()),
            "store": SimpleNamespace(states=SimpleNamespace(known_teams=tuple)),
        }
        services = SimpleNamespace(history=history, people=knowledge.people, clock=Clock(), **nothing_listed)
        commands = {each.command.name: each.run for each in COMMANDS} | {"scorecard": past_scorecard}
        for match in sample:
            began = time.perf_counter()
            history.record_book(match.fixture, match.lineups, match.match_type)
            clocked("a match's record book", began)
            for command, argument in questions(match, luck):
                look, began = next(live), time.perf_counter()
                knowledge.learn(*look)
                clocked("logging a live ball", began)
                began = time.perf_counter()
                with suppress(Refusal):
                    await commands[command](
                        CommandContext(SimpleNamespace(command=command, argument=argument), services, None)
                    )
                clocked(f"/{command}", began)
    for name, each in times.items():
        print(f"  {name}: {spread(each)}")


def main():
    if not HISTORY.is_dir():
        print("The reference history is absent.")
        return
    print(f"Import: {importing()}", flush=True)
    with scratch() as folder:
        home = shutil.copytree(whole_home(), folder / "home")
        before, cost = digest(home), cost_of(home, "history", "import", HISTORY)
        print(f"Import again: {cost}; history.db is {'unchanged' if digest(home) == before else 'CHANGED'}")
        print("Lookups")
        asyncio.run(lookups(home))


if __name__ == "__main__":
    main()
