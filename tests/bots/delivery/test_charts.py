import asyncio
import signal

import pytest
from msgspec.structs import replace

from bots.charts import cache as module
from bots.charts import process
from bots.charts.cache import ChartCache
from bots.chat import Picture, Rate
from tests.delivery_rig import TELEGRAM, delivery_rig, on_a_simulated_clock


@pytest.fixture
async def charted_match(home):
    async with delivery_rig(home) as rig:
        charts = ChartCache(rig.store.states, rig.monitor.report)
        yield charts, rig.at_a_wicket()
        charts.close()


async def test_no_chart_is_given_up_while_it_is_being_drawn(charted_match, monkeypatch):
    charts, match = charted_match
    monkeypatch.setattr(module, "_KEPT", 1)
    states = [replace(match.state, fixture=replace(match.state.fixture, id=each)) for each in "abc"]
    drawings = [charts.of(each) for each in states]
    assert [charts.of(each) for each in states] == drawings
    assert all(each.png.startswith(b"\x89PNG") for each in await asyncio.gather(*drawings))


async def test_charts_go_on_after_the_process_that_draws_them_dies(charted_match):
    charts, match = charted_match
    assert await charts.of(match.state)
    charts._process._process.kill()
    charts._process._process.wait()
    match.ball()
    assert await charts.of(match.state)


async def test_the_process_that_draws_charts_ends_when_none_is_wanted(charted_match, monkeypatch):
    charts, match = charted_match
    monkeypatch.setattr(module, "_IDLE_SECONDS", 0)
    assert await charts.of(match.state)
    async with asyncio.timeout(60):
        while charts._process._process:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@pytest.mark.slow
async def test_a_process_that_hangs_is_ended_and_the_next_try_draws(charted_match, monkeypatch):
    charts, match = charted_match
    assert await charts.of(match.state)
    match.ball()
    hung = charts._process._process
    hung.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(process, "DRAW_SECONDS", 0.1)
        assert await charts.latest(match.state.fixture.id) is None
    assert hung.poll() is not None
    assert await charts.latest(match.state.fixture.id)


@pytest.mark.parametrize("fault", ["hangs", "fails"])
@on_a_simulated_clock
async def test_the_words_go_within_seconds_and_later_chats_get_the_chart_once_it_is_drawn(home, fault):
    async with delivery_rig(home, replace(TELEGRAM, overall=(Rate(1, 1),))) as rig:
        loop, match = asyncio.get_running_loop(), rig.play()
        while not any(each.fact.kind == "innings_end" for each in match.ball()):
            pass
        rig.follow(range(60))
        rig.chart = loop.create_future()
        match.until("result")
        if fault == "fails":
            loop.call_later(1, rig.chart.set_result, None)
        await asyncio.sleep(10)
        assert "🏆" in rig.platform.sent[0].message.text
        rig.chart = loop.create_future()
        rig.chart.set_result(Picture("key", b"png", ""))
        await rig.settled()
        assert [bool(rig.platform.sent[each].message.picture) for each in (0, -1)] == [False, True]
