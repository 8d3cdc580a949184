"""A match bowled at given times to the real tracker and feed client, on a simulated clock."""

import csv
from itertools import groupby
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from core.cricket.match import sequence_of
from core.feeds.http import Reply
from core.tracker.rhythm import After
from tests.core.rig import running
from tests.core.scripts import scripted
from tests.standins.espn import Request

_MARKS = {After.BALL: ".", After.OVER: ".", After.BOUNDARY: "4", After.WICKET: "W"}


class Measured(NamedTuple):
    waits: list[float]  # from each ball's reaching the feed to its commit
    reads: int  # of the commentary
    requests: int  # of every kind


def real_gaps(path):
    """Each match's innings, as lists of (the kind of ball, seconds until the next)."""
    with path.open() as file:
        return [
            [
                [(After(row["after"]), float(row["seconds"])) for row in innings]
                for _, innings in groupby(rows, lambda row: row["innings"])
            ]
            for _, rows in groupby(csv.DictReader(file), lambda row: row["cricbuzz_match"])
        ]


def _staged(gaps):
    """An innings in which each ball is of the given kind, and how many deliveries go with each gap.

    The gaps do not say which balls were no-balls, so those that would overfill an over are taken to be. An
    over that is short is filled out with dot balls, which come together with its last.
    """
    marks, places, counts, balls = [], [], [], 0
    for kind, _ in gaps:
        counts.append(6 - balls % 6 if kind is After.OVER else 1)
        for _ in range(counts[-1]):
            legal = kind is After.OVER or balls % 6 < 5
            places.append((balls // 6, balls + legal, legal))
            balls += legal
            marks.append(_MARKS[kind])
    match = scripted(" ".join(marks))
    (innings,) = match.innings
    deliveries = []
    for over, group in groupby(zip(innings.deliveries, places, strict=True), lambda each: each[1][0]):
        for number, (ball, (_, balls, legal)) in enumerate(group, 1):
            sequence = sequence_of(1, over, number)
            deliveries.append(replace(ball, sequence=sequence, balls=balls, no_balls=int(not legal)))
    return replace(match, innings=(replace(innings, deliveries=tuple(deliveries)),)), counts


def skip_the_socket(rig):
    """The stand-in answers each request in this process, which is many times faster."""

    async def get(path, query, notes=None):
        *_, league, what = path.split("/")
        request = Request(what, query.get("event"), query, "")
        rig.espn.requests.append(request)
        return Reply("ESPN", 200, json.encode(rig.espn.body(request, league)), None)

    rig.feed._http.get = get


async def measure(gaps, rhythm):
    """Bowl one innings with these gaps after its balls, and time how long each waits to be read."""
    match, counts = _staged(gaps)
    async with running(rhythm) as rig:
        skip_the_socket(rig)
        game = await rig.follow(match)
        game.bowl(counts[0])
        await rig.run_for(30)
        rig.espn.requests.clear()
        bowled, reads, read = [], [], rig.feed.balls
        rig.feed.balls = lambda *request: reads.append(request) or read(*request)
        for (_, seconds), count in zip(gaps, counts[1:], strict=False):
            await rig.run_for(seconds)
            bowled.append((game.bowl(count)[-1].sequence, rig.clock.time))
        await rig.run_for(30)
        commits = [(each.state.window.last, each.at) for each in rig.journal.commits]
    waits = [next(at for last, at in commits if last >= ball) - came for ball, came in bowled]
    return Measured(waits, len(reads), len(rig.espn.requests))
