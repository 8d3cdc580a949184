"""The real `wicketbot` command in a process of its own, with every address on loopback."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime

from core.cricket.match import Format
from core.simulation.match import simulate

NOWHERE = "http://127.0.0.1:9"
COMMAND = (sys.executable, "-m", "wicketbot")
_URLS = ("espn", "cricbuzz", "cricsheet", "telegram", "discord", "x", "facebook")


def listed(espn, match=None):
    """A match on the feed that starts now, by the real clock that the process goes by."""
    return espn.add(match or simulate(1, Format.T20), start=datetime.now(UTC))


def environment(home, *standins, **settings):
    """Settings that turn on the platform of each stand-in given."""
    values = {f"{name}_url": NOWHERE for name in _URLS}
    values |= {"home": home, "history_sync": "false", "news_sync": "false", "health_port": 0}
    values |= {"news_encoder": "false"}
    for standin in standins:
        values |= {f"{standin.name}_url": standin.url, f"{standin.name}_token": standin.token}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WICKETBOT_")}
    return inherited | {
        f"WICKETBOT_{name.upper()}": str(value) for name, value in (values | settings).items()
    }


def wicketbot(home, *arguments, typed="", **settings):
    """Run a command to its end, away from any `.env` in the checkout."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(home, **settings),
        cwd=home.parent,
        input=typed,
        capture_output=True,
        text=True,
        timeout=3000,
        check=False,
    )


class BotProcess:
    """`wicketbot run`, which may be killed and started again."""

    def __init__(self, home, espn, *standins, poll_seconds=0.05, **settings):
        self.home = home
        self._log = home.with_suffix(".log")
        self._env = environment(home, *standins, espn_url=espn.url, poll_seconds=poll_seconds, **settings)
        self.process = None

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, failure, *_):
        await self.kill()
        if failure:
            print(self.output)

    async def start(self):
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *COMMAND,
                "run",
                env=self._env,
                cwd=self.home.parent,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )

    async def kill(self, number=signal.SIGKILL):
        with suppress(ProcessLookupError):
            self.process.send_signal(number)
        return await self.process.wait()

    @property
    def output(self):
        return self._log.read_text()
