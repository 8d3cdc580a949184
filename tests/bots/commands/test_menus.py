"""What a new fan meets: the profile, the menu, /help and the reply to /start."""

import pytest
from msgspec.structs import replace

from bots.commands import welcome
from bots.platforms.telegram import profile
from bots.wording import menus
from bots.wording.language import in_language, other_languages
from tests.bots.platforms.rig import rigged
from tests.pseudo_language import PSEUDO, installed, pseudo
from tests.rig import Rig
from tests.standins.telegram import error


@pytest.fixture
def _catalogue(tmp_path, monkeypatch):
    monkeypatch.setattr(profile, "_CHAT_MENU_GAP", 0)
    with installed(tmp_path):
        yield


async def published(standin, languages=1):
    await standin.until(
        lambda: (
            len(standin.descriptions) >= 2 * languages and ("short_description", "") in standin.descriptions
        )
    )


async def test_the_menu_is_short_and_help_groups_every_command(on_telegram):
    rig = on_telegram
    await published(rig.chat)
    assert 10 <= len(rig.chat.commands) <= 13 and {"follow", "score", "help"} <= rig.chat.commands.keys()
    _headline, *groups = (await rig.ask(rig.chat.private(1), "/help")).text.split("\n\n")
    assert not any(each.startswith("/") for each in groups), "a command has no group"
    listed = [line.split()[0][1:] for each in groups for line in each.split("\n")[1:]]
    names = {each.name for each in rig.bot.dispatcher.commands}
    assert sorted(listed) == sorted(names - {"help", "start"})
    assert "digest" not in rig.chat.commands
    assert "digest is off" in (await rig.ask(rig.chat.group(1), "/digest")).text


async def test_help_tells_of_inline_mode_only_if_it_is_on(home):
    for is_on in (False, True):
        rig = Rig(home)
        rig.chat.inline_mode = is_on
        async with rig:
            helped = await rig.ask(rig.chat.private(1), "/help")
            assert ("@wicket_test_bot" in helped.text) == is_on and not helped.pings


def test_no_description_is_cut_in_any_language():
    for language in ("en", *other_languages()):
        with in_language(language):
            assert len(menus.description()) <= 400 and len(menus.short_description()) <= 120


@pytest.mark.usefixtures("_catalogue")
async def test_telegram_gets_a_menu_and_descriptions_for_each_language():
    async with rigged("telegram") as rig:
        await published(rig.standin, 2)
        assert rig.standin.descriptions == {
            ("description", ""): menus.description(),
            ("description", PSEUDO): pseudo(menus.description()),
            ("short_description", ""): menus.short_description(),
            ("short_description", PSEUDO): pseudo(menus.short_description()),
        }
        assert rig.standin.menus.keys() == {("", ""), ("", PSEUDO)}


@pytest.mark.usefixtures("_catalogue")
async def test_discord_gets_every_description_in_each_language(home):
    async with Rig(home, "discord") as rig:
        for command in rig.chat.commands.values():
            for each in (command, *command["options"]):
                assert each["description_localizations"] == {PSEUDO: pseudo(each["description"])}


@pytest.mark.parametrize(
    "earlier", ["", menus.description(), "Our club's bot"], ids=["none", "ours", "theirs"]
)
async def test_discord_gets_the_bots_description_unless_the_operator_wrote_one(earlier):
    with in_language("hi"):
        hindi = menus.description()
    ours = {"default": menus.description(), "localizations": {"hi": hindi}}
    async with rigged("discord", start=False) as rig:
        rig.standin.description = {"default": earlier}
        await rig.platform.start(rig.dispatcher)
        await rig.standin.ask(rig.chat, "/help")
        assert rig.standin.description == ({"default": earlier} if "club" in earlier else ours)


async def test_discord_starts_though_its_description_cannot_be_set(caplog):
    async with rigged("discord", start=False) as rig:
        rig.standin.description_faults.append("5xx")
        await rig.platform.start(rig.dispatcher)
        assert (await rig.standin.ask(rig.chat, "/help")).text == "help|"
        assert "description was not updated" in caplog.text


async def test_a_description_that_the_operator_wrote_stays():
    async with rigged("telegram", start=False) as rig:
        rig.standin.descriptions["description", ""] = "Our club's bot"
        await rig.platform.start(rig.dispatcher)
        await published(rig.standin)
        assert rig.standin.descriptions["description", ""] == "Our club's bot"


