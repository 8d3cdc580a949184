"""Sending and editing Telegram messages."""

import asyncio
from functools import lru_cache
from typing import Any

from telegram import InputFile

from bots.chat import Message, NoAnswer, Picture, Rejected, TryAgain, UnknownRefusal
from bots.platforms.telegram.errors import translated
from bots.platforms.telegram.markup import html, keyboard
from bots.platforms.telegram.transport import JsonBot
from bots.platforms.telegram.uploads import Upload
from storage.bot.place import Place

Fields = dict[str, Any]

_NO_PREVIEW = '{"is_disabled":true}'
# Telegram does not cancel a send when the bot hangs up, so a second try waits this many times as long.
_PATIENCE = 6


class TelegramSender:
    """Makes the Bot API's calls for a message, uploading each picture once."""

    def __init__(self, bot: JsonBot, timeout: float) -> None:
        self._bot = bot
        self._timeout = timeout
        self._uploads = lru_cache(maxsize=256)(lambda _key: Upload())
        self._slow_chats: set[str] = set()  # their last request got no answer in good time
        self._answers_are_late = False  # the latest was, in whichever chat

    async def send(self, place: Place, message: Message, *, paid: bool = False) -> str:
        fields = {
            "message_thread_id": place.thread or None,
            "reply_markup": keyboard(message),
            "disable_notification": None if message.sound else "true",
            "allow_paid_broadcast": "true" if paid else None,
        }
        if message.picture:
            sent = await self._send_photo(place, message.picture, fields | _caption(message))
        else:
            sent = await self._call(place, "sendMessage", fields | _text(message))
        return str(sent["message_id"])

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        """Change the words and buttons. A picture stays as it was sent."""
        fields = {"message_id": message_id, "reply_markup": keyboard(message)}
        ways = [("editMessageText", _text), ("editMessageCaption", _caption)]
        for method, words in reversed(ways) if message.picture else ways:
            try:
                await self._call(place, method, fields | words(message))
                return
            except Rejected as error:
                if "not modified" in str(error):
                    return
                if "in the message to edit" not in str(error):  # it has no text, or no caption
                    raise
        raise Rejected("the message has no words to edit")

    async def show_typing(self, place: Place) -> None:
        """It posts nothing, and unlike getMe it goes all the way to the chat."""
        fields = {"chat_id": place.chat, "message_thread_id": place.thread or None, "action": "typing"}
        await self._request("sendChatAction", fields)

    async def _send_photo(self, place: Place, picture: Picture, fields: Fields) -> Any:
        async def send(file_id: str) -> Any:
            return await self._call(
                place, "sendPhoto", fields | {"photo": file_id or InputFile(picture.png, "chart.png")}
            )

        upload = self._uploads(picture.key)
        known = upload.file_id
        try:
            return await upload.send(send)
        except (Rejected, UnknownRefusal) as error:
            if not known or "file" not in str(error).lower():
                raise
        if upload.file_id == known:  # Telegram has forgotten it
            upload.file_id = ""
        return await upload.send(send)

    async def _call(self, place: Place, method: str, fields: Fields) -> Any:
        now = asyncio.get_running_loop().time
        is_slow = self._answers_are_late or place.chat in self._slow_chats
        began, longer = now(), round(self._timeout * (_PATIENCE - 1) * is_slow)
        try:
            answer = await self._request(method, {"chat_id": place.chat, **fields}, longer)
        except NoAnswer:
            self._slow_chats.add(place.chat)
            raise
        self._answers_are_late = now() - began > self._timeout / 2
        if not self._answers_are_late:
            self._slow_chats.discard(place.chat)
        return answer

    async def _request(self, method: str, fields: Fields, longer: int = 0) -> Any:
        now = asyncio.get_running_loop().time
        began = now()
        try:
            with translated():
                return await self._bot.call(method, fields, held_open=longer)
        except TryAgain as error:
            if now() - began < self._timeout * 0.55:  # connecting is given up at half the time-out
                raise
            raise NoAnswer(str(error)) from error


def _text(message: Message) -> Fields:
    return {"text": html(message), "parse_mode": "HTML", "link_preview_options": _NO_PREVIEW}


def _caption(message: Message) -> Fields:
    return {"caption": html(message), "parse_mode": "HTML"}
