"""In live play, a fault in a forecast must cost that forecast, and not the match's wickets."""

import logging

from core.cricket.forecast import Forecast, MatchModel
from core.cricket.scorecard import Scorecard

log = logging.getLogger(__name__)


class GuardedModel:
    """Wraps a model, and logs its exceptions instead of raising them."""

    def __init__(self, model: MatchModel) -> None:
        self._model = model
        self.similar = model.similar

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        try:
            return self._model.forecast(card, brief=brief)
        except Exception:
            log.exception("A forecast failed, and is left out")
            return None
