"""Keeping the news up to date: crawling, grouping, forecasting, and noticing what has broken widely."""

from wicketbot.jobs.news_sync.background import schedule

__all__ = ["schedule"]
