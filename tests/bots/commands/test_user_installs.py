"""Discord's commands where only a user's own install brings them."""

import pytest

from tests.bots.platforms.rig import rigged
from tests.pseudo_language import PSEUDO, installed
from tests.rig import Rig

REFUSAL = "Here I can only look things up"
IN_SERVER_OR_DM = pytest.mark.parametrize("server", [True, False])


async def test_only_lookups_are_registered_for_users(on_discord):
    commands = on_discord.chat.commands
    assert commands.keys() == {each.name for each in on_discord.bot.dispatcher.commands}
    reach = {name: (each["integration_types"], each["contexts"]) for name, each in commands.items()}
    for name in ("score", "scorecard", "table", "stats", "help"):
        assert reach[name] == ([0, 1], [0, 1, 2])
    for name in (
        "follow",
        "following",
        "live",
        "settings",
        "forget",
        "start",
        "game",
        "guess",
        "leaderboard",
    ):
        assert reach[name] == ([0], [0, 1])


async def test_an_application_that_allows_no_user_install_still_gets_its_commands(caplog):
    async with rigged("discord", start=False) as rig:
        rig.standin.user_install = False
        await rig.platform.start(rig.dispatcher)
        assert rig.standin.commands["score"]["integration_types"] == [0]
        assert "User Install" in caplog.text


@IN_SERVER_OR_DM
async def test_lookups_are_answered_in_english_and_store_nothing(home, tmp_path, server):
    with installed(tmp_path):
        async with Rig(home, "discord") as rig:
            rig.list_match().bowl(150)
            chat, rig.chat.language = rig.chat.elsewhere(1, server=server), PSEUDO
            rig.chat.blocked.add(chat)  # the bot cannot post there by itself
            score = await rig.ask(chat, "/score IND", admin=False)
            assert score.text.startswith("IND 40/2 (4.1) · need") and not score.private
            assert "Fall of wickets" in (await rig.press(score, "Scorecard", admin=False)).text
            assert ("India (men)", "India") in await rig.chat.suggest(chat, "/score ind")
            helped = (await rig.ask(chat, "/help")).text
            assert "/score " in helped and "/follow" not in helped
            assert not rig.bot.store.chats.exist("discord")


@IN_SERVER_OR_DM
async def test_every_other_command_is_refused_typed_or_pressed(on_discord, server):
    rig, chat = on_discord, on_discord.chat.elsewhere(1, server=server)
    rig.list_match().bowl(30)
    listing = await rig.ask(chat, "/matches")
    assert REFUSAL in await rig.tap(listing, "IND v AUS · Simulated T20")
    for command in (each for each in rig.bot.dispatcher.commands if not each.works_anywhere):
        refused = await rig.ask(chat, f"/{command.name}")
        assert REFUSAL in refused.text and refused.private, command.name
    changes = ("follow IND", "subscribe IND", "start IND", "settings key", "tz Kolkata", "live", "stop")
    for command in (*changes, "game on", "pick IND", "guess 185", "forget me", "language hindi"):
        listing.buttons["Other"] = command
        assert REFUSAL in await rig.tap(listing, "Other"), command
    assert not rig.bot.store.chats.exist("discord")


async def test_with_both_installs_everything_works(on_discord):
    for chat in (on_discord.chat.group(1), on_discord.chat.private(1)):
        assert (await on_discord.ask(chat, "/follow IND")).text.startswith("Following")


async def test_the_allowed_chats_still_decide(home):
    async with Rig(home, "discord", allowed_chats=["discord:1"]) as rig:
        rig.list_match().bowl(30)
        chat = rig.chat.elsewhere(1)
        assert "does not serve" in (await rig.ask(chat, "/score IND")).text
        assert await rig.chat.suggest(chat, "/score ind") == []
