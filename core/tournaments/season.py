"""What a feed says of one series' current season: its matches and its published standings."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import NamedTuple, Protocol

from core.cricket.match import Fixture, Format, Phase, Status, Update, Value
from core.identity.stages import VOID_MATCHES
from core.identity.topics import Competition, competition_of, series_of
from core.tournaments.table import Group

RECENT = "recent"  # in place of a league's id: every series' matches of the last few days

_KNOCKOUT = re.compile(r"final|qualifier|eliminator|challenger|knock.?out|play.?off", re.IGNORECASE)
_FRIENDLY = re.compile(r"warm.?up|practice|tour match", re.IGNORECASE)
_PROGRESS = {Phase.COMING: 0, Phase.LIVE: 1, Phase.OVER: 2}


class DayList(NamedTuple):
    """When a day's list was last read, and the ids of its matches."""

    at: float
    matches: tuple[str, ...]


class Season(Value, frozen=True, kw_only=True):
    """One league's calendar, matches and standings, as far as they have been read."""

    league: str  # the feed's id, which is `Fixture.series_id`
    known_as: Competition | None = None  # where the id alone says what it is
    calendar: tuple[date, ...] = ()
    days_read: dict[date, DayList] = {}  # noqa: RUF012
    matches: tuple[Update, ...] = ()  # by start
    standings: tuple[Group, ...] = ()  # only their names and rows
    calendar_at: float = 0
    standings_at: float = 0
    failing: bool = False  # the latest attempt to read it did not succeed

    @property
    def has_every_day(self) -> bool:
        return bool(self.calendar) and all(day in self.days_read for day in self.calendar)

    @property
    def competition(self) -> Competition | None:
        fixtures = (each.fixture for each in self.matches[:1])
        return next((competition_of(each) or series_of(each) for each in fixtures), self.known_as)

    @property
    def first_day(self) -> date | None:
        return min((*self.calendar[:1], *(each.fixture.days[0] for each in self.matches[:1])), default=None)

    @property
    def last_day(self) -> date | None:
        ends = (each.fixture.days[-1] for each in self.matches[-1:])
        return max((*self.calendar[-1:], *ends), default=None)

    @property
    def year(self) -> int:
        """In which it began; failing that, in which its standings were read."""
        return (self.first_day or datetime.fromtimestamp(self.standings_at, UTC)).year


class SeasonSource(Protocol):
    """Where seasons come from: the feed, or a cluster's crawler."""

    async def season(self, league: str, known: Season | None) -> Season | None:
        """As fresh as a few seconds allow. What is `known` from before a restart need not be read again."""

    async def close(self) -> None: ...


def is_knockout(match: Update) -> bool:
    return bool(_KNOCKOUT.search(match.fixture.stage))


def counts(match: Update) -> bool:
    """False for a friendly, and for a match that was called off to be played again."""
    put_off = match.status.result and match.status.result.postponed
    return not (put_off or match.fixture.id in VOID_MATCHES or _FRIENDLY.search(match.fixture.title))


def as_in_play(match: Update) -> Update:
    """The match with nothing that gives its result away."""
    return Update(match.fixture, Status(Phase.LIVE))


def in_order(matches: Iterable[Update]) -> list[Update]:
    return sorted(matches, key=lambda each: (each.fixture.start, each.fixture.number, each.fixture.id))


def merged(known: Iterable[Update], newer: Iterable[Update]) -> tuple[Update, ...]:
    """Each match once, in order. Any list can lag, so an entry that is behind replaces nothing."""
    matches = {each.fixture.id: each for each in known}
    for each in newer:
        if (was := matches.setdefault(each.fixture.id, each)) is each:
            continue
        resumed = not was.status.winner and _balls(each) > _balls(was)  # as for a super over
        if _PROGRESS[each.status.phase] >= _PROGRESS[was.status.phase] or resumed or not counts(was):
            matches[each.fixture.id] = each
    return tuple(in_order(matches.values()))


def _balls(match: Update) -> int:
    return sum(each.balls for each in match.scores)


def latest_end(fixture: Fixture) -> float:
    """When it is over by, unless it goes to a reserve day. No feed gives the time of a result."""
    hours = 11 if fixture.format in (Format.ONE_DAY, Format.MULTI_DAY) else 7
    return fixture.start.timestamp() + ((len(fixture.days) - 1) * 24 + hours) * 3600
