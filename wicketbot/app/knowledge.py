"""What the past says about a match: the forecaster and the history together."""

import logging
from collections.abc import Iterator
from pathlib import Path

from core.clock import Clock
from core.cricket.match import Delivery, Fixture, Lineups, Player, Team, Toss, Update
from core.cricket.scorecard import Scorecard
from core.engine.context import MatchContext
from core.engine.state import MatchState
from core.feeds.failover import is_provisional
from predictor.forecaster import NoForecasts
from predictor.guard import GuardedModel
from predictor.load import load_forecaster
from predictor.regression.matchup import MatchRatings
from predictor.tournament.model import SeasonForecaster
from storage.history import History

log = logging.getLogger(__name__)


class Knowledge:
    """Gives each match its context from the history and the forecaster, and logs live balls."""

    def __init__(self, home: Path, clock: Clock | None = None, *, expects_sync: bool = False) -> None:
        self.history = History(home, clock)
        self.history.expects_sync = expects_sync
        if not expects_sync and (progress := self.history.loading()):
            log.warning(
                "The history is not used until its import ends, which is at match %d of %d. "
                "If it was interrupted, run that `wicketbot history import` or `history sync` again.",
                *progress,
            )
        self.people = self.history.players
        self._forecaster = load_forecaster(home, people=self.people)
        self.seasons = SeasonForecaster(self._forecaster.for_match)

    def context(
        self, fixture: Fixture, lineups: Lineups, toss: Toss | None, match_type: str = ""
    ) -> MatchContext:
        if not fixture.format_known:  # forecasts and records both depend on it
            return MatchContext(NoForecasts())
        book = self.history.record_book(fixture, lineups, match_type)
        return MatchContext(GuardedModel(self._forecaster.for_match(fixture, lineups, toss)), book)

    def ratings(self, state: MatchState | None, update: Update) -> MatchRatings | None:
        """All that the forecasts need, when `step` takes the update somewhere that has no history."""
        if not update.fixture.format_known:
            return None
        lookup = self._forecaster.ratings_for(update.fixture, update.lineups)
        return lookup.of(_on_the_card(state.card if state else (), update))

    def learn(self, state: MatchState, deliveries: tuple[Delivery, ...]) -> None:
        # A match under a stopgap id would be counted again when it comes under its own.
        if state.fixture.format_known and not is_provisional(state.fixture.id):
            self.history.record_live(state, deliveries)

    def close(self) -> None:
        self.history.close()


def _on_the_card(card: Scorecard, update: Update) -> Iterator[tuple[Player, Team]]:
    """Everyone whom it may name after the update. Team sheets can be missing, and leave out substitutes."""
    fixture = update.fixture
    for innings in card:
        yield from ((each.player, innings.team) for each in innings.batters.values())
        yield from ((each.player, fixture.opponent(innings.team)) for each in innings.bowlers.values())
    for ball in update.deliveries:
        batters = (ball.batter, ball.non_striker, *(each.player for each in ball.dismissals))
        yield from ((each, ball.team) for each in batters if each)
        yield ball.bowler, fixture.opponent(ball.team)
