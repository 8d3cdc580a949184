"""What fans and the operator of a whole bot see when the feed, the disk or the clock misbehaves."""

import re

from core.cricket.match import Format
from core.errors import StorageError
from tests.core.tracker.mutations import changing, removed, renamed
from tests.rig import Rig


async def following(rig, **match):
    chat, game = rig.chat.private(1), rig.list_match(**match)
    await rig.ask(chat, "/follow IND")
    game.bowl(3)
    await rig.caught_up(game)
    return chat, game


async def test_a_frozen_feed_gives_its_age_and_the_operator_is_told(home):
    rig = Rig(home, operator_chat="telegram:99")
    rig.minds_a_frozen_feed = True
    async with rig:
        chat, game = await following(rig)
        await rig.chat.until(
            lambda: [each.balls for each in rig.bot.outbox.load(game.id).state.scores] == [3]
        )
        rig.skip(900)
        await rig.chat.until(lambda: rig.heard("99", "stood still"))
        assert "wicketbot record 1" in rig.heard("99", "stood still")[0]
        assert not rig.bot.monitor.is_healthy
        assert "may be out of date: it is at least 15 min" in (await rig.ask(chat, "/score")).text
        game.bowl()
        await rig.chat.until(lambda: rig.heard("99", "Live play works again"))


async def test_a_renamed_field_is_unhealthy_and_the_wicket_still_comes(on_telegram):
    rig = on_telegram
    chat, game = await following(rig)
    rig.espn.rewrite = changing("commentary.items[].dismissal", renamed)
    game.bowl_until(lambda ball: ball.dismissals)
    await rig.chat.until(lambda: rig.heard(chat, "WICKET"))
    assert "items[].dismissal is missing" in rig.bot.monitor.problems["feed format"]
    assert not rig.bot.monitor.is_healthy


async def test_with_no_class_an_odi_is_still_forecast_as_one(on_telegram):
    rig = on_telegram
    rig.espn.rewrite = changing("scores[].events[].competitions[].class", removed)
    chat, game = await following(rig, match_format=Format.ONE_DAY, title="", series="A tour")
    game.bowl(60)
    await rig.caught_up(game)
    assert (
        int(re.search(r"heading for (\d+)", (await rig.ask(chat, "/predict")).text, re.IGNORECASE)[1]) > 200
    )


async def test_with_no_evidence_of_a_format_there_are_wickets_and_no_forecast(on_telegram):
    rig = on_telegram
    rig.espn.rewrite = changing("scores[].events[].competitions[].class", removed)
    chat, game = await following(rig, match_format=Format.MULTI_DAY, title="", series="A tour")
    await rig.wicket(game)
    await rig.ask(chat, "/predict")
    assert rig.heard(chat, "WICKET")
    assert not rig.heard(chat, "%")


async def test_while_storage_fails_score_gives_its_age(on_telegram, monkeypatch):
    rig, failures = on_telegram, []
    chat, game = await following(rig)

    def full(*_):
        failures.append(1)
        raise StorageError("the disk is full")

    monkeypatch.setattr(rig.bot.store.states, "save", full)
    game.bowl(6)
    await rig.chat.until(lambda: failures)
    rig.skip(120)
    assert "at least 2 min" in (await rig.ask(chat, "/score")).text


async def test_polling_goes_on_when_the_clock_is_set_back_an_hour(on_telegram, monkeypatch):
    rig = on_telegram
    chat, game = await following(rig)
    now = rig.clock.now
    monkeypatch.setattr(rig.clock, "now", lambda: now() - 3600)
    await rig.wicket(game)
    await rig.chat.until(lambda: rig.heard(chat, "WICKET"))


async def test_a_match_played_wholly_while_the_bot_was_down_comes_as_one_message(anywhere):
    rig = anywhere
    chat = rig.chat.private(1)
    await rig.ask(chat, "/follow India")
    await rig.chat.until(rig.bot.outbox.load_checkpoint)
    await rig.stop()
    game = rig.list_match(hours_ahead=1)
    game.finish()
    rig.skip(6 * 3600)
    await rig.start()
    await rig.caught_up(game, finished=True)
    await rig.chat.until(lambda: rig.heard(chat, " won by "))
    assert len(rig.chat.texts(chat)) == 2
