"""Scores a file of names as fans type them: `python -m benchmarks.player_names FILE.tsv`.

Each line has what was typed, a tab, and the full name of the player meant. Every line that is not right at
once is printed, as is every right one whose name is shown in another spelling.
"""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from core.identity.players import Found, Person
from storage.players import PlayerDirectory
from storage.players.card_names import words_of

RIGHT, ASKED, NOT_FOUND, STRANGER = "right at once", "asked", "not found", "stranger"


def is_named(directory: PlayerDirectory, person: Person, expected: str) -> bool:
    """Whether that is their name as shown, or the name by which the directory finds them above all others."""
    return words_of(person.name) == words_of(expected) or directory.search(expected)[:1] == [person]


def verdict(directory: PlayerDirectory, found: Found, expected: str) -> str:
    if not found.sure:
        return ASKED if found.people else NOT_FOUND
    return RIGHT if is_named(directory, found.people[0], expected) else STRANGER


def main(path: Path) -> None:
    directory, tally, seconds = PlayerDirectory(), Counter(), []
    directory.find("the first search makes the index")
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8-sig").splitlines())
    for typed, expected, *_ in (row for row in rows if len(row) > 1 and not row[0].startswith("#")):
        began = time.process_time()
        found = directory.find(typed)
        seconds.append(time.process_time() - began)
        tally[outcome := verdict(directory, found, expected)] += 1
        shown = "; ".join(f"{each.name} ({each.team})" for each in found.people[:3])
        if outcome != RIGHT or words_of(found.people[0].name) != words_of(expected):
            print(f"{outcome}: {typed!r} for {expected} gave {shown or 'nobody'}")
    for outcome in (RIGHT, ASKED, NOT_FOUND, STRANGER):
        print(f"{outcome}: {tally[outcome]} of {tally.total()} ({tally[outcome] / tally.total():.1%})")
    print("CPU time: p50 {:.1f} ms, p99 {:.1f} ms".format(*np.percentile(seconds, [50, 99]) * 1000))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
