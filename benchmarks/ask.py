"""Put a file of questions to a bot that holds a history, and print each reply.

    python -m benchmarks.ask FILE --home DATA_FOLDER

Each line is a command or plain words; anything after a tab, and any line that begins with #, is ignored.
The folder is upgraded if need be. The bot runs on a copy, with the made-up matches of `fill_the_list` on.
"""

import argparse
import asyncio
import shutil
import sys
import time
from contextlib import asynccontextmanager, closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

from benchmarks.figures import scratch
from bots.chat import Request
from core.cricket.match import Format
from core.identity.teams import make_team
from storage.bot.place import Place
from storage.history import History
from tests.rig import Rig

POLL_SECONDS = 10  # as in a real bot, so that polling is no part of what is timed


async def yes():
    return True


async def nothing():
    return ""


class Fan:
    """Asks through the dispatcher, each time from a new chat, so that no limit on commands applies."""

    def __init__(self, rig):
        self.rig, self._chats = rig, count(1)

    def new_chat(self):
        return Place("telegram", str(next(self._chats)))

    async def ask(self, text, place=None):
        command, _, argument = text[1:].partition(" ") if text.startswith("/") else ("", "", text)
        replies = []

        async def reply(message):
            replies.append(message)

        request = Request(
            place=place or self.new_chat(),
            command=command.lower(),
            argument=argument,
            reply=reply,
            is_admin=yes,
            missing_permission=nothing,
        )
        await self.rig.bot.dispatcher.handle(request)
        return replies[0]


def fill_the_list(rig):
    """India v Australia in play, England v Pakistan over since yesterday, and three to come."""

    def teams(*names):
        return tuple(map(make_team, names))

    rig.list_match(1).bowl(70)
    rig.list_match(2, Format.ONE_DAY, teams=teams("England", "Pakistan"), hours_ahead=-24).finish()
    franchises = teams("Mumbai Indians", "Chennai Super Kings")
    rig.list_match(3, teams=franchises, hours_ahead=3, international=False, series="Indian Premier League")
    rig.list_match(4, Format.MULTI_DAY, teams=teams("South Africa", "New Zealand"), hours_ahead=24)
    rig.list_match(5, hours_ahead=72, title="2nd T20I")
    rig.skip(6 * POLL_SECONDS)  # or the lists read at the start would still do


@asynccontextmanager
async def fan_of(home):
    with closing(History(home)) as history:
        history.upgrade()
    with scratch() as folder:
        shutil.copy(home / "history.db", folder)
        with patch("tests.rig.POLL", POLL_SECONDS):
            async with Rig(folder) as rig:
                yield Fan(rig)


async def ask_all(lines, home, most_lines):
    async with fan_of(home) as fan:
        fill_the_list(fan.rig)
        await fan.ask("/matches")
        for line in lines:
            began = time.perf_counter()
            reply = await fan.ask(line)
            print(f"\n> {line}    ({(time.perf_counter() - began) * 1000:.0f} ms)")
            print("\n".join([each for each in reply.text.split("\n") if each][:most_lines]))
            if labels := [f"[{each.label}]" for row in reply.buttons for each in row]:
                print(" ".join(labels))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", help="the questions, or - for standard input")
    parser.add_argument("--home", type=Path, required=True, help="a data folder that holds a history")
    parser.add_argument("--lines", type=int, help="print only so many lines of each reply")
    options = parser.parse_args()
    text = sys.stdin.read() if options.file == "-" else Path(options.file).read_text(encoding="utf-8")
    lines = [each.partition("\t")[0].strip() for each in text.splitlines() if not each.startswith("#")]
    asyncio.run(ask_all(filter(None, lines), options.home, options.lines))


if __name__ == "__main__":
    main()
