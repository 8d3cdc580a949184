import asyncio

import pytest
from msgspec.structs import replace

from bots.charts import cache as module
from bots.charts.cache import ChartCache
from tests.delivery_rig import delivery_rig


@pytest.fixture
async def charted_match(home):
    async with delivery_rig(home) as rig:
        charts = ChartCache(rig.store.states)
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
