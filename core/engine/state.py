"""All that the engine remembers about one match."""

from msgspec import field

from core.cricket.match import Fixture, Lineups, Pause, Phase, Score, Status, Toss, Value
from core.cricket.scorecard import Scorecard
from core.engine.chances import ChanceAfter
from core.engine.ledger import Ledger
from core.engine.window import Window

_COMING = Status(Phase.COMING)


class MatchState(Value, frozen=True, kw_only=True):
    """What `step` carries from one update to the next. It is stored with the events that it raised."""

    fixture: Fixture
    status: Status = _COMING  # as the match list last gave it
    scores: tuple[Score, ...] = ()  # likewise
    toss: Toss | None = None
    lineups: Lineups = {}  # noqa: RUF012
    cursor: tuple[int, ...] = ()
    card: Scorecard = ()  # the best account: the balls, filled out from the list's scores
    window: Window = field(default_factory=Window)
    ledger: Ledger = field(default_factory=Ledger)
    pause: Pause | None = None  # the break that chats were last told of
    pauses: int = 0
    finished: bool = False  # the result has been raised
    waited: int = 0  # updates in a row with no new ball, while the match list showed more play
    doubts: int = 0  # updates in a row that would retract an event but brought no new ball
    chances: tuple[ChanceAfter, ...] = ()  # after every over, and every ball of a close finish

    @property
    def postponed(self) -> bool:
        """It was put off before a ball was bowled. It is finished until the feed lists it again."""
        result = self.status.result
        return bool(result and result.postponed) and not any(each.at for each in self.card)

    @property
    def score_only(self) -> bool:
        """Play has begun, and the feed has given no ball of it."""
        return not self.window.spans and any(each.balls for each in self.card)
