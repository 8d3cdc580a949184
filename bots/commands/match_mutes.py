"""The part of /mute that skips one match's alerts, and brings them back."""

import re
from collections.abc import Container
from datetime import timedelta

from msgspec.structs import replace

from bots.chat import Button, Message
from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext, Refusal, rows
from bots.commands.match_lookup import (
    as_seen,
    followed_by,
    in_phase,
    listed_for,
    listed_matches,
    match_button,
    on_topics,
)
from bots.wording import following, lookups, replies
from bots.wording import preferences as words
from core.cricket.match import Fixture, Phase, Update
from core.identity.topics import match_topic
from storage.bot.chats import MATCH
from storage.bot.preferences import MAX_DELAY, Preferences

MAX_MUTED_MATCHES = 20
_SPARE = timedelta(days=2)  # after a match's last day, for a reserve day and a late result
_LIFT = re.compile(r"^off | off$", re.IGNORECASE)
_THE_MATCH = re.compile(r"(?:(?:this|the) )?(?:match|game)|this", re.IGNORECASE)


def offers(context: CommandContext) -> tuple[tuple[Button, ...], ...]:
    """Buttons that unmute the muted matches, and mute the chat's live ones or else its next."""
    muted = context.preferences.matches_muted_at(context.now)
    listed = as_seen(context, context.services.tracker.listed)
    followed = on_topics(listed, (each.topic for each in context.follows))
    heard = [each for each in _live_or_next(followed) if all(it.id != each.fixture.id for it in muted)]
    buttons = [*map(words.unmute_match_button, muted), *(words.mute_match_button(it.fixture) for it in heard)]
    return rows(buttons[:4])


def _live_or_next(listed: list[Update]) -> list[Update]:
    coming = sorted(in_phase(listed, Phase.COMING), key=lambda each: each.fixture.start)
    return in_phase(listed, Phase.LIVE) or coming[:1]


def all_lifted(context: CommandContext) -> Preferences:
    lifted = _lifted(context, {each.id for each in context.preferences.muted_matches})
    return replace(lifted, muted_until=min(lifted.muted_until, context.now))


def _lifted(context: CommandContext, matches: Container[str]) -> Preferences:
    """A mute that has ended is kept a while, since it still covers the alerts that a delay holds."""
    now = context.now
    mutes = (
        replace(each, until=min(each.until, now)) if each.id in matches else each
        for each in context.preferences.matches_muted_at(now - MAX_DELAY)
    )
    return replace(context.preferences, muted_matches=tuple(mutes))


async def change(context: CommandContext, unreadable: Refusal) -> tuple[Preferences, Message]:
    """The preferences once the match that the argument names is muted or, with "off", unmuted."""
    typed, lifts = _LIFT.subn("", context.argument)
    if lifts:
        return await _unmute(context, typed, unreadable)
    fixture = await _one_match(context, typed, unreadable)
    others = [each for each in _lifted(context, ()).muted_matches if each.id != fixture.id]
    if sum(each.until > context.now for each in others) >= MAX_MUTED_MATCHES:
        raise Refusal(words.too_many_muted(MAX_MUTED_MATCHES))
    ends = max((fixture.start + timedelta(days=len(fixture.days))).timestamp(), context.now)
    muted = words.muted_match(fixture, until=ends + _SPARE.total_seconds())
    return replace(context.preferences, muted_matches=(*others, muted)), words.match_muted(muted)


async def _unmute(context: CommandContext, typed: str, unreadable: Refusal) -> tuple[Preferences, Message]:
    if typed.casefold() in ("all", "everything"):
        return all_lifted(context), words.mute_set(0)
    meant = muted = context.preferences.matches_muted_at(context.now)
    if typed.startswith(MATCH):
        meant = [each for each in muted if match_topic(each.id) == typed]
    elif not _THE_MATCH.fullmatch(typed):
        named = {each.fixture.id for each in await _named(context, typed, unreadable)}
        meant = [each for each in muted if each.id in named]
    chat_muted = context.preferences.muted_until - context.now
    notes = [following.muted(chat_muted)] if chat_muted > 0 else []
    if not meant:
        raise Refusal(words.match_not_muted(), *notes, buttons=map(words.unmute_match_button, muted))
    return _lifted(context, {each.id for each in meant}), Message(words.matches_unmuted(meant), tuple(notes))


async def _named(context: CommandContext, typed: str, unreadable: Refusal) -> list[Update]:
    if typed.startswith(MATCH):
        return on_topics(await listed_matches(context), [typed])
    asked = Asked(context, sources_for(context, ahead=True), typed)
    question = asked.question
    if question.unknown or not (question.sides or question.competition):
        raise unreadable
    what, found = await listed_for(asked, await listed_matches(context))
    if not found:
        raise Refusal(*lookups.none_listed_for(what))
    return found


async def _one_match(context: CommandContext, typed: str, unreadable: Refusal) -> Fixture:
    """Of the matches named, those that the chat follows come first; of those, the live one or the next."""
    topics = [each.topic for each in context.follows]
    if _THE_MATCH.fullmatch(typed):
        found = await followed_by(context, await listed_matches(context), topics)
        if not found:
            raise Refusal(words.no_match_to_mute())
    else:
        found = await _named(context, typed, unreadable)
    if not (ahead := [each for each in found if each.status.phase is not Phase.OVER]):
        raise Refusal(following.match_is_over())
    meant = _live_or_next(await followed_by(context, ahead, topics) or ahead)
    if len(meant) > 1:
        raise Refusal(replies.which_match(), buttons=(match_button(each, "mute") for each in meant))
    return meant[0].fixture
