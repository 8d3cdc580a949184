"""Keeping pinned scorecards up to date, with only the capacity that alerts leave spare."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress

from bots.chat import Message, SendError
from bots.delivery.courier import Courier
from bots.delivery.pacer import Slot
from bots.delivery.spare_edits import Edit, SpareEdits, checksum
from bots.wording.language import in_language
from bots.wording.state import live_card
from core.clock import Clock
from core.engine.context import MatchContext
from core.engine.state import MatchState
from core.errors import StorageError
from storage.bot.cards import PinnedCard
from storage.bot.chats import Chat
from storage.bot.preferences import Preferences
from storage.bot.store import Store


class LiveCards:
    """One platform's pinned scorecards, and the loop that edits them."""

    def __init__(
        self,
        courier: Courier,
        store: Store,
        clock: Clock,
        context: Callable[[MatchState], MatchContext],
        every: float,
    ) -> None:
        self._courier, self._platform, self._pacer = courier, courier.platform, courier.pacer
        self._store, self._clock, self._context, self._every = store, clock, context, every
        self._edits = SpareEdits(courier, clock)

    def _render(self, state: MatchState, language: str) -> Message:
        forecast = None if state.finished else self._context(state).model.forecast(state.card)
        with in_language(language):
            return live_card(state, forecast, self._clock.now(), Preferences())

    async def open(self, chat: Chat, state: MatchState) -> bool:
        """Post a card in place of any that the chat has for that match; say whether it could be pinned."""
        await self.close(chat, state.fixture.id)
        message, now, place = self._render(state, chat.preferences.language), self._clock.now(), chat.place
        nonce = f"card{chat.id}-{int(now * 1000):x}"
        posted = await self._pacer.first(place, lambda: self._platform.send(place, message, nonce))
        self._store.cards.save(PinnedCard(chat, state.fixture.id, posted), checksum(message), now)
        try:
            await self._pacer.first(place, lambda: self._platform.pin(place, posted))
        except SendError:
            return False
        return True

    async def close(self, chat: Chat, match: str | None = None) -> int:
        cards = [each for each in self._store.cards.of(chat) if match in (None, each.match)]
        for card in cards:
            await self._retire(card)
        return len(cards)

    async def _retire(self, card: PinnedCard) -> None:
        self._store.cards.remove(card)
        place = card.chat.place
        with suppress(SendError):
            await self._pacer.first(place, lambda: self._platform.pin(place, card.posted, pinned=False))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as edits:
            while True:
                with suppress(StorageError):  # the courier reports it
                    await self._round(edits)
                await asyncio.sleep(min(self._every, 1))

    async def _round(self, edits: asyncio.TaskGroup) -> None:
        cards, name = self._store.cards, self._platform.name
        for view in cards.views(name):
            match, delay, language = view
            await asyncio.sleep(0)
            now = self._clock.now()
            if not (saved := self._store.states.as_of(match, now - delay if delay else math.inf)):
                continue
            message = self._render(saved.state, language)
            for card in cards.outdated(name, view, checksum(message), now, self._every):
                chat, posted = card.chat, card.posted
                await self._edits.pause(chat)
                if not self._courier.admits(chat.place):
                    cards.remove(card)
                elif self._edits.was_refused(chat, posted):
                    cards.edited(card, 0, self._clock.now())  # to the back of the line
                elif self._edits.has_room(chat, posted):
                    # Stored before the edit: on a full disk this fails, so no edit is repeated.
                    cards.edited(card, 0, self._clock.now())
                    slot = self._edits.reserve(chat, posted)
                    edits.create_task(self._edit(card, message, slot, final=saved.state.finished))

    async def _edit(self, card: PinnedCard, message: Message, slot: Slot, *, final: bool) -> None:
        outcome, cards = await self._edits.edit(card.chat, card.posted, message, slot), self._store.cards
        with suppress(StorageError):
            if outcome is Edit.IMPOSSIBLE:
                cards.remove(card)
            elif outcome is Edit.MADE and final:
                await self._retire(card)
            else:
                cards.edited(card, checksum(message) if outcome is Edit.MADE else 0, self._clock.now())
