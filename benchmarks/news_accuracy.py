"""The accuracy of the top five, the popularity forecast and the hot sources, on the reference data.

With --refit it also prints the similarity weights, and writes the shipped popularity model again.
"""

import math
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bots.commands.trending import SHOWN
from core.news.encoder import Encoder, is_installed
from core.news.filler import is_filler
from core.news.grouping import in_order
from core.news.headline_files import read_time
from core.news.model import DAY, Story
from core.news.similarity import compare
from predictor.fitting.newton import fit_logistic
from predictor.news.cascades import within
from predictor.news.patterns import find_patterns
from predictor.news.popularity import HORIZON, SHIPPED, Reputations, fit_popularity, load_popularity
from tests import news_data as data
from wicketbot.app.settings import Settings
from wicketbot.jobs.news_sync.pipeline import NewsPipeline

RULE_TUNED_UNTIL, WEIGHTS_FITTED_UNTIL = read_time("2026-07-02"), read_time("2026-07-04")


def similarity_weights(encoder: Encoder | None) -> list[float]:
    """A pair of headlines is one story if most of the labellings say so."""
    known = (each for each in data.ten_outlets() if data.LABELLED_FROM <= each.at < WEIGHTS_FITTED_UNTIL)
    headlines = in_order(each for each in known if not is_filler(each.headline))
    earlier, later, evidence, _ = compare(headlines, encoder)
    votes = [
        [headlines[one] in data.labelling(name)[headlines[other].id] for name in data.LABELLINGS]
        for one, other in zip(earlier, later, strict=True)
    ]
    return fit_logistic(evidence, np.mean(votes, axis=1) > 0.5, penalty=1).round(2).tolist()


def judge(top: list[Story], moment: float) -> Counter[str]:
    """Each item is judged once by each labelling, against the story of the headline that it shows."""
    urls = [each.url for each in top]
    tally = Counter(lists=1, repeats=data.has_a_repeat(urls))
    for name in data.LABELLINGS:
        for story, labelled in zip(top, data.labelled(urls, name), strict=True):
            known = in_order(each for each in labelled if each.at <= moment)
            tally["items"] += 1
            tally["counted"] += abs(story.outlets - len({each.site for each in known})) <= 1
            tally["first"] += story.first.site == known[0].site
    return tally


def top_fives(encoded: bool) -> None:
    days: dict[str, Counter[str]] = defaultdict(Counter)
    with TemporaryDirectory() as folder:
        if encoded:
            data.give_encoder(Path(folder))
        with NewsPipeline.open(Settings.model_construct(home=Path(folder), news_encoder=encoded)) as pipeline:
            for moment in data.replay(pipeline, hours=1):
                later = "2 and 3 July" if moment <= WEIGHTS_FITTED_UNTIL else "4 July"
                span = "28 June to 1 July" if moment <= RULE_TUNED_UNTIL else later
                days[span].update(judge(pipeline.news.stories.top(moment, SHOWN), moment))
    for span, tally in days.items():
        print(
            f"news: {'with the encoder' if encoded else 'by words alone'}, {span}: {tally['repeats']} of "
            f"{tally['lists']} top fives hold a story twice; outlets within one in "
            f"{tally['counted'] / tally['items']:.0%} of items, first outlet right in "
            f"{tally['first'] / tally['items']:.0%}"
        )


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
        print(f"news: similarity weights with the encoder: {similarity_weights(data.encoder())}")
        print(f"news: similarity weights by words alone: {similarity_weights(None)}")
    top_fives(encoded=False)
    if is_installed():
        top_fives(encoded=True)
    spread()


if __name__ == "__main__":
    main()
