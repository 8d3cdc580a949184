"""The features of a multi-day match: who would win it given time, whether there is time, and the total."""

from itertools import accumulate
from math import exp, log, sqrt
from typing import NamedTuple

from core.cricket.scorecard import Innings, Scorecard, balls_bowled, lead, time_of
from predictor.multi_day.time_left import time_left
from predictor.regression.features import Features
from predictor.regression.matchup import Effect, Matchup, combined, weighted

# The share of a side's runs, and of its time at the crease, that is left after each wicket.
_BATTING_LEFT = (1.0, 0.89, 0.77, 0.64, 0.51, 0.39, 0.28, 0.19, 0.11, 0.045, 0.0)
_WEAR = (1.0, 1.0, 0.88, 0.78)  # how long each innings lasts, against the first
# This match's own rates are blended with the ratings', which count for so many wickets and balls.
_PRIOR_WICKETS, _PRIOR_BALLS = 80, 1000
_RATINGS_SHARE = 0.6  # of the gap between two sides' ratings that tells in a match
_HURRIED = 1.1  # how much faster a side scores when it is after a win
_SMOOTHING_BALLS = 8
_FASTEST_FALLS = 1.4  # times the expected rate of wickets


class _Batting(NamedTuple):
    """What a side is expected to have left in it."""

    balls: float
    runs: float
    wickets: int
    rate: float  # runs a ball


class MatchFeatures(NamedTuple):
    """For the side that is batting."""

    ahead: Features  # whether it would win, were there no limit on time
    we_finish: Features  # if so, whether it has the time to
    they_finish: Features  # and if not, whether the other side has
    total: Features
    bowl_out: tuple[
        float, float
    ]  # the most that our chance, and theirs, of taking the wickets in time can be


def runs_ahead(card: Scorecard) -> int:
    """The batting side's lead. A target gives it even when the card lacks the earlier innings."""
    innings = card[-1]
    return innings.runs - innings.target + 1 if innings.number == 4 and innings.target else lead(card)


def with_coming_chase(card: Scorecard, matchup: Matchup) -> Scorecard:
    """Once the third innings has set a target, the card of the fourth before its first ball."""
    last = card[-1]
    if last.number != 3 or not last.closure or lead(card) < 0:
        return card
    return (*card, Innings(number=4, team=matchup.fixture.opponent(last.team), target=lead(card) + 1))


