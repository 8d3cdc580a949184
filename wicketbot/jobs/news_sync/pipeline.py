"""Taking news in, from a crawl or a file, and leaving the stories ranked for the bot to read."""

import asyncio
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from bots.platforms.proxy import proxy_for
from core.clock import Clock
from core.errors import WicketbotError
from core.news.crawler import crawl
from core.news.encoder import FEWEST_HEADLINES, Encoder, NoEncoder, is_installed
from core.news.fetcher import Fetcher, FetchLimits
from core.news.grouping import group
from core.news.model import Item, Mention, Source, Validators, Visit
from core.news.similarity import WINDOW
from core.news.sources import default_sources
from core.news.stories import summarise
from storage.news import News
from storage.news.mentions import Added
from storage.news.pruning import prune
from storage.news.sources import SourceState
from wicketbot.jobs.news_sync.breaking import mark_breaking_story
from wicketbot.jobs.news_sync.forecasts import refit_when_due, with_forecasts

if TYPE_CHECKING:
    from wicketbot.app.settings import Settings

ENCODER_FOLDER = "news-encoder"
# Grouping holds about 10 kB a headline, so an import goes in batches. Each spans at least a month,
# because its first days are grouped again with the end of the batch before.
BATCH_HEADLINES, BATCH_SECONDS = 10_000, 10 * WINDOW


class NewsBusy(WicketbotError):
    """Another process is crawling or importing into the same data folder."""


@dataclass
class CrawlSummary:
    """How the sources fared in one crawl."""

    read: int = 0
    unchanged: int = 0
    postponed: int = 0  # not visited: their servers asked for a pause, or they are not yet due
    headlines: int = 0
    failed: list[Visit] = field(default_factory=list)


@dataclass
class NewsPipeline:
    """Stores headlines, groups them into stories, and forecasts how far each will spread."""

    news: News
    settings: "Settings"
    clock: Clock = field(default_factory=Clock)
    limits: FetchLimits = field(default_factory=FetchLimits)
    encoder_problem: str = ""  # why the grouping had to do without the encoder

    @classmethod
    @contextmanager
    def open(cls, settings: "Settings") -> Iterator[Self]:
        with closing(News(settings.home)) as news:
            yield cls(news, settings)

    def listed(self) -> list[SourceState]:
        return self.news.sources.listed(default_sources() if self.settings.news_defaults else ())

    def crawl(self, unless_within: float | None = None) -> CrawlSummary:
        """With `unless_within`, a source that was visited that lately, or keeps failing, is left alone."""
        with self._exclusive():
            now, listed = self.clock.now(), self.listed()
            due = {
                each.source: each.validators
                for each in listed
                if each.resting_until <= now and (unless_within is None or each.is_due(now, unless_within))
            }
            tally = asyncio.run(self._visit(due))
            tally.postponed = len(listed) - len(due)
            self._regroup()
            mark_breaking_story(self.news, self.clock.now())
            refit_when_due(self.news, self.clock.now())
            prune(self.news.db, self.clock.now())
        return tally

    def import_items(self, items: list[Item]) -> Counter[Added]:
        tally, now = Counter[Added](), self.clock.now()
        with self._exclusive():
            for batch in _batches(items, now):
                tally += self.news.mentions.import_items(batch, now)
                self._regroup()
        return tally

    def group(self, mentions: list[Mention]) -> list[list[Mention]]:
        enough = sum(not each.cited for each in mentions) >= FEWEST_HEADLINES
        return group(mentions, self._encoder if enough else None)

    @cached_property
    def _encoder(self) -> Encoder | None:
        if not (self.settings.news_encoder and is_installed()):
            return None
        try:
            return Encoder(self.settings.home / ENCODER_FOLDER)
        except NoEncoder as error:
            self.encoder_problem = f"headlines were grouped by their words alone: {error}"
            return None

    async def _visit(self, due: dict[Source, Validators]) -> CrawlSummary:
        sources, tally, began = self.news.sources, CrawlSummary(), self.clock.now()
        robots = sources.robots(began)
        known = set(robots)
        async with aclosing(Fetcher(robots, self.limits, self.settings.contact_url, proxy_for)) as fetcher:
            # One time for the round, or whichever server answered soonest would seem to have been first.
            async for visit in crawl(fetcher, due):
                tally.headlines += sources.record(visit, began)
                if visit.problem:
                    tally.failed.append(visit)
                elif visit.page:
                    tally.read += 1
                else:
                    tally.unchanged += 1
        sources.keep_robots({origin: robots[origin] for origin in robots.keys() - known}, began)
        return tally

    def _regroup(self) -> None:
        """Group the new mentions with all that are near them in time, so early mistakes are not kept."""
        groups = self.group(self.news.mentions.to_regroup(WINDOW))
        stories = with_forecasts(self.news, list(map(summarise, groups)), self.clock.now())
        self.news.stories.replace(list(zip(stories, groups, strict=True)))

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        try:
            with FileLock(self.settings.home / "news.lock", blocking=False):
                yield
        except Timeout:
            raise NewsBusy("another news crawl or import is under way; try again in a minute") from None


def _batches(items: list[Item], now: float) -> Iterator[list[Item]]:
    ordered, start = sorted(items, key=lambda each: each.published or now), 0
    times = [each.published or now for each in ordered]
    while start < len(ordered):
        end = max(start + BATCH_HEADLINES, bisect(times, times[start] + BATCH_SECONDS))
        yield ordered[start:end]
        start = end
