"""Memory and disk of the whole process tree: a first start, an upgrade from 0.1.0, and `history import`.

The target is 350 MB of summed RSS, which counts a shared library once for each process; PSS shares it out.
A watchdog, which looks 20 times a second, kills the tree if its summed RSS passes 512 MB.
"""

import asyncio
import itertools
import json
import os
import signal
import subprocess
import time
import zipfile
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.costs import HISTORY
from benchmarks.figures import family, scratch
from core.cricket.match import Format
from core.importers.cricsheet.files import find_matches
from core.news.model import Source
from core.simulation.match import simulate
from storage.news import News
from tests.news_data import made_up_headlines
from tests.process import COMMAND, BotProcess, environment
from tests.standins.cricsheet import EVERYTHING, NAMES, REGISTER, CricsheetStandIn
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.news_sites import NewsSite
from tests.standins.telegram import TelegramStandIn
from tests.upgrade.conftest import extract_release

CAP_MB = 512
LATER_ONE_IN = 10
SITES, HEADLINES = 40, 2000
QUESTIONS = (
    "/stats kohli",
    "/top runs",
    "/records odi",
    "/h2h IND-AUS",
    "/table ipl 2019",
    "/top sixes all t20",
)
QUESTION_SECONDS, POLL_SECONDS = 1.5, 0.5


class Watchdog:
    """The peaks of a process with all that it starts, and of its data folder."""

    def __init__(self, pid, home):
        self._pid, self._home, self._began = pid, home, time.monotonic()
        self.rss, self.pss, self.disk, self.parts = 0, 0, 0, []
        self.own_peaks = {}

    async def watch(self):
        while True:
            with suppress(OSError, KeyError):  # a process or a file has just gone
                self._look()
            await asyncio.sleep(0.05)

    def _look(self):
        tree = family(self._pid)
        # Between fork and exec, a child shows its parent's pages, which it does not hold.
        own = {_command(pid): pid for pid in reversed(tree) if "spawn_main" not in _command(pid)}
        sizes = {pid: _rollup(pid) for pid in tree if pid in own.values() or "spawn_main" in _command(pid)}
        if (rss := sum(each["Rss"] for each in sizes.values())) > self.rss:
            self.rss, self.parts = rss, [(_command(pid), each["Rss"]) for pid, each in sizes.items()]
        for pid, each in sizes.items():
            role = _role(_command(pid))
            self.own_peaks[role] = max(self.own_peaks.get(role, 0), each["Rss"])
        self.pss = max(self.pss, sum(each["Pss"] for each in sizes.values()))
        self.disk = max(self.disk, disk_mb(self._home))
        if rss > CAP_MB:
            for pid in tree:
                os.kill(pid, signal.SIGKILL)
            raise MemoryError(f"killed at {rss:.0f} MB: {self.parts}")

    def __str__(self):
        parts = ", ".join(f"{_role(command)} {size:.0f}" for command, size in self.parts)
        own = ", ".join(f"{role} {size:.0f}" for role, size in self.own_peaks.items())
        return (
            f"  at most {self.rss:.0f} MB of summed RSS ({parts}), and {self.pss:.0f} MB of PSS\n"
            f"  each at its own peak: {own}\n"
            f"  disk: at most {self.disk:.0f} MB, and {disk_mb(self._home):.0f} MB at the end"
        )


def _command(pid):
    return Path(f"/proc/{pid}/cmdline").read_text()


def _role(command):
    roles = (
        "history_sync",
        "history_upgrade",
        "ratings_refresh",
        "news_sync",
        "charts",
        "resource_tracker",
        "spawn_main",
    )
    return next((each for each in roles if each in command), "main").replace("spawn_main", "worker")


def _rollup(pid):
    rows = (line.split() for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()[1:])
    return {name.rstrip(":"): int(kib) * 1024 / 10**6 for name, kib, _ in rows}


def disk_mb(home):
    return sum(each.stat().st_size for each in home.rglob("*")) / 10**6


@asynccontextmanager
async def watched(title, pid, home):
    watchdog = Watchdog(pid, home)
    print(title, flush=True)
    async with asyncio.timeout(1800), asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(watchdog.watch())
        yield
        watching.cancel()
    print(watchdog, flush=True)


class WholeCricsheet(CricsheetStandIn):
    """Serves the reference history as one archive, and the real register.

    Some matches come again under recent dates, since the real archive runs on past the shipped ratings.
    """

    def __init__(self, folder):
        super().__init__()
        whole, register = folder / "all_json.zip", HISTORY / "register"
        self._paths = {EVERYTHING: whole, REGISTER: register / "people.csv", NAMES: register / "names.csv"}
        if not whole.exists():
            with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as joined:
                for number, file in enumerate(find_matches([HISTORY])):
                    joined.writestr(f"{file.id}.json", file.content)
                    if number % LATER_ONE_IN == 0:
                        joined.writestr(
                            f"{9_000_000 + number}.json", _played_lately(file.content, number % 360)
                        )

    def _body(self, path):
        return self._paths[path].read_bytes()


