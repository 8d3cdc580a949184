"""news.db: the sources, what they carried and when, and the stories made of it."""

from storage.news.news import News

__all__ = ["News"]
