"""Fitting every model from one pass through history. Nothing is random, so a history gives one model."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from core.cricket.match import Format
from core.cricket.played import PlayedMatch
from core.cricket.scorecard import Innings, Scorecard
from core.errors import WicketbotError
from predictor import situation
from predictor.digest import Digest, cards
from predictor.files import Fitted
from predictor.knn.features import KnnFeatures
from predictor.knn.fit import NeighbourIndexBuilder
from predictor.knn.neighbour_index import segment_balls
from predictor.ratings.book import Ratings, walk_forward
from predictor.regression.limited import LimitedOvers
from predictor.regression.multi_day import MultiDay
from predictor.regression.ratings_lookup import RatingsLookup
from predictor.regression.training_set import BARE_MULTI_DAY, CHASING, MULTI_DAY, SETTING, Job, TrainingSet

# Neighbouring balls teach much the same, so besides each segment's end only one in so many is studied.
_STRIDES = {Format.T20: 17, Format.HUNDRED: 17, Format.ONE_DAY: 37, Format.MULTI_DAY: 61}
_FINALE, _FINALE_STRIDE = 15, 4  # the last balls, where each one matters


def train(matches: Iterable[PlayedMatch], track: Callable[[Sequence[Job]], Iterable[Job]] = iter) -> Fitted:
    """Each match's features use only the ratings of the day before, as they would have live."""
    ratings, stock, lessons = Ratings(), NeighbourIndexBuilder(), TrainingSet()
    for count, (match, summary) in enumerate(walk_forward(ratings, matches)):
        study(summary, _samples(match, count), ratings, stock, lessons)
    if not ratings.matches:
        raise WicketbotError("there are no matches to train on; run `wicketbot history sync` first")
    fitted = Fitted(ratings, stock.shelves(), {})
    for job in track(list(lessons.jobs(ratings.through))):
        fitted.weights.setdefault(job.stage, {})[job.name] = job.fit()
    return fitted


def study(
    match: Digest,
    samples: Iterable[Scorecard],
    ratings: Ratings,
    stock: NeighbourIndexBuilder,
    lessons: TrainingSet,
) -> None:
    fixture = match.fixture
    multi_day = fixture.format is Format.MULTI_DAY and match.innings and match.outcome != "no result"
    if not (multi_day or match.uninterrupted):
        return
    appraisal = RatingsLookup(ratings, fixture, match.lineups)
    opening = (Innings(number=1, team=match.innings[0].score.team),)
    if multi_day:
        whole = [opening, *(card for card in samples if card[-1].number == len(card) <= 4)]
        test = MultiDay(appraisal.matchup)
        lessons.add(MULTI_DAY, match, test, whole)
        lessons.add(BARE_MULTI_DAY, match, test.bare, whole)
        return
    moments, describe = list(samples), LimitedOvers(appraisal.matchup, match.toss)
    stock.add(match, KnnFeatures(ratings, fixture, appraisal.identities), [card[-1] for card in moments])
    going = [card for card in moments if not card[-1].closure]
    lessons.add(SETTING, match, describe, [opening, *(card for card in going if card[-1].number == 1)])
    interval = [(card[0], situation.coming_chase(card[0], fixture)) for card in moments[-1:] if len(card) > 1]
    lessons.add(CHASING, match, describe, interval + [card for card in going if card[-1].number == 2])


def _samples(match: PlayedMatch, offset: int) -> Iterator[Scorecard]:
    match_format, previous = match.fixture.format, (0, 0)
    limit, segment = match_format.ball_limit, segment_balls(match_format)
    for card in cards(match):
        innings = card[-1]
        if (innings.number, innings.balls) == previous:
            continue
        previous = (innings.number, innings.balls)
        stride = _FINALE_STRIDE if limit and limit - innings.balls < _FINALE else _STRIDES[match_format]
        if (
            (innings.balls + offset) % stride == 0
            or (limit and innings.balls % segment == 0)
            or innings.closure
        ):
            yield card
