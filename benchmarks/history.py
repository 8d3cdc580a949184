"""Importing the reference history, importing it again, and looking things up: python -m benchmarks.history"""

import asyncio
import hashlib
import os
import random
import subprocess
import time
from collections import defaultdict
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from bots.commands.call import Call, Refusal
from bots.commands.history import SPECS, past_scorecard
from core.clock import Clock
from core.match import Format
from core.topics import competition_of
from tests.past import looks, past
from tests.process import COMMAND, environment
from tests.shared_data import SHARED
from wicketbot.knowledge import Knowledge

MB = 10**6


def family(pid):
    children = " ".join(each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(each for child in children.split() for each in family(int(child)))]


def resident(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def timed_import(home):
    """Memory is the resident sets of all of the command's processes, added up; sampled on Linux."""
    began, cpu, memory, disk = time.perf_counter(), sum(os.times()[2:4]), 0, 0
    command = [*COMMAND, "history", "import", SHARED / "history"]
    with subprocess.Popen(command, env=environment(home), cwd=home.parent) as process:
        while process.poll() is None:
            with suppress(OSError):
                memory = max(memory, sum(map(resident, family(process.pid))))
                disk = max(disk, sum(each.stat().st_size for each in home.rglob("*")))
            time.sleep(0.05)
    took, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - cpu
    print(f"  {took:.1f} s ({cpu:.1f} s of CPU); peak memory {memory / MB:.0f} MB, disk {disk / MB:.0f} MB")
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
        times[name].append((time.perf_counter() - began) * 1000)

    with closing(Knowledge(home)) as knowledge:
        history = knowledge.history
        sample = [each for each in history.matches() if each.lineups and luck.random() < 0.03]
        live = (look for seed in range(9) for look in looks(past(seed, now.date(), Format.ONE_DAY), 1))
        nothing_listed = {
            "tracker": SimpleNamespace(listed=()),
            "store": SimpleNamespace(states=SimpleNamespace(known_teams=tuple)),
        }
        services = SimpleNamespace(history=history, people=knowledge.people, clock=Clock(), **nothing_listed)
        commands = {each.command.name: each.run for each in SPECS} | {"scorecard": past_scorecard}
        for match in sample:
            began = time.perf_counter()
            history.record_book(match.fixture, match.lineups, knowledge.people.identify, match.match_type)
            clocked("a match's record book", began)
            for command, argument in questions(match, luck):
                look, began = next(live), time.perf_counter()
                knowledge.learn(*look)
                clocked("logging a live ball", began)
                began = time.perf_counter()
                with suppress(Refusal):
                    await commands[command](
                        Call(SimpleNamespace(command=command, argument=argument), services, None)
                    )
                clocked(f"/{command}", began)
    for name, each in times.items():
        print(
            f"  {name}: median {median(each):.1f} ms, p99 {quantiles(each, n=100)[98]:.1f} ms, of {len(each)}"
        )


def main():
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        print("Import", flush=True)
        first = timed_import(home)
        print("Import again", flush=True)
        print(f"  history.db is {'unchanged' if timed_import(home) == first else 'CHANGED'}")
        print("Lookups")
        asyncio.run(lookups(home))


if __name__ == "__main__":
    main()
