"""Inline queries and user-installed commands, through the real `wicketbot run`."""

from datetime import UTC, datetime

import pytest

from core.cricket.match import Format
from core.simulation.match import simulate
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

pytestmark = pytest.mark.slow


async def test_nothing_of_the_user_the_chat_or_the_words_reaches_the_disk(home):
    user, typed = "7301948265", "zzqqxj"
    async with EspnStandIn() as espn, TelegramStandIn() as telegram, DiscordStandIn() as discord:
        espn.add(simulate(1, Format.T20), id="1", start=datetime.now(UTC)).bowl(150)
        async with BotProcess(home, espn, telegram, discord) as bot:
            await telegram.ask(telegram.private(1), "/score IND")
            assert "IND 40/2" in "".join((await telegram.ask_inline(user, "ind")).texts.values())
            assert not (await telegram.ask_inline(user, typed)).texts
            await discord.until(lambda: discord.connected)
            chats = [discord.elsewhere(1), discord.elsewhere(2, server=False)]
            for chat in chats:
                assert "IND 40/2" in (await discord.ask(chat, "/score IND", user=user)).text
                assert typed in (await discord.ask(chat, f"/score {typed}", user=user)).text
                assert "only look things up" in (await discord.ask(chat, "/follow IND", user=user)).text
        assert not telegram.violations and not discord.violations
    written = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file()) + bot.output.encode()
    assert not [each for each in (user, typed, *chats) if each.encode() in written]