@pytest.mark.parametrize("method", ["deleteWebhook", "setMyCommands", "getMyDescription", "setMyDescription"])
@pytest.mark.parametrize(
    "refusal", [(400, "Bad Request: no"), (429, "Too Many Requests: retry after 900"), (502, "Bad Gateway")]
)
async def test_a_failure_to_set_one_thing_stops_neither_the_rest_nor_the_bot(method, refusal):
    async with rigged("telegram", start=False) as rig:
        rig.standin.refusals[method] = error(*refusal, **({"retry_after": 900} if refusal[0] == 429 else {}))
        await rig.platform.start(rig.dispatcher)
        assert (await rig.standin.ask(rig.chat, "/help")).text == "help|"
        await rig.standin.until(lambda: ("short_description", "") in rig.standin.descriptions)


@pytest.mark.usefixtures("_catalogue")
async def test_a_chats_menu_is_kept_in_its_language(home):
    async with Rig(home) as rig:
        group, channel, store = rig.chat.group(1), rig.chat.channel(1), rig.bot.store
        for chat in (channel, group):
            stored = store.chats.ensure(rig.chat.place(chat))
            store.set_preferences(stored, replace(stored.preferences, language=PSEUDO))
            await rig.ask(chat, "/help")
        await rig.chat.until(lambda: (group, "") in rig.chat.menus)
        assert rig.chat.menu(group, "en")["score"] == pseudo("The score now")
        assert rig.chat.menu(rig.chat.group(2), "en")["score"] == "The score now"


async def test_choosing_a_language_changes_that_chats_menu_until_it_is_forgotten(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.group(1)
    await published(rig.chat, 2)
    english, hindi = rig.chat.menu(), rig.chat.menu(language="hi")
    assert hindi.keys() == english.keys() and all(hindi[name] != english[name] for name in english)
    await rig.ask(chat, "/language hindi", admin=False)
    assert (chat, "") not in rig.chat.menus
    await rig.ask(chat, "/language hindi")
    await rig.chat.until(lambda: rig.chat.menu(chat, "en") == hindi)
    await rig.ask(chat, "/language english")
    await rig.chat.until(lambda: rig.chat.menu(chat, "hi") == english)
    asked = await rig.ask(chat, "/forget")
    if asked.buttons:
        await rig.press(asked, next(iter(asked.buttons)))
    await rig.chat.until(lambda: (chat, "") not in rig.chat.menus)


async def first_tap_follows(rig, chat):
    greeting = await rig.ask(chat, "/start")
    assert not rig.bot.store.chats.exist(rig.chat.name)
    label = next(iter(greeting.buttons))
    assert (await rig.press(greeting, label)).text.startswith("Following")
    return greeting


async def test_start_offers_the_live_match_first(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match()
    game.bowl(1)
    await first_tap_follows(rig, chat)
    await rig.wicket(game)
    assert rig.heard(chat, "WICKET")


async def test_with_nothing_on_every_offer_of_start_still_follows(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    greeting = await first_tap_follows(rig, chat)
    follows = [label for label, command in greeting.buttons.items() if command.startswith("follow ")]
    assert len(follows) == 8
    for label in follows[1:]:
        assert (await rig.press(greeting, label)).text.startswith(f"Following {label}")


async def test_start_follows_in_one_tap_while_the_feed_is_down(home):
    rig = Rig(home)
    rig.espn.fail()
    async with rig:
        await first_tap_follows(rig, rig.chat.private(1))


async def test_start_does_not_wait_for_a_feed_that_hangs(home, monkeypatch):
    monkeypatch.setattr(welcome, "_FEED_SECONDS", 0.05)
    rig = Rig(home)
    rig.espn.hold()
    async with rig:
        assert "follow India" in (await rig.ask(rig.chat.private(1), "/start")).buttons.values()
        assert not rig.bot.tracker.failing  # the read is still waiting
        rig.espn.recover()


async def test_a_start_time_is_a_date_time_entity_on_telegram(on_telegram):
    game = on_telegram.list_match(hours_ahead=3)
    reply = await on_telegram.ask(on_telegram.chat.private(1), "/matches")
    start = on_telegram.bot.tracker.listed[0].fixture.start
    assert abs((start - game.match.fixture.start).total_seconds()) < 60
    assert f'Starts <tg-time unix="{start.timestamp():.0f}" format="wDt">in ' in reply.raw["text"]


async def test_no_chats_menu_is_set_while_telegram_has_said_to_wait(on_telegram, monkeypatch, caplog):
    monkeypatch.setattr(profile, "_CHAT_MENU_GAP", 0)
    rig, chats = on_telegram, [on_telegram.chat.group(each) for each in (1, 2)]
    await published(rig.chat, 2)
    rig.chat.refusals["setMyCommands"] = error(429, "Too Many Requests: retry after 900", retry_after=900)
    await rig.ask(chats[0], "/language hindi")
    await rig.chat.until(lambda: "setMyCommands failed" in caplog.text)
    for chat in chats * 3:
        await rig.ask(chat, "/language hindi")
    assert not any((each, "") in rig.chat.menus for each in chats)
