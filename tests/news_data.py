"""The reference data for /trending, its labels, and made-up headlines."""

import csv
import gzip
import random
from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from core.news.filler import is_filler
from core.news.headline_files import read_headlines, read_time
from core.news.model import DAY, HOUR, Arrival, Item, Mention
from predictor.news.cascades import known_at, within
from predictor.news.hot import rank_sources
from predictor.news.popularity import HORIZON
from tests.shared_data import SHARED

NEWS = SHARED / "news"
TEN_OUTLETS = NEWS / "cricket_headlines_10_outlets.csv.gz"
CUT = read_time("2008-11-10 09:32:43")  # the last 30% of the cascades begin here


class Labels(NamedTuple):
    rows: set[int]
    stories: list[list[int]]

    def score(self, groups):
        """Pairwise precision and recall, over the labelled rows."""
        truth = pairs(self.stories)
        found = pairs([each.id for each in story if each.id in self.rows] for story in groups)
        return len(found & truth) / len(found), len(found & truth) / len(truth)

    def without_largest(self):
        largest = max(self.stories, key=len)
        return Labels(self.rows - set(largest), [each for each in self.stories if each is not largest])


def pairs(stories):
    return {pair for rows in stories for pair in combinations(sorted(rows), 2)}


@cache
def ten_outlets():
    """All but the filler, each with its row number as its id."""
    rows = enumerate(read_headlines(TEN_OUTLETS), 1)
    return [
        Mention(row, each.outlet, each.headline, each.url, each.published)
        for row, each in rows
        if not is_filler(each.headline)
    ]


def labels(name):
    text = (Path(__file__).parent / "core" / "news" / f"labels_{name}.txt").read_text()
    span, *stories = (line.split() for line in text.splitlines() if not line.startswith("#"))
    since, until = map(read_time, span[1:])
    rows = {each.id for each in ten_outlets() if since <= each.at < until}
    return Labels(rows, [list(map(int, each)) for each in stories])


@cache
def memetracker():
    arrivals = defaultdict(list)
    with gzip.open(NEWS / "memetracker_citations.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            arrivals[row["item"]].append(Arrival(float(row["unix_time"]), row["site"]))
    cascades = (tuple(sorted(each, key=lambda one: one.at)) for each in arrivals.values())
    return sorted(cascades, key=lambda each: each[0].at)


def later_cascades():
    """Those that begin after the cut, and whose week ends before the record does."""
    end = max(each[-1].at for each in memetracker())
    return [each for each in memetracker() if CUT <= each[0].at <= end - HORIZON]


def earliness_after_the_cut():
    """For the sites that were hot before it, then the others: their number, the widely spread stories
    after it, how often they carried one, and how often on its first day."""
    ranking = rank_sources(known_at(memetracker(), CUT))
    wide = [each for each in later_cascades() if len(each) >= ranking.wide]
    for hot in (True, False):
        sites = {each.site for each in ranking.standings if each.hot is hot}
        carried = sum(each.site in sites for cascade in wide for each in cascade)
        early = sum(each.site in sites for cascade in wide for each in within(cascade, DAY))
        yield len(sites), len(wide), carried, early


def made_up_headlines(count, days, until, seed=0):
    """Stories of all sizes on 40 sites. Words are as unevenly common as real ones."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("bdfgklmnprtvz", k=3)) + "o" + chance.choice("kmpt") for _ in range(8000)]
    sides, items = ("India", "England", "Australia", "Pakistan", "Ireland"), []

    def some(number):
        return [words[int(len(words) ** chance.random()) - 1] for _ in range(number)]

    while len(items) < count:
        began, shared = until - DAY / 4 - chance.random() * days * DAY, [chance.choice(sides), *some(5)]
        for site in chance.sample(range(40), min(int(chance.paretovariate(1.4)), 40)):
            headline = " ".join(chance.sample(shared, 5) + some(3))
            at = min(began + chance.expovariate(1 / (4 * HOUR)), until)
            items.append(Item(headline, f"https://site{site}.example/{len(items)}", at, f"Outlet {site}"))
    return items[:count]
