import gc
import weakref

from core.tracker import context_cache
from core.tracker.lineup_fetcher import LINEUPS_AT_ONCE
from tests.core.rig import CONTEXT
from tests.core.tracker.following import MATCH, live


async def test_a_context_is_kept_for_thirty_polls(rig):
    game = await live(rig)
    rig.contexts.clear()
    await rig.poll(60)
    assert rig.tracker.context(rig.state(game)) is CONTEXT
    assert len(rig.contexts) == 2


async def test_a_context_is_not_read_for_every_ball_when_polls_are_very_short(rig, monkeypatch):
    monkeypatch.setattr(context_cache, "CONTEXT_POLLS", 1e-9)
    await rig.restart()
    game = await live(rig)
    rig.tracker.context(rig.state(game))
    rig.contexts.clear()
    rig.clock.time += 0.01
    rig.tracker.context(rig.state(game))
    assert rig.contexts == []


async def test_a_finished_match_is_freed_without_waiting_for_the_collector(rig):
    game = await live(rig)
    poller = weakref.ref(rig.tracker._pollers.get(game.id))
    gc.disable()
    try:
        game.finish()
        await rig.poll(20)
        assert poller() is None
    finally:
        gc.enable()


async def test_lineups_are_asked_for_a_few_at_a_time(rig, monkeypatch):
    for number in range(LINEUPS_AT_ONCE + 3):
        rig.espn.add(MATCH, id=str(number)).toss()
    ask, open_requests = rig.feed.lineups, [0]

    async def counted(*request):
        open_requests.append(open_requests[-1] + 1)
        lineups = await ask(*request)
        open_requests.append(open_requests[-1] - 1)
        return lineups

    monkeypatch.setattr(rig.feed, "lineups", counted)
    await rig.tracker.lineups()
    await rig.poll()
    assert (max(open_requests), len(rig.espn.asked("summary"))) == (LINEUPS_AT_ONCE, LINEUPS_AT_ONCE + 3)
