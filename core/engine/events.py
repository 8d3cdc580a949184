"""Events: what happened, as data. A key names the happening; its revisions raise, amend or retract it."""

from enum import StrEnum

from core.cricket.match import Score, Value
from core.engine.facts import AnyFact


class Change(StrEnum):
    """What a revision does to an event: tells it, corrects it or takes it back."""

    RAISE = "raise"
    AMEND = "amend"
    RETRACT = "retract"


class Event(Value, frozen=True):
    """One revision of something that happened in a match."""

    key: str  # "1384439:1:wicket:ba607b88"
    at: int  # the sequence number of the ball that it came with or after
    fact: AnyFact
    score: Score | None = None  # at that ball; in a retraction, the corrected score
    revision: int = 1
    change: Change = Change.RAISE
    scored_at: float = 0  # when its ball was scored, if that was before the match was watched and is known
