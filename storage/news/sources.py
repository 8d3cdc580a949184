"""The addresses that are crawled, and how each visit went."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import astuple
from sqlite_utils import Database

from core.news.model import DAY, HOUR, Item, OutboundLink, Page, Source, Validators, Visit
from storage.database import transaction
from storage.news.mentions import Added, Mentions
from storage.news.pruning import KEPT_FOR
from storage.news.sites import Sites

_FIRST_BACKOFF = HOUR / 4  # after a failure; it doubles with each, up to a day
_SAME_ITEM_WITHIN = DAY  # a page that is retitled later than this is no fresh news


class SourceState(NamedTuple):
    """A source that is to be crawled, and how its last visit went."""

    source: Source
    validators: Validators
    site: str | None  # None until it has been read
    visited: float | None
    resting_until: float  # no visit before this, as its server's Retry-After asked
    failures: int
    problem: str

    def is_due(self, now: float, interval: float) -> bool:
        wait = min(_FIRST_BACKOFF * 2 ** min(self.failures - 1, 10), DAY) if self.failures else 0
        return self.visited is None or not 0 <= now - self.visited < max(wait, interval)


class Sources:
    """The tables of sources and of their robots.txt files."""

    def __init__(self, db: Database, sites: Sites, mentions: Mentions) -> None:
        self._db, self._sites, self._mentions = db, sites, mentions

    def listed(self, defaults: Iterable[Source]) -> list[SourceState]:
        """The defaults that the operator has not removed, and what the operator added."""
        shipped = {each.url: each for each in defaults}
        listed = {url: SourceState(each, Validators(), None, None, 0, 0, "") for url, each in shipped.items()}
        for url, name, general, listing, etag, modified, *state in self._db.execute(
            """SELECT url, name, general, listing, etag, modified, site, visited, resting_until, failures,
            problem FROM sources ORDER BY rowid"""
        ):
            if listing == "removed":
                listed.pop(url, None)
            elif listing or url in shipped:
                source = Source(url, name, bool(general)) if listing else shipped[url]
                listed[url] = SourceState(source, Validators(etag, modified), *state)
        return list(listed.values())

    def set_listing(self, sources: Iterable[Source], *, wanted: bool) -> None:
        with transaction(self._db):
            self._db.conn.executemany(
                """INSERT INTO sources (url, name, general, listing) VALUES (?, ?, ?, ?) ON CONFLICT (url)
                DO UPDATE SET name = excluded.name, general = excluded.general, listing = excluded.listing""",
                [(*astuple(each), "added" if wanted else "removed") for each in sources],
            )

    def robots(self, now: float) -> dict[str, str]:
        """Each robots.txt that was read in the last day."""
        return dict(self._db.execute("SELECT origin, rules FROM robots WHERE read > ?", (now - DAY,)))

    def keep_robots(self, robots: dict[str, str], now: float) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM robots WHERE read <= ?", (now - DAY,))
            rows = [(*each, now) for each in robots.items()]
            self._db.conn.executemany("INSERT OR IGNORE INTO robots VALUES (?, ?, ?)", rows)

    def record(self, visit: Visit, now: float) -> int:
        """Keep all that a visit found, and count its new headlines."""
        with transaction(self._db):
            self._db.execute(
                "INSERT OR IGNORE INTO sources (url, name, general) VALUES (?, ?, ?)", astuple(visit.source)
            )
            self._db.execute(
                """UPDATE sources SET etag = ?, modified = ?, visited = ?, resting_until = ?, problem = ?,
                failures = CASE WHEN ? THEN failures + 1 ELSE 0 END, reads = reads + ? WHERE url = ?""",
                (
                    *astuple(visit.validators),
                    now,
                    visit.retry_after and now + visit.retry_after,
                    visit.problem,
                    bool(visit.problem),
                    not visit.problem,
                    visit.source.url,
                ),
            )
            return self._store_page(visit.source, visit.page, now) if visit.page else 0

    def _store_page(self, source: Source, page: Page, now: float) -> int:
        (site,) = self._db.execute("SELECT site FROM sources WHERE url = ?", (source.url,)).fetchone()
        backlog, site = site is None, site or self._sites.of_source(source, page)
        # Adverts and clocks change a page at every read, so only its headlines are compared.
        digest = zlib.crc32("\n".join(sorted(each.url + each.headline for each in page.items)).encode())
        self._db.execute(
            """UPDATE sources SET site = ?, changes = changes + coalesce(digest != ?, 0), digest = ?,
            size = ?, images = ?, links_within = ?, links_out = ? WHERE url = ?""",
            (site, digest, digest, *astuple(page.traits), source.url),
        )

        def is_wanted(each: Item | OutboundLink) -> bool:
            """An old item may have been pruned while its feed still lists it, and must not return as news."""
            return backlog or now - (each.published or now) < KEPT_FOR

        new = 0
        for item in filter(is_wanted, page.items):
            outlet = self._sites.named(item.outlet, "") if item.outlet else site
            at = min(item.published or now, now)
            retitled_at = now if now - at < _SAME_ITEM_WITHIN else 0
            new += self._mentions.add(outlet, item, at, backlog=backlog, retitled_at=retitled_at) is Added.NEW
        for link in filter(is_wanted, page.links):
            self._mentions.add_link(site, link, min(link.published or now, now), backlog=backlog)
        return new
