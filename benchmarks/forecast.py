"""How long a forecast takes, and training. The targets are 1 ms, and 5 minutes in 2 GB."""

import os
import time

from benchmarks.costs import HISTORY, training
from benchmarks.figures import percentile, resident_mb, scratch
from core.cricket.match import Format
from core.simulation.match import simulate
from predictor.forecaster import MODELS
from predictor.load import load_forecaster
from predictor.tally import cards

MATCHES = 5


def timed(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def time_forecasts(forecaster, name: str, match_format: Format) -> None:
    lookups, forecasts = [], []
    for seed in range(MATCHES):
        match = simulate(seed, match_format)
        model, took = timed(forecaster.for_match, match.fixture, match.lineups, match.toss)
        lookups.append(took)
        forecasts += [timed(model.forecast, card)[1] for card in cards(match)]
    print(
        f"forecast: {name}, {match_format}, after each of {len(forecasts):,} balls: "
        f"median {percentile(forecasts, 0.5) * 1000:.2f} ms, "
        f"p99 {percentile(forecasts, 0.99) * 1000:.2f} ms; "
        f"looking up a match {percentile(lookups, 0.5) * 1000:.1f} ms of CPU"
    )


def main() -> None:
    with scratch() as home:
        before = resident_mb(os.getpid())
        _, took = timed(load_forecaster, home)
        print(f"forecast: loading, {took:.2f} s of CPU and {resident_mb(os.getpid()) - before:.0f} MB")
        for name in MODELS:
            for match_format in Format:
                if name == "default" or match_format is not Format.MULTI_DAY:
                    time_forecasts(load_forecaster(home, name), name, match_format)
    if HISTORY.is_dir():
        print(f"forecast: training on the whole reference history, {training()}")


if __name__ == "__main__":
    main()
