"""Keeping pinned scorecards up to date, with only the capacity that alerts leave spare."""

import asyncio
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress

from bots.chat import ChatClosed, ChatGone, Message, MessageGone, Rejected, SendError, Wait
from bots.delivery.courier import Courier
from bots.wording.state import live_card
from core.clock import Clock
from core.context import MatchContext
from core.errors import StorageError
from core.state import MatchState
from storage.cards import Card
from storage.chats import Chat
from storage.preferences import Preferences
from storage.store import Store

log = logging.getLogger(__name__)

_TICK = 0.05


def _checksum(message: Message) -> int:
    return zlib.crc32(message.text.encode(errors="replace"))


class LiveCards:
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

    def _render(self, state: MatchState) -> Message:
        forecast = None if state.finished else self._context(state).model.forecast(state.card)
        return live_card(state, forecast, self._clock.now(), Preferences())

    async def open(self, chat: Chat, state: MatchState) -> bool:
        """Post a card in place of any that the chat has for that match; say whether it could be pinned."""
        await self.close(chat, state.fixture.id)
        message, now, place = self._render(state), self._clock.now(), chat.place
        nonce = f"card{chat.id}-{int(now * 1000):x}"
        posted = await self._pacer.first(place, lambda: self._platform.send(place, message, nonce))
        self._store.cards.save(Card(chat, state.fixture.id, posted), _checksum(message), now)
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

    async def _retire(self, card: Card) -> None:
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
        for match, delay in cards.views(name):
            now = self._clock.now()
            if not (saved := self._store.states.as_of(match, now - delay)):
                continue
            message = self._render(saved.state)
            for card in cards.outdated(name, (match, delay), _checksum(message), now - self._every):
                if not self._pacer.has_spare(card.chat.place):
                    await asyncio.sleep(_TICK)
                if self._pacer.has_spare(card.chat.place) and not self._courier.owes(card.chat.id):
                    # Marked as tried, so that the next round leaves it alone while the edit is in flight.
                    cards.edited(card, 0, self._clock.now())
                    edits.create_task(self._edit(card, message, final=saved.state.finished))
                    await asyncio.sleep(0)

    async def _edit(self, card: Card, message: Message, *, final: bool) -> None:
        place, cards = card.chat.place, self._store.cards
        slot = self._pacer.take(place)
        with suppress(StorageError):
            try:
                await self._platform.edit(place, card.posted, message)
            except Wait as wait:
                self._pacer.obey(wait, place)
            except (MessageGone, ChatGone, ChatClosed, Rejected):
                cards.remove(card)
            except SendError as error:
                log.info("cannot edit the card in %s: %s", place.chat, error)
            else:
                self._pacer.answered(slot)
                cards.edited(card, _checksum(message), self._clock.now())
                if final:
                    await self._retire(card)
