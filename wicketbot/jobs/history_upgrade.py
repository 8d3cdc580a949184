"""Computing the history's views again after an upgrade, in a process of its own, with no network."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import TYPE_CHECKING

from core.reporting import Report
from storage.history import History
from wicketbot.jobs.background import BackgroundJob, run_job

if TYPE_CHECKING:
    from wicketbot.app.settings import Settings


@asynccontextmanager
async def upgrading(history: History, settings: "Settings", report: Report) -> AsyncIterator[None]:
    """Runs the job beside the bot for as long as any match is outdated. The next start carries it on."""
    job = BackgroundJob(
        "wicketbot.jobs.history_upgrade", "history upgrade", settings, report, unfinished=history.outdated
    )
    if history.outdated():
        job.start()
    try:
        yield
    finally:
        await job.stop()


def upgrade(settings: "Settings") -> None:
    with closing(History(settings.home, workers=0)) as history:
        history.upgrade()


if __name__ == "__main__":
    run_job(upgrade)
