"""The record book: what one match has to beat, and the careers that history holds in full."""

from enum import StrEnum

from core.cricket.match import Value

HOLDERS_APART = " & "  # between the names of those who shared a stand


class Scope(Value, frozen=True):
    """A run of matches that has records of its own: an international format, or a competition."""

    id: str
    # In English, for readers of the cluster's messages. What fans read is in `bots.wording.scopes`.
    name: str
    plural: str = ""


class Feat(StrEnum):
    """What a record is for."""

    STAND = "stand"
    TOTAL = "total"
    SCORE = "score"
    BOWLING = "bowling"


class Best(Value, frozen=True):
    """A score, a stand or a total in `value`; or a bowler's wickets, for `cost` runs."""

    value: int
    cost: int = 0
    holder: str = ""
    year: int = 0  # 0 in the match that is being played

    @property
    def rank(self) -> tuple[int, int]:
        return self.value, -self.cost


class Records(Value, frozen=True):
    """The marks to beat in one scope."""

    scope: Scope
    matches: int
    whole: bool  # history holds every match ever played in the scope
    total: Best | None = None
    score: Best | None = None
    bowling: Best | None = None
    stands: dict[int, Best] = {}  # noqa: RUF012 - by wicket


class Career(Value, frozen=True):
    """One player's totals and bests in a scope. A figure is None if history may lack part of it."""

    scope: Scope
    runs: int | None = None
    wickets: int | None = None
    score: Best | None = None
    bowling: Best | None = None


class RecordBook(Value, frozen=True):
    """The records and careers that bear on one match, as they stood before it."""

    records: tuple[Records, ...] = ()
    careers: dict[str, tuple[Career, ...]] = {}  # noqa: RUF012 - by the id that this match gives the player


EMPTY = RecordBook()
