"""Career milestones and personal bests."""

from core.cricket.records import Best, Feat, Scope
from core.engine.facts.fact import Landmark


class CareerMark(Landmark, frozen=True, tag="CareerMark"):
    """A career has passed a round number of runs or wickets."""

    kind = "career_milestone"
    scope: Scope
    bowling: bool = False


class CareerBest(Landmark, frozen=True, tag="CareerBest"):
    """A player's highest score or best bowling in a scope."""

    kind = "record"
    feat: Feat
    scope: Scope
    previous: Best
    cost: int = 0
