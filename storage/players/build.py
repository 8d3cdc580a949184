"""Writes the shipped file of players.

python -m storage.players.build people.csv names.csv all_json.zip
"""

from pathlib import Path

import typer

from core.errors import MatchFileError
from core.importers.cricsheet.files import find_matches
from core.importers.cricsheet.register import read_names, read_people
from storage.players import sources
from storage.players.roster import SHIPPED, Roster


def build(people_csv: Path, names_csv: Path, archives: list[Path]) -> Roster:
    matches = {}
    for file in find_matches(archives):
        if isinstance(file, MatchFileError):
            raise file
        matches[file.id] = sources.without_balls(file)
    in_order = sorted(matches.values(), key=lambda each: (each.fixture.start, each.fixture.id))
    roster, people = sources.from_matches(in_order, Roster(), set()), read_people(people_csv.read_bytes())
    roster = roster.plus(sources.from_people(people, roster))
    roster.by_cricinfo_id = {key: each.id for each in people for key in each.cricinfo_ids}
    return roster.plus(sources.from_names(read_names(names_csv.read_bytes()), roster))


def main(people_csv: Path, names_csv: Path, archives: list[Path]) -> None:
    """Compute the shipped file from Cricsheet's register and matches."""
    roster = build(people_csv, names_csv, archives)
    size = SHIPPED.write_bytes(roster.packed())
    typer.echo(f"{SHIPPED}: {len(roster.profiles):,} people, matches to {roster.through}, {size:,} bytes")


if __name__ == "__main__":
    typer.run(main)
