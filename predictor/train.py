"""Fitting every model from one pass through history. Nothing is random, so a history gives one model."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from core.cricket.match import Format
from core.cricket.played import PlayedMatch
from core.cricket.result import Outcome
from core.cricket.scorecard import Innings, Scorecard
from core.errors import WicketbotError
from predictor import situation
from predictor.files import Fitted
from predictor.finish.training import FinishTrainingSet
from predictor.knn.features import KnnFeatures
from predictor.knn.fit import NeighbourIndexBuilder
from predictor.knn.neighbour_index import segment_balls
from predictor.multi_day.training import MultiDayTrainingSet
from predictor.ratings.ratings import Ratings, walk_forward
from predictor.regression.limited import LimitedOvers
from predictor.regression.ratings_lookup import RatingsLookup
from predictor.regression.training_set import CHASING, SETTING, FitJob, TrainingSet
from predictor.tally import MatchTally, cards

# Neighbouring balls are much alike, so besides each segment's end only one in so many is sampled.
_STRIDES = {Format.T20: 17, Format.HUNDRED: 17, Format.ONE_DAY: 37, Format.MULTI_DAY: 61}
_DEATH_BALLS, _DEATH_STRIDE = 15, 4  # the last balls, where each one matters
_FOURTH_INNINGS_STRIDE = 11


def train(
    matches: Iterable[PlayedMatch], track: Callable[[Sequence[FitJob]], Iterable[FitJob]] = iter
) -> Fitted:
    """Each match's features use only the ratings of the day before, as they would have live."""
    ratings, examples = Ratings(), _Examples()
    for count, (match, totals) in enumerate(walk_forward(ratings, matches)):
        examples.add(match, totals, ratings, count)
    if not ratings.matches:
        raise WicketbotError("there are no matches to train on; run `wicketbot history sync` first")
    today = ratings.through
    fitted = Fitted(ratings, examples.neighbours.indexes(), {}, examples.finishes.tables(today))
    for job in track([*examples.regressions.jobs(today), *examples.multi_day.jobs(today)]):
        fitted.weights.setdefault(job.stage, {}).update(job.fit())
    return fitted


class _Examples:
    """What each model takes from the matches as they go by."""

    def __init__(self) -> None:
        self.neighbours, self.regressions = NeighbourIndexBuilder(), TrainingSet()
        self.finishes, self.multi_day = FinishTrainingSet(), MultiDayTrainingSet(self.regressions)

    def add(self, played: PlayedMatch, match: MatchTally, ratings: Ratings, offset: int) -> None:
        fixture = match.fixture
        multi_day = fixture.format is Format.MULTI_DAY and match.outcome is not Outcome.NO_RESULT
        if not (match.innings and (multi_day or match.uninterrupted)):
            return
        lookup, every = RatingsLookup(ratings, fixture, match.lineups), list(cards(played))
        moments = list(_samples(every, fixture.format, offset))
        opening = (Innings(number=1, team=match.innings[0].score.team),)
        if multi_day:
            whole = [card for card in moments if card[-1].number == len(card) <= 4]
            self.multi_day.add(match, lookup.matchup, [opening, *whole])
            return
        featurise = LimitedOvers(lookup.matchup, match.toss)
        self.neighbours.add(match, KnnFeatures(ratings, fixture, lookup.identities), [c[-1] for c in moments])
        self.finishes.add(match.day, featurise, every)
        first, chase = ([c for c in moments if c[-1].number == n and not c[-1].closure] for n in (1, 2))
        interval = [(c[0], situation.coming_chase(c[0], fixture)) for c in moments[-1:] if len(c) > 1]
        self.regressions.add(SETTING, match, featurise, [opening, *first])
        self.regressions.add(CHASING, match, featurise, interval + chase)


def _samples(every: list[Scorecard], match_format: Format, offset: int) -> Iterator[Scorecard]:
    previous = (0, 0)
    limit, segment = match_format.ball_limit, segment_balls(match_format)
    for card in every:
        innings = card[-1]
        if (innings.number, innings.balls) == previous:
            continue
        previous = (innings.number, innings.balls)
        stride = _DEATH_STRIDE if limit and limit - innings.balls < _DEATH_BALLS else _STRIDES[match_format]
        if innings.number == 4:
            stride = _FOURTH_INNINGS_STRIDE
        if (
            (innings.balls + offset) % stride == 0
            or (limit and innings.balls % segment == 0)
            or innings.closure
        ):
            yield card
