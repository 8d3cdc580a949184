"""What the chart shows, as numbers and words. Innings lie end to end on one axis, measured in balls."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from bots.charts.finish_data import FinishPoint, finish_of
from bots.wording import charts as words
from bots.wording.forecasts import chances
from core.cricket.forecast import Forecast
from core.cricket.match import Fixture, Format, Score, Team
from core.cricket.result import Outcome
from core.cricket.scorecard import Innings
from core.engine.events import Event
from core.engine.facts.match import InningsEnd, Paused, TossWon
from core.engine.facts.overs import OverForecast, OverScore
from core.engine.rules.overs import SEGMENT_OVERS
from core.engine.state import MatchState

_NARROWEST = 0.24  # of all the balls shown: room for a short innings' title
_GAP = 0.04
# After a gap in the feed, one over gets all the runs that were missed. A jump of more than this, followed
# by overs with no runs, is taken for that, and drawn as a slope.
_LEAP = 18


class Point(NamedTuple):
    """The score at one moment of an innings."""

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
    over_runs: list[int | None]  # off each over, finished or not; None for one that the feed missed
    totals: list[tuple[int, Forecast]]  # by the ball that each was made at
    ended: bool  # and not just cut short by rain or time


class Chance(NamedTuple):
    """One point on the line of win chances."""

    at: float
    first: float  # that the fixture's first side wins
    draw: float = 0.0


class ChartData(NamedTuple):
    """All that one chart shows."""

    fixture: Fixture
    headline: str
    notes: tuple[str, ...]
    spans: list[InningsSpan]
    chances: list[Chance]
    chance_title: str
    chance_note: str
    finish: list[FinishPoint]

    @property
    def length(self) -> float:
        """Of the axis, in balls."""
        return self.spans[-1].start + self.spans[-1].width


def chart_data_of(state: MatchState) -> ChartData:
    fixture = state.fixture
    told = list(filter(None, (_forecast_point(each, fixture) for each in state.ledger.standing())))
    # Where both have a moment, the forecast that chats were told is shown: it knows of a break in play.
    moments = {_moment(each) for each in told}
    forecasts = sorted([*told, *(it for it in _logged(state) if _moment(it) not in moments)], key=_moment)
    spans = list(_spans(state, forecasts))
    starts = {each.score.innings: each.start for each in spans}
    forecasts = [each for each in forecasts if not each.score or each.score.innings in starts]
    line = [_chance(each, starts, fixture) for each in forecasts]
    if line and spans and (ending := _ending(state, spans[-1])):
        line.append(ending)
    caption = (words.chance_title(), "")
    if forecasts and not (state.finished and len(line) > 1):
        score, side, forecast = forecasts[-1]
        caption = (chances(forecast, side, fixture), words.as_it_stood(score, fixture.format))
    return ChartData(
        fixture=fixture,
        headline=words.headline(state),
        notes=words.notes(state),
        spans=spans,
        chances=line,
        chance_title=caption[0],
        chance_note=caption[1],
        finish=finish_of(state),
    )


def _moment(point: ForecastPoint) -> tuple[int, ...]:
    score = point.score
    return (score.innings, score.balls, score.runs, score.wickets) if score else ()


def _logged(state: MatchState) -> Iterator[ForecastPoint]:
    """The chance after each over, and after each ball of a close finish."""
    scores = {each.number: each.score for each in state.card}
    for each in state.chances:
        if latest := scores.get(each.innings):
            score = replace(latest, runs=each.runs, wickets=each.wickets, balls=each.balls, closure=None)
            yield ForecastPoint(score, score.team, Forecast(each.win, draw=each.draw))


def _forecast_point(event: Event, fixture: Fixture) -> ForecastPoint | None:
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


def _spans(state: MatchState, forecasts: list[ForecastPoint]) -> Iterator[InningsSpan]:
    match_format = state.fixture.format
    shown = [each for each in state.card if each.at and not match_format.is_super_over(each.number)]
    widths = [_width(each, match_format, state.finished) for each in shown]
    start = 0.0
    for innings, natural in zip(shown, widths, strict=True):
        width = max(natural, _NARROWEST * sum(widths))
        totals = [
            (score.balls, forecast)
            for score, _, forecast in forecasts
            if score and score.innings == innings.number and forecast.total and not score.closure
        ]
        wickets = [Point(each.balls, each.runs) for each in innings.falls]
        ended = bool(innings.closure or (state.finished and state.status.winner))
        seen = {each.balls for each in state.chances if each.innings == innings.number}
        ends = _over_ends(innings, match_format, seen)
        yield InningsSpan(
            score=innings.score,
            start=start,
            width=width,
            worm=sorted({*ends, *wickets, Point(innings.balls, innings.runs)}),
            wickets=wickets,
            over_runs=_over_runs(innings, match_format, ends),
            totals=totals,
            ended=ended,
        )
        start += width + _GAP * sum(widths)


def _width(innings: Innings, match_format: Format, finished: bool) -> int:
    """The balls bowled, and while the innings lasts those still to come."""
    segment = SEGMENT_OVERS * match_format.balls_per_over
    bowled = max(-(-innings.balls // segment), 1) * segment
    return bowled if finished or innings.closure else max(bowled, innings.ball_limit)


def _over_ends(innings: Innings, match_format: Format, seen: set[int]) -> list[Point]:
    """The total at the start, and after each over that was not missed. Those ending on `seen` were not."""
    ends = (Point(over * match_format.balls_per_over, runs) for over, runs in enumerate(innings.overs, 1))
    points = [Point(0, 0)]
    for runs, group in groupby(ends, key=lambda each: each.runs):
        level = list(group)
        missed = runs - points[-1].runs > _LEAP and level[0].balls not in seen
        points += level[-1:] if missed else level
    return points


def _over_runs(innings: Innings, match_format: Format, ends: list[Point]) -> list[int | None]:
    known, length = dict(ends), match_format.balls_per_over
    totals = [known.get(over * length) for over in range(len(innings.overs) + 1)]
    if innings.balls % length or innings.runs > ends[-1].runs:
        totals.append(innings.runs)
    return [None if was is None or now is None else max(now - was, 0) for was, now in pairwise(totals)]


def _chance(point: ForecastPoint, starts: dict[int, float], fixture: Fixture) -> Chance:
    win, draw = point.forecast.win, point.forecast.draw
    at = starts[point.score.innings] + point.score.balls if point.score else 0
    return Chance(at, win if point.side.id == fixture.teams[0].id else 1 - win - draw, draw)


def _ending(state: MatchState, last: InningsSpan) -> Chance | None:
    """The line's last point, where the result is certain. A tie or a washout has none."""
    match_format, winner, at = state.fixture.format, state.status.winner, last.start + last.score.balls
    if not state.finished or match_format.is_super_over(state.card[-1].number):
        return None
    if winner:
        return Chance(at, float(winner.id == state.fixture.teams[0].id))
    return Chance(at, 0, 1) if state.status.outcome is Outcome.DRAW else None
