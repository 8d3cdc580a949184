"""The accuracy of the grouping, the popularity forecast and the hot sources, on the reference data.

With --refit it also writes the shipped popularity model again.
"""

import math
import sys
from itertools import combinations, product
from unittest.mock import patch

import numpy as np

from core.news.encoder import Encoder
from core.news.grouping import group, in_order
from core.news.headline_files import read_time
from core.news.model import DAY, HOUR, Mention
from core.news.ranking import best
from core.news.similarity import Pairs, compare
from core.news.stories import summarise
from predictor.fitting.newton import fit_logistic
from predictor.news.cascades import within
from predictor.news.patterns import find_patterns
from predictor.news.popularity import HORIZON, SHIPPED, Reputations, fit_popularity, load_popularity
from tests import news_data as data

FOLDS = 6


def fitted(
    labels: data.Labels, headlines: list[Mention], encoder: Encoder | None
) -> tuple[np.ndarray, np.ndarray]:
    """The similarity weights from all the days, and for each headline those from the days but its story's."""
    began = {each.id: each.at // DAY for each in headlines}
    for pair in (each for each in sorted(labels.same) if began.keys() >= set(each)):
        began |= dict.fromkeys(pair, min(map(began.get, pair)))
    days = np.array([*began.values()], int)
    folds = (days.max() - days).clip(max=FOLDS - 1)  # the first two days are thin, and share one
    earlier, later, evidence, _ = compare(headlines, encoder)
    ids = np.array([*began])
    truth = np.array(
        [tuple(sorted(each)) in labels.same for each in zip(ids[earlier], ids[later], strict=True)]
    )

    def without(fold: int) -> np.ndarray:
        kept = (folds[earlier] != fold) & (folds[later] != fold)
        return fit_logistic(evidence[kept], truth[kept], penalty=1)

    return without(FOLDS), np.array([without(each) for each in range(FOLDS)])[folds]


def grouping(encoder: Encoder | None) -> None:
    method = "with the encoder" if encoder else "by words alone"
    tuning, held_out = data.labels("tuning"), data.labels("held_out")
    tuned_on = in_order(each for each in data.ten_outlets() if each.id in tuning.rows)
    weights, unseen = fitted(tuning, tuned_on, encoder)
    print(f"news: similarity weights {method}, fitted on the tuning labels: {weights.round(2).tolist()}")

    def unseen_chances(pairs: Pairs) -> np.ndarray:
        return 1 / (1 + np.exp(-(pairs.evidence * unseen[pairs.later]).sum(1)))

    with patch.object(Pairs, "chances", unseen_chances):
        cross_validated = group(tuned_on, encoder)
    everything = group(data.ten_outlets(), encoder)
    for name, labels, groups in (
        ("tuning days", tuning, group(tuned_on, encoder)),
        ("tuning days, each by the others' weights", tuning, cross_validated),
        ("held-out day", held_out, everything),
        ("held-out day less its largest story", held_out.without_largest(), everything),
        *(
            (f"held-out day by the {each} labelling", data.labels("held_out", [each]), everything)
            for each in data.LABELLINGS
        ),
    ):
        precision, recall = labels.score(groups)
        count = len(labels.same)
        print(f"news: {method}, {name}, {count} pairs: precision {precision:.2f}, recall {recall:.2f}")


def labellings() -> None:
    for one, other in combinations(data.LABELLINGS, 2):
        precision, recall = data.labels("held_out", [other]).agreement(data.labels("held_out", [one]).same)
        print(f"news: the {one} labelling by the {other}, held-out day: {precision:.2f} and {recall:.2f}")


def top_tens() -> None:
    same = data.labels("tuning").same | data.labels("held_out").same
    repeats = 0
    moments = range(int(read_time("2026-06-29 12:00")), int(read_time("2026-07-05 01:00")), 6 * HOUR)
    for moment in moments:
        groups = group(
            (each for each in data.ten_outlets() if 0 <= moment - each.at < HORIZON), data.encoder()
        )
        rows = {min(each.id for each in story): [each.id for each in story] for story in groups}
        shown = [rows[each.id] for each in best(map(summarise, groups), moment, 10)]
        repeats += any(
            tuple(sorted(pair)) in same
            for one, other in combinations(shown, 2)
            for pair in product(one, other)
        )
    print(f"news: in {repeats} of {len(moments)} top tens, two items have headlines of one labelled story")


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
    grouping(data.encoder())
    grouping(None)
    labellings()
    top_tens()
    spread()


if __name__ == "__main__":
    main()
