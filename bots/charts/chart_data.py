"""What the chart shows, as numbers and words. Innings lie end to end on one axis, measured in balls."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from bots.wording import figures
from bots.wording.forecasts import chances
from core.cricket.forecast import Forecast
from core.cricket.match import Fixture, Format, Score, Team
from core.cricket.scorecard import Innings
from core.engine.events import Event
from core.engine.facts.match import InningsEnd, Paused, TossWon
from core.engine.facts.overs import OverForecast, OverScore
from core.engine.rules.overs import SEGMENT_OVERS
from core.engine.state import MatchState

_NARROWEST = 0.24  # of all the balls shown: room for a short innings' title
_GAP = 0.04
# More than this in one over and none in the next is a total caught up with after overs unseen.
_LEAP = 18


class Point(NamedTuple):
    balls: int
    runs: int


class ForecastPoint(NamedTuple):
    """A forecast, and the score that it was made at; before the first ball there is none."""

    score: Score | None
    side: Team
    forecast: Forecast


class InningsSpan(NamedTuple):
    """One innings and its place on the axis."""

    score: Score
    start: float
    width: float
    worm: list[Point]
    wickets: list[Point]
    totals: list[tuple[int, Forecast]]  # by the ball that each was made at
    ended: bool  # and not just cut short by rain or time


class Chance(NamedTuple):
    at: float
    first: float  # that the fixture's first side wins
    draw: float = 0.0


class ChartData(NamedTuple):
    fixture: Fixture
    headline: str
    notes: tuple[str, ...]
    stretches: list[InningsSpan]
    chances: list[Chance]
    chance_title: str
    chance_note: str

    @property
    def length(self) -> float:
        """Of the axis, in balls."""
        return self.stretches[-1].start + self.stretches[-1].width


def chart_data_of(state: MatchState) -> ChartData:
    fixture = state.fixture
    calls = sorted(
        filter(None, (_call(each, fixture) for each in state.ledger.standing())),
        key=lambda call: (call.score.innings, call.score.balls) if call.score else (0, 0),
    )
    stretches = list(_stretches(state, calls))
    starts = {each.score.innings: each.start for each in stretches}
    calls = [each for each in calls if not each.score or each.score.innings in starts]
    line = [_chance(each, starts, fixture) for each in calls]
    if line and stretches and (ending := _ending(state, stretches[-1])):
        line.append(ending)
    caption = ("Win chance", "")
    if calls and not (state.finished and len(line) > 1):
        score, side, forecast = calls[-1]
        when = f"at {figures.scoreline(score, fixture.format)}" if score else "at the toss"
        caption = (chances(forecast, side, fixture), f"As it stood {when}")
    return ChartData(fixture, _headline(state), _notes(state), stretches, line, *caption)


def _headline(state: MatchState) -> str:
    return (state.finished and state.status.summary) or figures.versus(state.fixture)


def _notes(state: MatchState) -> tuple[str, ...]:
    fixture, match_format = state.fixture, state.fixture.format
    begun = tuple(each.score for each in state.card if each.at)
    about = figures.dotted(figures.short_versus(fixture) * state.finished, figures.occasion(fixture))
    if not begun:
        return figures.lines(about, "No ball was bowled" if state.finished else "No ball has been bowled yet")
    chase = state.card[-1].score
    need = "" if state.finished else figures.need(chase)
    return figures.lines(
        figures.dotted(about, need and f"{chase.team.short} {need}"),
        *figures.totals(begun, match_format)[1:],
        "From scores alone, so wickets are placed roughly" * state.score_only,
    )


def _call(event: Event, fixture: Fixture) -> ForecastPoint | None:
    match event:
        case Event(fact=TossWon(forecast=Forecast() as forecast)):
            return ForecastPoint(None, fixture.teams[0], forecast)
        case Event(fact=Paused(), score=Score(closure=closure)) if closure:
            return None  # its forecast may be for the side about to bat, and the innings' end has one
        case Event(
            fact=OverForecast(forecast=forecast)
            | InningsEnd(forecast=forecast)
            | OverScore(forecast=forecast)
            | Paused(forecast=forecast),
            score=Score() as score,
        ) if forecast:
            return ForecastPoint(score, score.team, forecast)
    return None


def _stretches(state: MatchState, calls: list[ForecastPoint]) -> Iterator[InningsSpan]:
    match_format = state.fixture.format
    shown = [each for each in state.card if each.at and not match_format.is_super_over(each.number)]
    widths = [_width(each, match_format, state.finished) for each in shown]
    start = 0.0
    for innings, natural in zip(shown, widths, strict=True):
        width = max(natural, _NARROWEST * sum(widths))
        totals = [
            (score.balls, forecast)
            for score, _, forecast in calls
            if score and score.innings == innings.number and forecast.total and not score.closure
        ]
        wickets = [Point(each.balls, each.runs) for each in innings.falls]
        ended = bool(innings.closure or (state.finished and state.status.winner))
        yield InningsSpan(innings.score, start, width, _worm(innings, match_format), wickets, totals, ended)
        start += width + _GAP * sum(widths)


def _width(innings: Innings, match_format: Format, finished: bool) -> int:
    """The balls bowled, and while the innings lasts those still to come."""
    segment = SEGMENT_OVERS * match_format.balls_per_over
    bowled = max(-(-innings.balls // segment), 1) * segment
    return bowled if finished or innings.closure else max(bowled, innings.ball_limit)


def _worm(innings: Innings, match_format: Format) -> list[Point]:
    """The total after each over that was seen, at each wicket, and now."""
    ends = (Point(over * match_format.balls_per_over, runs) for over, runs in enumerate(innings.overs, 1))
    points = [Point(0, 0)]
    for runs, group in groupby(ends, key=lambda each: each.runs):
        level = list(group)
        points += level[-1:] if runs - points[-1].runs > _LEAP else level
    falls = (Point(each.balls, each.runs) for each in innings.falls)
    return sorted({*points, *falls, Point(innings.balls, innings.runs)})


def _chance(call: ForecastPoint, starts: dict[int, float], fixture: Fixture) -> Chance:
    win, draw = call.forecast.win, call.forecast.draw
    at = starts[call.score.innings] + call.score.balls if call.score else 0
    return Chance(at, win if call.side.id == fixture.teams[0].id else 1 - win - draw, draw)


def _ending(state: MatchState, last: InningsSpan) -> Chance | None:
    """The certainty that the innings shown ended in; a tie or a washout has none."""
    match_format, winner, at = state.fixture.format, state.status.winner, last.start + last.score.balls
    if not state.finished or match_format.is_super_over(state.card[-1].number):
        return None
    if winner:
        return Chance(at, float(winner.id == state.fixture.teams[0].id))
    return (
        Chance(at, 0, 1)
        if match_format is Format.MULTI_DAY and "draw" in state.status.summary.lower()
        else None
    )
