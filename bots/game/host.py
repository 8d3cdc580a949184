"""Running the game in every chat that has it on: offering each match, and scoring its result."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TypeVar

from bots.delivery.outbox import Outbox
from bots.delivery.reminders import REMINDER_SECONDS
from bots.game.deadlines import Deadlines
from bots.tournaments.spoilers import Spoilers
from bots.wording import game as words
from bots.wording.events import thread_title
from bots.wording.language import in_language
from core.clock import Clock
from core.cricket.match import Phase, Update
from core.engine.state import MatchState
from core.errors import StorageError
from core.game import Answers, Ending, PickStage, PickTerms, answers_for, stage_of, terms_for
from core.identity.teams import is_to_be_decided
from core.identity.topics import topics_of
from core.tracker.live_scores import LiveScores
from storage.bot.chats import Chat
from storage.bot.game_matches import GameMatch
from storage.bot.game_rounds import Round
from storage.bot.store import Store

T = TypeVar("T")

OFFER_AGAIN_SECONDS = 12 * 3600  # a match that is put back further than this gets a new picks message
CORRECTIONS_SECONDS = 7 * 86_400  # for so long after a match last changed, it is scored again
_AFTER_THE_REPLY = 0.5  # so that the reply to /game on comes before the first picks message
_LONGEST_REST = 10.0
_BATCH = 20  # chats to a transaction; between two, alerts go out


async def _batches(items: Sequence[T]) -> AsyncIterator[Sequence[T]]:
    for start in range(0, len(items), _BATCH):
        yield items[start : start + _BATCH]
        await asyncio.sleep(0.001)


class GameHost:
    """Brings the stored rounds into line with the stored matches, so a crash loses and repeats nothing."""

    def __init__(
        self,
        store: Store,
        scores: LiveScores,
        outbox: Outbox,
        spoilers: Spoilers,
        clock: Clock,
        poll_seconds: float,
    ) -> None:
        self._store, self._scores, self._outbox, self._clock = store, scores, outbox, clock
        self._spoilers = spoilers
        self._every = min(max(poll_seconds, 0.05), 1)
        self.deadlines = Deadlines(store, scores, clock, poll_seconds)
        self._scored: dict[str, tuple[int, float] | None] = {}  # the state's version, once all rounds have it
        self._reviewing = asyncio.Lock()

    async def run(self) -> None:
        while True:
            began = time.monotonic()
            with suppress(StorageError):  # the courier reports it
                await self.review()
            # While a result goes out to a great many chats, most of the time is the courier's.
            await asyncio.sleep(max(self._every, min(4 * (time.monotonic() - began), _LONGEST_REST)))

    async def review(self) -> None:
        async with self._reviewing:
            if self._store.game_rounds.is_on() and self.deadlines.feed_is_fresh:
                for listed in self._scores.listed:
                    await self._offer(listed)
            for match in self._store.game_matches.active():
                await self._score(self.deadlines.review(match))

    def _is_to_offer(self, listed: Update) -> bool:
        phase, ahead = listed.status.phase, listed.fixture.start.timestamp() - self._clock.now()
        is_near = phase is Phase.LIVE or (
            phase is Phase.COMING and (ahead <= REMINDER_SECONDS or listed.toss)
        )
        if not is_near or stage_of(None, listed) is not PickStage.OPEN:
            return False
        known = self._store.game_matches.get(listed.fixture.id)
        return not known or known.stage is not PickStage.BEGUN

    async def _offer(self, listed: Update) -> None:
        if not self._is_to_offer(listed):
            return
        store, fixture, now = self._store, listed.fixture, self._clock.now()
        stale = min(now, fixture.start.timestamp()) - OFFER_AGAIN_SECONDS
        chats = store.game_rounds.to_offer(
            fixture.id, topics_of(fixture), now - _AFTER_THE_REPLY, max(stale, 0)
        )
        # No delay holds a picks message back, so it waits here until the chat may know both sides.
        may_know = cache(lambda delay: self._spoilers.as_named(listed, delay) == listed)
        chats = [each for each in chats if self._hears(each, fixture.id) and may_know(each.preferences.delay)]
        async for batch in _batches(chats):
            if not (terms := self._terms(listed)):
                return
            with store.transaction():
                store.game_matches.open(terms, now)
                for chat in (each for each in batch if store.game_rounds.is_on(each.id)):
                    split = store.game_picks.split(store.game_rounds.get(chat.id, fixture.id))
                    with in_language(chat.preferences.language):
                        message = words.picks_message(terms, split, is_open=True)
                    store.game_rounds.offered(chat.id, fixture.id, self._outbox.post(chat, message), now)
            self._scored.pop(fixture.id, None)

    def _terms(self, listed: Update) -> PickTerms | None:
        """None unless the match takes picks. The list can trail play, so a live one waits for its balls."""
        saved = self._store.states.as_of(listed.fixture.id)
        state = saved.state if saved else None
        if stage_of(state, listed) is not PickStage.OPEN or (listed.status.phase is Phase.LIVE and not state):
            return None
        if known := self._store.game_matches.get(listed.fixture.id):
            return known.terms if known.stage is not PickStage.BEGUN else None
        state = state or MatchState(fixture=listed.fixture)
        if any(map(is_to_be_decided, state.fixture.teams)):  # the choices are fixed once picks open
            return None
        return terms_for(state.fixture, self._scores.context(state).model.forecast(()))

    def _hears(self, chat: Chat, match: str) -> bool:
        courier = self._outbox.couriers.get(chat.place.platform)
        is_muted = chat.preferences.mute_ends(match) > self._clock.now()
        return bool(courier and courier.admits(chat.place)) and not is_muted

    async def _score(self, match: GameMatch) -> None:
        store, now = self._store, self._clock.now()
        version = store.states.version(match.id)
        if match.id in self._scored and self._scored[match.id] == version:
            if now - max(version[1] if version else 0, match.opened) > CORRECTIONS_SECONDS and not any(
                each.fixture.id == match.id and each.status.phase is not Phase.OVER
                for each in self._scores.listed
            ):
                store.game_matches.retire(match.id)
                del self._scored[match.id]
                await self.deadlines.release(match.id)
            return

        @cache
        def answers_behind(delay: int) -> Answers | None:
            saved = store.states.as_of(match.id, now - delay if delay else math.inf)
            return answers_for(match.terms, saved.state if saved else None)

        answers = answers_behind(0)
        # With its state pruned, a match has nothing to add to what was scored.
        due = store.game_rounds.to_score(match.id, answers) if version else []
        seen = [each for each in due if answers_behind(each.chat.preferences.delay) == answers]
        is_done = len(seen) == len(due)
        async for batch in _batches(seen):
            with store.transaction():
                # Read again, since a chat may have changed its settings, or gone, during the last pause.
                for played in filter(None, (store.game_rounds.get(each.chat.id, match.id) for each in batch)):
                    if answers_behind(played.chat.preferences.delay) == answers and not self._is_behind(
                        played
                    ):
                        store.game_rounds.score(played, answers, now)
                        self._tell(played, answers)
                    else:
                        is_done = False
        if is_done:
            self._scored[match.id] = version

    def _is_behind(self, played: Round) -> bool:
        """Whether the chat has yet to be sent an alert of the match that is due, such as the result."""
        chat, now = played.chat, self._clock.now()
        owed, _ = self._store.alerts.unserved(chat, now)
        return any(
            each.content.match == played.match.id and each.wait(chat.preferences.delay, now) <= 0
            for each in owed
        )

    def _tell(self, played: Round, answers: Answers | None) -> None:
        chat, terms, told = played.chat, played.match.terms, played.told
        follows = {each.topic for each in self._store.chats.follows(chat.id)}
        is_wanted = (
            played.playing and self._hears(chat, played.match.id) and follows & {*topics_of(terms.fixture)}
        )
        if not (answers and is_wanted) or answers == told:
            return
        calls = self._store.game_picks.calls(played)
        is_same_for_picks = told and (told.ending, told.right) == (answers.ending, answers.right)
        if calls.guesses or (calls.picks and not is_same_for_picks):
            with in_language(chat.preferences.language):
                corrected = bool(told and told.ending is not Ending.POSTPONED)
                message = words.who_called_it(terms, answers, calls, corrected=corrected)
                thread = (played.match.id, thread_title(terms.fixture)) if chat.preferences.threads else None
            self._outbox.post(chat, message, thread)
