"""The features of a limited-overs innings."""

from functools import lru_cache
from math import exp, log, sqrt

from core.cricket.match import Format, Toss
from core.cricket.scorecard import Innings, Scorecard
from predictor.ratings.skills import RATES
from predictor.regression.features import Features
from predictor.regression.matchup import Effect, Matchup, RatedPlayer, RatedSide, combined, weighted
from predictor.regression.par import Par
from predictor.resources import resources
from predictor.situation import balls_left


class LimitedOvers:
    """Turns a card of one limited-overs match into features."""

    def __init__(self, matchup: Matchup, toss: Toss | None) -> None:
        self.matchup, self._toss, self._format = matchup, toss, matchup.match_format
        self._full, self._one_day = self._format.ball_limit, self._format is Format.ONE_DAY
        self.par, self._usual_rate = Par(matchup), float(RATES[self._format][0])
        self._occasions = {team.id: self._occasion(*matchup.sides(team)) for team in matchup.fixture.teams}
        self._edges = {us.team.id: us.against(them) for us, them in map(matchup.sides, matchup.fixture.teams)}

    def __call__(self, card: Scorecard) -> Features:
        innings, match_format = card[-1], self._format
        us, them = self.matchup.sides(innings.team)
        edge, left, wickets = (
            self._edges[us.team.id],
            balls_left(innings, match_format),
            min(innings.wickets, 9),
        )
        batted, not_out = self.matchup.batters(innings)
        falls_due = self.par.wickets_to_come(left, edge)
        crease, waiting, depth = _batting_left(not_out, wickets, falls_due)
        attack = self._bowling_left(innings, them)
        ahead = combined(us.batting, them.bowling, crease, waiting, attack)
        resources_left = resources(match_format, left, wickets)
        to_come = resources_left * self.par.total(ahead)
        pressure = log((falls_due * exp(ahead.wickets - edge.wickets) + 0.5) / (10 - wickets))
        all_out, share = 1 / (1 + exp(-3 * pressure - 0.5)), left / self._full

        free = self._occasions[us.team.id] | {
            "balls left": share,
            "root of balls left": sqrt(share),
            "tempo to come": self.par.tempo(left),
            "wickets due": falls_due,
            **_both("crease", crease),
            **_both("waiting", waiting),
            **_both("attack", attack),
            "batting out of place": depth,
            "mismatch": ahead.runs**2,
            "risk of all out": all_out,
            **_both("at risk", Effect(all_out * ahead.runs, all_out * ahead.wickets)),
            "at risk in a one-day": all_out * self._one_day,
            "wickets in a one-day": wickets * self._one_day,
            "early wickets": wickets * share,
            "early collapse": wickets**2 * share,
        }
        rising, falling = self._form(innings, batted, us, them)
        rising["resources"] = resources_left
        falling |= {"wickets": wickets, "pressure": pressure}
        if innings.number == 1:
            return Features(
                free, rising | self._heading(innings, to_come, rising["scoring"]), falling, share, to_come
            )
        needed = innings.target - innings.runs
        cover = log((to_come + 1) / (needed + 1))
        rising |= {
            "cover": cover,
            "cover, by size": cover * sqrt(to_come),
            "runs to spare": (to_come - needed) / sqrt(to_come + 5),
            "runs to spare, by size": (to_come - needed) / (to_come + 5) ** 0.75,
        }
        falling |= {
            "asking rate": log((needed + 1) / (left + 1) / self._usual_rate),
            "needed": log(needed),
            "needed a wicket": log(needed / (10 - wickets)),
        }
        return Features(
            free | self._pitch(card, self._edges[them.team.id]), rising, falling, sqrt(share), to_come
        )

    def _heading(self, innings: Innings, to_come: float, scoring: float) -> dict[str, float]:
        """The projected total of a first innings, against par for a match of its length."""
        _, them = self.matchup.sides(innings.team)
        limit = min(innings.ball_limit or self._full, self._full)
        length = resources(self._format, limit, 0)
        their_par, usual_rate = (
            self.par.total(self._edges[them.team.id]) * length,
            self._usual_rate * length * self._full / limit,
        )
        on_form = innings.runs + to_come * (1 + 0.4 * scoring)
        return {
            "over their par": log((innings.runs + to_come + 5) / (their_par + 5)),
            "over the ground's par": on_form / (self.par.ordinary_total * length),
            "run rate": log((innings.runs + 30) / (innings.balls * usual_rate + 30)),
        }

    def _occasion(self, us: RatedSide, them: RatedSide) -> dict[str, float]:
        fixture, ours, theirs = self.matchup.fixture, us.against(them), them.against(us)
        return {
            "women": fixture.women,
            "international": fixture.international,
            "hundred": self._format is Format.HUNDRED,
            "one-day": self._one_day,
            **_both("level", self.par.level),
            **_both("ground", self.matchup.ground),
            **_both("our side", us.batting),
            **_both("their side", them.bowling),
            **_both("our finish", us.finish),
            **_both("our edge", ours),
            **_both("their edge", theirs),
            **_both("our edge as a country", ours if fixture.international else Effect(0, 0)),
            **_both("their edge as a country", theirs if fixture.international else Effect(0, 0)),
            "home": us.home,
            "home country": us.home * fixture.international,
            "toss": self._toss.winner.id == us.team.id if self._toss else 0.5,
            "strength": us.strength,
            "strength of a country": us.strength * fixture.international,
            "standing": us.standing,
            "experience in a one-day": (us.experience - them.experience) * self._one_day,
        }

    def _bowling_left(self, innings: Innings, side: RatedSide) -> Effect:
        bowled = {
            self.matchup.player(each.player, side.team).id: each.balls for each in innings.bowlers.values()
        }
        balls = []
        for player in side.order:
            done = bowled.get(player.id, 0) if player.id else 0
            balls.append(_balls_to_bowl(player.share, done, self._full))
        return weighted([each.bowling for each in side.order], balls, sum(balls))

    def _form(
        self, innings: Innings, batted: dict[str, RatedPlayer], us: RatedSide, them: RatedSide
    ) -> tuple[dict[str, float], dict[str, float]]:
        """How the innings has gone, against what was expected of those who have batted and bowled in it."""
        edge, full = self._edges[us.team.id], self._full
        runs_due, falls_due = self.par.over_the_last(innings.balls, innings, edge)
        runs_due *= exp(self._personnel(innings, batted, us, them))
        scoring = log((innings.runs + 60) / (runs_due + 60))
        losses = (innings.wickets - falls_due) / (falls_due + 6)
        if innings.bowler or not innings.balls:
            runs, balls = lately(innings, 6 if self._one_day else 3, self._format)
            recent = log((runs + 20) / (self.par.over_the_last(balls, innings, edge)[0] + 20))
            fresh_falls = sum(exp(6 * (each.balls - innings.balls) / full) for each in innings.falls)
            faced = sorted([0, 0, *(innings.batters[key].balls for key in innings.crease)])
        else:
            # A bare score does not say when things happened, so they are taken to have come evenly.
            recent, fresh_falls = scoring / 2, innings.wickets * min(full / 6 / innings.balls, 1)
            faced = [innings.balls // (innings.wickets + 1) // parts for parts in (3, 2)]
        international = self.matchup.fixture.international
        rising = {
            "scoring": scoring,
            "scoring in an international": scoring * international,
            "recent scoring": recent,
            "one batter set": 1 - exp(-10 * faced[-1] / full),
            "both batters set": 1 - exp(-10 * faced[-2] / full),
        }
        return rising, {
            "losses": losses,
            "losses in an international": losses * international,
            "fresh falls": fresh_falls,
        }

    def _personnel(
        self, innings: Innings, batted: dict[str, RatedPlayer], us: RatedSide, them: RatedSide
    ) -> float:
        """How much faster than their sides as a whole those who have batted and bowled should have gone."""
        total = sum(
            each.balls * (batted[key].batting.runs - us.batters.runs) for key, each in innings.batters.items()
        )
        for each in innings.bowlers.values():
            total += each.balls * (
                self.matchup.player(each.player, them.team).bowling.runs - them.bowlers.runs
            )
        return total / max(innings.balls, sum(each.balls for each in innings.batters.values()), 1)

    def _pitch(self, card: Scorecard, their_edge: Effect) -> dict[str, float]:
        """What the first innings says of the conditions. It comes in gradually, having set the target too."""
        runs = wickets = 0.0
        if len(card) > 1:
            first, weight = card[0], min(card[-1].balls / 30, 1)
            runs_due, falls_due = self.par.over_the_last(first.balls, first, their_edge)
            runs = weight * log((first.runs + 60) / (runs_due + 60))
            wickets = weight * (first.wickets - falls_due) / (falls_due + 6)
        return _both("first innings", Effect(runs, wickets))


def lately(innings: Innings, overs: int, match_format: Format) -> tuple[int, int]:
    """The runs and balls of the last few whole overs, and of the over in progress."""
    since = max(len(innings.overs) - overs, 0)
    before = innings.overs[since - 1] if since else 0
    return max(innings.runs - before, 0), innings.balls - since * match_format.balls_per_over


@lru_cache(maxsize=4096)
def _balls_to_bowl(share: float, done: int, full: int) -> float:
    """How many more a bowler is likely to bowl. It is never 0, so that it can serve as a weight."""
    quota = full / 5
    planned = min(1.15 * share * full + 0.3 * done, quota)
    return max(planned - done, 0) + 0.02 * max(quota - done, 0) + 0.001


def _batting_left(not_out: list[RatedPlayer], wickets: int, falls_due: float) -> tuple[Effect, Effect, float]:
    """The effects of the pair who are in and of those waiting, by their likely shares of the balls left."""
    softness = 0.4 + 0.2 * falls_due
    shares = [
        1 / (1 + exp((place - (place > 0) - falls_due + 1.2) / softness)) for place in range(len(not_out))
    ]
    effects, total = [each.batting for each in not_out], sum(shares)
    depth = sum(
        share * (each.position - max(wickets + place - 0.5, 0.5))
        for place, (share, each) in enumerate(zip(shares, not_out, strict=True))
    )
    return weighted(effects[:2], shares, total), weighted(effects[2:], shares[2:], total), depth / total


def _both(name: str, effect: Effect) -> dict[str, float]:
    return {f"{name} runs": effect.runs, f"{name} wickets": effect.wickets}
