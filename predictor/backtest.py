"""The forecasts that the bot would have sent, walking forward through matches it was not fitted on."""

import heapq
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from core.cricket.forecast import Forecast, MatchModel
from core.cricket.match import Format
from core.cricket.played import PlayedMatch
from core.cricket.scorecard import Scorecard
from core.engine.rules.overs import SEGMENT_OVERS
from core.errors import MatchFileError, WicketbotError
from core.importers.cricsheet.files import MatchFile
from core.importers.cricsheet.reader import read_match
from predictor.files import Fitted
from predictor.forecaster import match_model
from predictor.ratings.ratings import walk_forward
from predictor.tally import cards, day_of

COLUMNS = ("match_id", "innings", "over", "total", "low", "high", "win")
EVERY_BALL_COLUMNS = ("match_id", "innings", "ball", "total", "low", "high", "win", "draw")


class Checkpoint(NamedTuple):
    """A forecast, and the card that it was made from."""

    match: PlayedMatch
    card: Scorecard
    over: int
    forecast: Forecast


class Backtest:
    """The given matches that are later than the weights, held compressed until their turn."""

    def __init__(self, fitted: Fitted, since: date | None) -> None:
        self._fitted, self._since = fitted, since or date.min
        self._waiting: dict[str, tuple[date, int, MatchFile]] = {}

    def take(
        self, files: Iterable[MatchFile | MatchFileError], on_broken: Callable[[MatchFileError], None]
    ) -> None:
        for file in files:
            try:
                if isinstance(file, MatchFileError):
                    raise file
                self._take(file, read_match(file))
            except MatchFileError as error:
                on_broken(error)

    def __len__(self) -> int:
        return sum(day >= self._since for day, _, _ in self._waiting.values())

    def matches(self, stored: Iterable[PlayedMatch], model: str) -> Iterator[tuple[PlayedMatch, MatchModel]]:
        """Each match to forecast, with its model. `stored` matches only move the ratings on."""
        waiting = sorted(self._waiting.values(), key=lambda each: (each[0], each[2].id))
        given = (read_match(file._replace(content=zlib.decompress(file.content))) for _, _, file in waiting)
        others = (each for each in stored if each.fixture.id not in self._waiting)
        merged = heapq.merge(given, others, key=lambda each: (day_of(each), each.fixture.id))
        for match, _ in walk_forward(self._fitted.ratings, merged):
            if not waiting or day_of(match) > waiting[-1][0]:
                return
            if match.fixture.id in self._waiting and day_of(match) >= self._since:
                yield match, match_model(self._fitted, model, match.fixture, match.lineups, match.toss)

    def _take(self, file: MatchFile, match: PlayedMatch) -> None:
        day, through = day_of(match), self._fitted.ratings.through
        if self._since <= day <= through:
            raise WicketbotError(
                f"the weights were fitted on matches up to {through}, and {file.id} was played on {day}; "
                "give a later --since, or --weights from `wicketbot train --before DATE --out DIR`"
            )
        earlier = self._waiting.get(file.id)
        if day > through and not (earlier and earlier[1] >= match.revision):
            packed = file._replace(content=zlib.compress(file.content, 1))
            self._waiting[file.id] = (day, match.revision, packed)


def checkpoints(match: PlayedMatch, model: MatchModel) -> Iterator[Checkpoint]:
    """The forecast at the end of every fifth over."""
    told = set()
    for card in cards(match):
        innings = card[-1]
        over = len(innings.overs) // SEGMENT_OVERS * SEGMENT_OVERS
        if over and (innings.number, over) not in told:
            told.add((innings.number, over))
            if forecast := model.forecast(card):
                yield Checkpoint(match, card, over, forecast)


def rows(match: PlayedMatch, model: MatchModel) -> Iterator[tuple[object, ...]]:
    """The match's lines under `COLUMNS`, which are for limited-overs matches only."""
    if match.fixture.format is not Format.MULTI_DAY:
        for each in checkpoints(match, model):
            yield match.fixture.id, each.card[-1].number, each.over, *_figures(each.forecast)


def every_ball_rows(match: PlayedMatch, model: MatchModel) -> Iterator[tuple[object, ...]]:
    """The match's lines under `EVERY_BALL_COLUMNS`. Wides and no-balls are counted among the balls."""
    numbers = (number for each in match.innings for number, _ in enumerate(each.deliveries, 1))
    for number, card in zip(numbers, cards(match, super_overs=True), strict=True):
        if forecast := model.forecast(card):
            yield match.fixture.id, card[-1].number, number, *_figures(forecast), f"{forecast.draw:.5f}"


def _figures(forecast: Forecast) -> tuple[object, ...]:
    return forecast.total, forecast.low or "", forecast.high or "", f"{forecast.win:.5f}"
