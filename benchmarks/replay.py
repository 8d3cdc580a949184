"""How fast `wicketbot replay` is on the whole history, and what a ball costs early and late in a Test."""

import time
from statistics import fmean

from benchmarks.costs import HISTORY, cost_of
from benchmarks.figures import scratch
from core.batches import in_batches
from core.cricket.match import Format
from core.cricket.played import updates
from core.engine.step import step
from core.importers.cricsheet.files import find_matches
from core.importers.cricsheet.reader import read_match
from core.simulation.match import simulate
from wicketbot.app.knowledge import Knowledge


def cost_through_a_test(home):
    knowledge, early, late = Knowledge(home), [], []
    for seed in range(30):
        match, state, costs = simulate(seed, Format.MULTI_DAY), None, []
        context = knowledge.context(match.fixture, match.lineups, match.toss)
        for update in updates(match):
            began = time.perf_counter()
            state, _ = step(context, state, update)
            costs.append(time.perf_counter() - began)
        # Both are past the first 120 balls, by when the window of recent balls is full.
        early += costs[120:420]
        late += costs[-300:]
    print(f"One ball a step, in a Test: {fmean(early) * 1e6:.1f} µs early, {fmean(late) * 1e6:.1f} µs late")


def balls_in(files):
    return sum(len(each.deliveries) for file in files for each in read_match(file).innings)


def whole_history(home):
    if not HISTORY.is_dir():
        print("The reference history is absent, so the replay of it is left out.")
        return
    balls = sum(in_batches(balls_in, find_matches([HISTORY])))
    cost = cost_of(home, "replay", HISTORY, "--json")
    print(f"replay: {balls:,} balls in {cost.seconds:.0f} s: {balls / cost.seconds:,.0f} a second")


def main():
    with scratch() as folder:
        cost_through_a_test(folder / "home")
        whole_history(folder / "home")


if __name__ == "__main__":
    main()
