"""ESPN's routes for a whole series: its calendar, the matches of each day, and its standings."""

import re
from contextlib import suppress
from datetime import date
from typing import Any
from urllib.parse import quote

import msgspec

from core.cricket.match import Update
from core.errors import FeedError
from core.feeds.decoding import YEARS, listed_team, plain
from core.feeds.espn.client import is_not_found
from core.feeds.espn.matches import read_matches
from core.feeds.espn.schema import Id, Node, Side, decode, parse
from core.feeds.fields import values_at
from core.feeds.http import Http, Query
from core.feeds.reply_notes import ReplyNotes
from core.tournaments.run_rate import RunRates
from core.tournaments.season import RECENT
from core.tournaments.table import Group, TableRow

# Tours get a new id each time, and these keep theirs, so their tables can be found with no match listed.
LEAGUE_IDS = {
    "ipl": "8048",
    "bbl": "8044",
    "hundred": "19601",
    "hundred-women": "21376",
    "t20-world-cup-women": "8634",
    "county-championship": "8052",
}
MAX_DAYS = 400  # in a calendar
MAX_YEARS = 5  # from its first day to its last; a league of nations can take four
MAX_SIDES = 200  # in all the groups of a table

_LONGEST_NAME = 100  # of a group
_LINES = "children[].standings.entries"
_COUNTS = {
    "matchesPlayed": "played",
    "matchesWon": "won",
    "matchesLost": "lost",
    "matchesTied": "tied",
    "matchesDraw": "drawn",
    "noresult": "no_result",
}
_NEEDED = ("matchesPlayed", "matchesWon", "matchesLost", "matchPoints")
_SUMS = re.compile(r"(\d{1,6})/(\d{1,5})(?:\.([0-5]))?")


class ChangedShape(FeedError):
    """ESPN answered, but not in the form that is known, so asking again will not help."""


class _Stat(Node, frozen=True):
    name: str = ""
    value: Any = None
    display_value: Any = ""


class _Entry(Node, frozen=True):
    team: Side = Side()
    stats: tuple[_Stat, ...] = ()


class _Entries(Node, frozen=True):
    entries: tuple[_Entry, ...] | None = None


class _Child(Node, frozen=True):
    name: str = ""
    standings: _Entries = _Entries()


class _Standings(Node, frozen=True):
    name: str = ""
    children: tuple[_Child, ...] | None = None


class _League(Node, frozen=True):
    calendar: tuple[str, ...] = ()


class _Event(Node, frozen=True):
    id: Id = ""


class _Scoreboard(Node, frozen=True):
    leagues: tuple[_League, ...] = ()
    events: tuple[_Event, ...] = ()


def read_standings(body: bytes) -> tuple[Group, ...] | None:
    """None if the reply has no place for any. One line that cannot be read fails all, as a table is whole."""
    try:
        reply = decode(body, _Standings)
        if reply.children is None:
            return None
        if any(each.standings.entries is None for each in reply.children):
            raise ValueError("a group has no entries")
        if _has_a_null(parse(body), "children", _LINES, f"{_LINES}[].stats"):
            raise ValueError("a group, a line or a figure is blank")
        if sum(len(each.standings.entries or ()) for each in reply.children) > MAX_SIDES:
            raise ValueError(f"they have more than {MAX_SIDES} sides")
        women = "women" in reply.name.casefold()
        return tuple(_group(each, women) for each in reply.children if each.standings.entries)
    except (FeedError, ValueError) as error:
        raise ChangedShape(f"ESPN's standings have changed shape: {error}") from None


def _has_a_null(reply: Any, *arrays: str) -> bool:
    """Decoding leaves a null out of its array, with no sign that anything was there."""
    return any(None in each for path in arrays for each in values_at(reply, path) if isinstance(each, list))


def _group(child: _Child, women: bool) -> Group:
    lines = [_line(each, women) for each in child.standings.entries or ()]
    is_ranked = all(rank > 0 for rank, _ in lines)
    rows = tuple(row for _, row in sorted(lines, key=lambda each: each[0] if is_ranked else -each[1].points))
    if len({row.team.id for row in rows}) < len(rows):
        raise ValueError("a side is listed twice")
    return Group(name=plain(child.name)[:_LONGEST_NAME], rows=rows)


