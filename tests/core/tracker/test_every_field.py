"""Each field that the decoders read is removed, renamed and retyped: no alert changes in silence."""

from copy import deepcopy

import pytest

from bots.wording.events import describe
from core.cricket.match import Format
from core.engine.facts.play import Arrival
from core.feeds.espn import commentary_schema, schema
from core.feeds.fields import leaves
from core.simulation.match import simulate
from tests.core.rig import gist, running, standing
from tests.core.scripts import scripted
from tests.core.tracker.mutations import boxed, changing, flipped, holders, removed, renamed
from tests.core.tracker.timed_play import skip_the_socket

LEAVES = (
    *leaves(schema.Event, "scores[].events[]"),
    *leaves(schema.League, "scores[].leagues[]"),
    *leaves(schema.Season, "scores[].season"),
    *leaves(commentary_schema.PlayByPlay[commentary_schema.Item]),
    *leaves(schema.Summary),
)
PATHS = sorted({leaf.rsplit(".", cut)[0] for leaf in LEAVES for cut in range(leaf.count(".") + 1)})
GAMES = {
    "t20": (simulate(3, Format.T20), False),
    "score only": (simulate(4, Format.T20), True),
    "test": (
        scripted(*["4 1 W 6 . 2 " * 4] * 3, "6 " * 12, match_format=Format.MULTI_DAY, declared=(1, 2, 3)),
        False,
    ),
}
# What real replies have, and the stand-in's lack.
EXTRAS = {
    "scores[].leagues": {"season": {"year": 2019}},
    "scores[].events[].date": {"description": "1st match, Jan 1 2020", "season": {"year": 2019}},
    "scores[].events[].competitions[].class.name": {"generalClassCard": "Other", "generalClassId": "0"},
    "commentary.items[].innings.runs": {"day": 1, "session": 1},
    "commentary.items[].dismissal.type": {"fielder": {"athlete": {"id": "1", "displayName": "A Fielder"}}},
}


async def played(game_name, change=None, *, from_the_start=True):
    """What fans were told, in words and as facts, and whether the operator was told anything."""
    match, score_only = GAMES[game_name]
    changes = [change] * bool(change and from_the_start)

    def rewrite(what, body):
        for path, more in EXTRAS.items():
            for holder, _ in holders(body, path):
                holder.update(deepcopy(more))
        for each in changes:
            each(what, body)

    async with running() as rig:
        skip_the_socket(rig)
        rig.espn.rewrite = rewrite
        game = await rig.follow(
            match, id="7", international=not score_only, venue="Eden Gardens", title="1st match"
        )
        game.score_only, game.day = score_only, int(match.fixture.format is Format.MULTI_DAY)
        game.bowl(9)
        await rig.poll(3)
        changes = [change] * bool(change)
        for turn in range(5):
            if rig.reports:
                break
            game.bowl(len(game.balls) // 6)
            await rig.poll(3)
            if turn == 1:
                game.pause("Match delayed by rain")
                await rig.poll(4)
        else:
            game.finish()
            await rig.poll(6)
    words = [
        describe(each, commit.state.fixture).lines
        for commit in rig.journal.commits
        for each in commit.events
        if not isinstance(each.fact, Arrival)
    ]
    facts = gist(rig.events), sorted(each.fact.kind for each in standing(rig.events).values())
    return words, facts, bool(rig.reports)


async def unnoticed(game_name, change, paths, *, from_the_start):
    """The paths at which the change alters the alerts in silence.

    A field that was never there may just be one that this match lacks, such as its title, so from the start
    the facts must stand. Once it has been seen, so must every word.
    """
    compared = int(from_the_start)
    sound = await played(game_name)
    assert sound[0] and not sound[2]
    silent = []
    for path in paths:
        changed = await played(game_name, changing(path, change), from_the_start=from_the_start)
        if not changed[2] and changed[compared] != sound[compared]:
            silent.append(path)
    return silent


@pytest.mark.slow
@pytest.mark.parametrize("from_the_start", [True, False])
@pytest.mark.parametrize("change", [removed, renamed, boxed, flipped])
@pytest.mark.parametrize("game_name", GAMES)
async def test_no_change_to_any_field_alters_the_alerts_in_silence(game_name, change, from_the_start):
    paths = [each for each in PATHS if game_name != "score only" or not each.startswith("commentary")]
    assert await unnoticed(game_name, change, paths, from_the_start=from_the_start) == []


async def test_no_change_to_the_outer_fields_alters_the_alerts_in_silence():
    outer = [each for each in PATHS if each.count(".") < 2]
    assert await unnoticed("test", renamed, outer, from_the_start=True) == []
