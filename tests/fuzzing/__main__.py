"""Fuzzes one parser for a while, and prints each kind of fault and the slowest cases.

    python -m tests.fuzzing question --seconds 180 [--seed 1] [--home DATA_FOLDER]

The data folder, which gives it a history to ask about, is written to: give a copy. Ctrl-C ends it early.
"""

import argparse
import asyncio
import signal
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fuzzing.chats import chats
from tests.fuzzing.series import Series

TYPED, FROM_THE_FEED = ("command", "question", "spelling", "button", "inline"), ("standings", "calendar")


async def main(parser, seconds, seed, home):
    async with chats(home, seed) as fuzzer:
        case = getattr(fuzzer if parser in TYPED else Series(fuzzer), parser)
        began, finds = time.process_time(), fuzzer.finds
        stopped = asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGINT, stopped.set)
        while time.process_time() - began < seconds and not stopped.is_set():
            await case()
        print(f"{parser}: {finds.cases:,} cases in {time.process_time() - began:.0f} s of CPU")
    for kind, case in finds.first.items():
        print(f"{finds.counts[kind]} × {kind}\n    {case}")
    print(*(f"{1000 * taken:.0f} ms {case}" for taken, case in finds.slowest), sep="\n")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("parser", choices=TYPED + FROM_THE_FEED)
    options.add_argument("--seconds", type=float, default=180)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--home", type=Path)
    given = options.parse_args()
    with TemporaryDirectory() as scratch:
        asyncio.run(main(given.parser, given.seconds, given.seed, given.home or Path(scratch)))
