"""Typed questions about random slices, against a count from the match files with none of the bot's code."""

import json
import random
import re
import zipfile
from collections import Counter, defaultdict
from functools import cache

import msgspec
import pytest

from tests.shared_data import SHARED, needs_shared

SLICES = 200
VOID = "1473495"
NOT_THE_BOWLERS = {"run out", "retired hurt", "retired out", "retired not out", "obstructing the field"}
NOT_THE_BOWLERS |= {"timed out", "handled the ball", "hit the ball twice"}
LEAGUES = {"Indian Premier League": "ipl", "Pakistan Super League": "psl", "SA20": "sa20"}
FORMATS = {"Test": "tests", "ODI": "odi", "T20": "t20i"}
NATIONS = {"India", "Australia", "England", "Pakistan", "South Africa", "New Zealand", "Sri Lanka"}
SIDES = NATIONS | {"Mumbai Indians", "Chennai Super Kings", "Rajasthan Royals", "Lahore Qalandars"}
GROUNDS = {"Lord's", "Eden Gardens", "Wankhede Stadium", "Melbourne Cricket Ground", "Edgbaston", "Newlands"}


class Info(msgspec.Struct):
    info: dict


@cache
def files():
    archives = map(zipfile.ZipFile, sorted((SHARED / "history").glob("*.zip")))
    return {
        name[:-5]: (each, name) for each in archives for name in each.namelist() if name.endswith(".json")
    }


def cricket_of(info):
    """The words for its league or its international format; None for any other match."""
    if info["team_type"] == "club":
        return LEAGUES.get(info.get("event", {}).get("name"))
    word = FORMATS.get(info["match_type"])
    return word and word + " women" * (info["gender"] == "female")


@cache
def infos():
    found = defaultdict(dict)
    for key, (archive, name) in files().items():
        info = msgspec.json.decode(archive.read(name), type=Info).info
        if key != VOID and (cricket := cricket_of(info)):
            found[cricket][key] = info
    return found


@cache
def counted(key):
    """Each side's figures by player and measure, each pair's in their duel, and each side's totals."""
    archive, name = files()[key]
    match = json.loads(archive.read(name))
    ids, teams = match["info"]["registry"]["people"], match["info"]["teams"]
    figures, duels, totals = {each: Counter() for each in teams}, Counter(), {each: [] for each in teams}
    for innings in (each for each in match["innings"] if not each.get("super_over")):
        batting, (bowling,) = (
            figures[innings["team"]],
            (figures[each] for each in teams if each != innings["team"]),
        )
        balls = [ball for over in innings.get("overs", ()) for ball in over["deliveries"]]
        totals[innings["team"]].append(
            sum(each["runs"]["total"] for each in balls) + sum(innings.get("penalty_runs", {}).values())
        )
        for ball in balls:
            batter, bowler, runs = ids[ball["batter"]], ids[ball["bowler"]], ball["runs"]["batter"]
            wickets = sum(each["kind"] not in NOT_THE_BOWLERS for each in ball.get("wickets", ()))
            batting[batter, "runs"] += runs
            batting[batter, "sixes"] += runs == 6 and not ball["runs"].get("non_boundary")
            bowling[bowler, "wickets"] += wickets
            duels[batter, bowler, "runs"] += runs
            duels[batter, bowler, "balls"] += "wides" not in ball.get("extras", {})
            duels[batter, bowler, "outs"] += wickets
    first = match["innings"][0]["team"] if match["innings"] else None
    return figures, duels, totals, first


def narrowings(key, info, side):
    """Ways to narrow a question that this side of this match passes: each its words, and its test."""
    (other,) = (each for each in info["teams"] if each != side)
    year, ground = info["dates"][0][:4], info["venue"].partition(",")[0]
    yield "when", year, lambda key, it, own: it["dates"][0][:4] == year
    yield "when", f"since {year}", lambda key, it, own: it["dates"][0][:4] >= year
    if other in SIDES:
        yield "against", f"against {other}", lambda key, it, own: other in it["teams"] and own != other
    if side in SIDES:
        yield "for", f"for {side}", lambda key, it, own: own == side
    if ground in GROUNDS:
        yield "at", f"at {ground}", lambda key, it, own: it["venue"].partition(",")[0] == ground
    if info.get("event", {}).get("stage") == "Final":
        yield "stage", "finals", lambda key, it, own: it.get("event", {}).get("stage") == "Final"
    if info["outcome"].get("winner") == side:
        yield "result", "in wins", lambda key, it, own: it["outcome"].get("winner") == own
    if info["match_type"] != "Test" and counted(key)[3] == other:
        yield "order", "chasing", lambda key, it, own: counted(key)[3] not in (own, None)


