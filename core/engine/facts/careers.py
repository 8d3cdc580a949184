"""Career milestones and personal bests."""

from core.cricket.records import Best, Feat, Scope
from core.engine.facts.fact import Landmark


class CareerMark(Landmark, frozen=True, tag="CareerMark"):
    kind = "career_milestone"
    scope: Scope
    bowling: bool = False


class CareerBest(Landmark, frozen=True, tag="CareerBest"):
    kind = "record"
    feat: Feat
    scope: Scope
    previous: Best
    cost: int = 0
