"""Results, the leaderboard, and erasing."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from tests.bots.wording.test_languages import escaped, names_in, speak
from tests.game_rig import ASHA, BEN, CARA, boards, worth
from tests.pseudo_language import installed, latin_words, pseudo
from wicketbot.ops.home import back_up, restore

BOT = "🤖 The bot"


def end(game, winner):
    """With that side as the winner, whatever the balls say."""
    team = next(each for each in game.match.fixture.teams if each.name == winner)
    game.bowl(1)
    game.abandon(f"{winner} won by 5 runs", team)


async def play(group, seed, picks, winner, **fixture):
    game, message = await group.offer(seed, **fixture)
    for member, side in picks.items():
        await group.tap(message, side, member)
    seen = len(group.standin.messages[group.chat])
    end(game, winner)
    await group.arrival("Who called it", seen)
    return worth(message, winner)


@pytest.mark.slow
async def test_who_called_it_follows_the_result_and_the_less_likely_side_is_worth_more(group):
    await group.start()
    game, message = await group.offer()
    favourite = message.text.partition("My pick: ")[2].partition(",")[0]
    (other,) = set(message.buttons) - {favourite}
    assert worth(message, other) > worth(message, favourite)
    total = game.match.innings[0].score.runs
    for member, side, guess in (
        (ASHA, other, total + 9),
        (BEN, favourite, total - 3),
        (CARA, other, total + 3),
    ):
        await group.tap(message, side, member)
        await group.ask(f"/guess {guess}", "guessed", member)
    await group.ask("/leaderboard", "Nobody has scored yet", ASHA)
    game.bowl(game.left)
    end(game, other)
    called, points = await group.arrival("Who called it"), worth(message, other)
    assert f"2 of 3 picked {other}, and get {points} points each: Asha and Cara" in called.text
    assert f"25 points each: Ben ({total - 3}) and Cara ({total + 3})" in called.text
    assert "I picked wrong" in called.text and "🏆" in group.standin.texts(group.chat)[-2]
    assert await group.board() == {"Cara": points + 25, "Asha": points, "Ben": 25, BOT: 0}


async def test_a_delay_hides_the_result_from_the_leaderboard_and_the_picks_message(telegram_group):
    group = telegram_group
    await group.start("/delay 5m")
    game, message = await group.offer()
    await group.tap(message, "India", ASHA)
    game.bowl(1)
    await group.shows(message, "Picks are closed")
    closed = message.text
    end(game, "India")
    await group.rig.caught_up(game, finished=True)
    group.rig.skip(280)
    await group.settled()
    await group.ask("/leaderboard", "Nobody has scored yet", ASHA)
    assert not group.heard("Who called it") and message.text == closed
    group.rig.skip(21)
    await group.arrival("Who called it")
    assert group.heard("🏆") and (await group.board())["Asha"] == worth(message, "India")


async def test_a_postponed_match_keeps_its_picks_and_its_points(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    await group.tap(message, "Australia", ASHA)
    game.abandon("Match postponed")
    await group.arrival("stand until it is played")
    seen = len(group.standin.messages[group.chat])
    group.rig.skip(3 * 86_400)
    start = datetime.fromtimestamp(group.rig.clock.now(), UTC) + timedelta(minutes=30)
    game.match = replace(game.match, fixture=replace(game.match.fixture, start=start))
    game.resume()
    game.toss()
    again = await group.arrival("Who will win?", seen)
    assert "1 pick (100%)" in again.text and worth(again, "Australia") == worth(message, "Australia")
    await group.tap(again, "India", BEN)
    end(game, "Australia")
    assert "1 of 2 picked Australia" in (await group.arrival("Who called it")).text
    assert not group.heard("Correction: the picks")


async def test_a_result_that_is_taken_back_takes_its_points_with_it(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    await group.tap(message, "India", ASHA)
    game.bowl(20)
    game.abandon("India won by 5 runs", game.match.fixture.teams[0])
    await group.arrival("Who called it")
    game.resume()
    game.bowl(1)
    await group.standin.until(lambda: not group.rig.bot.outbox.load(game.id).state.finished)
    await group.settled()
    await group.ask("/leaderboard", "Nobody has scored yet", ASHA)
    end(game, "India")
    await group.rig.caught_up(game, finished=True)
    await group.settled()
    assert (await group.board())["Asha"] == worth(message, "India")
    assert len(group.heard("Who called it")) == 1 and not group.heard("scored again")


async def test_picks_are_scored_in_silence_after_the_chat_stops_following(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    await group.tap(message, "India", ASHA)
    await group.rig.ask(group.chat, "/unfollow all")
    end(game, "India")
    await group.rig.caught_up(game, finished=True)
    await group.settled()
    assert (await group.board())["Asha"] == worth(message, "India") and not group.heard("Who called it")


@pytest.mark.slow
async def test_the_three_boards_and_each_askers_own_place_and_streak(telegram_group):
    group = telegram_group
    await group.start()
    first = await play(group, 1, {ASHA: "India", BEN: "India"}, "India", series="Old Cup 2020")
    group.rig.skip(7 * 86_400)
    group.rig.espn.games["1"].listed = False
    with_toss = {"series": "New Cup 2021", "hours_ahead": -7 * 24}
    second = await play(group, 2, {ASHA: "India", BEN: "Australia"}, "India", **with_toss)
    third = await play(group, 3, {ASHA: "India"}, "India", **with_toss | {"series": "Old Cup 2020"})
    seen = len(group.standin.messages[group.chat])
    for member in (ASHA, BEN, CARA):  # at once, so that the replies wait together
        await group.standin.say(group.chat, "/leaderboard", member=member)
    await group.arrival("You have no place yet")
    asha, ben, _ = group.standin.messages[group.chat][seen:]
    found = {
        title: {name: it for name, it in board.items() if name != BOT}
        for title, board in boards(asha).items()
    }
    assert found["This week"] == {"Asha": second + third, "Ben": 0}
    assert found["This competition"] == {"Asha": first + third, "Ben": first}
    assert found["All time"] == {"Asha": first + second + third, "Ben": first}
    assert "for Asha: 1st of 3\nStreak: 3 right picks in a row" in asha.text
    assert "for Ben" in ben.text and "Streak: 0" in ben.text
    assert "This week" not in (await group.ask("/leaderboard All-Time", "🏅", ASHA)).text
    await group.ask("/leaderboard soon", "week, competition or all", ASHA)


async def test_names_stay_text_and_ping_nobody(group):
    await group.start()
    names = ("@everyone", "<b>Bo</b> & *co*_", "<@12345>", "@durov", "x" * 128)
    await play(group, 1, dict.fromkeys(enumerate(names, 200), "India"), "India")
    called, board = await group.arrival("Who called it"), await group.ask("/leaderboard all", "🏅")
    for message in (called, board):
        assert all(each[:39] in message.text for each in names) and "x" * 41 not in message.text
        assert not message.pings


async def test_on_discord_the_calls_go_to_the_matchs_thread_where_commands_work_too(on_discord, group_in):
    group = group_in(on_discord)
    await group.start("/settings threads on")
    game, message = await group.offer()
    await group.tap(message, "India", ASHA)
    end(game, "India")
    (thread,) = await group.standin.until(lambda: list(group.standin.threads))
    group.chat = thread
    await group.arrival("Who called it")
    assert (await group.board(ASHA))["Asha"] == worth(message, "India")


def stored(home):
    return b"".join(path.read_bytes() for path in home.glob("wicketbot.db*"))


async def test_a_member_erases_their_own_record_and_nobody_elses(group, home):
    await group.start()
    zed = (987654321, "Zebedee")
    await play(group, 1, {zed: "India", BEN: "India"}, "India")
    assert "Zebedee" in await group.board() and b"Zebedee" in stored(home)
    await group.ask("/forget", "use /forgetme", zed)
    await group.ask("/forget me", "erased your name", zed)
    assert set(await group.board()) == {"Ben", BOT}
    assert b"Zebedee" not in stored(home) and b"987654321" not in stored(home)


async def test_forget_asks_first_and_only_an_admins_yes_erases_the_game(group, home):
    await group.start()
    _, message = await group.offer()
    for number in range(150):  # enough to fill whole pages
        await group.standin.press(message, "India", member=(5000 + number, f"Zebedee {number} " + "z" * 25))
    await group.shows(message, "150 picks")
    question = await group.ask("/forget", "Delete all")
    assert "Only admins" in await group.tap(question, "Yes, delete it all", ASHA)
    assert "deleted nothing" in (await group.rig.press(question, "No, keep it")).text
    assert b"Zebedee" in stored(home) and not question.buttons
    question = await group.ask("/forget", "Delete all")
    assert "deleted all" in (await group.rig.press(question, "Yes, delete it all")).text
    assert b"Zebedee" not in stored(home)
    assert "game is off" in await group.tap(message, "India", ASHA)


async def test_a_chat_that_drops_the_bot_takes_its_game_with_it(group):
    await group.start()
    _, message = await group.offer()
    await group.tap(message, "India", ASHA)
    await group.standin.remove(group.chat)
    await group.standin.until(lambda: not group.rig.bot.outbox.has_follows())
    assert not group.rig.bot.store._db["game_players"].count


async def test_pruning_keeps_an_open_message_editable_and_the_points_for_ever(telegram_group):
    group, store = telegram_group, telegram_group.rig.bot.store
    await group.start()
    game, message = await group.offer()
    game.pause()
    group.rig.skip(2 * 86_400)
    list(store.prune(group.rig.clock.now()))
    await group.tap(message, "India", ASHA)
    await group.shows(message, "1 pick")
    end(game, "India")
    await group.arrival("Who called it")
    group.rig.skip(20 * 86_400)
    list(store.prune(group.rig.clock.now()))
    await group.standin.until(lambda: not store.game_matches.active())
    assert (await group.board())["Asha"] == worth(message, "India")


async def test_no_english_escapes_from_a_whole_round(telegram_group, tmp_path):
    group = telegram_group
    with installed(tmp_path):
        await group.start()
        speak(group.rig, group.chat)
        seen, game = len(group.standin.received), group.rig.list_match(hours_ahead=0.5)
        message = await group.arrival(pseudo("Who will win?"))
        await group.tap(message, next(iter(message.buttons)), ASHA)
        await group.ask("/guess 150", "150", ASHA)
        end(game, "India")
        await group.arrival(pseudo("Who called it"))
        await group.ask("/leaderboard", "🏅", ASHA)
        await group.shows(message, "🔒")
    names = names_in(game.match) | latin_words("Asha")
    assert not escaped([message, *group.standin.received[seen:]], names)
    assert not latin_words(group.standin.toasts[0]) - names


async def test_a_restore_brings_back_the_scores_of_a_chat_that_was_lost(telegram_group, home, tmp_path):
    group, rig = telegram_group, telegram_group.rig
    await group.start()
    await play(group, 1, {ASHA: "India", BEN: "Australia"}, "India")
    board = await group.board()
    back_up(home, tmp_path / "saved")
    rig.bot.store.chats.forget(rig.chat.place(group.chat))
    await rig.stop()
    restore(tmp_path / "saved", home, home / "aside")
    await rig.start()
    assert await group.board() == board
    assert board["Asha"]
    assert len(group.heard("Who called it")) == 1
