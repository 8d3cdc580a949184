"""A chat's turn at the history."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

from bots.commands.context import CommandContext, Refusal
from bots.commands.loading import require_whole_history
from bots.commands.match_lookup import as_seen, in_phase
from bots.wording import history as words
from core.cricket.match import Phase
from storage.history import History
from storage.history.lookups import Lookups

_turns: WeakKeyDictionary[History, asyncio.Lock] = WeakKeyDictionary()


@asynccontextmanager
async def history_for(context: CommandContext) -> AsyncIterator[Lookups]:
    """The history without the balls that the chat's delay still holds back. Never await inside.

    Questions take turns, with a pass of the event loop between, so a crowd of them holds up nothing else.
    """
    history, delay = context.services.history, context.preferences.delay
    async with _turns.setdefault(history, asyncio.Lock()):
        until = context.now - delay if delay else None
        for _ in history.prepare(until):
            await asyncio.sleep(0)
        await asyncio.sleep(0)
        with history.lookups(until) as lookups:
            yield lookups


def require_matches(context: CommandContext, lookups: Lookups) -> None:
    require_whole_history(context)
    if lookups.is_empty():
        raise Refusal(*words.no_history())


def delay_note(context: CommandContext) -> tuple[str, ...]:
    """Only while there is play to be behind."""
    delay, listed = context.preferences.delay, context.services.tracker.listed
    return (words.delayed(delay),) if delay and in_phase(as_seen(context, listed), Phase.LIVE) else ()
