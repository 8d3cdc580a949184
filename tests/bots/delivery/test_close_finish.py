"""What a chat is sent of a close finish, and when."""

import asyncio

import pytest
from msgspec.structs import replace

from core.cricket.match import Phase, Status, Update
from core.engine.step import CONFIRMATIONS
from core.identity.topics import THRILLERS
from storage.bot.preferences import Preset, Switch
from storage.bot.schema import keep_close_finishes_from_quiet_chats
from tests.delivery_rig import Playing, delivery_rig, on_a_simulated_clock
from tests.finishes import THRILLER, TIE, EquationModel, chase

BALL_SECONDS = 30
FINAL_FORM = """🎯 Last over: AUS needed 13 from 6 balls
AUS 129/0 (19.5)
19.1 Batter1: no run · need 13 · AUS 28%
19.2 Batter1: 1 wide · need 12 · AUS 32%
19.2 Batter1: 1 run · need 11 · AUS 30%
19.3 Batter1: 1 run · need 10 · AUS 28%
19.4 Batter1: SIX · need 4 · AUS 46%
19.5 Batter1: FOUR"""


async def to_the_call(rig, match=THRILLER):
    playing = Playing(rig.outbox, match, EquationModel())
    playing.until("close_finish")
    return playing


async def to_the_end(rig, playing):
    await asyncio.sleep(BALL_SECONDS)
    for _ in iter(playing.ball, None):
        await asyncio.sleep(BALL_SECONDS)
    await rig.settled(1)


@on_a_simulated_clock
async def test_thrillers_brings_the_finish_and_its_result_and_nothing_else(tmp_path):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1], THRILLERS)
        await to_the_end(rig, await to_the_call(rig))
        sent = [each.message for each in rig.platform.sent]
        assert [(each.headline, each.sound) for each in sent] == [
            ("🔥 Close finish: AUS need 27 from 18 balls", True),
            ("⏳ AUS need 20 from 12 balls · Win chance IND 58% ▲8", False),
            ("🎯 Last over: AUS needed 13 from 6 balls", False),
            ("🏆 Australia won", True),
        ]
        assert "India v Australia" in sent[0].text
        assert (sent[2].text, len(rig.platform.edits)) == (FINAL_FORM, 6)


@on_a_simulated_clock
async def test_a_super_over_comes_with_sound_and_a_message_for_each_side(tmp_path):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1], THRILLERS)
        await to_the_end(rig, await to_the_call(rig, TIE))
        assert [(each.message.headline, each.message.sound) for each in rig.platform.sent[3:-1]] == [
            ("⚡ Super over! Australia bat first", True),
            ("⚡ Super over: AUS 9/1 (1)", False),
            ("⚡ Super over: IND 10/0 (0.2)", False),
        ]


@pytest.mark.parametrize(
    ("international", "series", "watched"),
    [(True, "A tour", True), (False, "Indian Premier League", True), (False, "Village Cup", False)],
)
@on_a_simulated_clock
async def test_thrillers_are_from_internationals_and_well_known_leagues(
    tmp_path, international, series, watched
):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1], THRILLERS)
        match = chase("666666", international=international, series=series)
        assert rig.outbox.has_follows()
        assert rig.outbox.is_followed(match.fixture, {}) is watched
        await to_the_call(rig, match)
        await rig.settled()
        assert bool(rig.platform.sent) is watched


@on_a_simulated_clock
async def test_thrillers_says_nothing_of_a_rout(tmp_path):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1], THRILLERS)
        first, second = THRILLER.innings
        cut_short = replace(
            second, score=replace(second.score, runs=30, balls=30), deliveries=second.deliveries[:30]
        )
        playing = Playing(rig.outbox, replace(THRILLER, innings=(first, cut_short)), EquationModel())
        playing.until("result")
        await rig.settled()
        assert not rig.platform.sent


@pytest.mark.parametrize("delay", [45, 100, 900])
@on_a_simulated_clock
async def test_a_delayed_chat_sees_each_ball_of_the_last_over_that_much_later(tmp_path, delay):
    async with delivery_rig(tmp_path) as rig:
        rig.follow(["live", "behind"], THRILLERS)
        rig.prefer("behind", delay=delay)
        await to_the_end(rig, await to_the_call(rig))
        await asyncio.sleep(delay)
        live, behind = ([it for it in rig.platform.edits if it.chat == chat] for chat in ("live", "behind"))
        assert [each.message.text for each in behind] == [each.message.text for each in live]
        assert [round(late.at - now.at) for now, late in zip(live, behind, strict=True)] == [delay] * 6


@on_a_simulated_clock
async def test_a_chat_that_is_behind_gets_the_finish_in_one_message_that_goes_on_editing(tmp_path):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1])
        playing = await to_the_call(rig)
        playing.until("last_over")
        await rig.settled()
        await to_the_end(rig, playing)
        caught_up, result = rig.platform.texts()
        assert "Close finish" in caught_up and caught_up.endswith(FINAL_FORM)
        assert result.startswith("🏆")


@on_a_simulated_clock
async def test_a_call_is_taken_back_with_all_that_followed_it_in_one_correction(tmp_path):
    async with delivery_rig(tmp_path) as rig:
        rig.follow(["live", "behind"], THRILLERS)
        rig.prefer("behind", delay=900)
        playing = await to_the_call(rig)
        for kind in ("finish_over", "last_over"):
            await asyncio.sleep(BALL_SECONDS)
            playing.until(kind)
        await asyncio.sleep(BALL_SECONDS)
        balls = playing.state.window.balls[-42:]
        fewer_runs = (*(replace(each, bat_runs=0) for each in balls[:30]), *balls[30:])
        for _ in range(CONFIRMATIONS):
            playing.take(Update(playing.state.fixture, Status(Phase.LIVE), deliveries=fewer_runs))
        await asyncio.sleep(901)
        *told, correction = (each.message for each in rig.platform.sent)
        assert [each.headline.partition(":")[0] for each in told] == ["🚫 Withdrawn"] * 3
        assert "Last over" in told[2].headline
        assert correction.text.count("Correction") == 1 and "not that close" in correction.text


@on_a_simulated_clock
async def test_a_chat_that_wants_only_results_hears_no_finish(tmp_path):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1])
        rig.prefer(1, off=Preset.RESULT_ONLY.off)
        await to_the_end(rig, await to_the_call(rig))
        assert [each[0] for each in rig.platform.texts()] == ["🏆"]


@pytest.mark.parametrize("preset", [Preset.EVERYTHING, Preset.KEY_MOMENTS, Preset.RESULT_ONLY])
@on_a_simulated_clock
async def test_a_preset_chosen_before_there_were_close_finishes_is_still_that_preset(tmp_path, preset):
    async with delivery_rig(tmp_path) as rig:
        rig.follow([1])
        rig.prefer(1, off=preset.off - {Switch.FINISHES})
        keep_close_finishes_from_quiet_chats(rig.store._db)
        assert rig.chat(1).preferences.preset is preset
