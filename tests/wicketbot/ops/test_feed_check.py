"""`doctor` finds in one look what the running bot would tell of."""

import time
from contextlib import closing

import pytest

from core.engine.step import step
from core.errors import WicketbotError
from core.feeds.espn import EspnFeed
from core.identity.topics import match_topic
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.store import Store
from tests.core.rig import CONTEXT
from tests.core.tracker.following import MATCH, soon
from tests.core.tracker.mutations import boxed, changing, removed, renamed
from tests.standins.espn import EspnStandIn
from wicketbot.app.settings import Settings
from wicketbot.ops.feed_check import check_feed


@pytest.fixture
async def espn():
    async with EspnStandIn() as each:
        yield each


@pytest.fixture
def check(espn, home):
    return lambda: check_feed(Settings.model_construct(home=home, espn_url=espn.url))


@pytest.fixture
def game(espn):
    game = espn.add(MATCH, international=True, start=soon(days=-1))
    game.bowl(50)
    return game


async def last_seen(espn, home, minutes_ago):
    """Leave the data folder as a bot that followed the match would have."""
    feed = EspnFeed(espn.url)
    state, _ = step(CONTEXT, None, await feed.balls((await feed.matches())[0], ()))
    await feed.close()
    with closing(Store(home)) as store:
        store.follow(Place("telegram", "1"), Follow(match_topic(state.fixture.id), ""), 0)
        store.states.save(state, time.time() - 60 * minutes_ago)


async def test_a_sound_feed_passes(check, game):
    assert await check() == "1 matches listed, 1 live; read 50 balls of match 7"


@pytest.mark.parametrize("state", ["live", "over", "yesterday's"])
@pytest.mark.parametrize(
    ("path", "change", "named"),
    [
        ("commentary.items[].dismissal", renamed, "dismissal is missing"),
        ("commentary.items", renamed, "items is missing"),
        ("scores[].events", renamed, "events is missing"),
        ("scores[].events[].competitions[].class", removed, "class is missing"),
        ("scores[].events[].competitions[].competitors[].score", boxed, "score is of the wrong type"),
        ("rosters", renamed, "rosters is missing"),
    ],
)
async def test_a_changed_field_is_named(check, espn, game, state, path, change, named):
    if state != "live":
        game.finish()
    game.listed = state != "yesterday's"
    espn.rewrite = changing(path, change)
    with pytest.raises(WicketbotError, match=f"{named}.*wicketbot record"):
        await check()


async def test_an_international_with_no_balls_fails_unless_espn_says_that_it_has_no_commentary(
    check, espn, game
):
    game.score_only = True
    with pytest.raises(WicketbotError, match="has no balls"):
        await check()
    espn.fail(500, what="playbyplay", body=b'{"code": 2404}')
    assert "no live or recent match has balls to check" in await check()


async def test_a_minor_match_with_no_commentary_is_passed_over_for_one_that_has_some(check, espn):
    minor, other = espn.add(MATCH, id="1"), espn.add(MATCH, id="2")
    minor.bowl(50), other.bowl(9)
    minor.score_only = True
    assert (await check()).endswith("read 9 balls of match 2")


async def test_commentary_far_behind_the_score_fails(check, game):
    game.lag = 30
    with pytest.raises(WicketbotError, match="has stopped"):
        await check()


async def test_a_followed_match_that_has_not_moved_since_the_bot_saw_it_long_ago_fails(
    check, espn, game, home
):
    await last_seen(espn, home, minutes_ago=20)
    with pytest.raises(WicketbotError, match="stood still"):
        await check()
    game.bowl()
    assert "read 51 balls" in await check()


async def test_a_followed_match_that_no_list_has_fails(check, espn, game, home):
    await last_seen(espn, home, minutes_ago=5)
    game.listed = False
    assert "0 matches listed" in await check()
    del espn.games[game.id]
    with pytest.raises(WicketbotError, match="vanished"):
        await check()
