import re

from core.cricket.match import Format
from core.identity.teams import make_team

OTHERS = (make_team("England"), make_team("Pakistan"))


async def test_score_of_a_match_nobody_follows_is_fetched_on_demand(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    balls = rig.list_match().bowl(9)
    reply = await rig.ask(chat, "/score aus")
    assert reply.text.startswith(f"{balls[0].team.short} {sum(ball.runs for ball in balls)}/")
    assert balls[-1].bowler.short in reply.text
    assert rig.bot.tracker.tracked == 0
    assert rig.bot.store.chats.find(rig.chat.place(chat)) is None


async def test_score_asks_which_match_when_nothing_says(on_telegram):
    rig = on_telegram
    rig.list_match(1).bowl(9)
    rig.list_match(2, teams=OTHERS, title="Final").bowl(9)
    question = await rig.ask(rig.chat.private(1), "/score")
    assert "England v Pakistan" in (await rig.press(question, "ENG v PAK · Final")).text


async def test_score_gives_every_followed_match_that_is_on(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.list_match(1).bowl(9)
    rig.list_match(2, teams=OTHERS).bowl(9)
    await rig.ask(chat, "/follow IND")
    await rig.ask(chat, "/follow ENG")
    assert (await rig.ask(chat, "/score")).text.startswith("2 matches are on")


async def test_score_says_how_old_it_is_while_the_feed_refuses(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.list_match().bowl(9)
    await rig.ask(chat, "/follow IND")
    rig.espn.fail(403)
    await rig.chat.until(lambda: rig.bot.tracker.failing)
    rig.skip(600)
    assert re.search(r"not answering: this is at least 10 min.* old", (await rig.ask(chat, "/score")).text)
    assert "India v Australia" in (await rig.ask(chat, "/matches")).text


async def test_a_feed_that_never_answered_is_not_an_empty_list(on_telegram):
    on_telegram.espn.fail(200)
    for command in ("/matches", "/score"):
        assert "not answering" in (await on_telegram.ask(on_telegram.chat.private(1), command)).text


async def test_predict_before_the_first_ball_and_in_each_innings(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match(173, Format.ONE_DAY)
    game.toss()
    assert re.match(r"📈 Win chance (IND|AUS) \d+%", (await rig.ask(chat, "/predict IND")).text)
    game.bowl(100)
    reply = (await rig.ask(chat, "/predict IND")).text
    assert re.search(r"heading for \d+ \(\d+–\d+\)", reply)
    assert len(re.findall(r"• .+ v .+ \d{4}: made \d+", reply)) == 3
    game.bowl(440)
    assert re.search(
        r"likely to (get there in the \d+\w\w over|end on \d+)", (await rig.ask(chat, "/predict")).text
    )


async def test_predict_in_a_test_gives_the_draw_too(on_telegram):
    on_telegram.list_match(3, Format.MULTI_DAY).bowl(700)
    headline = (await on_telegram.ask(on_telegram.chat.private(1), "/predict")).text.split("\n")[0]
    assert "draw" in headline
    assert sum(map(int, re.findall(r"(\d+)%", headline))) == 100


async def test_scorecard_has_every_batter_even_if_a_test_takes_several_messages(anywhere):
    game = anywhere.list_match(3, Format.MULTI_DAY)
    game.bowl(game.left - 1)
    chat = anywhere.chat.private(1)
    await anywhere.ask(chat, "/scorecard")
    await anywhere.chat.until(lambda: len(anywhere.heard(chat, "Extras")) == len(game.match.innings))
    text = "".join(anywhere.chat.texts(chat))
    assert all(ball.batter.short in text for ball in game.balls[:-1])


async def test_a_chart_is_drawn_once_for_a_state(anywhere):
    rig = anywhere
    game = rig.list_match()
    assert "Nothing to draw yet" in (await rig.ask(rig.chat.private(1), "/chart IND")).text
    game.bowl(70)
    first, second = [await rig.ask(rig.chat.private(number), "/chart IND") for number in (1, 2)]
    assert first.picture.startswith(b"\x89PNG")
    # On Discord each message has a copy of its own.
    assert (second.picture, rig.chat.uploads) == (first.picture, 1 if rig.chat.name == "telegram" else 2)
    game.bowl(6)
    assert (await rig.ask(rig.chat.private(1), "/chart IND")).picture != first.picture


async def test_the_live_card_is_pinned_edits_itself_and_is_unpinned_at_the_end(anywhere):
    rig, chat = anywhere, anywhere.chat.group(1)
    game = rig.list_match()
    game.bowl(3)
    card = await rig.ask(chat, "/live")
    await rig.chat.until(lambda: card.pinned)
    game.bowl_until(lambda ball: ball.innings == 2)
    ball = game.bowl(8)[-1]
    await rig.chat.until(lambda: "need" in card.text and "|" in card.text)
    for part in (ball.bowler.short, "Last balls: ", "Win chance"):
        assert part in card.text
    game.finish()
    await rig.chat.until(lambda: not card.pinned)
    assert game.match.result.summary in card.text
    assert not rig.heard(chat, "WICKET")


async def test_the_live_card_can_be_stopped_and_survives_a_restart(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    game.bowl(3)
    card = await rig.ask(chat, "/live")
    await rig.chat.until(lambda: len(rig.chat.texts(chat)) == 2)
    await rig.stop()
    game.bowl(9)
    await rig.start()
    await rig.chat.until(lambda: card.edits)
    assert "stopped" in (await rig.ask(chat, "/live off")).text
    assert not card.pinned
