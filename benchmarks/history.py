"""Importing the reference history, importing it again, and what live play reads and writes."""

import hashlib
import random
import shutil
import time
from collections import defaultdict
from contextlib import closing
from datetime import UTC, datetime

from benchmarks.costs import HISTORY, cost_of, drawn, importing, whole_home
from benchmarks.figures import scratch, spread
from core.cricket.match import Format
from core.importers.cricsheet.reader import read_match
from tests.past import looks, past
from wicketbot.app.knowledge import Knowledge

MATCHES = 550


def digest(home):
    with (home / "history.db").open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def lookups(home):
    """What live play asks of the history. The `questions` benchmark has what fans ask."""
    luck, times, now = random.Random(1), defaultdict(list), datetime.now(UTC)

    def clocked(name, began):
        times[name].append(time.perf_counter() - began)

    with closing(Knowledge(home)) as knowledge:
        history = knowledge.history
        sample = [each for each in map(read_match, drawn("*.zip", MATCHES, luck)) if each.lineups]
        live = (look for seed in range(9) for look in looks(past(seed, now.date(), Format.ONE_DAY), 1))
        for match in sample:
            began = time.perf_counter()
            history.record_book(match.fixture, match.lineups, match.match_type)
            clocked("a match's record book", began)
            look, began = next(live), time.perf_counter()
            knowledge.learn(*look)
            clocked("logging a live ball", began)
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
        lookups(home)


if __name__ == "__main__":
    main()
