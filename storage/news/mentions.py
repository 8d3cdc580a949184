"""When each site first carried each headline and each outbound link."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum

from sqlite_utils import Database

from core.news.filler import is_filler
from core.news.links import host_of, identity, is_article, site_host
from core.news.model import Item, Mention, OutboundLink
from storage.database import transaction
from storage.news.sites import Sites

_COLUMNS = "id, site, headline, url, at, cited, backlog"
_ROWS_A_COMMIT = 5000


class Added(Enum):
    """What became of a headline that was offered for storing."""

    NEW = "new"
    HELD = "already held"
    FILLER = "left out as filler"


class Mentions:
    """The tables of headlines and outbound links."""

    def __init__(self, db: Database, sites: Sites) -> None:
        self._db, self._sites = db, sites

    def import_items(self, items: list[Item], now: float) -> Counter[Added]:
        """`items` are in order of time."""
        tally: Counter[Added] = Counter()
        for start in range(0, len(items), _ROWS_A_COMMIT):
            with transaction(self._db):
                for item in items[start : start + _ROWS_A_COMMIT]:
                    site = self._sites.named(item.outlet, site_host(item.url))
                    tally[self.add(site, item, item.published or now, backlog=True)] += 1
                    # Marked even if the crawler stored it first, since only imported mentions escape pruning.
                    self._db.execute(
                        "UPDATE mentions SET imported = 1 WHERE page = ? AND site = ? AND headline = ?",
                        (identity(item.url), site, item.headline),
                    )
        return tally

    def add(self, site: str, item: Item, at: float, *, backlog: bool, retitled_at: float = 0) -> Added:
        """A page's new headline is dated `retitled_at` at the earliest, since feeds keep its old date."""
        if is_filler(item.headline):
            return Added.FILLER
        page = identity(item.url)
        held = self._db.execute(
            "SELECT headline FROM mentions WHERE page = ? AND site = ? AND NOT cited", (page, site)
        ).fetchall()
        if (item.headline,) in held:
            return Added.HELD
        self._insert(site, item, max(at, retitled_at) if held else at, page, cited=False, backlog=backlog)
        return Added.NEW

    def add_link(self, site: str, link: OutboundLink, at: float, *, backlog: bool) -> None:
        page = identity(link.url)
        row = (site, page, host_of(link.url), at)
        new = self._db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", row).rowcount
        if new and is_article(link.url) and not is_filler(link.headline):
            self._insert(site, link, at, page, cited=True, backlog=backlog)

    def _insert(
        self, site: str, item: Item | OutboundLink, at: float, page: str, *, cited: bool, backlog: bool
    ) -> None:
        self._db.execute(
            "INSERT INTO mentions (site, headline, url, at, cited, backlog, page) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            (site, item.headline, item.url, at, cited, backlog, page),
        )

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM mentions WHERE NOT cited").fetchone()[0])

    def latest(self) -> float | None:
        (at,) = self._db.execute("SELECT max(at) FROM mentions").fetchone()
        return None if at is None else float(at)

    def count_sites(self, since: float, until: float) -> int:
        query = "SELECT count(DISTINCT site) FROM mentions WHERE at BETWEEN ? AND ?"
        return int(self._db.execute(query, (since, until)).fetchone()[0])

    def between(self, since: float, until: float) -> list[Mention]:
        return self._select("at BETWEEN ? AND ?", since, until)

    def of_story(self, story: int) -> list[Mention]:
        return self._select("story = ?", story)

    def to_regroup(self, reach: float) -> list[Mention]:
        """The mentions not yet grouped, and every whole story that they could change."""
        new = self._db.execute("SELECT at FROM mentions WHERE story IS NULL ORDER BY at").fetchall()
        found = self._select("story IS NULL")
        stories = set[tuple[int]]()
        for span in _spans((at for (at,) in new), reach):
            stories.update(
                self._db.execute(
                    """SELECT DISTINCT story FROM mentions WHERE story IS NOT NULL
                    AND page IN (SELECT page FROM mentions WHERE at BETWEEN ? AND ?)""",
                    span,
                )
            )
        return found + [each for (story,) in stories for each in self.of_story(story)]

    def _select(self, where: str, *values: float) -> list[Mention]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM mentions WHERE {where}", values)
        return [Mention(*row) for row in rows]


def _spans(times: Iterable[float], reach: float) -> Iterator[tuple[float, float]]:
    """The stretches of time within reach of any of the ordered `times`."""
    span = None
    for at in times:
        if span and at - reach > span[1]:
            yield span
            span = None
        span = (span[0] if span else at - reach, at + reach)
    if span:
        yield span
