"""How long the chart of a finished match takes to draw, in each format. The target is 300 ms."""

import statistics
import time
from importlib import import_module

from core.cricket.match import Format
from core.simulation.match import simulate
from tests.bots.charts.states import state_of

MATCHES = 10


def main() -> None:
    start = time.process_time()
    draw = import_module("bots.charts.match_chart").draw
    print(f"chart: loading matplotlib, once, {time.process_time() - start:.2f} s of CPU")
    for match_format in Format:
        times, sizes = [], []
        for seed in range(MATCHES):
            state = state_of(simulate(seed, match_format))
            start = time.process_time()
            sizes.append(len(draw(state)))
            times.append((time.process_time() - start) * 1000)
        print(
            f"chart: {match_format}, {MATCHES} matches: median {statistics.median(times):.0f} ms, "
            f"worst {max(times):.0f} ms of CPU, {statistics.median(sizes) / 1000:.0f} kB"
        )


if __name__ == "__main__":
    main()
