"""The bot's descriptions and command menus on Telegram, in each language. No failure here stops the bot."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from telegram import Chat
from telegram.error import BadRequest, InvalidToken

from bots.chat import Command, SendError, Wait
from bots.delivery.reply_queue import with_retries
from bots.platforms.telegram.errors import translated
from bots.platforms.telegram.transport import JsonBot
from bots.wording import menus
from bots.wording.language import in_language, other_languages
from core.single_flight import SingleFlightTask
from storage.bot.preferences import ENGLISH

log = logging.getLogger(__name__)

_START_SECONDS = 1  # for which the start waits; the rest is done while the bot runs
_CHAT_MENU_GAP = 0.2
_DESCRIPTIONS = (
    ("MyDescription", "description", menus.description, 512),
    ("MyShortDescription", "short_description", menus.short_description, 120),
)


class Profile:
    """Users see the menu for their app's language, unless their chat has chosen one."""

    def __init__(self, bot: JsonBot, commands: Sequence[Command]) -> None:
        self._bot, self._commands = bot, menus.short_menu(commands)
        self._publishing = SingleFlightTask("Telegram's profile", self._publish)
        self._updating = SingleFlightTask("Telegram's chat menus", self._update_chats)
        # Languages by chat. They are not stored, so a chat's menu is set once in each run, and keeps up.
        self._shown: dict[int, str] = {}
        self._wanted: dict[int, str] = {}
        self._told_to_wait = 0.0  # seconds, by the latest 429

    async def start(self) -> None:
        await self._publishing.run(_START_SECONDS)

    async def stop(self) -> None:
        await asyncio.gather(self._publishing.stop(), self._updating.stop())

    def set_menu_language(self, chat: Chat, language: str) -> None:
        if chat.type != Chat.CHANNEL and self._shown.get(chat.id) != language:  # a channel has no menu
            self._shown[chat.id] = self._wanted[chat.id] = language
            self._updating.start(afresh=True)

    async def _publish(self) -> None:
        # Telegram knows only two-letter codes, and takes none to mean every other language.
        codes = {each: each for each in other_languages() if len(each) == 2} | {ENGLISH: None}
        for language, code in codes.items():
            await self._set("setMyCommands", {"commands": self._menu(language), "language_code": code})
        for method, field, words, length in _DESCRIPTIONS:
            if await self._may_replace(method, field, _worded(words, ENGLISH)):
                for language, code in codes.items():
                    text = _worded(words, language)[:length]
                    await self._set(f"set{method}", {field: text, "language_code": code})

    async def _may_replace(self, method: str, field: str, ours: str) -> bool:
        """A description that the operator wrote in BotFather stays."""
        try:
            # A server that refuses the question has none to lose.
            with translated(), suppress(BadRequest, InvalidToken):
                known = await self._bot.call(f"get{method}", {})
                return not isinstance(known, dict) or known.get(field, "") in ("", ours)
        except SendError as error:
            log.warning("Telegram's get%s failed, so the description is left as it is: %s", method, error)
            return False
        return True

    async def _update_chats(self) -> None:
        while self._wanted:
            chat = next(iter(self._wanted))
            scope, language = {"scope": {"type": "chat", "chat_id": chat}}, self._wanted.pop(chat)
            if language:
                done = await self._set("setMyCommands", scope | {"commands": self._menu(language)})
            else:
                done = await self._set("deleteMyCommands", scope)
            if not (done and language) and chat not in self._wanted:
                del self._shown[chat]  # after a failure, the chat's next command tries again
            pause, self._told_to_wait = max(_CHAT_MENU_GAP, self._told_to_wait), 0
            await asyncio.sleep(pause)

    def _menu(self, language: str) -> list[dict[str, str]]:
        with in_language(language):
            return [{"command": it.name, "description": menus.summary(it)[:256]} for it in self._commands]

    async def _set(self, method: str, fields: dict[str, Any]) -> bool:
        async def call() -> None:
            with translated():
                await self._bot.call(method, fields)

        try:
            await with_retries(call)
        except SendError as error:
            self._told_to_wait = error.seconds if isinstance(error, Wait) else 0
            log.warning(
                "Telegram's %s failed, so a menu or description may be out of date: %s", method, error
            )
            return False
        return True


def _worded(words: Callable[[], str], language: str) -> str:
    with in_language(language):
        return words()
