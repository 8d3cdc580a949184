"""An alert gives a reason for its forecast only when that reason is news."""

from msgspec.structs import replace

from core.cricket.forecast import Factor, Forecast, Reason
from core.engine.events import Event
from core.engine.facts.match import Paused, TossWon
from core.engine.facts.overs import OverForecast
from core.engine.rules.rule import MatchChange

# Any other reason is given once in an innings.
_ONCE_A_MATCH = {Factor.STRONGER_SIDE, Factor.AT_HOME, Factor.HIGH_SCORING_GROUND, Factor.LOW_SCORING_GROUND}
# These are news again once their figure has moved so far. A collapse is always of fresh wickets.
_AGAIN_AFTER = {
    Factor.ASKING_RATE: 1.5,
    Factor.ASKING_RATE_A_BALL: 0.25,
    Factor.WICKETS_DOWN: 3,
    Factor.COLLAPSE: 0,
}


def _explained(event: Event) -> Forecast | None:
    """Its forecast, if it is of a kind whose alert says why."""
    return event.fact.forecast if isinstance(event.fact, TossWon | OverForecast | Paused) else None


def _repeats(reason: Reason, told: Reason, *, same_innings: bool) -> bool:
    if (reason.factor, reason.name) != (told.factor, told.name):
        return False
    if reason.factor in _ONCE_A_MATCH:
        return True
    step = _AGAIN_AFTER.get(reason.factor)
    return same_innings and (step is None or abs(reason.value - told.value) < step)


def _innings(event: Event) -> int:
    return event.score.innings if event.score else 0


def drop_old_reasons(change: MatchChange) -> None:
    """Run after every other rule, so that the ledger stores only the reasons that chats were given."""
    claims = change.claims
    for event in claims.claimed():
        fact = event.fact
        if not (isinstance(fact, OverForecast | Paused) and fact.forecast and fact.forecast.why):
            continue
        told = [
            (reason, _innings(earlier) == _innings(event))
            for earlier in claims.before(event)
            if (forecast := _explained(earlier))
            for reason in forecast.why
        ]
        news = tuple(
            each
            for each in fact.forecast.why
            if not any(_repeats(each, reason, same_innings=same) for reason, same in told)
        )
        claims.claim(
            event.key, event.at, replace(fact, forecast=replace(fact.forecast, why=news)), event.score
        )


RULES = (drop_old_reasons,)
