"""Deciding a chat's next message, and fixing its content before it is sent."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bots.chat import Limits, Message
from bots.delivery.compose import Bundle, bundles, compose, fits, without_superseded
from bots.wording.times import timed
from core.events import Change
from core.match import Value
from storage.alerts import Alert
from storage.chats import Chat
from storage.letters import Letter
from storage.store import Store

# A chat is behind, and its alerts are merged, once more than this many wait, or one has waited this long.
BEHIND_MESSAGES = 4
BEHIND_SECONDS = 5.0
# Wickets and results overtake other alerts that have waited less than this. A bound, so that none starves.
HEAD_START = 60.0


class Envelope(Value, frozen=True):
    """What a letter stores: all that is needed to send the same message again."""

    message: Message
    nonce: str
    due: float
    chart: str = ""  # the match whose chart goes with it
    thread: tuple[str, str] | None = None  # the match and its title, if the chat wants a thread for each


class Turn(NamedTuple):
    """When a chat should next be served, and where it then stands among all that wait."""

    due: float
    rank: float


class Plan(NamedTuple):
    letter: Letter | None
    then: Turn | None  # None: after that letter, the chat is owed nothing


def turn(due: float, *, urgent: bool) -> Turn:
    return Turn(due, due - HEAD_START * urgent)


def open_envelope(letter: Letter) -> Envelope:
    return msgspec.msgpack.decode(letter.content or b"", type=Envelope)


class Planner:
    """`plan` writes, and is called inside the courier's transaction."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        # Most chats get the same message, so it is composed once.
        self._composed = lru_cache(maxsize=256)(self._compose)

    def plan(self, chat: Chat, now: float) -> Plan:
        """An unsent letter comes first, then news, then edits."""
        store, delay = self._store, chat.preferences.delay
        waiting = store.letters.waiting(chat.id)
        if unsent := next((each for each in waiting if not each.posted), None):
            return Plan(unsent, turn(now, urgent=True))

        owed, last_seen = store.alerts.unserved(chat)
        due = [each for each in owed if each.created + delay <= now]
        news = self._news(chat, due, owed)
        balls, covered = self._next_message(chat, news, now)
        served = len(due) if covered == len(news) else bisect_left(due, news[covered].id, key=_id)
        if amendments := [each for each in due[:served] if each.change is Change.AMEND]:
            self._amend(chat, amendments, now)
            waiting = store.letters.waiting(chat.id)
        rest = owed[served:]
        if (mark := rest[0].id - 1 if rest else last_seen) != chat.served:
            store.alerts.mark_served(chat.id, mark)

        letter: Letter | None
        if balls:
            alerts = sorted(alert.id for bundle in balls for alert in bundle)
            as_of = store.alerts.latest_amendment()
            letter = store.letters.add(chat.id, alerts, self._envelope(chat, alerts, as_of, now), as_of, now)
        else:
            letter = waiting.pop(0) if waiting else None
        turns = [turn(each.created + delay, urgent=each.content.urgent) for each in rest]
        turns += [turn(now, urgent=False) for _ in waiting[:1]]
        then = Turn(min(each.due for each in turns), min(each.rank for each in turns)) if turns else None
        return Plan(letter, then)

    def _news(self, chat: Chat, due: list[Alert], owed: list[Alert]) -> list[Alert]:
        """What needs a message. An alert taken back unsent needs none, nor does its correction."""
        retracted = {each.origin for each in owed if each.change is Change.RETRACT}
        return [
            each
            for each in due
            if (each.change is Change.RAISE and each.id not in retracted)
            or (each.change is Change.RETRACT and self._carrier(chat, each.origin))
        ]

    def _next_message(self, chat: Chat, news: list[Alert], now: float) -> tuple[list[Bundle], int]:
        """The balls of the next message, and how many of the alerts that takes care of."""
        balls = bundles(news)
        if len(balls) < 2:
            return balls, len(news)
        waited = now - news[0].created - chat.preferences.delay
        if len(balls) <= BEHIND_MESSAGES and waited < BEHIND_SECONDS and not news[0].content.late:
            return balls[:1], len(balls[0])
        balls = bundles(without_superseded(news))
        if chat.preferences.threads:
            match = balls[0][0].content.match
            count = next((n for n, each in enumerate(balls) if each[0].content.match != match), len(balls))
        else:
            count = len(balls)
        if not fits(balls[:count], self._limits):
            count = 1 + bisect_left(range(2, count), True, key=lambda n: not fits(balls[:n], self._limits))
        covered = bisect_left(news, min(map(_id, balls[count])), key=_id) if count < len(balls) else len(news)
        return balls[:count], covered

    def _carrier(self, chat: Chat, origin: int) -> Letter | None:
        for letter in self._store.letters.recent(chat.id):
            if origin in letter.alerts:
                return letter
            if letter.alerts[0] < origin:
                break
        return None

    def _amend(self, chat: Chat, amendments: list[Alert], now: float) -> None:
        for amendment in amendments if self._limits.edits else ():
            letter = self._carrier(chat, amendment.origin)
            if letter and letter.posted and letter.as_of < amendment.id:
                as_of = self._store.alerts.latest_amendment()
                self._store.letters.rewrite(letter.id, self._envelope(chat, letter.alerts, as_of, now), as_of)

    def _envelope(self, chat: Chat, alerts: list[int], as_of: int, now: float) -> bytes:
        message, chart, first = self._composed(tuple(alerts), as_of)
        preferences, content = chat.preferences, first.content
        if content.starts and len(alerts) == 1:
            message = replace(
                message, body=(*message.body, timed("Play starts ", content.starts, now, preferences))
            )
        if message.sound and preferences.is_quiet(now):
            message = replace(message, sound=False)
        if message.sound and preferences.role:
            message = replace(message, role=preferences.role)
        nonce = blake2s(f"{chat.place.chat} {chat.id} {alerts} {first.created}".encode(), digest_size=12)
        thread = (content.match, content.title) if preferences.threads and content.match else None
        due = first.created + preferences.delay
        return msgspec.msgpack.encode(Envelope(message, nonce.hexdigest(), due, chart, thread))

    def _compose(self, alerts: Sequence[int], as_of: int) -> tuple[Message, str, Alert]:
        """The alerts in their latest words. `as_of` keeps the cache from serving older ones."""
        latest = [self._store.alerts.amended(each) for each in alerts]
        return *compose(bundles(latest), self._limits), latest[0]


def _id(alert: Alert) -> int:
    return alert.id
