"""The cluster on one machine: balls a second through Kafka and Flink, and the lag from feed to platform.

Run it with `make bench-cluster`.
"""

import asyncio
import time
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from core.cricket.match import Format
from core.cricket.played import updates
from core.simulation.match import simulate
from tests.cluster.deployment import Deployment
from tests.cluster.services import connect, running_cluster, until
from tests.predictor.positions import shipped
from wicketbot.cluster.messages import LazyProgress, Reading, Stamp, Topic

MATCHES = 20
ROUNDS = 3
POLL_SECONDS = 1
WICKETS = 200


def readings(match):
    players = [(player, team) for team in match.fixture.teams for player in match.lineups[team.id]]
    ratings = shipped().ratings_for(match.fixture, match.lineups).of(players)
    for serial, update in enumerate(updates(match), 1):
        yield Reading(match.fixture.id, Stamp(1, serial), 0, update, ratings=ratings)


async def play_through(bus, first_seed):
    """Balls a second for 20 one-day matches, a ball to a message, sent as fast as Kafka takes them."""
    matches = [simulate(seed) for seed in range(first_seed, first_seed + MATCHES)]
    mixed = list(filter(None, chain(*zip_longest(*map(readings, matches)))))
    waiting, done = {each.match: each.stamp for each in mixed}, asyncio.Event()

    async def take(progress, origin):
        if waiting.get(progress.match) == progress.stamp:
            del waiting[progress.match]
            if not waiting:
                done.set()

    reader = asyncio.create_task(bus.read(Topic.EVENTS, LazyProgress, take, offsets=bus.ends[Topic.EVENTS]))
    began = time.perf_counter()
    for each in mixed:
        bus.send(Topic.UPDATES, each.match, each)
    await asyncio.wait_for(done.wait(), 600)
    seconds = time.perf_counter() - began
    reader.cancel()
    return sum(len(each.update.deliveries) for each in mixed) / seconds


async def throughput(cluster, parallelism):
    prefix = f"parallelism{parallelism}"
    await cluster.submit("--parallelism", parallelism, kafka_prefix=prefix)
    _, *rates = [
        await play_through(connect(kafka_prefix=prefix), MATCHES * each) for each in range(1 + ROUNDS)
    ]
    spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
    print(f"Parallelism {parallelism}: {median(rates):,.0f} balls a second ({spread})")
    await cluster.flink.cancel_all()


async def lag(folder, name, start):
    """From the feed's reply with a wicket to Discord's having the message, with 20 matches in play."""
    folder.mkdir()
    async with Deployment(folder, poll_seconds=POLL_SECONDS) as deployment:
        games = [
            deployment.add(simulate(seed, Format.MULTI_DAY if seed % 10 == 0 else Format.ONE_DAY))
            for seed in range(MATCHES)
        ]
        for game in games:
            game.bowl(6)
        bot, lags = await start(deployment), []

        async def play(number, game):
            chat, luck = bot.chat.group(number), Random(number)
            await bot.ask(chat, f"/follow match:{game.id}")
            while len(lags) < WICKETS and any(ball.dismissals for ball in game.balls[game.bowled :]):
                # Far quicker than play, yet within Discord's limit for a channel.
                await asyncio.sleep(luck.uniform(3, 9))
                seen = len(bot.chat.messages[chat])
                game.bowl_until(lambda ball: ball.dismissals)
                message = await until(
                    lambda seen=seen: next(
                        (m for m in bot.chat.messages[chat][seen:] if "WICKET" in m.text), None
                    ),
                    "a wicket",
                )
                lags.append(1000 * (message.at - game.served[game.bowled - 1]))

        await asyncio.gather(*(play(*each) for each in enumerate(games, 1)))
    p95 = quantiles(lags, n=20)[-1]
    figures = f"median {median(lags):.0f} ms, p95 {p95:.0f} ms, worst {max(lags):.0f} ms"
    print(f"Lag, {name}: {figures}, of {len(lags)} wickets")


async def measure(cluster, folder):
    async def node(deployment):
        return (await deployment.crawler_and_node())[1]

    for parallelism in (1, 2):
        await throughput(cluster, parallelism)
    await cluster.submit()
    await play_through(connect(), 0)  # a job that has only just started is slower
    await lag(folder / "cluster", "cluster", node)
    await cluster.flink.cancel_all()
    await lag(folder / "single", "single process", Deployment.single_process)


def main():
    with TemporaryDirectory() as folder, running_cluster(Path(folder)) as cluster:
        asyncio.run(measure(cluster, Path(folder)))


if __name__ == "__main__":
    main()
