"""What a user, or the bot itself, may do in a Telegram chat."""

from telegram import Chat
from telegram.error import BadRequest, Forbidden, TelegramError

from bots.platforms.telegram.errors import translated
from bots.platforms.telegram.transport import JsonBot
from bots.wording.platforms import (
    Permission,
)

_ADMINS = ("creator", "administrator")


async def is_admin(bot: JsonBot, chat: Chat, sender: int) -> bool:
    # Only a private chat's owner, a channel's posters and anonymous admins speak under the chat's own id.
    if sender == chat.id or chat.type == Chat.PRIVATE:
        return True
    if sender < 0:  # someone posting as a channel of theirs
        return False
    with translated():  # a passing failure must not tell an admin that they are not one
        try:
            member = await bot.call("getChatMember", {"chat_id": chat.id, "user_id": sender})
        except (BadRequest, Forbidden):
            return False
    return member["status"] in _ADMINS


async def missing_permission(bot: JsonBot, chat: Chat) -> str:
    if chat.type == Chat.PRIVATE:
        return ""
    try:
        allowed = await _may_post(bot, chat)
    except TelegramError as error:
        allowed = not isinstance(error, Forbidden)
    needed = Permission.POST_MESSAGES if chat.type == Chat.CHANNEL else Permission.SEND_MESSAGES
    return "" if allowed else needed.label


async def _may_post(bot: JsonBot, chat: Chat) -> bool:
    member = await bot.call("getChatMember", {"chat_id": chat.id, "user_id": bot.id})
    if member["status"] in _ADMINS:
        return chat.type != Chat.CHANNEL or bool(member.get("can_post_messages", True))
    if member["status"] == "member":
        member = (await bot.call("getChat", {"chat_id": chat.id})).get("permissions", {})
        return bool(member.get("can_send_messages", True))
    return bool(member.get("can_send_messages"))
