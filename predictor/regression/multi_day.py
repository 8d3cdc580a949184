"""The features of a Test, or of any match with two innings a side."""

from math import exp, log, sqrt

from core.cricket.scorecard import Innings, Scorecard, lead
from predictor.regression.features import Features
from predictor.regression.matchup import Matchup, combined, weighted

# The share of a side's runs, and of its time at the crease, that is left after each wicket.
_BATTING_LEFT = (1.0, 0.89, 0.77, 0.64, 0.51, 0.39, 0.28, 0.19, 0.11, 0.045, 0.0)
_WEAR = (1.0, 1.0, 0.88, 0.78)  # how long each innings lasts, against the first
_THEIR_INNINGS_LEFT = (_WEAR[1] + _WEAR[3], _WEAR[2], _WEAR[3], 0.0)
_TYPICAL_BALLS = 540  # in an innings that the card lacks


def runs_ahead(card: Scorecard) -> int:
    """The batting side's lead. A target gives it even when the card lacks the earlier innings."""
    innings = card[-1]
    return innings.runs - innings.target + 1 if innings.number == 4 and innings.target else lead(card)


def balls_in_hand(card: Scorecard, matchup: Matchup) -> int:
    """Going by the overs bowled, since a card says nothing of the clock or the weather."""
    five_days = matchup.fixture.international and not matchup.fixture.women
    gone = sum(each.balls for each in card) + _TYPICAL_BALLS * (card[-1].number - len(card))
    return max(6 * (440 if five_days else 380) - gone, 0)


class MultiDay:
    """Turns a card of one multi-day match into features."""

    def __init__(self, matchup: Matchup) -> None:
        self.matchup = matchup
        self._runs, self._wickets = matchup.rates[0]

    def __call__(self, card: Scorecard) -> Features:
        innings, number = card[-1], card[-1].number
        us, them = self.matchup.sides(innings.team)
        ours, theirs = us.against(them), them.against(us)
        wickets = _wickets(innings)
        not_out = [each.batting for each in self.matchup.batters(innings)[1]]
        shares = [0.8**place for place in range(len(not_out))]
        batters = weighted(not_out, shares, sum(shares) or 1)
        now = combined(us.batting, batters, them.bowling, them.bowlers)

        # How long wickets have lasted in this match, against what was expected.
        falls_due = sum(
            each.balls * self._wickets * exp((ours if each.team.id == us.team.id else theirs).wickets) / wear
            for each, wear in zip(card, _WEAR, strict=False)
        )
        lasting = (falls_due + 25) / (sum(each.wickets for each in card) + 25)
        life = 10 / self._wickets * lasting
        this_time = _BATTING_LEFT[wickets] * _WEAR[number - 1] * life * exp(-now.wickets)
        our_time = (_WEAR[number + 1] if number < 3 else 0) * life * exp(-ours.wickets)
        their_time = _THEIR_INNINGS_LEFT[number - 1] * life * exp(-theirs.wickets)
        to_come = this_time * self._runs * exp(now.runs)
        our_runs = to_come + our_time * self._runs * exp(ours.runs)
        their_runs = their_time * self._runs * exp(theirs.runs)

        bare, ahead = self.bare(card), runs_ahead(card)
        time = balls_in_hand(card, self.matchup) + 60
        margin = (ahead + our_runs - their_runs) / sqrt(our_runs + their_runs + 10) / 10
        slack = log(time / (this_time + our_time + their_time + 60))
        needed = max(1 - ahead, 1) if number == 4 else 1
        free = {
            "slack": slack,
            "shortage": min(slack, 0),
            "time to bowl them out": min(log(time / (their_time + 60)), 1),
            "time to be bowled out": min(log(time / (this_time + our_time + 60)), 1),
            "lasting": log(lasting),
            "batting left": _BATTING_LEFT[wickets],
            "lead to declare on": (ahead - innings.runs) * (number == 3),
            "our runs": ours.runs,
            "our wickets": ours.wickets,
            "their runs": theirs.runs,
            "their wickets": theirs.wickets,
            "batters' wickets": batters.wickets * _BATTING_LEFT[wickets],
            "home": us.home,
            "strength": us.strength,
            "standing": us.standing,
            "level of wickets": log(self._wickets),
        }
        rising = {
            "margin": margin,
            "margin behind": min(margin, 0),
            "margin with time": margin * min(exp(slack), 1.2),
            "lead, by what is to come": ahead / sqrt(our_runs + their_runs + 10),
            "scoring": log((innings.runs + 60) / (innings.balls * self._runs * exp(ours.runs) + 60)),
            "set": _settled(innings),
            "cover": log((to_come + 10) / (needed + 10)) if number == 4 else 0,
        }
        falling = {
            "asking rate": max(log(needed / time / self._runs), -0.5),
            "their asking rate": -min(max(ahead, 0) / time, 1.5) * (number == 3),
        }
        return Features(
            bare.free | free, bare.rising | rising, bare.falling | falling, bare.progress, to_come
        )

    def bare(self, card: Scorecard) -> Features:
        """The score and the time alone, with no regard to who is playing."""
        innings = card[-1]
        free = {f"innings {each}": float(innings.number == each) for each in (2, 3, 4)}
        free["time"] = balls_in_hand(card, self.matchup)
        progress = (innings.number - 1 + _wickets(innings) / 10) / 4
        return Features(free, {"lead": runs_ahead(card)}, {"wickets": _wickets(innings)}, progress, 0)


def _wickets(innings: Innings) -> int:
    return 10 if innings.closure else min(innings.wickets, 10)


def _settled(innings: Innings) -> float:
    return sum(1 - exp(-innings.batters[key].balls / 30) for key in innings.crease if not innings.closure)
