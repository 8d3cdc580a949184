"""Keeping the history up to date: Cricsheet's releases, and ESPN for the days since."""

from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from core.reporting import Report
from wicketbot.jobs.background import BackgroundJob

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

    from wicketbot.app.settings import Settings

# Cricsheet is asked once a day. ESPN is asked more often, so that last night's match is held by the morning.
HOURS_BETWEEN = 3


def schedule(
    scheduler: "AsyncIOScheduler", settings: "Settings", report: Report, loading: Callable[[], object]
) -> BackgroundJob:
    """Await the result's `stop` when the bot stops. While the history is `loading`, syncs come sooner."""
    sync = BackgroundJob(
        "wicketbot.jobs.history_sync",
        "history sync",
        settings,
        report,
        then="wicketbot.jobs.ratings_refresh",
        unfinished=loading,
    )
    if settings.history_sync:
        sync.repeat(scheduler, timedelta(hours=HOURS_BETWEEN))
    return sync
