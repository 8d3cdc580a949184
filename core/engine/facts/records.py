"""The records of a format or a competition."""

from core.cricket.records import Best, Feat, Scope
from core.engine.facts.fact import Landmark


class Record(Landmark, frozen=True, tag="Record"):
    """A record of a format or a competition has been broken."""

    kind = "record"
    feat: Feat
    scope: Scope
    previous: Best
    on_record: int  # the matches that the claim rests on; 0 if they are all that there have been
    final: bool = False  # the finished figure, told after the ball that passed the old record
    wicket: int = 0  # of a stand
    cost: int = 0
