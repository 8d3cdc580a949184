"""Made-up leagues, and real ones from the reference data."""

import csv
import re
import zipfile
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from functools import cache

import msgspec

from core.cricket.match import Closure, Fixture, Format, Phase, Score, Status, Update
from core.identity.teams import make_team
from core.tournaments.rules import Playoffs, Points, Rules, Stage
from core.tournaments.run_rate import RunRates
from core.tournaments.table import Group, PointsTable, TableRow, ranked
from tests.shared_data import SHARED, real_match

START = datetime(2025, 4, 1, 14, tzinfo=UTC)


def side(name):
    return make_team(name, short=name)


def coming(number, one, other, **fields):
    about = {"series": "Indian Premier League", "series_id": "8048", "format": Format.T20} | fields
    start = START + timedelta(days=number)
    fixture = Fixture(id=str(number), teams=(side(one), side(other)), start=start, number=number, **about)
    return Update(fixture, Status(Phase.COMING))


def result(number, winner, loser, by=20, **fields):
    """The winner bats first and makes 160."""
    fixture = coming(number, winner, loser, **fields).fixture
    scores = (
        Score(innings=1, team=side(winner), runs=160, balls=120, closure=Closure.COMPLETE),
        Score(innings=2, team=side(loser), runs=160 - by, balls=120, target=161, ball_limit=120),
    )
    return Update(fixture, Status(Phase.OVER, f"{winner} won by {by} runs", winner=side(winner)), scores)


def washout(number, one, other, summary="No result"):
    return Update(coming(number, one, other).fixture, Status(Phase.OVER, summary))


def row(name, won=0, lost=0, no_result=0, lead=0, **fields):
    """`lead` is how many more runs it has scored than conceded, in innings of full length."""
    played = won + lost
    rates = RunRates(150 * played + lead, 120 * played, 150 * played, 120 * played)
    stated = {"points": 2 * won + no_result, "rates": rates, "net_run_rate": rates.net(Format.T20)} | fields
    return TableRow(
        team=side(name), played=played + no_result, won=won, lost=lost, no_result=no_result, **stated
    )


def league(rows, fixtures, places=2, playoffs=Playoffs.SEMI_FINALS, points=None, wins_first=False):
    """A table of one group. `fixtures` is as "A-B C-D", and they are numbered from 1."""
    stage, points = Stage(sides=len(rows), places=places), points or Points()
    rules = Rules(since=2000, stages=(stage,), playoffs=playoffs, points=points, wins_first=wins_first)
    remaining = tuple(coming(number, *pair.split("-")) for number, pair in enumerate(fixtures.split(), 1))
    group = Group(rows=ranked(rows, wins_first=wins_first), stage=stage, remaining=remaining, whole=True)
    return PointsTable(format=Format.T20, groups=(group,), rules=rules, points=points)


# The published tables' names for competitions, with their ids and Cricsheet's names.
COMPETITIONS = {
    "IPL": ("ipl", "Indian Premier League"),
    "WPL": ("wpl", "Women's Premier League"),
    "BBL": ("bbl", "Big Bash League"),
    "PSL": ("psl", "Pakistan Super League"),
    "SA20": ("sa20", "SA20"),
    "Hundred (men)": ("hundred", "The Hundred Men's Competition"),
    "T20 World Cup (men)": ("t20-world-cup", "(ICC )?(World T(wenty)?20|Men's T20 World Cup)"),
}


class _Event(msgspec.Struct):
    name: str = ""


class _Info(msgspec.Struct):
    dates: list[date]
    event: _Event = msgspec.field(default_factory=_Event)


class _Heading(msgspec.Struct):
    info: _Info


@cache
def _t20s():
    found = defaultdict(list)
    for name in ("club_t20s", "t20s"):
        with zipfile.ZipFile(SHARED / "history" / f"{name}_json.zip") as archive:
            for member in (each for each in archive.namelist() if each.endswith(".json")):
                info = msgspec.json.decode(archive.read(member), type=_Heading).info
                found[info.event.name].append((info.dates[0], member.removesuffix(".json")))
    return found


def real_season(competition, year):
    """Its matches, by the year in which it began."""
    first = date(year, 7 if competition == "BBL" else 1, 1)
    named = (each for name, each in _t20s().items() if re.fullmatch(COMPETITIONS[competition][1], name))
    days = sorted(it for each in named for it in each)
    return [real_match(match) for day, match in days if first <= day < first.replace(year=year + 1)]


def published(name):
    """The rows of each table in one of the two files, by competition, season, and group or date."""
    tables = defaultdict(list)
    if (path := SHARED / "tournaments" / name).exists():
        with path.open(encoding="utf-8") as file:
            for line in csv.DictReader(file):
                tables[
                    line["competition"], line["season"], line.get("group") or line.get("after", "")
                ].append(line)
    return tables
