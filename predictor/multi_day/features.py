"""The features of a multi-day match: who would win it given time, whether there is time, and the total."""

from itertools import accumulate
from math import exp, log, sqrt
from typing import NamedTuple

from core.cricket.scorecard import Innings, Scorecard, balls_bowled, lead, time_of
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


class ResultFeatures(NamedTuple):
    """For the side that is batting."""

    ahead: Features  # whether it would win, were there no limit on time
    we_finish: Features  # if so, whether it has the time to
    they_finish: Features  # and if not, whether the other side has
    bowl_out: tuple[float, float]  # caps on our chance, and theirs, of taking the wickets in time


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


class MatchPosition:
    """How a match stands, for the side that is batting."""

    def __init__(self, card: Scorecard, matchup: Matchup, time_left: int) -> None:
        self._innings = innings = card[-1]
        self._ahead, self._time = runs_ahead(card) - 0.5, time_left
        self._by_clock = time_of(card) is not None
        self._wickets = 10 if innings.closure and innings.number < 3 else min(innings.wickets, 10)
        self._progress = (innings.number - 1 + self._wickets / 10) / 4
        self._settled = sum(
            1 - exp(-innings.batters[key].balls / 30) for key in innings.crease if not innings.closure
        )

        us, them = matchup.sides(innings.team)
        self._home, self._ours, self._theirs = us.home, us.against(them), them.against(us)
        not_out = [each.batting for each in matchup.batters(innings)[1]]
        shares = [0.8**place for place in range(len(not_out))]
        batters = weighted(not_out, shares, sum(shares) or 1)
        self._present = combined(us.batting, batters, them.bowling, them.bowlers)

        usual_runs, usual_wickets = matchup.rates[0]
        falls_due = usual_wickets * sum(
            each.balls * exp((self._ours if each.team.id == us.team.id else self._theirs).wickets) / wear
            for each, wear in zip(card, _WEAR, strict=False)
        )
        lasting = (falls_due + _PRIOR_WICKETS) / (sum(each.wickets for each in card) + _PRIOR_WICKETS)
        self._pitch = {"lasting": log(lasting), "level of wickets": log(usual_wickets)}
        self._innings_balls = 10 / usual_wickets * lasting
        # The pace leaves out this innings' runs, or one more run could count against the side.
        earlier_runs, earlier_balls = sum(each.runs for each in card[:-1]), balls_bowled(card[:-1])
        self._pace = (earlier_runs + _PRIOR_BALLS * usual_runs) / (earlier_balls + _PRIOR_BALLS)

    def result(self, *, rated: bool = True) -> ResultFeatures:
        """Unless `rated`, the two sides are taken to be equals on neutral ground."""
        now, we, they = self._to_come(rated)
        number, ahead, time = self._innings.number, self._ahead, self._time
        size = we.runs + they.runs + 10
        margin = (ahead + we.runs - they.runs) / sqrt(size) / 10
        cover = log((max(ahead, 0) + we.runs + 5) / (max(-ahead, 0) + they.runs + 5)) * (size / 250) ** 0.3
        free = {"home": self._home * rated, "second innings": number == 2}
        return ResultFeatures(
            ahead=Features(
                free | {"batting left": _BATTING_LEFT[self._wickets]},
                {"margin": margin, "cover": cover, "lead": ahead, "set": self._settled},
                {},
                2 * self._progress if number < 3 else self._wickets / 10,
                now.runs,
            ),
            we_finish=self._finish(we, they, ahead, margin),
            they_finish=self._finish(they, we, -ahead, -margin),
            bowl_out=(_bowl_out(they, time), _bowl_out(we, time)) if self._by_clock else (1, 1),
        )

    def total(self) -> Features:
        now, we, they = self._to_come(rated=True)
        innings, time = self._innings, self._time
        free = {f"innings {each}": float(innings.number == each) for each in (2, 3, 4)} | {
            "shortage": min(log((time + 60) / (we.balls + they.balls + 60)), 0),
            "time to be bowled out": min(log((time + 30) / (now.balls + 30)), 0.5),
            "batting left": _BATTING_LEFT[self._wickets],
            "lead to declare on": (self._ahead - innings.runs) * (innings.number == 3),
            "batters' runs": self._present.runs,
            "batters' wickets": self._present.wickets,
            "home": self._home,
        }
        rising = {"scoring": log((innings.runs + 60) / (innings.balls * we.rate + 60)), "set": self._settled}
        guess = min(now.runs, 1.3 * time * now.rate)
        return Features(self._pitch | free, rising, {"wickets": self._wickets}, self._progress, guess)

    def _to_come(self, rated: bool) -> tuple[_Batting, _Batting, _Batting]:
        """What is left of this innings, of all the batting side's batting, and of the other side's."""
        number, share = self._innings.number, _RATINGS_SHARE * rated

        def batting(edge: Effect, innings_left: float, wickets_left: int) -> _Batting:
            balls = innings_left * self._innings_balls * exp(-share * edge.wickets)
            rate = self._pace * exp(share * edge.runs)
            return _Batting(balls, balls * rate, wickets_left, rate)

        now = batting(self._present, _BATTING_LEFT[self._wickets] * _WEAR[number - 1], 10 - self._wickets)
        again = batting(self._ours, sum(_WEAR[number + 1 :: 2]), 10 * (number < 3))
        we = _Batting(now.balls + again.balls, now.runs + again.runs, now.wickets + again.wickets, again.rate)
        return now, we, batting(self._theirs, sum(_WEAR[number::2]), 10 * len(_WEAR[number::2]))

    def _finish(self, side: _Batting, other: _Batting, ahead: float, margin: float) -> Features:
        """Whether `side` has the time both to bowl the other out and to make the runs."""
        needed = max(other.runs - ahead, 0) if side.wickets else 0
        to_score, allowed = needed / side.rate / _HURRIED + _SMOOTHING_BALLS, self._time + _SMOOTHING_BALLS
        free = {"chasing": not other.wickets, "wickets to take": sqrt(other.wickets)}
        rising = {
            "time over need": log(allowed / (other.balls + to_score)),
            "time to score": min(log(allowed / to_score), 0.5),
            "margin": max(min(margin, 3), -3),
            "margin behind": max(min(margin, 0), -3),
        }
        return Features(self._pitch | free, rising, {}, self._progress, 0)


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
