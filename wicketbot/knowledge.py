"""What the past says about a match: the forecaster and the history, behind one door."""

from pathlib import Path

from core.context import MatchContext
from core.feeds.failover import is_provisional
from core.match import Delivery, Fixture, Lineups, Toss
from core.state import MatchState
from predictor.guard import Guarded
from predictor.load import load_forecaster
from storage.history import History


class Knowledge:
    def __init__(self, home: Path) -> None:
        self._forecaster = load_forecaster(home)
        self.people = self._forecaster.people
        self.history = History(home)

    def context(
        self, fixture: Fixture, lineups: Lineups, toss: Toss | None, match_type: str = ""
    ) -> MatchContext:
        book = self.history.record_book(fixture, lineups, self.people.identify, match_type)
        return MatchContext(Guarded(self._forecaster.for_match(fixture, lineups, toss)), book)

    def learn(self, state: MatchState, deliveries: tuple[Delivery, ...]) -> None:
        # A match under a stopgap id would be counted again when it comes under its own.
        if not is_provisional(state.fixture.id):
            self.history.record_live(state, deliveries, self.people.identify)

    def close(self) -> None:
        self.history.close()
