"""/language, and the one offer of the language that a user's app is in."""

import re
import sqlite3
from contextlib import suppress

from msgspec.structs import replace

from bots.chat import Message, Request
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.preferences import save
from bots.commands.typed_words import spelling_key
from bots.wording import language_choice as words
from bots.wording.language import all_languages, in_language, other_languages
from core.errors import StorageError
from storage.bot.store import Store

_MOST_ROWS = _MOST_IN_A_ROW = 5
# An offer is stored, which must not undo the erasing of a chat or of a member.
_NO_OFFER_AFTER = frozenset({"language", "forget", "forgetme"})
_REGION = re.compile(r"(?<=^\w\w)[-_]\w\w$")


def _named(typed: str) -> str | None:
    keys = {spelling_key(typed), spelling_key(_REGION.sub("", typed))}
    return next(
        (each for each in all_languages() if keys & set(map(spelling_key, words.names_of(each)))), None
    )


async def language(context: CommandContext) -> Message:
    if not context.argument:
        return Message(words.question(), buttons=rows(words.buttons(), 3))
    if not (chosen := _named(context.argument)):
        raise Refusal(words.not_spoken(context.argument), buttons=words.buttons())
    await save(context, replace(context.preferences, language=chosen, language_offered=True))
    with in_language(chosen):
        return words.chosen()


def with_offer(store: Store, request: Request, reply: Message) -> Message:
    """The reply and, the first time that someone there has their app in another language, an offer of it."""
    spoken = request.user_language
    if spoken not in other_languages() or request.bot_absent or request.command in _NO_OFFER_AFTER:
        return reply
    own_row = len(reply.buttons) < _MOST_ROWS
    has_room = own_row or len(reply.buttons[-1]) < _MOST_IN_A_ROW
    if reply.in_place or not has_room or not _is_first_offer(store, request):
        return reply
    with in_language(spoken):
        line, button = words.offer()
    *earlier, last = (*reply.buttons, ()) if own_row else reply.buttons
    return replace(reply, body=(*reply.body, "", line), buttons=(*earlier, (*last, button)))


def _is_first_offer(store: Store, request: Request) -> bool:
    with suppress(StorageError, sqlite3.Error):  # an offer that cannot be remembered would be repeated
        chat = store.chats.find(request.place) or store.chats.ensure(request.place)
        if not chat.preferences.language_offered and chat.preferences.language != request.user_language:
            store.set_preferences(chat, replace(chat.preferences, language_offered=True))
            return True
    return False


COMMANDS = (CommandDefinition(words.LANGUAGE, language),)
