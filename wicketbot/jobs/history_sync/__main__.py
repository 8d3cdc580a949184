"""The process that the running bot starts for a sync."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from core.errors import WicketbotError
from wicketbot.jobs.background import run_job
from wicketbot.jobs.history_sync.display import Display
from wicketbot.jobs.history_sync.run import Sync

if TYPE_CHECKING:
    from wicketbot.app.settings import Settings


def sync_when_due(settings: "Settings") -> None:
    sync = Sync(settings, Display())
    sync.run(datetime.now(UTC).date(), when_due=True)
    problems = [*map(str, sync.problems)]
    if skipped := sync.unreadable:
        problems.append(f"it skipped {len(skipped):,} of Cricsheet's matches, beginning with {skipped[0]}")
    if problems:  # the operator is told only the last line
        raise WicketbotError("; ".join(problems))


if __name__ == "__main__":
    run_job(sync_when_due)
