"""The score of a series between two sides."""

import re
from collections.abc import Iterable

from core.cricket.match import Fixture, Format, Phase, Team, Update, Value
from core.tournaments.season import counts, in_order

_OF_A_SERIES = re.compile(r"(?:\d+(?:st|nd|rd|th)|only) (?:\w+ )?(?:test|odi|t20i?)\b", re.IGNORECASE)


class SeriesScore(Value, frozen=True, kw_only=True):
    """Where a series in one format stands. The side that leads comes first."""

    teams: tuple[Team, Team]
    format: Format
    wins: tuple[int, int]
    played: int
    left: int | None  # None if its later fixtures are not known
    missing: int = 0  # earlier matches whose results are not known, so that `wins` may be short
    international: bool = False

    @property
    def decided(self) -> bool:
        """Whether the leader can no longer be caught."""
        return self.left is not None and self.wins[0] - self.wins[1] > self.left + self.missing


def is_bilateral(fixture: Fixture) -> bool:
    """Whether it is titled as a match of a series is, "2nd ODI", and not as a tournament's, "2nd Match"."""
    return bool(_OF_A_SERIES.match(fixture.title))


def series_scores(matches: Iterable[Update], *, all_known: bool) -> list[SeriesScore]:
    """One for each pair of sides and format, in the order that they began. A tour can have several."""
    series: dict[tuple[frozenset[str], Format], list[Update]] = {}
    for each in in_order(filter(counts, matches)):
        sides = frozenset(team.id for team in each.fixture.teams)
        series.setdefault((sides, each.fixture.format), []).append(each)
    return [_score(each, all_known) for each in series.values()]


def _score(matches: list[Update], all_known: bool) -> SeriesScore:
    over = [each for each in matches if each.status.phase is Phase.OVER]
    winners = [each.status.winner.id for each in over if each.status.winner]
    leader, other = sorted(matches[0].fixture.teams, key=lambda team: -winners.count(team.id))
    return SeriesScore(
        teams=(leader, other),
        format=matches[0].fixture.format,
        wins=(winners.count(leader.id), winners.count(other.id)),
        played=len(over),
        left=len(matches) - len(over) if all_known else None,
        missing=max(max(each.fixture.number for each in matches) - len(matches), 0),
        international=matches[0].fixture.international,
    )
