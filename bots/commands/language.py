"""/language, and the one offer of the language that a user's app is in."""

import re
import sqlite3
from contextlib import suppress

from msgspec.structs import replace

from bots.chat import Message, Request
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.preferences import save
from bots.commands.typed_words import spelling_key
from bots.questions.terms import words_in
from bots.questions.vocabulary import meaning_of
from bots.wording import language_choice as words
from bots.wording.language import all_languages, in_language, other_languages
from core.errors import StorageError
from storage.bot.store import Store

_MOST_ROWS = _MOST_IN_A_ROW = 5
# An offer is stored, which must not undo the erasing of a chat or of a member.
_NO_OFFER_AFTER = frozenset({"language", "forget", "forgetme"})
_REGION = re.compile(r"(?<=^\w\w)[-_]\w\w$")
# Like the fillers of any question, these may stand around a name: "switch to Hindi", "hindi me karo".
_ASKING = re.compile(
    "in|language|need|set|change|switch|use|speak|talk|reply|bhasha|main?|ka?ro|bolo|chahiye"
)
_SHORTEST_START = 3  # "eng"


def _telling_words(typed: str) -> list[str]:
    found = words_in(typed)
    return [it.typed for it in found if not _ASKING.fullmatch(it.full) and meaning_of((it.full,)) != ()]


def _called(word: str) -> list[str]:
    key = spelling_key(word)
    return [
        each
        for each in all_languages()
        if len(key) >= _SHORTEST_START
        and any(spelling_key(it).startswith(key) for it in words.names_of(each))
    ]


def language_named(typed: str) -> str | None:
    """None if any word is left over, since "Hindi off" does not ask for Hindi."""
    if (code := _REGION.sub("", typed).casefold()) in all_languages():
        return code
    found = _called(" ".join(_telling_words(typed)))
    return found[0] if len(found) == 1 else None


async def language(context: CommandContext) -> Message:
    if not (chosen := language_named(context.argument)):
        telling = _telling_words(context.argument)
        if telling and not any(map(_called, telling)):
            raise Refusal(words.not_spoken(" ".join(telling)), buttons=words.buttons())
        return Message(words.question(), buttons=rows(words.buttons(), 3))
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
