"""Whole matches, with the feeds switching at random balls."""

from random import Random

import pytest

from core.cricket.match import Format
from core.engine.facts.match import Result
from core.engine.facts.play import BatterMilestone, Wicket
from core.simulation.match import simulate
from tests.core.feeds.failover.real_match import CRICBUZZ_ID, cricbuzz_account, espn_account
from tests.core.feeds.failover.rig import assert_each_once, on_espn_alone, running, told
from tests.core.rig import of
from tests.shared_data import needs_shared

pytestmark = pytest.mark.slow


@needs_shared
@pytest.mark.parametrize(("seed", "first"), [(1, "espn"), (2, "espn"), (3, "espn"), (15, "cricbuzz")])
async def test_the_real_match_gives_each_wicket_and_milestone_once(tmp_path, seed, first):
    match = espn_account()
    async with running(tmp_path, first_feed=first) as rig:
        game = await rig.begin(match, number=CRICBUZZ_ID, steps=cricbuzz_account())
        assert await rig.switch_at_random(game, Random(seed)) >= 4
    assert_each_once(rig.events)
    assert [len(of(rig.events, each)) for each in (Wicket, BatterMilestone, Result)] == [16, 1, 1]
    assert told(rig.events) == told(await on_espn_alone(tmp_path, match))


@needs_shared
async def test_the_real_match_read_wholly_from_cricbuzz_has_espns_names_and_figures(tmp_path):
    match = espn_account()
    async with running(tmp_path) as rig:
        game = await rig.begin(match, number=CRICBUZZ_ID, steps=cricbuzz_account())
        rig.espn.fail()
        await rig.play(game, game.left, each=3)
        await rig.end(game)

    def wickets(events):
        facts = (each.fact for each in of(events, Wicket))
        return [(f.dismissal.kind, [p.id for p in f.players], f.batting.runs, f.stand) for f in facts]

    alone = await on_espn_alone(tmp_path, match)
    assert wickets(rig.events) == wickets(alone)
    assert told(rig.events) == told(alone)


@pytest.mark.parametrize(
    ("seed", "match_format", "first"),
    [
        (1, Format.T20, "espn"),
        (2, Format.T20, "cricbuzz"),
        (3, Format.HUNDRED, "espn"),
        (4, Format.ONE_DAY, "espn"),
    ],
)
async def test_a_simulated_match_gives_each_alert_once(tmp_path, seed, match_format, first):
    match = simulate(seed, match_format)
    async with running(tmp_path, first_feed=first) as rig:
        game = await rig.begin(match)
        assert await rig.switch_at_random(game, Random(seed)) >= 3
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, match))


async def test_a_multi_day_match_is_taken_over_in_every_innings(tmp_path):
    match = simulate(5, Format.MULTI_DAY)
    async with running(tmp_path) as rig:
        game = await rig.begin(match)
        while game.left:
            rig.espn.fail()
            await rig.play(game, 200, each=25)
            rig.espn.recover()
            await rig.play(game, 300, each=15)
        await rig.end(game)
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, match))
