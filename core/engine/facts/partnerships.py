"""Century stands and collapses."""

from core.engine.facts.fact import Fact, Landmark


class Partnership(Landmark, frozen=True, tag="Partnership"):
    kind = "partnership"
    wicket: int


class Collapse(Fact, frozen=True, tag="Collapse"):
    kind = "collapse"
    correctable = True
    wickets: int
    runs: int
