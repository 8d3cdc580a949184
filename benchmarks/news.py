"""Taking in headlines, and answering /trending. The targets: ten times the headlines in about ten times
the time, and an answer in 50 ms with 100,000 stored. Headlines are grouped as in a default install."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from tests.news_data import made_up_headlines
from tests.rig import Rig
from wicketbot.app.settings import Settings
from wicketbot.jobs.news_sync.pipeline import NewsPipeline

FEW, MANY, ASKS = 10_000, 100_000, 20
A_DAY = 700  # headlines, about what forty sites run


def take(home: Path, count: int, days: float) -> float:
    items = made_up_headlines(count, days, time.time())
    with NewsPipeline.open(Settings.model_construct(home=home, news_encoder=False)) as pipeline:
        start = time.process_time()
        pipeline.import_items(items)
        return time.process_time() - start


async def ask(home: Path) -> None:
    async with Rig(home) as rig:
        for typed in ("/trending", "/trending india", "/trending nobody"):
            times = []
            for chat in range(1, ASKS + 1):
                start = time.perf_counter()
                await rig.ask(str(chat), typed)
                times.append((time.perf_counter() - start) * 1000)
            print(
                f"news: {typed}, through a loopback Telegram: median {statistics.median(times):.1f} ms, "
                f"worst {max(times):.1f} ms"
            )


def main() -> None:
    for name, few_days, many_days in (
        ("over ten times the days", FEW / A_DAY, MANY / A_DAY),
        ("in the same week", 7, 7),
    ):
        with tempfile.TemporaryDirectory() as folder:
            few = take(Path(folder, "few"), FEW, few_days)
            many = take(Path(folder, "many"), MANY, many_days)
            print(
                f"news: {FEW:,} headlines in {few:.1f} s of CPU; {MANY:,} {name} in {many:.1f} s, "
                f"{many / few:.1f} times as long"
            )
            asyncio.run(ask(Path(folder, "many")))


if __name__ == "__main__":
    main()
