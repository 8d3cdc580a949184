"""The reference data for /trending, its labels, and made-up headlines."""

import csv
import gzip
import random
import shutil
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from core.news.encoder import REVISION, Encoder, NoEncoder, is_installed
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
LABELLINGS = ("first", "second", "third")
LABELLED_FROM = read_time("2026-06-27")


@cache
def ten_outlets():
    """Every headline, filler too, with its row number as its id."""
    rows = enumerate(read_headlines(TEN_OUTLETS), 1)
    return [Mention(row, each.outlet, each.headline, each.url, each.published) for row, each in rows]


@cache
def labelling(name):
    """Each row's story, as the headlines that tell it."""
    rows = {each.id: each for each in ten_outlets()}
    stories = {row: frozenset([each]) for row, each in rows.items()}
    for line in (Path(__file__).parent / "core" / "news" / "labels" / f"{name}.txt").read_text().splitlines():
        if not line.startswith("#"):
            story = frozenset(rows[int(each)] for each in line.split())
            stories |= {each.id: story for each in story}
    return stories


def replay(pipeline, hours, days_later=0):
    """Takes the headlines in as a crawl every so many hours would, and yields the time after each."""
    taken, shift, last = 0, days_later * DAY, max(each.at for each in ten_outlets())
    for moment in range(int(LABELLED_FROM + DAY), int(last + hours * HOUR), hours * HOUR):
        new = (each for each in ten_outlets() if taken < each.at <= moment)
        pipeline.import_items([Item(each.headline, each.url, each.at + shift, each.site) for each in new])
        taken = moment
        yield moment + shift


def labelled(urls, name):
    """The story of each of those links, by one labelling."""
    rows = {each.url: each.id for each in ten_outlets()}
    return [labelling(name)[rows[each]] for each in urls]


def has_a_repeat(urls):
    """Whether any of the labellings calls two of those links one story."""
    return any(len(set(labelled(urls, name))) < len(urls) for name in LABELLINGS)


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
