"""How many sites a story will reach in its first week."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from core.news.model import DAY, HOUR
from predictor.news.cascades import Cascade, known_at, within
from predictor.news.hot import rank_sources
from predictor.news.trees import Trees, fit_trees

HORIZON = 7 * DAY
AGES = (2 * HOUR, 8 * HOUR, DAY, 3 * DAY)  # there is a model for each, and a story gets the nearest
SHIPPED = Path(__file__).with_name("popularity.npz")
FEWEST_STORIES = 500  # a week old and on two sites or more, before a crawl can have a model of its own

_SHARES_OF_AGE = (0.04, 0.25, 0.5, 0.75, 0.9)
_PERIODS = 16
_PRIOR_STORIES = 5
_HELD_OUT = 0.3

SiteTraits = Mapping[str, Sequence[float]]


class Reputations:
    """What the stories up to a moment say of each site, with its page's traits where there are any."""

    def __init__(self, cascades: Sequence[Cascade], moment: float, traits: SiteTraits | None = None) -> None:
        known = known_at(cascades, moment)
        growths: dict[str, list[float]] = defaultdict(list)
        carried: Counter[str] = Counter()
        for week in (within(each, HORIZON) for each in known if each[0].at + HORIZON <= moment):
            early = within(week, DAY)
            carried.update(each.site for each in week)
            for each in early:
                growths[each.site].append(math.log(len(week) / len(early)))
        usual = float(np.mean([each for some in growths.values() for each in some] or [0]))
        hot = {each.site for each in rank_sources(known).records if each.hot}
        traits = traits or {}
        usual_traits = np.mean(list(traits.values()), axis=0) if traits else ()

        def judge(site: str) -> tuple[float, ...]:
            grown = growths.get(site, ())
            return (
                site in hot,
                sum(each - usual for each in grown) / (len(grown) + _PRIOR_STORIES),
                (carried[site] - len(grown) + 0.5) / (carried[site] + 2),  # how often it is late
                *traits.get(site, usual_traits),
            )

        self._judge = cache(judge)

    def of(self, cascade: Cascade) -> list[float]:
        each_site = [self._judge(each.site) for each in cascade]
        return [sum(column) / len(cascade) for column in zip(*each_site, strict=True)]


class Popularity(NamedTuple):
    """The model of how many sites a story will reach."""

    trees: tuple[Trees, ...]  # for each of AGES

    def forecast(self, cascade: Cascade, age: float, reputations: Reputations) -> float:
        if age >= HORIZON:
            return len(within(cascade, HORIZON))
        age = max(age, 1)
        nearest = min(range(len(AGES)), key=lambda each: abs(math.log(AGES[each] / age)))
        (growth,) = self.trees[nearest].predict(np.array([_features(cascade, age, reputations)]))
        return len(cascade) * math.exp(growth)

    def error(self, cascades: Sequence[Cascade], reputations: Reputations) -> float:
        """The mean absolute error, in natural logs, of forecasts from the first day."""
        ratios = (
            self.forecast(within(each, DAY), DAY, reputations) / len(within(each, HORIZON))
            for each in cascades
        )
        return float(np.abs(np.log(list(ratios))).mean())

    def save(self, file: Path | BinaryIO) -> None:
        columns, cuts, leaves = map(np.array, zip(*self.trees, strict=True))
        np.savez_compressed(file, columns=columns.astype(np.uint8), cuts=cuts, leaves=leaves.round(5))


def load_popularity(file: Path | BinaryIO = SHIPPED) -> Popularity:
    with np.load(file) as saved:
        return Popularity(tuple(map(Trees, saved["columns"], saved["cuts"], saved["leaves"])))


def fit_popularity(cascades: Sequence[Cascade], until: float, traits: SiteTraits | None = None) -> Popularity:
    """From the stories, in order of time, whose week had ended by `until`."""
    ended = [each for each in cascades if each[0].at + HORIZON < until]
    size = math.ceil(len(ended) / _PERIODS)
    # A story's sites are judged only by what came before its period, as they will be in use.
    past = [Reputations(cascades, each[0].at, traits) for each in ended[::size]]
    fitted = []
    for age in AGES:
        early = [within(each, age) for each in ended]
        rows = [_features(each, age, past[index // size]) for index, each in enumerate(early)]
        growth = [len(within(whole, HORIZON)) / len(part) for whole, part in zip(ended, early, strict=True)]
        fitted.append(fit_trees(np.array(rows), np.log(growth)))
    return Popularity(tuple(fitted))


def fit_own(cascades: Sequence[Cascade], now: float, traits: SiteTraits) -> Popularity | None:
    """A model of this crawl's own, if one fitted on its early stories beats the shipped on the later."""
    shared = [each for each in cascades if len(each) > 1]
    ended = [each for each in shared if each[0].at + HORIZON < now]
    if len(ended) < FEWEST_STORIES:
        return None
    later = ended[round(len(ended) * (1 - _HELD_OUT)) :]
    cut = later[0][0].at
    if ended[FEWEST_STORIES // 4][0].at + HORIZON >= cut:
        return None
    reputations = Reputations(shared, cut, traits)
    if fit_popularity(shared, cut, traits).error(later, reputations) >= load_popularity().error(
        later, reputations
    ):
        return None
    return fit_popularity(shared, now, traits)


def _features(cascade: Cascade, age: float, reputations: Reputations) -> list[float]:
    """The shipped trees read only the columns before the traits, which come last."""
    shares = [(each.at - cascade[0].at) / age for each in cascade]
    since = [sum(each >= share for each in shares) for share in _SHARES_OF_AGE]
    return [
        len(cascade),
        *since,
        since[2] / len(cascade),
        shares[-1],
        shares[len(shares) // 2],
        *reputations.of(cascade),
    ]
