"""Fitting every model from one pass through history. Nothing is random, so a history gives one model."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from core.cricket.match import Format
from core.cricket.played import PlayedMatch
from core.cricket.result import Outcome
from core.cricket.scorecard import Innings, Scorecard
from core.errors import WicketbotError
from predictor import situation
from predictor.files import Fitted
from predictor.knn.features import KnnFeatures
from predictor.knn.fit import NeighbourIndexBuilder
from predictor.knn.neighbour_index import segment_balls
from predictor.ratings.ratings import Ratings, walk_forward
from predictor.regression.limited import LimitedOvers
from predictor.regression.multi_day import MultiDay
from predictor.regression.ratings_lookup import RatingsLookup
from predictor.regression.training_set import BARE_MULTI_DAY, CHASING, MULTI_DAY, SETTING, FitJob, TrainingSet
from predictor.tally import MatchTally, cards

# Neighbouring balls are much alike, so besides each segment's end only one in so many is sampled.
_STRIDES = {Format.T20: 17, Format.HUNDRED: 17, Format.ONE_DAY: 37, Format.MULTI_DAY: 61}
_DEATH_BALLS, _DEATH_STRIDE = 15, 4  # the last balls, where each one matters


def train(
    matches: Iterable[PlayedMatch], track: Callable[[Sequence[FitJob]], Iterable[FitJob]] = iter
) -> Fitted:
    """Each match's features use only the ratings of the day before, as they would have live."""
    ratings, index_builder, training_set = Ratings(), NeighbourIndexBuilder(), TrainingSet()
    for count, (match, totals) in enumerate(walk_forward(ratings, matches)):
        _add_examples(totals, _samples(match, count), ratings, index_builder, training_set)
    if not ratings.matches:
        raise WicketbotError("there are no matches to train on; run `wicketbot history sync` first")
    fitted = Fitted(ratings, index_builder.indexes(), {})
    for job in track(list(training_set.jobs(ratings.through))):
        fitted.weights.setdefault(job.stage, {})[job.name] = job.fit()
    return fitted


def _add_examples(
    match: MatchTally,
    samples: Iterable[Scorecard],
    ratings: Ratings,
    index_builder: NeighbourIndexBuilder,
    training_set: TrainingSet,
) -> None:
    fixture = match.fixture
    multi_day = (
        fixture.format is Format.MULTI_DAY and match.innings and match.outcome is not Outcome.NO_RESULT
    )
    if not (multi_day or match.uninterrupted):
        return
    lookup = RatingsLookup(ratings, fixture, match.lineups)
    opening = (Innings(number=1, team=match.innings[0].score.team),)
    if multi_day:
        whole = [opening, *(card for card in samples if card[-1].number == len(card) <= 4)]
        test = MultiDay(lookup.matchup)
        training_set.add(MULTI_DAY, match, test, whole)
        training_set.add(BARE_MULTI_DAY, match, test.bare, whole)
        return
    moments, featurise = list(samples), LimitedOvers(lookup.matchup, match.toss)
    index_builder.add(match, KnnFeatures(ratings, fixture, lookup.identities), [card[-1] for card in moments])
    going = [card for card in moments if not card[-1].closure]
    training_set.add(SETTING, match, featurise, [opening, *(card for card in going if card[-1].number == 1)])
    interval = [(card[0], situation.coming_chase(card[0], fixture)) for card in moments[-1:] if len(card) > 1]
    training_set.add(CHASING, match, featurise, interval + [card for card in going if card[-1].number == 2])


def _samples(match: PlayedMatch, offset: int) -> Iterator[Scorecard]:
    match_format, previous = match.fixture.format, (0, 0)
    limit, segment = match_format.ball_limit, segment_balls(match_format)
    for card in cards(match):
        innings = card[-1]
        if (innings.number, innings.balls) == previous:
            continue
        previous = (innings.number, innings.balls)
        stride = _DEATH_STRIDE if limit and limit - innings.balls < _DEATH_BALLS else _STRIDES[match_format]
        if (
            (innings.balls + offset) % stride == 0
            or (limit and innings.balls % segment == 0)
            or innings.closure
        ):
            yield card
