"""What each of Telegram's refusals means for delivery."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, RetryAfter, TelegramError

from bots.chat import ChatClosed, ChatGone, ChatMoved, MessageGone, Rejected, SendError, TryAgain, Wait

os.environ.setdefault("PTB_TIMEDELTA", "1")  # or the library warns at every 429

_CLOSED = ("topic_closed", "rights", "chat_write_forbidden", "chat_restricted", "chat_admin_required")
_GONE = ("chat not found", "peer_id_invalid", "chat was deactivated")
_TOPIC_GONE = ("thread not found", "topic_deleted")
_MESSAGE_GONE = ("to edit not found", "pin not found", "can't be edited", "message_id_invalid")


@contextmanager
def translated(*, group: bool = False) -> Iterator[None]:
    try:
        yield
    except TelegramError as error:
        raise _translate(error, group) from error


def seconds_to_wait(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def out_of_reach(error: TelegramError) -> TryAgain:
    return TryAgain(f"Telegram is out of reach or failing: {error.message[:200]}")


def _translate(error: TelegramError, group: bool) -> SendError:
    match error:
        case RetryAfter():
            # A 429 does not name its limit. A group has a tight one of its own; elsewhere assume the bot's.
            return Wait(seconds_to_wait(error), everywhere=not group)
        case ChatMigrated():
            return ChatMoved(str(error.new_chat_id))
        case InvalidToken():
            return TryAgain("Telegram refuses the token")
        case BadRequest():
            return _refusal(error.message) or Rejected(error.message)
        # A 403 in other words is a proxy's, and must not cost every chat its subscriptions.
        case Forbidden() if error.message.startswith("Forbidden:"):
            return _refusal(error.message) or ChatGone(error.message)
    return out_of_reach(error)


def _refusal(reason: str) -> SendError | None:
    def says(phrases: tuple[str, ...]) -> bool:
        return any(phrase in reason.lower() for phrase in phrases)

    if says(_TOPIC_GONE):
        return ChatGone(reason, thread_only=True)
    if says(_GONE):
        return ChatGone(reason)
    if says(_MESSAGE_GONE):
        return MessageGone(reason)
    return ChatClosed(reason) if says(_CLOSED) else None
