"""Century stands and collapses."""

from core.engine.facts.fact import Fact, Landmark


class Partnership(Landmark, frozen=True, tag="Partnership"):
    """A stand has reached a hundred, or a multiple of it."""

    kind = "partnership"
    wicket: int


class Collapse(Fact, frozen=True, tag="Collapse"):
    """So many wickets have fallen for so few runs."""

    kind = "collapse"
    correctable = True
    wickets: int
    runs: int
