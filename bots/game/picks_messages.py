"""Keeping each picks message's running split up to date, with only the capacity that alerts leave spare."""

import asyncio
from contextlib import suppress

from bots.chat import Message
from bots.delivery.courier import Courier
from bots.delivery.pacer import Slot
from bots.delivery.spare_edits import Edit, SpareEdits
from bots.wording import game as words
from bots.wording.language import in_language
from core.clock import Clock
from core.errors import StorageError
from core.game import PickStage
from storage.bot.game_rounds import Round
from storage.bot.store import Store


class PicksMessages:
    """One platform's picks messages, and the loop that edits each at most once in `every` seconds."""

    def __init__(self, courier: Courier, store: Store, clock: Clock, every: float) -> None:
        self._courier, self._store, self._clock, self._every = courier, store, clock, every
        self._edits = SpareEdits(courier, clock)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as edits:
            while True:
                with suppress(StorageError):  # the courier reports it
                    await self._start_edits(edits)
                await asyncio.sleep(min(self._every / 4, 1))

    async def _start_edits(self, edits: asyncio.TaskGroup) -> None:
        rounds = self._store.game_rounds
        for found in rounds.to_edit(self._courier.platform.name, self._clock.now(), self._every):
            await self._edits.pause(found.chat)
            played = rounds.get(found.chat.id, found.match.id)  # as it is after that pause
            if not (played and played.posted):
                continue
            chat, posted = played.chat, played.posted
            if not self._courier.admits(chat.place):
                rounds.lose_message(played.id)
            elif self._edits.was_refused(chat, posted):
                rounds.postpone_edit(played.id, self._clock.now())
            elif self._edits.has_room(chat, posted):
                # Stored before the edit: on a full disk this fails, so no edit is repeated.
                rounds.postpone_edit(played.id, self._clock.now())
                is_open = played.playing and played.match.stage is PickStage.OPEN
                with in_language(chat.preferences.language):
                    message = words.picks_message(
                        played.match.terms, self._store.game_picks.split(played), is_open=is_open
                    )
                edits.create_task(self._edit(played, message, self._edits.reserve(chat, posted)))

    async def _edit(self, played: Round, message: Message, slot: Slot) -> None:
        outcome = await self._edits.edit(played.chat, played.posted, message, slot)
        with suppress(StorageError):
            if outcome is Edit.IMPOSSIBLE:
                self._store.game_rounds.lose_message(played.id)
            elif outcome is Edit.MADE:
                self._store.game_rounds.edited(played)
