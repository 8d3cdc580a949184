"""Changes ESPN's standings and calendars at random, and has a whole bot answer from them."""

import json
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple

from core.errors import FeedError
from core.feeds.espn.matches import read_matches
from core.feeds.espn.series import read_calendar, read_standings
from core.tracker.seasons import SeasonReader
from tests.fuzzing import texts
from tests.shared_data import SHARED
from tests.standins.espn import Request

CAPTURES = {
    "8048": ("ipl_post", "ipl"),
    "8634": ("wt20i_pre_and_post", "women t20 world cup"),
    "8052": ("firstclass_LIVE_and_post", "county championship"),
}
# These say nothing, so the table must be as it was, or be refused.
NAMES = ("-", "n/a", "NaN", "1e999")
BLANKS = (None, "", *NAMES, True, False, [], {}, [[]], {"value": 1}, 10**30)
FIGURES = (0, 1, 2, 3, 14, -1, 0.5, 7.5, 200, 5000, 999_999, -999_999, 1e-300, "7*", "१२", "1/0", "9999/0.1")
DAYS = ("0001-01-01", "9999-12-31", "1970-01-01", "2199-12-31", "2025-04-01", "2026-02-30", "2026-W14", 2026)


class League(NamedTuple):
    id: str
    typed: str
    standings: dict
    calendar: dict
    matches: list


class Replies:
    """Stands in for `EspnSeries`, less the network."""

    def __init__(self, league):
        self._league = league

    async def standings(self, _):
        return read_standings(json.dumps(self._league.standings).encode())

    async def calendar(self, _):
        return read_calendar(json.dumps(self._league.calendar).encode())

    async def day(self, _, day):
        return [each for each in self._league.matches if each.fixture.start.date() == day]

    async def close(self):
        pass


def leagues(espn):
    """The stand-in's, which has matches left, and the real ones where they are at hand."""
    bodies = (espn.body(Request(what, None, {}, ""), "8048") for what in ("standings", "scoreboard"))
    standings, board = json.loads(json.dumps(list(bodies)))
    events = [each.event() for each in espn.games.values() if each.id.startswith("8048")]
    yield League(
        "8048", "ipl", standings, board, read_matches(json.dumps(board | {"events": events}).encode())
    )
    folder = SHARED / "feeds" / "espn"
    for key, (scoreboard, typed) in CAPTURES.items() if folder.exists() else ():
        standings, calendar = (
            json.loads((folder / "series" / f"{what}_{key}_2026-06-15.trimmed.json").read_text())
            for what in ("standings", "league_calendar")
        )
        matches = read_matches(
            (folder / "captures" / f"scoreboard_{key}_{scoreboard}.events.json").read_bytes()
        )
        yield League(key, typed, standings, {"leagues": [calendar]}, matches)


def _slots(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key, (*path, key)
        yield from _slots(value[key], (*path, key))


def _change(random, body, values):
    """Put one of the values anywhere, at a depth that is chosen first. Returns what was done."""
    slots = list(_slots(body))
    depth = random.choice([len(random.choice(slots)[2]), random.choice([*{len(each[2]) for each in slots}])])
    holder, key, path = random.choice([each for each in slots if len(each[2]) == depth])
    value = deepcopy(random.choice(values))
    if isinstance(holder, dict) and key in ("value", "displayValue") and random.random() < 0.7:
        holder["value"] = holder["displayValue"] = value
        return holder.get("name"), path[1:5:3], value
    if values is BLANKS or not isinstance(holder, list):
        holder[key] = value
        return path, value
    how = random.choice(("drop", "repeat", "shuffle", "set"))
    holder[key : key + 1] = {"drop": [], "set": [value]}.get(how, [holder[key]] * random.choice((1, 2, 150)))
    if how == "shuffle":
        random.shuffle(holder)
    return path, how, value


def _figures(body):
    groups = read_standings(json.dumps(body).encode()) or ()
    return [
        [(it.played, it.won, it.lost, it.tied, it.drawn, it.no_result, it.points) for it in each.rows]
        for each in groups
    ]


class Series:
    def __init__(self, chats):
        self._chats, self._random, self.finds = chats, chats.random, chats.finds
        self._leagues = list(leagues(chats.rig.espn))

    async def standings(self):
        league, random = self._random.choice(self._leagues), self._random
        body = deepcopy(league.standings)
        if random.random() < 0.5:
            self.finds.case = done = _change(random, body, BLANKS)
            # A group with no sides is still to be drawn, and a column with another name is not shown.
            is_meant = (done[0] and done[0][-1], done[-1]) in (
                ("entries", []),
                *(("name", each) for each in NAMES),
            )
            with suppress(FeedError):
                if not is_meant and (found := _figures(body)) and found != _figures(league.standings):
                    self.finds.add("a wrong table")
        else:
            values = (*FIGURES, *FIGURES, texts.argument(random), random.choice(texts.ODD), "x" * 5000)
            done = [_change(random, body, values) for _ in range(random.choice((1, 1, 2, 5))) if body]
        await self._ask(league._replace(standings=body), done)

    async def calendar(self):
        league, random = self._random.choice(self._leagues), self._random
        body = deepcopy(league.calendar)
        values = (*DAYS, *DAYS, *BLANKS, texts.mutated(random, "2026-04-01T00:00:00Z"))
        done = [_change(random, body, values) for _ in range(random.choice((1, 1, 2)))]
        await self._ask(league._replace(calendar=body), done)

    async def _ask(self, league, done):
        bot, chats = self._chats.rig.bot, self._chats
        seasons = bot.tournaments.seasons
        await seasons._source.close()
        seasons._source = SeasonReader(
            Replies(league), bot.tracker, chats.rig.clock, 1, lambda *_, **__: None
        )
        seasons._kept.clear()
        command = self._random.choice(("table", "table", "table", "predict", "results", "schedule"))
        self.finds.case = done
        await seasons.refresh(league.id)
        await chats.ask(self._random.choice(chats.places), command, league.typed, case=(league.typed, done))
