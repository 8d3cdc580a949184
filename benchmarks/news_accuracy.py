"""The accuracy of the grouping, the popularity forecast and the hot sources, on the reference data.

With --refit it also writes the shipped popularity model again.
"""

import math
import sys
from unittest.mock import patch

import numpy as np

from core.news.grouping import group, in_order
from core.news.likeness import Pairs, compare
from core.news.model import DAY, Mention
from predictor.news.cascades import within
from predictor.news.logistic import fit_logistic
from predictor.news.patterns import find_patterns
from predictor.news.popularity import HORIZON, SHIPPED, Reputations, fit_popularity, load_popularity
from tests import news_data as data

FOLDS = 5


def fitted(labels: data.Labels, headlines: list[Mention]) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
    """The likeness weights from all the days, those from all but each fold, and each headline's fold."""
    story_of = {row: rows[0] for rows in labels.stories for row in rows}
    stories = np.array([story_of.get(each.id, each.id) for each in headlines])
    began = np.array([headlines[(stories == each).argmax()].at // DAY for each in stories], int)
    folds = (began.max() - began).clip(max=FOLDS - 1)  # the first two days are thin, and share one
    earlier, later, evidence = compare(headlines)

    def without(fold: int) -> np.ndarray:
        kept = (folds[earlier] != fold) & (folds[later] != fold)
        return fit_logistic(evidence[kept], (stories[earlier] == stories[later])[kept], penalty=1)

    return without(FOLDS), [without(each) for each in range(FOLDS)], folds


def grouping() -> None:
    tuning, held_out = data.labels("tuning"), data.labels("held_out")
    tuned_on = in_order(each for each in data.ten_outlets() if each.id in tuning.rows)
    weights, by_fold, folds = fitted(tuning, tuned_on)
    print(f"news: likeness weights fitted on the tuning labels: {weights.round(2).tolist()}")

    def unseen_chances(pairs: Pairs) -> np.ndarray:
        return 1 / (1 + np.exp(-(pairs.evidence * np.array(by_fold)[folds[pairs.later]]).sum(1)))

    with patch.object(Pairs, "chances", unseen_chances):
        cross_validated = group(tuned_on)
    everything = group(data.ten_outlets())
    for name, labels, groups in (
        ("tuning days", tuning, group(tuned_on)),
        ("tuning days, each by the others' weights", tuning, cross_validated),
        ("held-out days", held_out, everything),
        ("held-out days less their largest story", held_out.without_largest(), everything),
    ):
        precision, recall = labels.score(groups)
        count = len(data.pairs(labels.stories))
        print(f"news: grouping, {name}, {count} pairs: precision {precision:.2f}, recall {recall:.2f}")


def spread() -> None:
    later = data.later_cascades()
    error = load_popularity().error(later, Reputations(data.memetracker(), data.CUT))
    flat = np.mean([math.log(len(within(each, HORIZON)) / len(within(each, DAY))) for each in later])
    print(f"news: 7-day forecast, {len(later):,} cascades: log error {error:.3f}; no growth, {flat:.3f}")
    for name, (sites, stories, carried, early) in zip(
        ("hot", "other"), data.earliness_after_the_cut(), strict=True
    ):
        print(
            f"news: each of {sites:,} {name} sites has {early / sites / stories:.2%} of {stories} later wide "
            f"stories on day 1, which is {early / carried:.0%} of those it carries"
        )
    patterns = find_patterns(data.memetracker(), math.inf)
    for each in patterns.found:
        share = each.stories / patterns.stories
        print(f"news: {each.name}, {share:.0%} of {patterns.stories:,}: day 1 has {each.shares[0]:.0%}")


def main() -> None:
    if not data.NEWS.is_dir():
        print("news: the reference data in ../shared is absent")
        return
    if "--refit" in sys.argv:
        fit_popularity(data.memetracker(), data.CUT).save(SHIPPED)
    grouping()
    spread()


if __name__ == "__main__":
    main()
