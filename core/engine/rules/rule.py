"""What a rule is given, and what it claims."""

from dataclasses import dataclass, field

from core.cricket.forecast import Forecast
from core.cricket.match import UNKNOWN_PLAYER, Delivery, Format, Player
from core.cricket.scorecard import Innings, Scorecard
from core.engine.chances import ChanceLog
from core.engine.context import MatchContext
from core.engine.facts.fact import Fact
from core.engine.ledger import Claims
from core.engine.state import MatchState


@dataclass(slots=True)
class Play:
    """What a rule sees of one ball or, where there are no balls, of one change in the score."""

    context: MatchContext
    claims: Claims
    chances: ChanceLog
    match_format: Format
    card: Scorecard  # ends with `after`
    before: Innings
    after: Innings
    ball: Delivery | None
    _forecast: Forecast | None = field(default=None, init=False)
    _chance: Forecast | None = field(default=None, init=False)

    def forecast(self) -> Forecast | None:
        """The forecast after this ball, made once however many rules ask."""
        self._forecast = self._forecast or self.context.model.forecast(self.card)
        return self._forecast

    def chance(self) -> Forecast | None:
        """The same, for a rule that reads only `win` and `draw`."""
        self._chance = self._chance or self._forecast or self.context.model.forecast(self.card, brief=True)
        return self._chance

    @property
    def striker(self) -> Player | None:
        """Who faced the ball, if there was one and the feed says."""
        return self.ball.batter if self.ball and self.ball.batter.id != UNKNOWN_PLAYER.id else None

    def key(self, kind: type[Fact], *parts: str | int) -> str:
        return self.claims.key(self.after.number, kind, *parts)

    def claim(self, fact: Fact, *parts: str | int) -> None:
        self.claims.claim(self.key(type(fact), *parts), self.after.at, fact, self.after.score)

    def withdraw(self, kind: type[Fact], *parts: str | int) -> None:
        self.claims.withdraw(self.key(kind, *parts), self.after.at, self.after.score)

    def already_told(self, kind: type[Fact], *parts: str | int) -> bool:
        """Whether that was already told at this score, so that a forecast is made only once."""
        told, now = self.claims.standing(self.key(kind, *parts)), self.after
        return bool(told and told.score and (told.score.runs, told.score.wickets) == (now.runs, now.wickets))


@dataclass(slots=True)
class MatchChange:
    """The whole match, before an update and after it."""

    context: MatchContext
    claims: Claims
    before: MatchState
    after: MatchState

    @property
    def match_format(self) -> Format:
        return self.after.fixture.format
