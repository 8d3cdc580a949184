"""The news database."""

from pathlib import Path

from storage.database import open_database
from storage.news.mentions import Mentions
from storage.news.schema import migrations
from storage.news.sites import Sites
from storage.news.sources import Sources
from storage.news.stories import Stories


class News:
    """An open news.db, with an object for each group of its tables."""

    def __init__(self, home: Path) -> None:
        self.db = open_database(home / "news.db", migrations)
        self.sites = Sites(self.db)
        self.mentions = Mentions(self.db, self.sites)
        self.sources = Sources(self.db, self.sites, self.mentions)
        self.stories = Stories(self.db)

    def close(self) -> None:
        self.db.close()
