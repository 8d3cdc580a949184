"""The outlets. One may have several feeds, and still counts once."""

from sqlite_utils import Database

from core.identity.teams import name_key
from core.news.links import has_domain, host_of, site_host
from core.news.model import Page, PageTraits, Source


class Sites:
    """The table of outlets."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def named(self, name: str, host: str) -> str:
        """The stored spelling of an outlet's name. A new one is added."""
        (stored,) = self._db.execute(
            """INSERT INTO sites VALUES (?, ?, ?) ON CONFLICT (key)
            DO UPDATE SET host = CASE host WHEN '' THEN excluded.host ELSE host END RETURNING name""",
            (name, name_key(name) or name, host),
        ).fetchone()
        return str(stored)

    def of_source(self, source: Source, page: Page) -> str:
        host, name = site_host(page.home), source.name or page.name or host_of(page.home)
        known = self._db.execute("SELECT name FROM sites WHERE host = ?", (host,)).fetchone()
        if known and host and has_domain(source.url):
            return str(known[0])
        namesake = self._db.execute("SELECT host FROM sites WHERE key = ?", (name_key(name),)).fetchone()
        if namesake and host and namesake[0] not in ("", host) and not source.name:
            name = host
        return self.named(name, host)

    def linked_by(self) -> dict[str, int]:
        """How many other sites have linked to each."""
        return dict(
            self._db.execute(
                """SELECT name, count(DISTINCT site) FROM sites JOIN links USING (host)
                WHERE site != name GROUP BY name"""
            )
        )

    def traits(self) -> dict[str, tuple[PageTraits, float]]:
        """Each crawled site's traits, and the share of reads at which it had changed."""
        rows = self._db.execute(
            """SELECT site, total(changes) / max(total(reads - 1), 1),
            avg(size), avg(images), avg(links_within), avg(links_out)
            FROM sources WHERE site IS NOT NULL GROUP BY site"""
        )
        return {site: (PageTraits(*map(round, counts)), changing) for site, changing, *counts in rows}
