"""Who did best in a match, an innings or a day, and what a day's play came to."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from core.cricket.match import Batting, Bowling, Fixture, Format, Player, Team, Value
from core.cricket.scorecard import DayStart, Innings, Scorecard

# Each side's best batter and bowler are named, and a second of each who did this well.
_SECOND_RUNS = {Format.T20: 30, Format.HUNDRED: 30, Format.ONE_DAY: 50, Format.MULTI_DAY: 50}
_SECOND_WICKETS = 3
FIRST_BALL = DayStart(day=1, innings=1)

T = TypeVar("T")


class Knock(Value, frozen=True):
    """One batter's innings."""

    batting: Batting
    not_out: bool = False


class Performers(Value, frozen=True):
    """One side's best batters and bowlers, the best first, each with the figures of one innings."""

    team: Team
    batters: tuple[Knock, ...] = ()
    bowlers: tuple[Bowling, ...] = ()


class DayOfPlay(Value, frozen=True, kw_only=True):
    """What both sides did in one day."""

    runs: int = 0
    wickets: int = 0
    balls: int = 0
    performers: tuple[Performers, ...] = ()


def best_performers(
    fixture: Fixture, card: Scorecard, since: DayStart = FIRST_BALL
) -> tuple[Performers, ...]:
    """For each side that has any, the one that batted first leading. Super overs do not count."""
    knocks: dict[Team, list[Knock]] = {}
    spells: dict[Team, list[Bowling]] = {}
    sides = {team.id: team for team in fixture.teams}
    for innings in _played_since(card, since):
        if fixture.format.is_super_over(innings.number) or not _has_every_figure(innings):
            continue
        earlier = since.wickets if innings.number == since.innings else 0
        gone = {fall.dismissal.player.id for fall in innings.falls[:earlier] if fall.dismissal}
        dismissals = (fall.dismissal for fall in innings.falls[earlier:] if fall.dismissal)
        takers = {each.bowler.id for each in dismissals if each.bowler}
        knocks.setdefault(sides.get(innings.team.id, innings.team), []).extend(
            Knock(each, innings.is_not_out(key))
            for key, each in innings.batters.items()
            if each.runs and key not in gone
        )
        spells.setdefault(fixture.opponent(innings.team), []).extend(
            each for key, each in innings.bowlers.items() if each.wickets and (key in takers or not earlier)
        )
    found = (
        Performers(
            team,
            _best_batters(knocks.get(team, []), _SECOND_RUNS[fixture.format]),
            _best_bowlers(spells.get(team, [])),
        )
        for team in dict.fromkeys((*knocks, *spells))
    )
    return tuple(each for each in found if each.batters or each.bowlers)


def day_of_play(fixture: Fixture, card: Scorecard, start: DayStart) -> DayOfPlay | None:
    """None if an innings is missing from the card, or a correction has taken it behind the day's start."""
    played = [each for each in card if each.number >= start.innings]
    if not played or len(played) != played[-1].number - start.innings + 1:
        return None
    day = DayOfPlay(
        runs=sum(each.runs for each in played) - start.runs,
        wickets=sum(each.wickets for each in played) - start.wickets,
        balls=sum(each.balls for each in played) - start.balls,
        performers=best_performers(fixture, card, start),
    )
    return day if min(day.runs, day.wickets, day.balls) >= 0 else None


def _played_since(card: Scorecard, start: DayStart) -> Iterable[Innings]:
    return (each for each in card if (each.number, each.balls) > (start.innings, start.balls))


def _has_every_figure(innings: Innings) -> bool:
    """If the total has gone on without the balls, the players' figures have stopped short."""
    return bool(innings.bowler) or sum(each.balls for each in innings.bowlers.values()) >= innings.balls


def _best_batters(knocks: list[Knock], second_runs: int) -> tuple[Knock, ...]:
    ranked = sorted(knocks, key=lambda each: (-each.batting.runs, each.batting.balls))
    return _top_two(ranked, lambda each: each.batting.player, lambda each: each.batting.runs >= second_runs)


def _best_bowlers(spells: list[Bowling]) -> tuple[Bowling, ...]:
    ranked = sorted(spells, key=lambda each: (-each.wickets, each.runs))
    return _top_two(ranked, lambda each: each.player, lambda each: each.wickets >= _SECOND_WICKETS)


def _top_two(
    ranked: list[T], player_of: Callable[[T], Player], good_enough: Callable[[T], bool]
) -> tuple[T, ...]:
    others = [each for each in ranked if player_of(each).id != player_of(ranked[0]).id and good_enough(each)]
    return (*ranked[:1], *others[:1])
