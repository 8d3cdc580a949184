"""Sending and editing Telegram messages."""

from typing import Any

from telegram import InputFile

from bots.chat import Message, Picture, Rejected
from bots.platforms.telegram.errors import translated
from bots.platforms.telegram.markup import html, keyboard
from bots.platforms.telegram.transport import JsonBot
from bots.platforms.uploads import remembered_uploads
from storage.bot.place import Place

Fields = dict[str, Any]

_NO_PREVIEW = '{"is_disabled":true}'


class TelegramSender:
    """Makes the Bot API's calls for a message, uploading each picture once."""

    def __init__(self, bot: JsonBot) -> None:
        self._bot = bot
        self._uploads = remembered_uploads()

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

    async def _send_photo(self, place: Place, picture: Picture, fields: Fields) -> Any:
        async def send(file_id: str) -> Any:
            return await self._call(
                place, "sendPhoto", fields | {"photo": file_id or InputFile(picture.png, "chart.png")}
            )

        upload = self._uploads(picture.key)
        known = upload.handle
        try:
            return await upload.send(send, _file_id)
        except Rejected as error:
            if not known or "file" not in str(error).lower():
                raise
        if upload.handle == known:  # Telegram has forgotten it
            upload.handle = None
        return await upload.send(send, _file_id)

    async def _call(self, place: Place, method: str, fields: Fields) -> Any:
        with translated(group=place.group):
            return await self._bot.call(method, {"chat_id": place.chat, **fields})


def _text(message: Message) -> Fields:
    return {"text": html(message), "parse_mode": "HTML", "link_preview_options": _NO_PREVIEW}


def _caption(message: Message) -> Fields:
    return {"caption": html(message), "parse_mode": "HTML"}


def _file_id(sent: Any) -> str:
    return str(sent["photo"][-1]["file_id"]) if sent.get("photo") else ""