def _played_lately(content, days_ago):
    match = json.loads(content)
    match["info"]["dates"] = [str(datetime.now(UTC).date() - timedelta(days=days_ago + 3))]
    return json.dumps(match)


def news_sites(stack, home):
    sites = [stack.enter_context(closing(NewsSite(f"Outlet {number}"))) for number in range(SITES)]
    for item in made_up_headlines(HEADLINES, 3, time.time()):
        sites[int(item.outlet.split()[1])].post(item.headline, item.published)
    with closing(News(home)) as news:
        news.sources.set_listing([Source(each.feed, each.name) for each in sites], wanted=True)
    return sites


async def keep_playing(espn, platforms):
    """One match after another, each followed on both platforms to its result and its chart."""
    for seed in itertools.count(1):
        game = espn.add(simulate(seed, Format.T20), id=str(seed), start=datetime.now(UTC))
        game.bowl(1)
        await asyncio.sleep(4 * POLL_SECONDS)
        for standin in platforms:
            await standin.ask(standin.private(seed), f"/follow match:{game.id}")
        while game.left:
            game.bowl(12)
            await asyncio.sleep(POLL_SECONDS)
            if game.bowled == 37:
                await platforms[0].ask(platforms[0].private(seed), f"/chart match:{game.id}")
        game.finish()


async def run_bot(title, home, cricsheet):
    async with AsyncExitStack() as stack:
        espn = await stack.enter_async_context(EspnStandIn())
        platforms = [
            await stack.enter_async_context(each(checks=False)) for each in (TelegramStandIn, DiscordStandIn)
        ]
        sites, began = news_sites(stack, home), time.monotonic()
        settings = {"history_sync": "true", "news_sync": "true", "news_defaults": "false"}
        bot = await stack.enter_async_context(
            BotProcess(
                home, espn, *platforms, poll_seconds=POLL_SECONDS, cricsheet_url=cricsheet.url, **settings
            )
        )
        telegram, chats = platforms[0], map(platforms[0].private, itertools.count(1000))
        async with watched(title, bot.process.pid, home):
            await telegram.until(lambda: "Telegram: chat with" in bot.output, 300)  # migrations come first
            playing = asyncio.create_task(keep_playing(espn, platforms))
            whole, questions = 0, itertools.cycle(QUESTIONS)
            # Fans ask all the while, until the last job has written the ratings and ended.
            while not ((home / "models").exists() and sites[-1].requests and not _jobs(bot)):
                await telegram.ask(next(chats), next(questions))
                if not whole and "ODI" in (await telegram.ask(next(chats), "/h2h IND-AUS")).text:
                    whole = time.monotonic() - began
                await asyncio.sleep(QUESTION_SECONDS)
            await asyncio.sleep(40 * POLL_SECONDS)  # for the bot to take up the new ratings
            for question in (*QUESTIONS, "/trending"):
                assert "Try again" not in (await telegram.ask(next(chats), question)).text
            playing.cancel()
            charts = sum(bool(each.picture) for chat in telegram.messages.values() for each in chat)
            assert charts, "no chart was drawn"
            print(f"  questions were answered after {whole:.0f} s; {charts} charts were sent meanwhile")
    cricsheet.requests.clear()


def _jobs(bot):
    with suppress(OSError):
        return [pid for pid in family(bot.process.pid) if "wicketbot.jobs" in _command(pid)]
    return True


async def import_by_hand(title, home):
    began = time.monotonic()
    process = await asyncio.create_subprocess_exec(
        *COMMAND,
        "history",
        "import",
        HISTORY,
        env=environment(home),
        cwd=home.parent,
        stdout=asyncio.subprocess.DEVNULL,
    )
    async with watched(title, process.pid, home):
        assert await process.wait() == 0
        print(f"  {time.monotonic() - began:.0f} s")


def home_of_the_release(folder):
    """A data folder into which 0.1.0 has imported the whole history; None if the checkout lacks 0.1.0."""
    (source := folder / "release").mkdir()
    if not extract_release(source):
        return None
    home = folder / "upgraded"
    settings = environment(home) | {"PYTHONPATH": str(source)}
    command = [*COMMAND, "history", "import", HISTORY]
    subprocess.run(command, env=settings, cwd=folder, check=True, capture_output=True)
    return home


def main():
    if not HISTORY.is_dir():
        print("The reference history is absent.")
        return
    with scratch() as folder, WholeCricsheet(folder) as cricsheet:
        asyncio.run(run_bot("A first start", folder / "first", cricsheet))
        if home := home_of_the_release(folder):
            asyncio.run(run_bot("The first start after an upgrade from 0.1.0", home, cricsheet))
        asyncio.run(import_by_hand("history import", folder / "imported"))


if __name__ == "__main__":
    main()
