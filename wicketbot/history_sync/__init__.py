"""Keeping the history up to date: Cricsheet's releases, and ESPN for the days since."""

from datetime import timedelta
from typing import TYPE_CHECKING

from core.feeds.notice import Report
from wicketbot.background import Background
from wicketbot.settings import Settings

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

# Cricsheet is asked once a day. ESPN is asked more often, so that last night's match is held by the morning.
HOURS_BETWEEN = 3


def schedule(scheduler: "AsyncIOScheduler", settings: Settings, report: Report) -> Background:
    """Await the result's `stop` when the bot stops."""
    sync = Background("wicketbot.history_sync", "history sync", settings, report)
    if settings.history_sync:
        sync.repeat(scheduler, timedelta(hours=HOURS_BETWEEN))
    return sync
