"""Writes the shipped file of players.

python -m storage.players.build people.csv names.csv all_json.zip
"""

from pathlib import Path

import typer

from core.errors import MatchFileError
from core.importers.cricsheet.files import find_matches
from core.importers.cricsheet.register import read_names, read_people
from storage.players import sources
from storage.players.packing import SHIPPED, pack_shipped
from storage.players.roster import Roster


def build(people_csv: Path, names_csv: Path, archives: list[Path]) -> bytes:
    matches = {}
    for file in find_matches(archives):
        if isinstance(file, MatchFileError):
            raise file
        matches[file.id] = sources.without_balls(file)
    in_order = sorted(matches.values(), key=lambda each: (each.fixture.start, each.fixture.id))
    roster, people = sources.from_matches(in_order, Roster(), set()), read_people(people_csv.read_bytes())
    roster = roster.plus(sources.from_people(people, roster))
    roster = roster.plus(sources.from_names(read_names(names_csv.read_bytes()), roster))
    return pack_shipped(roster, {int(key): each.id for each in people for key in each.cricinfo_ids})


def main(people_csv: Path, names_csv: Path, archives: list[Path]) -> None:
    """Compute the shipped file from Cricsheet's register and matches."""
    size = SHIPPED.write_bytes(build(people_csv, names_csv, archives))
    typer.echo(f"{SHIPPED}: {size:,} bytes")


if __name__ == "__main__":
    typer.run(main)
