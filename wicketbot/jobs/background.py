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
from pathlib import Path
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast
from weakref import WeakKeyDictionary

from core.errors import WicketbotError
from core.lifetime import end_with_input
from core.memory import keep_heap_small
from core.reporting import Report

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

    from wicketbot.app.settings import Settings

POLLS_BEFORE_FIRST = 3
STOP_SECONDS = 5
LONGEST_RUN = 7200  # seconds: many times a first sync, on a slow machine
# Between tries at unfinished work, in seconds. Fans are waiting for it, but a download that is
# spoilt every time must not be repeated that often for ever.
SHORT_PAUSE, SHORT_PAUSES, LONG_PAUSE = 300, 15, 1800
_SHARED = {
    "home",
    "espn_url",
    "cricsheet_url",
    "contact_url",
    "poll_seconds",
    "news_defaults",
    "news_encoder",
}
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


class BackgroundJob:
    """Runs `module`, a program that calls `run_job`, and reports how it ends under the name `label`.

    Jobs take turns, since a small server has the memory for only one at a time.
    """

    def __init__(
        self,
        module: str,
        label: str,
        settings: "Settings",
        report: Report,
        *,
        then: str = "",
        unfinished: Callable[[], object] = lambda: False,
    ) -> None:
        """`then` is a second program, which runs after the first however that ends.

        While fans wait for work that is `unfinished`, each run is followed by another, with back-off.
        """
        self._modules, self._settings = [*filter(None, (module, then))], settings
        self._report = partial(report, label, essential=False)
        self._process: asyncio.subprocess.Process | None = None
        self._stopped = False
        self._unfinished, self._retries = unfinished, 0
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self.run())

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
        try:
            async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                problems = [await self._run_process(each) for each in self._modules if not self._stopped]
            problem = next(filter(None, problems), None)
        except asyncio.CancelledError:
            self._stopped = True
            return
        except OSError as error:
            problem = str(error)
        if not self._stopped:
            self._report(problem)
            self._retry_if_unfinished()

    def _retry_if_unfinished(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._unfinished():
            self._retries = 0
            return
        doubled = self._settings.poll_seconds * POLLS_BEFORE_FIRST * 2 ** min(self._retries, SHORT_PAUSES)
        pause = min(doubled, SHORT_PAUSE if self._retries < SHORT_PAUSES else LONG_PAUSE)
        self._retries += 1
        self._timer = asyncio.get_running_loop().call_later(pause, self.start)

    async def _run_process(self, module: str) -> str | None:
        """What went wrong, if anything."""
        # Not asyncio's pipes, whose end would not come while a worker that outlived the job held one open.
        # The job ends when its input is closed, as it is if the bot is killed.
        theirs, ours = os.pipe()
        with os.fdopen(theirs, "rb") as stdin, os.fdopen(ours, "wb", 0) as held, TemporaryFile() as errors:
            held.write(self._settings.model_dump_json(include=_SHARED).encode() + b"\n")
            # -P: a folder called "core" where the bot was started must not stand in for the package.
            self._process = process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", module),
                stdin=stdin,
                stderr=errors,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # or a buffer for each core
                start_new_session=True,
            )
            try:
                async with asyncio.timeout(LONGEST_RUN):
                    await process.wait()
            except asyncio.CancelledError:
                await self.stop()  # before its input closes, so that it can clear up
                raise
            except TimeoutError:
                await _kill_with_workers(process)
                return f"it was stopped after {LONGEST_RUN / 60:.0f} minutes. The next run carries on."
            await _kill_with_workers(process)
            if not (status := process.returncode):
                return None
            if status < 0:
                return f"it was killed by signal {-status}"
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines()
            return said[-1].removeprefix("wicketbot: ") if said else f"exit status {status}"

    async def stop(self) -> None:
        """End a run that is under way. What it has committed stays, and the next one carries on."""
        self._stopped = True
        if self._timer:
            self._timer.cancel()
        if (process := self._process) and process.returncode is None:
            with suppress(ProcessLookupError, TimeoutError):
                process.terminate()
                await asyncio.wait_for(process.wait(), STOP_SECONDS)
            await _kill_with_workers(process)


async def _kill_with_workers(process: asyncio.subprocess.Process) -> None:
    """The job leads a process group of its own, which its workers are in."""
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for a group that has ended
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(TimeoutError):
        await asyncio.wait_for(process.wait(), STOP_SECONDS)


def run_job(job: Callable[["Settings"], None]) -> None:
    """The process's own side. Its settings come as JSON on standard input."""
    keep_heap_small()
    end_with_input()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if sys.platform != "win32":
        os.nice(10)
    # The bot has checked them, and to load pydantic to do so again would take 9 MB.
    settings = SimpleNamespace(**json.loads(sys.stdin.buffer.readline()))
    settings.home = Path(settings.home)
    try:
        job(cast("Settings", settings))
    except WicketbotError as error:
        sys.exit(f"wicketbot: {error}")