def draw(luck):
    """A slice's words, the sides of matches in it, and one of those that has some play."""
    cricket = luck.choice(sorted(infos()))
    matches = infos()[cricket]
    key = luck.choice(sorted(matches))
    side = luck.choice(matches[key]["teams"])
    if not all(counted(key)[2].values()):
        return draw(luck)
    possible = list(narrowings(key, matches[key], side))
    chosen = {kind: rest for kind, *rest in luck.sample(possible, min(len(possible), luck.randint(1, 3)))}
    words = [cricket, *(typed for typed, _ in chosen.values())]
    luck.shuffle(words)
    sides = [
        (each, own)
        for each, info in matches.items()
        for own in info["teams"]
        if all(passes(each, info, own) for _, passes in chosen.values())
    ]
    return " ".join(words), matches, sides, key, side


def number(pattern, text):
    found = re.search(pattern, text, re.MULTILINE)
    return int(found[1].replace(",", "")) if found else 0


async def compare(fan, luck, kind):
    """The question, the bot's reply, its figures, and those counted."""
    words, matches, sides, key, side = draw(luck)

    def lineup(key, own):
        return [matches[key]["registry"]["people"][name] for name in matches[key]["players"][own]]

    if kind == "player":
        player = luck.choice(lineup(key, side))
        theirs = [counted(each)[0][own] for each, own in sides if player in lineup(each, own)]
        wanted = [
            len(theirs),
            *(sum(each[player, what] for each in theirs) for what in ("runs", "wickets", "sixes")),
        ]
        typed, patterns = (
            f"/stats player:{player} {words}",
            (r"^([\d,]+) ", r"^([\d,]+) runs?\b", r"^(\d+) wicket", r"(\d+)×6"),
        )
    elif kind == "duel":
        batter, bowler = luck.choice(
            sorted({each[:2] for each in counted(key)[1] if each[0] in lineup(key, side)})
        )
        theirs = [counted(each)[1] for each, own in sides if batter in lineup(each, own)]
        wanted = [sum(each[batter, bowler, what] for each in theirs) for what in ("runs", "balls", "outs")]
        typed = f"/stats player:{batter} facing player:{bowler} {words}"
        patterns = (r"^([\d,]+) runs? from", r"from ([\d,]+) ball", r"out (\d+) time")
    elif kind == "records":
        wanted = [
            len({each for each, _ in sides}),
            max(it for each, own in sides for it in counted(each)[2][own]),
        ]
        typed, patterns = f"/records {words}", (r"^In (?:all|the) ([\d,]+)", r"^Highest total: (\d+)")
    else:
        sums = Counter()
        for each, own in sides:
            sums.update(
                {player: value for (player, what), value in counted(each)[0][own].items() if what == kind}
            )
        wanted = ([value for _, value in sums.most_common(10)] + [0] * 10)[:10]
        typed, patterns = f"/top {kind} {words}", [rf"^{place}\. .*\) ([\d,]+) · " for place in range(1, 11)]
    text = (await fan.ask(typed)).text.replace("out once", "out 1 time")
    return typed, text, [number(each, text) for each in patterns], wanted


@needs_shared
@pytest.mark.slow
async def test_sliced_figures_agree_with_a_separate_count(fan):
    luck, kinds = (
        random.Random(14),
        ("player", "player", "player", "duel", "records", "runs", "wickets", "sixes"),
    )
    compared = [await compare(fan, luck, kinds[each % len(kinds)]) for each in range(SLICES)]
    wrong = [
        f"> {typed}\n{text[:400]}\n{got} != {wanted}"
        for typed, text, got, wanted in compared
        if got != wanted
    ]
    assert not wrong, "\n\n".join(wrong)
