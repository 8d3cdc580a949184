"""The forecaster that the bot uses: the right weights, and ratings that keep up with history."""

import logging
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from core.cricket.forecast import MatchModel
from core.cricket.match import Fixture, Lineups, Toss
from core.errors import WicketbotError
from core.identity.players import People
from core.memory import give_back_memory
from predictor import files
from predictor.files import MODEL_FILE, SHIPPED, Fitted, ModelFileError
from predictor.forecaster import MODELS, match_model
from predictor.ratings.ratings import Ratings
from predictor.regression.ratings_lookup import RatingsLookup
from predictor.tally import tally
from storage.players import PlayerDirectory

if TYPE_CHECKING:
    from storage.history import History

_RATINGS_FILE = "ratings.msgpack.xz"

log = logging.getLogger(__name__)


class LiveForecaster:
    """The forecaster for live play. Each new match gets the latest ratings in the data folder."""

    def __init__(self, home: Path, model: str, people: People) -> None:
        self.people = people
        self._model, self._path = model, models_folder(home) / _RATINGS_FILE
        self._fitted = best_fitted(home)
        self._written = 0
        self._catch_up()

    def for_match(self, fixture: Fixture, lineups: Lineups, toss: Toss | None) -> MatchModel:
        self._catch_up()
        return match_model(self._fitted, self._model, fixture, lineups, toss, self.people.identify)

    def ratings_for(self, fixture: Fixture, lineups: Lineups) -> RatingsLookup:
        self._catch_up()
        return RatingsLookup(self._fitted.ratings, fixture, lineups, self.people.identify)

    def _catch_up(self) -> None:
        try:
            if (written := self._path.stat().st_mtime_ns) != self._written:
                self._written = written
                refreshed = files.read(self._path, Ratings)
                # Ratings mean the same whichever weights they came with, so the fuller are the better.
                if _is_ahead(refreshed, self._fitted.ratings):
                    self._fitted.ratings = refreshed
                give_back_memory()
        except OSError:
            return
        except ModelFileError as error:
            log.warning("Keeping the ratings in use: %s", error)


def load_forecaster(home: Path, model: str = "default", people: People | None = None) -> LiveForecaster:
    """Without the data folder's directory of `people`, it goes by the shipped one."""
    return LiveForecaster(home, model_named(model), people or PlayerDirectory())


def refresh_ratings(home: Path, history: "History") -> None:
    """Move the fitted ratings on by the stored matches since. Starting afresh takes in late arrivals."""
    ratings = best_fitted(home).ratings
    fitted_on = ratings.matches
    for match in history.matches(since=ratings.through + timedelta(days=1)):
        ratings.learn(tally(match))
    if ratings.matches > fitted_on:
        files.write(models_folder(home) / _RATINGS_FILE, ratings, effort=0)  # more would take 30 MB


def model_named(typed: str) -> str:
    if (name := typed.strip().lower()) not in MODELS:
        raise WicketbotError(f"there is no model called {typed!r}; choose {' or '.join(MODELS)}")
    return name


def models_folder(home: Path) -> Path:
    return home / "models"


def adopt(home: Path, trained: Fitted) -> bool:
    """Make newly trained models the bot's own, unless those in use saw as late a match, or more matches."""
    current = best_fitted(home)
    if better := _supersedes(trained, current):
        files.write(models_folder(home) / MODEL_FILE, trained.completed_from(current))
    return better


def _supersedes(trained: Fitted, other: Fitted) -> bool:
    """Whether a model saw later matches than another, and no fewer."""
    return trained.ratings.through > other.ratings.through and _is_ahead(trained.ratings, other.ratings)


def best_fitted(home: Path) -> Fitted:
    fitted, path = files.read(SHIPPED / MODEL_FILE, Fitted), models_folder(home) / MODEL_FILE
    try:
        if path.exists() and _supersedes(trained := files.read(path, Fitted), fitted):
            return trained.completed_from(fitted)
    except ModelFileError as error:
        log.warning("Using the shipped model: %s", error)
    return fitted


def _is_ahead(ratings: Ratings, other: Ratings) -> bool:
    return ratings.through >= other.through and ratings.matches >= other.matches
