"""Net run rate: the runs and balls that a match puts down to each side."""

from typing import NamedTuple

from core.cricket.match import Format, Score, Update
from core.cricket.result import MatchResult, Method, Outcome
from core.cricket.scorecard import is_all_out


class RunRates(NamedTuple):
    """A side's runs and balls, summed over some matches."""

    runs_for: int = 0
    balls_for: int = 0
    runs_against: int = 0
    balls_against: int = 0

    def plus(self, other: "RunRates", sign: int = 1) -> "RunRates":
        return RunRates(*(ours + sign * theirs for ours, theirs in zip(self, other, strict=True)))

    @property
    def opponents(self) -> "RunRates":
        """The same match, as the other side counts it."""
        return RunRates(self.runs_against, self.balls_against, self.runs_for, self.balls_for)

    def net(self, match_format: Format) -> float:
        """Runs an over; in The Hundred, for each five balls."""
        if self.balls_for <= 0 or self.balls_against <= 0:
            return 0.0
        margin = self.runs_for / self.balls_for - self.runs_against / self.balls_against
        return margin * match_format.balls_per_over


def run_rates(match: Update) -> dict[str, RunRates] | None:
    """By team id. Empty if the match counts for nothing, and None if its scores are not known."""
    result, match_format = match.status.result, match.fixture.format
    if not result or match_format is Format.MULTI_DAY:
        return None
    if result.outcome not in (Outcome.WON, Outcome.TIE) or result.method is Method.AWARDED:
        return {}
    if len(match.scores) < 2 or not all(each.balls for each in match.scores[:2]):
        return None
    first, chase = match.scores[:2]  # any others are super overs
    winner = match.status.winner if result.outcome is Outcome.WON else None
    rates = _batting_first(first, chase, result, bool(winner and winner.id == chase.team.id), match_format)
    return {first.team.id: rates, chase.team.id: rates.opponents}


def allotment(first: Score, chase: Score, match_format: Format) -> int:
    """The balls that the chase was allowed."""
    return chase.ball_limit or first.ball_limit or match_format.ball_limit


def _batting_first(
    first: Score, chase: Score, result: MatchResult, chase_won: bool, match_format: Format
) -> RunRates:
    allowed = allotment(first, chase, match_format)
    target = chase.target or first.runs + 1
    if result.method not in (Method.DLS, Method.VJD) and target == first.runs + 1:
        # An innings that did not win the match ran its course, and one that was all out is charged in full.
        return RunRates(first.runs, allowed, chase.runs, min(chase.balls, allowed) if chase_won else allowed)
    # After a revision, the first side is given the score that would have tied, and its own is ignored.
    if chase_won and not result.by_runs:
        reached = chase.runs >= target
        return RunRates(
            target - 1 if reached else chase.runs - 1,
            allowed if reached else chase.balls,
            chase.runs,
            chase.balls,
        )
    balls = allowed if is_all_out(chase) else min(chase.balls, allowed)
    if result.by_runs or result.outcome is Outcome.TIE:
        par = chase.runs + (-result.by_runs if chase_won else result.by_runs)
    else:
        par = target - 1
    return RunRates(par, balls, chase.runs, balls)
