"""Each chat and CLI command, through the real process: on a quiet day, a busy one, and ten times that."""

import asyncio
import itertools
import time
import zipfile
from datetime import UTC, datetime, timedelta
from statistics import median

from benchmarks.figures import scratch
from core.match import Format
from core.simulation import simulate
from core.teams import make_team
from storage.chats import Follow
from storage.store import Store
from tests.process import BotProcess, wicketbot
from tests.shared_data import SHARED
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

# By name: matches listed, chats stored, the shape of the match looked up, and the history imported.
SIZES = {
    "small": (1, 10, Format.T20, "mdms_json.zip"),
    "large": (40, 10_000, Format.MULTI_DAY, "odis_json.zip"),
    "10 × large": (400, 100_000, Format.MULTI_DAY, ""),
}
CHAT_COMMANDS = (
    "/score IND",
    "/predict IND",
    "/scorecard IND",
    "/chart IND",
    "/live IND",
    "/matches",
    "/follow",
    "/follow ind v aus",
    "/follow Smith",
    "/following",
    "/unfollow all",
    "/settings",
    "/settings key",
    "/delay 90",
    "/mute 2h",
    "/quiet 23-7",
    "/timezone Sydney",
    "/forget",
    "/stats Root",
    "/h2h ENG-NZ",
    "/records",
    "/scorecard ENG-NZ 2019-07-14",
    "/trending",
    "/help",
    "/start",
)
HEADLINES = SHARED / "news" / "cricket_headlines_10_outlets.csv.gz"
REPEATS = 7


def timed_command(home, *arguments, **settings):
    began = time.perf_counter()
    result = wicketbot(home, *arguments, **settings)
    took = f"{time.perf_counter() - began:.2f} s"
    return took if result.returncode == 0 else f"failed: {result.stderr.strip()[-80:]}"


def list_matches(espn, count, shape):
    now = datetime.now(UTC)
    game = espn.add(simulate(77, shape), id="77", start=now)
    game.bowl(game.left - 10)
    for number in range(1, count):
        sides = make_team(f"Town {number}"), make_team(f"County {number}")
        other = espn.add(
            simulate(number, Format.T20, sides),
            id=str(1000 + number),
            start=now + timedelta(hours=number % 2 * 5),
        )
        if number % 2 == 0:
            other.bowl(50)
    return game


def store_chats(home, telegram, count):
    store = Store(home)
    with store.transaction():
        for number in range(count):
            store.chats.follow(telegram.place(telegram.private(number)), Follow("team:scotland", "Scotland"))
    store.close()


async def chat_times(telegram, chats, times):
    for command in CHAT_COMMANDS:
        waits = []
        for _ in range(REPEATS):
            asked = time.time()
            waits.append((await telegram.ask(telegram.private(next(chats)), command)).at - asked)
            await asyncio.sleep(0.12)  # or Telegram's rate limit is what gets timed
        times[command] = f"{median(waits[1:]) * 1000:.0f} ms (first {waits[0] * 1000:.0f})"


async def measure(folder, matches, chats, shape, archive):
    home, times = folder / "home", {}

    async def cli(*arguments, name="", **settings):
        times[f"wicketbot {name or arguments[0]}"] = await asyncio.to_thread(
            timed_command, home, *arguments, **settings
        )

    await cli("--help")
    await cli("demo", "--speed", "0")
    if SHARED.is_dir():
        history = SHARED / "history" / archive
        await cli("history", "import", history, name="history import")
        await cli("history", "rebuild", name="history rebuild")
        await cli("news", "import", HEADLINES, name="news import")
        for command in ("top", "sources", "patterns"):
            await cli("news", command, name=f"news {command}")
        with zipfile.ZipFile(SHARED / "history" / "t20s_json.zip") as files:
            files.extractall(
                folder / "some", [name for name in files.namelist() if name.endswith(".json")][:matches]
            )
        await cli("replay", folder / "some")

    async with EspnStandIn() as espn, TelegramStandIn(checks=False) as telegram, DiscordStandIn() as discord:
        list_matches(espn, matches, shape)
        store_chats(home, telegram, chats)
        began = time.time()
        async with BotProcess(home, espn, telegram, discord, poll_seconds=10):
            (first, *_) = await telegram.until(lambda: espn.requests)
            times["wicketbot run, to its first poll"] = f"{first.at - began:.2f} s"
            await asyncio.sleep(3)
            await chat_times(telegram, itertools.count(chats), times)
            await cli("doctor", espn_url=espn.url)
            await cli("health")
            await cli("backup", folder / "saved")
    await cli("restore", folder / "saved")
    return times


def main():
    columns = {}
    for name, size in SIZES.items():
        with scratch() as folder:
            columns[name] = asyncio.run(measure(folder, *size))
    print(f"| Command | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for command in columns["small"]:
        print(f"| `{command}` | {' | '.join(each[command] for each in columns.values())} |")


if __name__ == "__main__":
    main()
