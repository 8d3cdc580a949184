"""The reference data for /trending, its labels, and made-up headlines."""

import csv
import gzip
import random
import shutil
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pytest
from platformdirs import user_cache_path

from core.news.encoder import REVISION, Encoder, NoEncoder, is_installed
from core.news.filler import is_filler
from core.news.headline_files import read_headlines, read_time
from core.news.model import DAY, HOUR, Item, Mention, SiteArrival
from predictor.news.cascades import known_at, within
from predictor.news.hot import rank_sources
from predictor.news.popularity import HORIZON
from tests.shared_data import SHARED
from wicketbot.jobs.news_sync import pipeline

NEWS = SHARED / "news"
TEN_OUTLETS = NEWS / "cricket_headlines_10_outlets.csv.gz"
CUT = read_time("2008-11-10 09:32:43")  # the last 30% of the cascades begin here
ENCODER_FOLDER = user_cache_path("wicketbot-tests") / REVISION
SPANS = {"tuning": ("2026-06-27", "2026-07-04"), "held_out": ("2026-07-04", "2026-07-05")}
LABELLINGS = ("first", "second", "third")


class Labels(NamedTuple):
    rows: set[int]  # filler too, so that a headline wrongly dropped as filler costs recall
    same: set[tuple[int, int]]

    def score(self, groups):
        """Pairwise precision and recall, over the labelled rows."""
        return self.agreement(pairs([each.id for each in story if each.id in self.rows] for story in groups))

    def agreement(self, found):
        return len(found & self.same) / len(found), len(found & self.same) / len(self.same)

    def without_largest(self):
        partners = Counter(row for pair in self.same for row in pair)
        hub = partners.most_common(1)[0][0]
        rows = self.rows - {row for pair in self.same if hub in pair for row in pair}
        return Labels(rows, {pair for pair in self.same if rows.issuperset(pair)})


def pairs(stories):
    return {pair for rows in stories for pair in combinations(sorted(rows), 2)}


@cache
def _every_row():
    rows = enumerate(read_headlines(TEN_OUTLETS), 1)
    return [Mention(row, each.outlet, each.headline, each.url, each.published) for row, each in rows]


def ten_outlets():
    """All but the filler, each with its row number as its id."""
    return [each for each in _every_row() if not is_filler(each.headline)]


def labels(days, labellings=LABELLINGS):
    """The pairs of those days that most of the labellings call one story."""
    since, until = map(read_time, SPANS[days])
    rows, votes = {each.id for each in _every_row() if since <= each.at < until}, Counter()
    for name in labellings:
        lines = (Path(__file__).parent / "core" / "news" / "labels" / f"{name}.txt").read_text().splitlines()
        votes.update(pairs(rows & set(map(int, each.split())) for each in lines if not each.startswith("#")))
    return Labels(rows, {pair for pair, count in votes.items() if 2 * count > len(labellings)})


@cache
def encoder():
    """The real one, downloaded once for all tests and benchmarks."""
    return Encoder(ENCODER_FOLDER)


def encoder_or_skip():
    if not is_installed():
        pytest.skip("the encoder extra is not installed")
    try:
        return encoder()
    except NoEncoder as error:
        pytest.skip(str(error))


def give_encoder(home):
    """Spares a data folder its own download."""
    encoder()
    shutil.copytree(ENCODER_FOLDER, home / pipeline.ENCODER_FOLDER)


@cache
def memetracker():
    arrivals = defaultdict(list)
    with gzip.open(NEWS / "memetracker_citations.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            arrivals[row["item"]].append(SiteArrival(float(row["unix_time"]), row["site"]))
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
        sites = {each.site for each in ranking.records if each.hot is hot}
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
