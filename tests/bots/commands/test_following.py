import pytest

from bots.commands.following import MAX_FOLLOWS
from core.cricket.match import Format
from core.identity.teams import make_team
from storage.bot.chats import Follow

WOMEN = (make_team("India", women=True), make_team("Australia", women=True))
IPL = (make_team("Royal Challengers Bengaluru"), make_team("Mumbai Indians"))


async def test_following_a_live_match_gives_the_score_and_what_will_come(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match(title="2nd T20I", city="Indore")
    balls = game.bowl(20)
    reply = await rig.ask(chat, "/follow ind v aus")
    headline, live, score, promise = reply.text.split("\n")
    assert headline == "Following India v Australia (men)"
    assert live.startswith("Live now: India v Australia · 2nd T20I")
    assert score.startswith(f"{balls[0].team.short} {sum(ball.runs for ball in balls)}/")
    assert "forecast every 5 overs" in promise
    assert list(reply.buttons) == ["Fewer alerts", "Unfollow"]


async def test_following_before_a_match_gives_its_start(on_telegram):
    on_telegram.list_match(hours_ahead=3.34)
    reply = await on_telegram.ask(on_telegram.chat.private(1), "/follow IND")
    assert "Starts in 3 h 2" in reply.text or "Starts in 3 h 19 min" in reply.text


async def test_a_follow_works_before_the_fixture_is_listed(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    assert "No match is listed yet" in (await rig.ask(chat, "/follow RCB")).text
    game = rig.list_match(teams=IPL, international=False)
    ball = await rig.wicket(game)
    assert ball.dismissals[0].player.name in rig.heard(chat, "WICKET")[0]


async def test_a_competition_can_be_followed(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    league = rig.list_match(1, teams=IPL, series="Indian Premier League", international=False)
    other = rig.list_match(2)
    await rig.ask(chat, "/follow ipl")
    other.bowl(60)
    await rig.wicket(league)
    assert len(rig.heard(chat, "WICKET")) == 1
    assert not rig.espn.asked("playbyplay", other.id)


async def test_the_other_sides_that_are_playing_are_offered(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.list_match(1).bowl(3)
    rig.list_match(2, teams=WOMEN, women=True).bowl(3)
    reply = await rig.ask(chat, "/follow IND-AUS")
    (women,) = (label for label in reply.buttons if "omen" in label)
    assert "omen" in (await rig.press(reply, women)).text.split("\n")[0]


async def test_a_score_only_match_is_said_to_be_one(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    game.score_only = True
    game.bowl(10)
    assert "from the score alone" in (await rig.ask(chat, "/follow IND-AUS")).text
    game.bowl_until(lambda ball: ball.dismissals)
    await rig.chat.until(lambda: rig.heard(chat, "WICKET"))
    assert rig.heard(chat, "WICKET")[0].endswith("lose their 1st")


async def test_a_follow_is_kept_while_the_feed_is_down(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.espn.fail(502)
    assert "not answering" in (await rig.ask(chat, "/follow IND-AUS")).text
    assert "India v Australia" in (await rig.ask(chat, "/following")).text


async def test_follow_with_no_argument_offers_buttons(anywhere):
    anywhere.list_match().bowl(3)
    offer = await anywhere.ask(anywhere.chat.private(1), "/follow")
    assert (await anywhere.press(offer, next(iter(offer.buttons)))).text.startswith("Following India v")


async def test_a_button_in_matches_follows_that_match_only(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    first, second = rig.list_match(1, title="1st T20I"), rig.list_match(2, title="2nd T20I", hours_ahead=0.01)
    first.bowl(1)
    listing = await rig.ask(chat, "/matches")
    assert listing.text.startswith("1 live, 1 coming up")
    assert "this match only" in (await rig.press(listing, "IND v AUS · 1st T20I")).text
    second.bowl(100)
    await rig.wicket(first)
    assert len(rig.heard(chat, "WICKET")) == 1


async def test_a_long_list_of_matches_comes_in_pages(anywhere):
    for seed in range(10):
        anywhere.list_match(seed, title=f"Match {seed}", hours_ahead=2 + seed / 10)
    listing = await anywhere.ask(anywhere.chat.private(1), "/matches")
    assert "Match 7" in listing.text
    assert "Match 9" in (await anywhere.press(listing, "More ›")).text
    assert len(listing.edits) == 1


@pytest.mark.parametrize("typed", ["/unfollow", "/unfollow ALL", "/unfollow australia vs india", "/stop"])
async def test_unfollowing_stops_the_alerts_and_the_polling(on_telegram, typed):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.list_match().bowl(1)
    await rig.ask(chat, "/follow IND-AUS")
    assert (await rig.ask(chat, typed)).text == "Unfollowed India v Australia (men)"
    assert rig.bot.tracker.tracked == 0


async def test_unfollow_asks_which_of_several(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    await rig.ask(chat, "/follow IND")
    await rig.ask(chat, "/follow IPL")
    question = await rig.ask(chat, "/unfollow")
    await rig.press(question, next(label for label in question.buttons if "India (" in label))
    assert "India (" not in (await rig.ask(chat, "/following")).text
    assert "does not follow" in (await rig.ask(chat, "/unfollow ENG")).text


async def test_only_admins_change_a_groups_follows_but_anyone_may_ask_the_score(anywhere):
    rig, group = anywhere, anywhere.chat.group(1)
    rig.list_match().bowl(3)
    assert "Only admins" in (await rig.ask(group, "/follow IND", admin=False)).text
    followed = await rig.ask(group, "/follow IND")
    for command in ("/unfollow all", "/mute 2h", "/delay 90", "/settings key", "/forget", "/live"):
        assert "Only admins" in (await rig.ask(group, command, admin=False)).text
    assert "Only admins" in await rig.tap(followed, "Unfollow", admin=False)
    assert "India v Australia" in (await rig.ask(group, "/score", admin=False)).text


async def test_a_channel_can_follow(on_telegram):
    rig, channel = on_telegram, on_telegram.chat.channel(1)
    game = rig.list_match()
    await rig.ask(channel, "/follow IND-AUS")
    await rig.wicket(game)
    assert rig.heard(channel, "WICKET")


async def test_discord_follows_into_another_channel_and_lists_the_whole_server(on_discord):
    rig, here, there = on_discord, on_discord.chat.group(1), on_discord.chat.group(2)
    game = rig.list_match()
    await rig.ask(here, "/follow IND-AUS", channel=there)
    await rig.wicket(game)
    assert rig.heard(there, "WICKET")
    assert not rig.heard(here, "WICKET")
    listing = await rig.ask(here, "/following")
    assert there in listing.text
    assert "India v Australia" in listing.text
    assert "nothing yet" in (await rig.ask(rig.chat.group(1, server=2), "/following")).text


async def test_the_buttons_of_a_follow_into_another_channel_apply_there(on_discord):
    rig, here, there = on_discord, on_discord.chat.group(1), on_discord.chat.group(2)
    rig.list_match()
    await rig.ask(here, "/follow IND-AUS")
    reply = await rig.ask(here, "/follow IND-AUS", channel=there)
    assert there in reply.text and reply.private
    assert "admin" in (await rig.press(reply, "Unfollow", admin=False)).text
    assert there in (await rig.press(reply, "Fewer alerts")).text
    await rig.press(reply, "Unfollow")
    chats = rig.bot.store.chats
    assert [len(chats.follows(chats.find(rig.chat.place(each)).id)) for each in (here, there)] == [1, 0]


async def test_a_button_for_a_channel_that_is_gone_changes_nothing(on_discord):
    rig, here, there = on_discord, on_discord.chat.group(1), on_discord.chat.group(2)
    asked = await rig.ask(here, "/follow kings", channel=there)
    await rig.chat.remove(there)
    await rig.press(asked, next(iter(asked.buttons)))
    assert not any(rig.bot.store.chats.find(rig.chat.place(each)) for each in (here, there))


async def test_discord_completes_targets_and_follows(on_discord):
    rig, chat = on_discord, on_discord.chat.private(1)
    assert any("Royal Challengers" in str(each) for each in await rig.chat.suggest(chat, "/follow roy"))
    await rig.ask(chat, "/follow RCB")
    assert len(await rig.chat.suggest(chat, "/unfollow")) == 2


async def test_a_player_is_followed_in_any_match(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    assert (await rig.ask(chat, "/follow virat kohli")).text.startswith("Following Virat Kohli (India)")
    game = rig.list_match(173, Format.ONE_DAY)
    game.toss()
    await rig.caught_up(game)
    for until in (
        lambda ball: "Kohli" in ball.batter.name,
        lambda ball: ball.dismissals and "Kohli" in ball.dismissals[0].player.name,
    ):
        game.bowl_until(until)
        await rig.caught_up(game)
    game.finish()
    await rig.caught_up(game, finished=True)
    alerts = rig.chat.texts(chat)[1:]
    assert alerts[0].startswith("🚶 Virat Kohli is at the crease")
    assert all("Kohli" in alert for alert in alerts)
    assert len(rig.heard(chat, "WICKET")) == len(rig.heard(chat, "💯")) == len(rig.heard(chat, "🏏")) == 1


async def test_following_a_player_in_mid_match_brings_no_backlog(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match(173, Format.ONE_DAY)
    game.bowl(400)
    assert "Live now" in (await rig.ask(chat, "/follow Kohli")).text
    game.bowl(1)
    await rig.caught_up(game)
    assert len(rig.chat.texts(chat)) == 1


async def test_namesakes_are_settled_with_buttons(on_telegram):
    question = await on_telegram.ask(on_telegram.chat.private(1), "/follow Sharma")
    label = list(question.buttons)[1]
    assert (await on_telegram.press(question, label)).text.startswith(f"Following {label}")


async def test_what_is_not_understood_is_said_so(on_telegram):
    chat = on_telegram.chat.private(1)
    assert "I don't know “qqzx”" in (await on_telegram.ask(chat, "/follow qqzx")).text
    assert "too long" in (await on_telegram.ask(chat, "/follow " + "a" * 3000)).text
    assert "Did you mean /follow IND?" in (await on_telegram.ask(chat, "/folow IND")).text


async def test_follows_per_chat_are_capped(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    for number in range(MAX_FOLLOWS):
        rig.bot.store.chats.follow(rig.chat.place(chat), Follow(f"team:{number}", str(number)))
    assert f"already follows {MAX_FOLLOWS}" in (await rig.ask(chat, "/follow IND")).text


async def test_start_greets_or_follows_a_deep_link_and_help_lists_every_command(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    assert "/follow IND-AUS" in (await rig.ask(chat, "/start")).text
    assert (await rig.ask(chat, "/start IND-AUS")).text.startswith("Following India v Australia")
    helped = (await rig.ask(chat, "/help")).text
    assert all(
        f"/{name} " in helped
        for name in {each.name for each in rig.bot.dispatcher.commands} - {"help", "start"}
    )


async def test_news_comes_only_to_a_chat_that_asked_for_it(on_telegram):
    rig, keen, other = on_telegram, on_telegram.chat.private(1), on_telegram.chat.private(2)
    await rig.ask(keen, "/follow News")
    await rig.ask(other, "/follow IND")
    for _ in range(2):
        rig.bot.outbox.announce_news("story", lambda: ("📰 A new ball is taken",))
    await rig.idle()
    assert (len(rig.heard(keen, "📰")), rig.heard(other, "📰")) == (1, [])
    assert (await rig.ask(keen, "/unfollow news")).text == "Unfollowed cricket news"


async def test_stop_with_a_name_ends_only_that_follow(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    await rig.ask(chat, "/follow RCB")
    await rig.ask(chat, "/subscribe IND")
    assert (await rig.ask(chat, "/stop rcb")).text.endswith("Still following: India (men)")


async def test_a_command_with_no_slash_is_offered_as_a_button(on_telegram):
    reply = await on_telegram.ask(on_telegram.chat.private(1), "Follow RCB")
    assert (await on_telegram.press(reply, "/follow RCB")).text.startswith("Following Royal")


async def test_matches_can_be_narrowed(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    rig.list_match(1).bowl(3)
    rig.list_match(2, teams=IPL, series="Indian Premier League", international=False, hours_ahead=5)
    assert (await rig.ask(chat, "/matches ipl")).text.startswith("Indian Premier League: 1 coming")
    assert (await rig.ask(chat, "/matches live")).text.startswith("1 live. Tap")


async def test_a_first_name_is_not_taken_for_the_little_known_player_who_has_it(on_telegram):
    reply = await on_telegram.ask(on_telegram.chat.private(1), "/follow Virat")
    assert reply.text.startswith("Following Virat Kohli (India)")


async def test_obscure_namesakes_of_a_star_are_not_offered(on_telegram):
    reply = await on_telegram.ask(on_telegram.chat.private(1), "/follow Kohli")
    assert list(reply.buttons) == ["Fewer alerts", "Unfollow"]


async def test_a_delayed_chat_that_follows_just_after_a_wicket_hears_of_it_in_time(on_telegram):
    rig, first, delayed = on_telegram, on_telegram.chat.private(1), on_telegram.chat.private(2)
    game = rig.list_match()
    await rig.ask(first, "/follow IND")
    await rig.wicket(game)
    await rig.ask(delayed, "/delay 900")
    await rig.ask(delayed, "/follow IND")
    await rig.idle()
    assert not rig.heard(delayed, "WICKET")
    rig.skip(900)
    assert await rig.chat.until(lambda: rig.heard(delayed, "WICKET")) == rig.heard(first, "WICKET")


@pytest.mark.parametrize(("ago", "gap", "owed"), [(30, 200, 1), (100, 200, 0), (0, 0, 1)])
async def test_a_delayed_first_follower_gets_the_wicket_that_its_stream_has_yet_to_show(
    on_telegram, ago, gap, owed
):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    game.bowl_until(lambda ball: ball.dismissals)
    game.bowl(6)
    wicket, scored = game.bowl_until(lambda ball: ball.dismissals), rig.clock.now() - ago
    game.tamper = lambda items: [
        each | {"bbbTimestamp": int(1000 * (scored - gap * (each["sequence"] != wicket.sequence)))}
        for each in items
    ]
    await rig.ask(chat, "/delay 90")
    await rig.ask(chat, "/follow IND")
    await rig.idle()
    assert not rig.heard(chat, "WICKET")
    rig.skip(90)
    await rig.idle()
    heard = rig.heard(chat, "WICKET")
    assert len(heard) == owed
    assert all(wicket.dismissals[0].player.short in each for each in heard)
