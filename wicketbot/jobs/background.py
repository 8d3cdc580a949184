"""A scheduled job that runs in a process of its own, so the bot's memory and latency stay as they were."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from core.errors import WicketbotError
from core.reporting import Report
from wicketbot.app.settings import Settings

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

POLLS_BEFORE_FIRST = 3
STOP_SECONDS = 5
_SHARED = {
    "home",
    "espn_url",
    "cricsheet_url",
    "contact_url",
    "poll_seconds",
    "news_defaults",
    "news_encoder",
}


class BackgroundJob:
    """Runs `module`, a program that calls `run_job`, and reports how it ends under the name `label`."""

    def __init__(self, module: str, label: str, settings: Settings, report: Report) -> None:
        self._module, self._settings = module, settings
        self._report = partial(report, label, essential=False)
        self._process: asyncio.subprocess.Process | None = None
        self._stopped = False

    def repeat(self, scheduler: "AsyncIOScheduler", interval: timedelta) -> None:
        first = datetime.now(UTC) + timedelta(seconds=self._settings.poll_seconds * POLLS_BEFORE_FIRST)
        scheduler.add_job(
            self.run,
            "interval",
            seconds=interval.total_seconds(),
            next_run_time=first,
            coalesce=True,
            misfire_grace_time=None,
        )

    async def run(self) -> None:
        if self._stopped:
            return
        pipe = asyncio.subprocess.PIPE
        try:
            # -P: a folder called "core" where the bot was started must not stand in for the package.
            self._process = process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", self._module), stdin=pipe, stderr=pipe, start_new_session=True
            )
            _, errors = await process.communicate(self._settings.model_dump_json(include=_SHARED).encode())
        except asyncio.CancelledError:
            await self.stop()
            return
        except OSError as error:
            self._report(str(error))
            return
        said = errors.decode(errors="replace").strip().splitlines() or [f"exit status {process.returncode}"]
        if not self._stopped:
            self._report(said[-1].removeprefix("wicketbot: ") if process.returncode else None)

    async def stop(self) -> None:
        """End a run that is under way. What it has committed stays, and the next one carries on."""
        self._stopped = True
        if (process := self._process) and process.returncode is None:
            with suppress(ProcessLookupError):
                process.terminate()
                try:
                    await asyncio.wait_for(process.wait(), STOP_SECONDS)
                except TimeoutError:
                    process.kill()
                    await process.wait()


def run_job(job: Callable[[Settings], bool | None]) -> None:
    """The process's own side. Its settings come as JSON on standard input; `job` says whether it failed."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        sys.exit(job(Settings.model_validate(json.load(sys.stdin))))
    except WicketbotError as error:
        sys.exit(f"wicketbot: {error}")
