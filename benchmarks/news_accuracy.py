"""The accuracy of the grouping, the popularity forecast and the hot sources, on the reference data.

With --refit it also writes the shipped popularity model again.
"""

import math
import sys

import numpy as np

from core.news.grouping import group
from core.news.likeness import compare
from core.news.model import DAY
from predictor.news.cascades import within
from predictor.news.logistic import fit_logistic
from predictor.news.patterns import find_patterns
from predictor.news.popularity import HORIZON, SHIPPED, Reputations, fit_popularity, load_popularity
from tests import news_data as data


def grouping() -> None:
    tuning, held_out = data.labels("tuning"), data.labels("held_out")
    tuned_on = sorted(
        (each for each in data.ten_outlets() if each.id in tuning.rows), key=lambda each: each.at
    )
    same, compared = data.pairs(tuning.stories), list(compare(tuned_on))
    truth = [tuple(sorted((tuned_on[one].id, tuned_on[other].id))) in same for one, other, _ in compared]
    weights = fit_logistic(np.array([each for *_, each in compared], float), np.array(truth), penalty=1)
    print(f"news: likeness weights fitted on the tuning labels: {weights.round(2).tolist()}")
    everything = group(data.ten_outlets())
    for name, labels, groups in (
        ("tuning days", tuning, group(tuned_on)),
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
