"""Run every benchmark, or those named, each in a process of its own."""

import argparse
import compileall
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.figures import COMMON, FULL, scratch

ROOT = Path(__file__).parent.parent
# `qualification` takes minutes (docs/tournaments.md).
# `accuracy` needs weights (docs/forecasts.md), and `cluster` an environment of its own (make bench-cluster).
EVERY = (
    *(
        "latency",
        "polling",
        "delivery",
        "crowd",
        "rush",
        "game",
        "inline",
        "faults",
        "soak",
        "load",
        "history",
    ),
    *(
        "questions",
        "replay",
        "forecast",
        "close_finish",
        "chart",
        "news",
        "news_accuracy",
        "stopwatch",
        "tournament",
        "small_server",
    ),
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(EVERY))
    parser.add_argument("--full", action="store_true", help="run the long soaks, faults and load, in full")
    options = parser.parse_args()
    if unknown := set(options.names) - set(EVERY):
        parser.error(f"no benchmark called {', '.join(unknown)}; there are: {', '.join(EVERY)}")
    # As an install does. Where Python is told to write no bytecode, each start would time the compiler.
    for package in ("core", "storage", "predictor", "bots", "wicketbot"):
        compileall.compile_dir(ROOT / package, quiet=1)
    failed = []
    with scratch() as folder:
        shared = os.environ | {COMMON: str(folder), FULL: "yes" * options.full}
        for name in options.names or EVERY:
            print(f"\n== {name}", flush=True)
            command, began = [sys.executable, "-m", f"benchmarks.{name}"], time.monotonic()
            if subprocess.run(command, cwd=ROOT, env=shared, check=False).returncode:
                failed.append(name)
            print(f"({name} took {time.monotonic() - began:.0f} s)", flush=True)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


main()
