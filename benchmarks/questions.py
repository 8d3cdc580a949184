"""Every kind of question on the whole history, and what a chat's /delay adds with 30 matches in play."""

import asyncio
import gc
import random
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.ask import fan_of, fill_the_list
from benchmarks.costs import HISTORY, drawn, whole_home
from benchmarks.figures import spread
from core.cricket.match import Format
from core.identity.topics import competition_of
from core.importers.cricsheet.reader import read_match
from tests.past import looks, past

MATCHES, LIVE, DELAYED_CHATS = 200, 30, 80
WIDE = ("tests", "odi", "t20i", "women's t20i", "ipl", "internationals")
MEASURES = ("runs", "wickets", "sixes", "hundreds", "average", "economy", "fastest fifty", "highest score")
PLAIN = ("score?", "ind vs aus", "when is the next india match", "who won yesterday", "kohli v starc in odis")


def questions(match, people, luck):
    """What a fan of that match might ask, by kind."""
    fixture, ball = match.fixture, luck.choice(match.innings[0].deliveries)
    batter, bowler = (people.name_of(each.id, each.name) for each in (ball.batter, ball.bowler))
    one, other = (each.name for each in fixture.teams)
    year, ground, wide = fixture.start.year, fixture.venue.partition(",")[0], luck.choice(WIDE)
    competition = each.name if (each := competition_of(fixture)) else wide
    star, rival = luck.sample(("kohli", "root", "rohit", "warner", "shakib", "perry", "williamson"), 2)
    yield "a career", f"/stats {luck.choice([batter, star])}"
    yield (
        "a slice of a career",
        f"/stats {luck.choice([f'{batter} vs {other} {year}', f'{star} {wide} since {year}'])}",
    )
    yield "the last five", f"/stats {luck.choice([batter, star])} last 5"
    yield "batter against bowler", f"/stats {luck.choice([f'{batter} v {bowler}', f'{star} v starc'])}"
    yield "side by side", f"/stats {star}, {rival}"
    yield "/top of a season", f"/top {luck.choice(MEASURES)} {competition} {year}"
    yield "/top of a format", f"/top {luck.choice(MEASURES)} {wide}"
    yield "/top with no slice", f"/top {luck.choice(MEASURES)}"
    yield "/top of a side", f"/top {luck.choice(MEASURES)} {luck.choice(['for', 'against'])} {one}"
    yield "/records of a format or competition", f"/records {luck.choice([competition, wide])}"
    yield "/records of a side or ground", f"/records {luck.choice([one, ground])}"
    yield "/h2h", f"/h2h {one} v {other}"
    yield "/scorecard by day", f"/scorecard {one} v {other} {fixture.days[-1]:%d %b %Y}"
    yield (
        "/scorecard by ground or stage",
        f"/scorecard {luck.choice([ground, f'{competition} final'])} {year}",
    )
    yield "/matches and /score", luck.choice(["/matches tomorrow", "/score kohli", f"/matches {one}"])
    yield "plain words", luck.choice(PLAIN)
    yield (
        "words not understood",
        f"/stats {batter} {' '.join(luck.sample(('zork', 'blip', 'under', 'lights', 'wow'), 3))}",
    )


async def timed(fan, text, place=None):
    """By the wall clock, and by this thread's CPU time, which a busy machine disturbs less."""
    began, cpu = time.perf_counter(), time.thread_time()
    await fan.ask(text, place)
    return time.perf_counter() - began, time.thread_time() - cpu


def report(name, times):
    wall, cpu = zip(*times, strict=True)
    print(f"  {name}: {spread(wall)}; CPU {spread(cpu)}", flush=True)


async def every_kind(fan):
    """With a ball of a live one-day match logged before each round."""
    luck, times, history = random.Random(1), defaultdict(list), fan.rig.bot._knowledge.history
    today = datetime.now(UTC).date()
    live = looks(past(1, today, Format.ONE_DAY), 1)
    fill_the_list(fan.rig)
    report(
        "the first question, which builds the indexes of names", [await timed(fan, "/stats kohli at lords")]
    )
    await fan.ask("/score")
    for match in map(read_match, drawn("*.zip", MATCHES, luck)):
        history.record_live(*next(live))
        if match.innings and match.innings[0].deliveries:
            for kind, text in questions(match, history.players, luck):
                times[kind].append(await timed(fan, text))
    for kind, each in times.items():
        report(kind, each)


async def with_delays(fan):
    """Each match gets a ball every 30 s for 15 minutes. Then chats ask, each with a delay of its own."""
    rig, history, today = fan.rig, fan.rig.bot._knowledge.history, datetime.now(UTC).date()
    matches = [looks(past(100 + seed, today), 1) for seed in range(LIVE)]
    for ball in range(130):
        states = [next(each) for each in matches]
        if ball >= 100:
            rig.skip(30)
            for state in states:
                history.record_live(*state)
    places = [fan.new_chat() for _ in range(DELAYED_CHATS)]
    for number, place in enumerate(places, 1):
        await fan.ask(f"/delay {11 * number}", place)
    gc.collect()
    for name, chats in (
        ("no delay", [None] * len(places)),
        ("delayed, first", places),
        ("delayed, again", places),
    ):
        longest, asking = 0, asyncio.gather(*(fan.ask("/records t20i", each) for each in chats))
        began = time.thread_time()
        while not asking.done():
            before = time.thread_time()
            await asyncio.sleep(0)
            longest = max(longest, time.thread_time() - before)
        each = (time.thread_time() - began) / len(chats)
        print(
            f"  {name}: {each * 1000:.1f} ms of CPU each; the loop was held {longest * 1000:.0f} ms at most"
        )


async def measure(home):
    async with fan_of(home) as fan:
        gc.freeze()  # as the bot does once it has started
        print("Whole commands, wording included")
        await every_kind(fan)
        print(f"{DELAYED_CHATS} chats ask /records at once, with {LIVE} matches in play")
        await with_delays(fan)


def main():
    """An argument names a data folder that already holds the history."""
    if not HISTORY.is_dir():
        print("The reference history is absent.")
        return
    asyncio.run(measure(Path(sys.argv[1]) if sys.argv[1:] else whole_home()))


if __name__ == "__main__":
    main()
