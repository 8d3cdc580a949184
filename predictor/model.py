"""The course of a limited-overs match, which is the same whichever model forecasts it."""

from abc import ABC, abstractmethod

from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Fixture, Toss
from core.cricket.scorecard import Innings, Scorecard
from predictor import situation


class LimitedOversModel(ABC):
    """Handles the breaks and the end of a match, and leaves play in progress to a subclass."""

    def __init__(self, fixture: Fixture, toss: Toss | None) -> None:
        self.fixture, self.match_format, self._toss = fixture, fixture.format, toss

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        if not card:
            return situation.before_play(self.fixture, self._toss, self.setting)
        if card[-1].number == 1:
            return self._first_innings(card[-1], brief)
        if self.match_format.is_super_over(card[-1].number) or not (chase := situation.with_terms(card)):
            return None
        return self._chase(chase, brief)

    @abstractmethod
    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]: ...

    @abstractmethod
    def setting(self, innings: Innings, *, brief: bool = False) -> Forecast:
        """The forecast in a first innings that goes on."""

    @abstractmethod
    def chasing(self, card: Scorecard, *, brief: bool = False) -> Forecast:
        """The forecast in a chase that has a target and goes on."""

    def _first_innings(self, innings: Innings, brief: bool) -> Forecast:
        if not (innings.closure or situation.is_spent(innings, self.match_format)):
            return self.setting(innings, brief=brief)
        chase = self._chase((innings, situation.coming_chase(innings, self.fixture)), brief=True)
        return Forecast(1 - chase.win, innings.runs, innings.runs, innings.runs)

    def _chase(self, card: Scorecard, brief: bool) -> Forecast:
        return situation.decided(card[-1], self.match_format) or self.chasing(card, brief=brief)
