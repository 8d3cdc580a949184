"""What stands out in a match, on the side that the forecast favours."""

from collections.abc import Iterable, Iterator
from math import copysign, sqrt

from core.cricket.forecast import Factor, Forecast, Reason
from core.cricket.match import Format
from core.cricket.scorecard import Innings, Scorecard
from core.engine.rules.overs import SEGMENT_OVERS
from predictor.regression.limited import LimitedOvers, lately
from predictor.regression.matchup import Matchup, RatedSide
from predictor.situation import balls_left, with_terms

_MOST_REASONS = 2
_OF_WICKETS = (Factor.COLLAPSE, Factor.WICKETS_DOWN, Factor.WICKETS_IN_HAND)
# When nothing stands out, these serve: they are true however slight, as "scoring freely" would not be.
_PLAIN = (*_OF_WICKETS, Factor.ASKING_RATE, Factor.ASKING_RATE_A_BALL, Factor.STRONGER_SIDE, Factor.AT_HOME)
_SLIGHT = 0.25
_TIME_SHORT = 900  # balls
# How far from even a chance must be for a reason to explain it, and for a side to be called the better.
_LEANING, _CLEARLY_LEANING = 0.03, 0.08
_WELL_SET = {Format.T20: 35, Format.HUNDRED: 30, Format.ONE_DAY: 45, Format.MULTI_DAY: 50}  # runs

# How strongly, and which way: above 0 is for the batting side. From 1 either way it stands out.
_Weighed = tuple[float, Reason]


def in_limited_overs(featurise: LimitedOvers, card: Scorecard, forecast: Forecast) -> tuple[Reason, ...]:
    matchup, lean = featurise.matchup, forecast.win - 0.5
    if not card:
        return _chosen(_sides(*matchup.sides(matchup.fixture.teams[0]), 1), lean)
    innings, match_format = (with_terms(card) or card)[-1], matchup.match_format
    us, them = matchup.sides(innings.team)
    left = 0 if innings.closure else balls_left(innings, match_format)
    found = list(_sides(us, them, 1 if innings.number == 1 else 0.8 * left / match_format.ball_limit))
    if left and innings.number == 1:
        factor = Factor.HIGH_SCORING_GROUND if matchup.ground.runs > 0 else Factor.LOW_SCORING_GROUND
        # A good pitch raises the total and lowers its worth, so it is a reason on neither side.
        weight = 13 * abs(matchup.ground.runs) * left / match_format.ball_limit
        found.append((copysign(weight, lean), Reason(factor)))
    if left:
        found += [*_batting(innings, match_format), *_course(featurise, innings, us, them)]
    return _chosen(found, lean)


def in_multi_day(matchup: Matchup, card: Scorecard, forecast: Forecast, time_left: int) -> tuple[Reason, ...]:
    if card and forecast.draw > 0.5:
        return (Reason(Factor.TIME_SHORT),) if time_left < _TIME_SHORT else ()
    sides = matchup.sides(card[-1].team if card else matchup.fixture.teams[0])
    found = list(_sides(*sides, 1 if len(card) < 3 else 0))
    if card and not card[-1].closure:
        found += _batting(card[-1], matchup.match_format)
        if card[-1].number == 4 and card[-1].wickets >= 5:
            found.append((-card[-1].wickets / 3, Reason(Factor.WICKETS_DOWN, card[-1].wickets)))
    return _chosen(found, forecast.win - (1 - forecast.draw) / 2)


def _chosen(found: Iterable[_Weighed], lean: float) -> tuple[Reason, ...]:
    leaning = [
        (weight, reason)
        for weight, reason in found
        if weight * lean > 0
        and abs(lean) >= (_CLEARLY_LEANING if reason.factor is Factor.STRONGER_SIDE else _LEANING)
    ]
    telling = [each for each in leaning if abs(each[0]) >= 1]
    telling = telling or [each for each in leaning if abs(each[0]) >= _SLIGHT and each[1].factor in _PLAIN]
    by_subject: dict[str, Reason] = {}
    for _, reason in sorted(telling, key=lambda each: -abs(each[0])):
        subject = "wickets" if reason.factor in _OF_WICKETS else reason.name or reason.factor
        by_subject.setdefault(subject, reason)
    return tuple(by_subject.values())[:_MOST_REASONS]


def _sides(us: RatedSide, them: RatedSide, weight: float) -> Iterator[_Weighed]:
    ours, theirs = us.against(them), them.against(us)
    gap = ours.runs - theirs.runs - 0.4 * (ours.wickets - theirs.wickets)
    yield (
        weight * max(min(gap / 0.14, 1.9), -1.9),
        Reason(Factor.STRONGER_SIDE, name=(us if gap > 0 else them).team.name),
    )
    yield weight * 1.05 * us.home, Reason(Factor.AT_HOME, name=(us if us.home > 0 else them).team.name)


def _batting(innings: Innings, match_format: Format) -> Iterator[_Weighed]:
    if innings.crease:
        best = max((innings.batters[key] for key in innings.crease), key=lambda each: each.runs)
        if best.runs >= _WELL_SET[match_format]:
            yield (
                1 + best.runs / _WELL_SET[match_format],
                Reason(Factor.SET_BATTER, best.runs, best.player.short),
            )
    since = innings.balls - SEGMENT_OVERS * match_format.balls_per_over
    lost = sum(1 for each in innings.falls if each.dismissal and each.balls > since)
    if lost >= (3 if match_format in (Format.T20, Format.HUNDRED) else 2):
        yield -0.8 * lost, Reason(Factor.COLLAPSE, lost)


def _course(featurise: LimitedOvers, innings: Innings, us: RatedSide, them: RatedSide) -> Iterator[_Weighed]:
    match_format, edge = featurise.matchup.match_format, us.against(them)
    falls_due = min(featurise.par.over_the_last(innings.balls, innings, edge)[1], 7)
    spared = 1.2 * (falls_due - innings.wickets) / sqrt(falls_due + 1)
    if spared > 0 and innings.wickets <= 4:
        yield spared, Reason(Factor.WICKETS_IN_HAND, 10 - innings.wickets)
    elif innings.wickets >= 3:
        yield min(spared, 0) - (innings.wickets >= 8), Reason(Factor.WICKETS_DOWN, innings.wickets)
    if innings.bowler and len(innings.overs) >= SEGMENT_OVERS:
        runs, balls = lately(innings, SEGMENT_OVERS, match_format)
        due = featurise.par.over_the_last(balls, innings, edge)[0]
        # An unchanged total across overs means that they went unseen, not that they were maidens.
        if len(set(innings.overs[-SEGMENT_OVERS - 1 :])) > 3:
            yield (
                (runs - due) / sqrt(due + 1) / 2,
                Reason(Factor.SURGE if runs > due else Factor.SQUEEZE, runs),
            )
    if innings.target:
        rate = (innings.target - innings.runs) / balls_left(innings, match_format)
        ease = 1 - rate * match_format.ball_limit / featurise.par.total(edge)
        reason = (
            Reason(Factor.ASKING_RATE_A_BALL, rate)
            if match_format is Format.HUNDRED
            else Reason(Factor.ASKING_RATE, 6 * rate)
        )
        yield max(min(6 * ease, 2.5), -4), reason