def match_features(card: Scorecard, matchup: Matchup, *, rated: bool = True) -> MatchFeatures:
    """Unless `rated`, the two sides are taken to be equals on neutral ground."""
    innings, number, ahead = card[-1], card[-1].number, runs_ahead(card) - 0.5
    usual_runs, usual_wickets = matchup.rates[0]
    us, them = matchup.sides(innings.team)
    ours, theirs = us.against(them), them.against(us)
    wickets = 10 if innings.closure and number < 3 else min(innings.wickets, 10)
    not_out = [each.batting for each in matchup.batters(innings)[1]]
    shares = [0.8**place for place in range(len(not_out))]
    present = combined(us.batting, weighted(not_out, shares, sum(shares) or 1), them.bowling, them.bowlers)

    falls_due = sum(
        each.balls * usual_wickets * exp((ours if each.team.id == us.team.id else theirs).wickets) / wear
        for each, wear in zip(card, _WEAR, strict=False)
    )
    lasting = (falls_due + _PRIOR_WICKETS) / (sum(each.wickets for each in card) + _PRIOR_WICKETS)
    # Like every feature that is free to take either sign, the pace leaves out this innings' runs.
    earlier = card[:-1]
    pace = (sum(each.runs for each in earlier) + _PRIOR_BALLS * usual_runs) / (
        balls_bowled(earlier) + _PRIOR_BALLS
    )

    def batting(edge: Effect, innings_left: float, wickets_left: int) -> _Batting:
        share = _RATINGS_SHARE * rated
        balls = innings_left * 10 / usual_wickets * lasting * exp(-share * edge.wickets)
        rate = pace * exp(share * edge.runs)
        return _Batting(balls, balls * rate, wickets_left, rate)

    now = batting(present, _BATTING_LEFT[wickets] * _WEAR[number - 1], 10 - wickets)
    again = batting(ours, sum(_WEAR[number + 1 :: 2]), 10 * (number < 3))
    we = _Batting(now.balls + again.balls, now.runs + again.runs, now.wickets + again.wickets, again.rate)
    they = batting(theirs, sum(_WEAR[number::2]), 10 * len(_WEAR[number::2]))

    size, time = we.runs + they.runs + 10, time_left(card, matchup.fixture)
    margin = (ahead + we.runs - they.runs) / sqrt(size) / 10
    cover = log((max(ahead, 0) + we.runs + 5) / (max(-ahead, 0) + they.runs + 5)) * (size / 250) ** 0.3
    progress = (number - 1 + wickets / 10) / 4
    pitch = {"lasting": log(lasting), "level of wickets": log(usual_wickets)}
    settled = sum(1 - exp(-innings.batters[key].balls / 30) for key in innings.crease if not innings.closure)
    slack = log((time + 60) / (we.balls + they.balls + 60))
    return MatchFeatures(
        ahead=Features(
            {"home": us.home * rated, "second innings": number == 2, "batting left": _BATTING_LEFT[wickets]},
            {"margin": margin, "cover": cover, "lead": ahead, "set": settled},
            {},
            2 * progress if number < 3 else wickets / 10,
            now.runs,
        ),
        we_finish=_finish(we, they, ahead, margin, time, pitch, progress),
        they_finish=_finish(they, we, -ahead, -margin, time, pitch, progress),
        total=Features(
            pitch
            | {f"innings {each}": number == each for each in (2, 3, 4)}
            | {
                "shortage": min(slack, 0),
                "time to be bowled out": min(log((time + 30) / (now.balls + 30)), 0.5),
                "batting left": _BATTING_LEFT[wickets],
                "lead to declare on": (ahead - innings.runs) * (number == 3),
                "batters' runs": present.runs,
                "batters' wickets": present.wickets,
                "home": us.home,
            },
            {"scoring": log((innings.runs + 60) / (innings.balls * we.rate + 60)), "set": settled},
            {"wickets": wickets},
            progress,
            min(now.runs, 1.3 * time * now.rate),
        ),
        bowl_out=(_bowl_out(they, time), _bowl_out(we, time)) if time_of(card) else (1, 1),
    )


def _bowl_out(side: _Batting, time: int) -> float:
    """The chance that a side is all out in time, if wickets fall at random and fast.

    It caps the regression, which has seen too few last hours to know that seven do not fall in ten overs.
    """
    if not side.wickets:
        return 1
    due = _FASTEST_FALLS * side.wickets * (time + _SMOOTHING_BALLS) / side.balls
    return 1 - exp(-due) * sum(
        accumulate(range(1, side.wickets), lambda term, n: term * due / n, initial=1.0)
    )


def _finish(
    side: _Batting,
    other: _Batting,
    ahead: float,
    margin: float,
    time: int,
    pitch: dict[str, float],
    progress: float,
) -> Features:
    """Whether `side` has the time both to bowl the other out and to make the runs."""
    to_score = (
        max(other.runs - ahead, 0) / side.rate / _HURRIED + _SMOOTHING_BALLS
        if side.wickets
        else _SMOOTHING_BALLS
    )
    allowed = time + _SMOOTHING_BALLS
    return Features(
        pitch | {"chasing": not other.wickets, "wickets to take": sqrt(other.wickets)},
        {
            "time over need": log(allowed / (other.balls + to_score)),
            "time to score": min(log(allowed / to_score), 0.5),
            "margin": max(min(margin, 3), -3),
            "margin behind": max(min(margin, 0), -3),
        },
        {},
        progress,
        0,
    )
