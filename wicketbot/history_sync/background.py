"""The scheduled sync. It runs in a process of its own, so the bot's memory and latency stay as they were."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from wicketbot.settings import Settings

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

# Cricsheet is asked once a day. ESPN is asked more often, so that last night's match is held by the morning.
HOURS_BETWEEN = 3
POLLS_BEFORE_FIRST = 3
STOP_SECONDS = 5
_SHARED = {"home", "espn_url", "cricsheet_url", "contact_url", "poll_seconds"}


class BackgroundSync:
    def __init__(self, settings: Settings, report: Callable[[str], object]) -> None:
        self._settings, self._report = settings, report
        self._process: asyncio.subprocess.Process | None = None
        self._failing = self._stopped = False

    async def run(self) -> None:
        if self._stopped:
            return
        pipe = asyncio.subprocess.PIPE
        try:
            # -P: a folder called "core" where the bot was started must not stand in for the package.
            self._process = process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __package__), stdin=pipe, stderr=pipe, start_new_session=True
            )
            _, errors = await process.communicate(self._settings.model_dump_json(include=_SHARED).encode())
        except asyncio.CancelledError:
            await self.stop()
            return
        except OSError as error:
            self._tell(str(error))
            return
        said = errors.decode(errors="replace").strip().splitlines() or [f"exit status {process.returncode}"]
        self._tell(said[-1].removeprefix("wicketbot: ") if process.returncode and not self._stopped else "")

    async def stop(self) -> None:
        """End a sync that is under way. What it has committed stays, and the next one carries on."""
        self._stopped = True
        if (process := self._process) and process.returncode is None:
            with suppress(ProcessLookupError):
                process.terminate()
                try:
                    await asyncio.wait_for(process.wait(), STOP_SECONDS)
                except TimeoutError:
                    process.kill()
                    await process.wait()

    def _tell(self, problem: str) -> None:
        """The operator hears of trouble once, until a sync has gone well again."""
        if problem and not self._failing:
            self._report(f"The history sync failed, and will be tried again: {problem}")
        self._failing = bool(problem)


def schedule(
    scheduler: "AsyncIOScheduler", settings: Settings, report: Callable[[str], object]
) -> BackgroundSync:
    """Await the result's `stop` when the bot stops."""
    sync = BackgroundSync(settings, report)
    if settings.history_sync:
        first = datetime.now(UTC) + timedelta(seconds=settings.poll_seconds * POLLS_BEFORE_FIRST)
        scheduler.add_job(
            sync.run,
            "interval",
            hours=HOURS_BETWEEN,
            next_run_time=first,
            coalesce=True,
            misfire_grace_time=None,
        )
    return sync
