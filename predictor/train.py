"""Fitting every model from one pass through history."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.errors import WicketbotError
from core.played import PlayedMatch
from predictor.digest import cards
from predictor.files import Fitted
from predictor.paper.features import PaperFeatures
from predictor.paper.fit import ShelfStock
from predictor.paper.shelf import segment_balls
from predictor.ratings.book import Ratings, walk_forward
from predictor.ratings.register import Identities


@dataclass
class Lessons:
    ratings: Ratings = field(default_factory=Ratings)
    stock: ShelfStock = field(default_factory=ShelfStock)


def study(matches: Iterable[PlayedMatch]) -> Lessons:
    """Each match's features use only the ratings of the day before, as they would have live."""
    lessons = Lessons()
    ratings = lessons.ratings
    for match, summary in walk_forward(ratings, matches):
        if summary.uninterrupted:
            length = segment_balls(match.fixture.format)
            moments = [card[-1] for card in cards(match) if card[-1].balls % length == 0]
            identities = Identities(ratings.register, match.lineups)
            lessons.stock.add(summary, PaperFeatures(ratings, match.fixture, identities), moments)
    if not ratings.matches:
        raise WicketbotError("there are no matches to train on; run `wicketbot history sync` first")
    return lessons


def fit(lessons: Lessons, track: Callable[[Sequence[Any]], Iterable[Any]] = iter) -> Fitted:
    return Fitted(lessons.ratings, lessons.stock.shelves())
