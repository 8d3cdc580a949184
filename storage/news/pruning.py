"""Deleting what no list, alert or analysis will read again."""

from sqlite_utils import Database

from core.news.model import DAY
from storage.database import transaction

KEPT_FOR = 90 * DAY

# A first crawl's items stay too: a page may show them for years, and they would come back as news.
_LONE_STORIES = """SELECT id FROM stories WHERE outlets = 1 AND latest < ?1 AND NOT EXISTS (
    SELECT 1 FROM mentions WHERE story = stories.id AND (at >= ?1 OR imported OR backlog))"""
# One link from a site to a host is all that the hot sources count.
_SPARE_LINKS = """DELETE FROM links WHERE at < ?
    AND EXISTS (SELECT 1 FROM links AS other
        WHERE other.host = links.host AND other.site = links.site AND other.page > links.page)
    AND NOT EXISTS (SELECT 1 FROM mentions WHERE page = links.page AND site = links.site AND cited)"""


def prune(db: Database, now: float) -> None:
    before = (now - KEPT_FOR,)
    with transaction(db):
        lone = db.execute(_LONE_STORIES, before).fetchall()
        db.conn.executemany("DELETE FROM mentions WHERE story = ?", lone)
        db.conn.executemany("DELETE FROM stories WHERE id = ?", lone)
        db.execute(_SPARE_LINKS, before)
        db.execute("DELETE FROM breaks WHERE at < ?", before)
