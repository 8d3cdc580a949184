"""What each of Telegram's refusals means for delivery."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, RetryAfter, TelegramError

from bots.chat import (
    ChatClosed,
    ChatGone,
    ChatMoved,
    MessageGone,
    Rejected,
    SendError,
    TryAgain,
    UnknownRefusal,
    Wait,
)

os.environ.setdefault("PTB_TIMEDELTA", "1")  # or the library warns at every 429

# Only these words are evidence about one chat or message. Any others are an `UnknownRefusal`.
_CLOSED = (
    "topic_closed",
    "not enough rights",
    "have no rights",
    "need administrator rights",
    "have no write access",
    "chat_write_forbidden",
    "chat_send_",
    "chat_restricted",
    "chat_admin_required",
)
_GONE = (
    "chat not found",
    "peer_id_invalid",
    "channel_private",
    "chat was deactivated",
    "chat was deleted",
    "user is deactivated",
    "bot was blocked by the user",
    "bot was kicked",
    "bot is not a member",
    "bot can't initiate conversation",
)
_TOPIC_GONE = ("thread not found", "topic_deleted")
_MESSAGE_GONE = ("to edit not found", "pin not found", "can't be edited", "message_id_invalid")
_BAD_MESSAGE = (
    "too long",
    "too_long",
    "text is empty",
    "can't parse entities",
    "button_data_invalid",
    "not modified",
    "not_modified",
    "in the message to edit",
    "file identifier",
    "photo_invalid",
    "image_process_failed",
)


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except TelegramError as error:
        raise _translate(error) from error


def seconds_to_wait(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def out_of_reach(error: TelegramError) -> TryAgain:
    return TryAgain(f"Telegram is out of reach or failing: {error.message[:200]}")


def _translate(error: TelegramError) -> SendError:
    match error:
        case RetryAfter():
            # A 429 does not name its limit. If it is the whole bot's, the next chats will get one too.
            return Wait(seconds_to_wait(error), everywhere=False)
        case ChatMigrated():
            return ChatMoved(str(error.new_chat_id))
        case InvalidToken():
            return TryAgain("Telegram refuses the token")
        case BadRequest():
            return _refusal(error.message)
        case Forbidden() if error.message.startswith("Forbidden:"):  # a 403 in other words is a proxy's
            return _refusal(error.message)
    return out_of_reach(error)


def _refusal(reason: str) -> SendError:
    def says(phrases: tuple[str, ...]) -> bool:
        return any(phrase in reason.lower() for phrase in phrases)

    if says(_TOPIC_GONE):
        return ChatGone(reason, thread_only=True)
    if says(_GONE):
        return ChatGone(reason)
    if says(_MESSAGE_GONE):
        return MessageGone(reason)
    if says(_CLOSED):
        return ChatClosed(reason)
    return Rejected(reason) if says(_BAD_MESSAGE) else UnknownRefusal(f"Telegram answered: {reason[:200]}")