def _line(entry: _Entry, women: bool) -> tuple[float, TableRow]:
    """A side's rank, or 0 if it has none, and its row."""
    numbers = {each.name: value for each in entry.stats if (value := _number(each)) is not None}
    if lacking := next((name for name in _NEEDED if name not in numbers), "" if entry.team.title else "team"):
        raise ValueError(f"a line has no {lacking}")
    counts = _counts(entry, numbers)
    sums = {each.name: _SUMS.fullmatch(str(each.display_value)) for each in entry.stats}
    halves = [
        (int(it[1]), int(it[2]) * 6 + int(it[3] or 0)) for it in map(sums.get, ("for", "against")) if it
    ]
    row = TableRow(
        team=listed_team(entry.team.title, entry.team.abbreviation, women=women),
        points=numbers["matchPoints"],
        qualified=any(
            each.name == "qualified" and (_number(each) or each.display_value == "Y") for each in entry.stats
        ),
        net_run_rate=numbers.get("netrr", None if counts["won"] or counts["lost"] else 0.0),
        rates=RunRates(*halves[0], *halves[1]) if len(halves) == 2 else None,
    )
    return numbers.get("rank", 0), msgspec.structs.replace(row, **counts)


def _counts(entry: _Entry, numbers: dict[str, float]) -> dict[str, int]:
    """A column that is absent is 0. So is one that cannot be read, if the others explain every match."""
    counts = {column: numbers.get(name, 0) for name, column in _COUNTS.items()}
    unread = any(not each.name or (each.name in _COUNTS and each.name not in numbers) for each in entry.stats)
    if (
        any(each < 0 or each % 1 for each in counts.values())
        or counts["won"] + counts["lost"] > counts["played"]
        or (unread and sum(counts.values()) - counts["played"] < counts["played"])
    ):
        raise ValueError("a side's results do not add up")
    return {column: int(each) for column, each in counts.items()}


def _number(stat: _Stat) -> float | None:
    for stated in (stat.value, stat.display_value):
        with suppress(ValueError):
            if abs(value := float(str(stated).rstrip("*"))) < 1e6:
                return value
    return None


def read_calendar(body: bytes) -> tuple[date, ...]:
    stated = [each for league in decode(body, _Scoreboard).leagues[:1] for each in league.calendar]
    if len(stated) > MAX_DAYS:
        raise ChangedShape(f"ESPN's calendar has more than {MAX_DAYS} days")
    try:
        days = tuple(sorted({date.fromisoformat(each[:10]) for each in stated}))
    except ValueError:
        raise ChangedShape("ESPN's calendar has changed shape: it is not a list of days") from None
    if any(each.year not in YEARS or each.year > days[0].year + MAX_YEARS for each in days):
        raise ChangedShape(f"ESPN's calendar runs from {days[0]} to {days[-1]}, which is no season")
    return days


class EspnSeries:
    """The requests for a series. Each asks once, and raises `FeedError` if that fails."""

    def __init__(self, url: str, contact: str = "") -> None:
        self._scores = Http("ESPN", url, contact)
        # Under the usual base, this route answers with a stub.
        self._tables = Http("ESPN", url.replace("/apis/site/v2/", "/apis/v2/"), contact)

    async def standings(self, league: str) -> tuple[Group, ...] | None:
        """Empty if ESPN has none for it, and None if it answers with something else."""
        body = await _get(self._tables, f"/{quote(league, safe='')}/standings", {})
        return () if body is None else read_standings(body)

    async def calendar(self, league: str) -> tuple[date, ...]:
        body = await _get(self._scores, _scoreboard(league), {})
        return () if body is None else read_calendar(body)

    async def day(self, league: str, day: date) -> list[Update]:
        for is_last_try in (False, True):  # a day's list can hold a blank event, which a second request fills
            if (body := await _get(self._scores, _scoreboard(league), {"dates": f"{day:%Y%m%d}"})) is None:
                return []
            if all(each.id for each in decode(body, _Scoreboard).events) and not _has_a_null(
                parse(body), "events"
            ):
                matches = read_matches(body, notes := ReplyNotes())
                if is_last_try or not notes.incomplete:
                    return matches
        raise FeedError(f"ESPN's list for {day} has a blank match")

    async def close(self) -> None:
        await self._scores.close()
        await self._tables.close()


def _scoreboard(league: str) -> str:
    return "/scorepanel" if league == RECENT else f"/{quote(league, safe='')}/scoreboard"


async def _get(http: Http, path: str, query: Query) -> bytes | None:
    reply = await http.get(path, query)
    return None if is_not_found(reply) else reply.content()
