"""Simulating a season, and a cached /table. The targets are 200 ms, off the event loop, and 20 ms."""

import asyncio
import time
from itertools import combinations
from random import Random

from benchmarks.figures import scratch, spread
from core.tournaments.chances import MatchOdds
from core.tournaments.outlook import outlook_of
from core.tournaments.rules import Playoffs
from predictor.load import load_forecaster
from predictor.tournament.model import SeasonForecaster
from predictor.tournament.simulation import SEASONS, simulate
from tests.leagues import league, row
from tests.rig import Rig
from tests.standins.espn_series import SIDES, SeriesStandIn

TEN = list(SIDES)[:10]


def season_of_70():
    """Each side plays 14. The first of each pair wins."""
    random = Random(1)
    again = [(TEN[one], TEN[(one + step) % 10]) for one in range(10) for step in (1, 2)]
    pairs = [*combinations(TEN, 2), *again, *zip(TEN[:5], TEN[5:], strict=True)]
    return ["-".join(random.sample(each, 2)) for each in random.sample(pairs, len(pairs))]


def cpu(call, times):
    taken = []
    for _ in range(times):
        start = time.process_time()
        call()
        taken.append(time.process_time() - start)
    return spread(taken)


def time_simulation(home):
    model, pairs = SeasonForecaster(load_forecaster(home).for_match), season_of_70()
    for left in (40, 20, 10):
        results = [each.split("-") for each in pairs[:-left]]
        rows = [row(side, *(sum(each[end] == side for each in results) for end in (0, 1))) for side in TEN]
        table = league(rows, " ".join(pairs[-left:]), 4, Playoffs.DOUBLE_CHANCE, wins_first=True)
        odds = {each.fixture.id: MatchOdds(0.55) for each in table.groups[0].remaining}
        alone = cpu(lambda table=table, odds=odds: simulate(table, odds, {}), 10)
        proved = cpu(lambda table=table, odds=odds: outlook_of(model, table, odds, {}), 3)
        print(
            f"tournament: ten sides, {left} to play, {SEASONS:,} times, CPU: {alone}; with proofs: {proved}"
        )


async def longest_stall(work):
    task, worst = asyncio.ensure_future(work), 0
    while not task.done():
        start = time.perf_counter()
        await asyncio.sleep(0.001)
        worst = max(worst, time.perf_counter() - start - 0.001)
    return task.result(), worst


async def time_command(home):
    rig, pairs = Rig(home), season_of_70()
    rig.espn = SeriesStandIn()
    rig.espn.last_week(" ".join(pairs[:30]), " ".join(pairs[30:]), minutes_ahead=300)
    async with rig:
        for game in rig.espn.games.values():
            game.event()  # the stand-in shares this event loop, and scores a match when first asked
        await rig.ask(rig.chat.private(1), "/matches IPL")  # and this loads the names that any command reads
        first, stall = await longest_stall(rig.ask(rig.chat.private(1), "/table IPL"))
        print(f"tournament: the first /table held up the event loop for at most {stall * 1000:.0f} ms")
        while "Chances" not in first.text:  # on a busy machine, the fixtures outlast the first answer's wait
            rig.skip(2)
            first = await rig.ask(rig.chat.private(1), "/table IPL")
        wall, used = [], []
        for number in range(2, 52):
            start, before = time.time(), time.process_time()
            reply = await rig.chat.ask(rig.chat.private(number), "/table IPL")
            wall.append(reply.at - start)
            used.append(time.process_time() - before)
            assert reply.text == first.text
        print(
            f"tournament: a cached /table, through Telegram's stand-in: {spread(wall)}; CPU: {spread(used)}"
        )


def main():
    with scratch() as home:
        time_simulation(home)
        asyncio.run(time_command(home))


if __name__ == "__main__":
    main()
