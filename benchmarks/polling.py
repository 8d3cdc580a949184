"""How long a ball waits for the next poll, and what that costs in requests, on real gaps between balls.

The rhythm is fitted to every other match (--tune prints the figures) and measured on the rest. The clock is
simulated, so the result does not depend on the machine.
"""

import asyncio
import sys
from statistics import mean, quantiles

from core.tracker.rhythm import RHYTHM, STEADY, After, Tempo
from tests.core.rig import POLL
from tests.core.tracker.timed_play import measure, real_gaps
from tests.shared_data import SHARED

MOST_WAIT, MOST_READS = 2.5, 1.25  # the aims: seconds, and reads for each that steady polling makes
STEPS = Tempo(0.1, 1, 0.01, 0.05)


def cost(tempos, gaps):
    """The wait and the reads as shares of their aims, and their imbalance, by a quick model of the poller."""
    waited = reads = late = 0
    interval = 1
    for kind, seconds in gaps:
        gap, at, elapsed = seconds / POLL, late, interval / 2
        while at < gap:
            interval = tempos[kind].wait(elapsed)
            at, elapsed, reads = at + interval, elapsed + interval, reads + 1
        late = at - gap
        waited += late
    polls = sum(seconds for _, seconds in gaps) / POLL
    shares = waited * POLL / len(gaps) / MOST_WAIT, reads / polls / MOST_READS
    return sum(shares) / 2 + abs(shares[0] - shares[1]) / 4


def tune(gaps):
    """Coordinate descent, from each kind's tenth and ninetieth percentiles."""
    tempos = {}
    for kind in After:
        low, *_, high = quantiles([seconds / POLL for each, seconds in gaps if each is kind], n=10)
        tempos[kind] = Tempo(round(low, 1), round(high), 0.35, 0.6)
    best, before = cost(tempos, gaps), None
    while best != before:
        before = best
        for kind in After:
            for name, step in STEPS._asdict().items():
                for steps in (-8, 8, -4, 4, -2, 2, -1, 1):
                    value = round(getattr(tempos[kind], name) + steps * step, 2)
                    trial = tempos | {kind: tempos[kind]._replace(**{name: value})}
                    if value >= RHYTHM.least and (score := cost(trial, gaps)) < best:
                        tempos, best = trial, score
    return tempos


async def compare(innings):
    totals = []
    for name, rhythm in (("one read a poll", STEADY), ("by the rhythm", RHYTHM)):
        runs = [await measure(gaps, rhythm) for gaps in innings]
        waits = [wait for run in runs for wait in run.waits]
        reads, requests = sum(run.reads for run in runs), sum(run.requests for run in runs)
        totals.append((reads, requests))
        print(
            f"{name}: {len(waits):,} balls wait {mean(waits):.2f} s on average, "
            f"{quantiles(waits, n=20)[-1]:.1f} s at the 95th percentile and {max(waits):.0f} s at most; "
            f"{reads:,} reads of the balls, {requests:,} requests in all",
            flush=True,
        )
    reads, requests = (new / old for old, new in zip(*totals, strict=True))
    print(f"The rhythm makes {reads:.2f} times the reads, and {requests:.2f} times the requests.")


def main():
    matches = real_gaps(SHARED / "feeds" / "ball_gaps.csv")
    if "--tune" in sys.argv:
        for kind, tempo in tune([gap for match in matches[::2] for each in match for gap in each]).items():
            print(f"After.{kind.name}: Tempo{tuple(tempo)},")
    else:
        asyncio.run(compare([innings for match in matches[1::2] for innings in match]))


if __name__ == "__main__":
    main()
