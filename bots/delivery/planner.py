"""Deciding a chat's next message, and storing its content before it is sent."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from hashlib import blake2s
from itertools import takewhile
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bots.chat import Message, PlatformLimits
from bots.delivery.chat_queue import QueuePosition, position
from bots.delivery.compose import Bundle, bundles, compose, fits, translated, without_superseded
from bots.delivery.health import fell_due
from bots.wording.language import in_language
from bots.wording.times import reminder_line
from core.clock import Clock
from core.cricket.match import Value
from core.engine.events import Change
from storage.bot.alerts import Alert
from storage.bot.chats import Chat
from storage.bot.outgoing import OutgoingMessage
from storage.bot.preferences import ENGLISH
from storage.bot.store import Store

# A chat is behind, and its alerts are merged, once more than this many wait, or one has waited this long.
BEHIND_MESSAGES = 4
BEHIND_SECONDS = 5.0


class Envelope(Value, frozen=True):
    """The stored content of an outgoing message: all that is needed to send it again unchanged."""

    message: Message
    nonce: str
    due: float
    chart: str = ""  # the match whose chart goes with it
    thread: tuple[str, str] | None = None  # the match and its title, if the chat wants a thread for each
    language: str = ENGLISH  # of the chart


class Plan(NamedTuple):
    """What to send a chat now, if anything, and when to look at the chat again."""

    outgoing: OutgoingMessage | None
    then: QueuePosition | None  # the chat's next turn, or None if it is owed nothing more
    is_new: bool = False  # it was composed just now, and is no retry or edit


def open_envelope(outgoing: OutgoingMessage, chat: Chat, now: float) -> Envelope:
    """Decode a stored message. Quiet hours are applied here, since it may have been composed long ago."""
    envelope = _DECODER.decode(outgoing.content or b"")
    if chat.preferences.is_quiet(now):
        return replace(envelope, message=replace(envelope.message, sound=False, role=""))
    return envelope


_DECODER = msgspec.msgpack.Decoder(Envelope)


class Planner:
    """Turns what a chat is owed into its next message. `plan` writes, inside the courier's transaction."""

    def __init__(self, store: Store, limits: PlatformLimits, clock: Clock) -> None:
        self._store, self._limits, self._clock = store, limits, clock
        # Most chats get the same message, so it is composed once for each language.
        self._composed = lru_cache(maxsize=256)(self._compose)

    def plan(self, chat: Chat, skip: Collection[int], edit_waits: Callable[[], float | None]) -> Plan:
        """A stored message that is still unsent comes first, then new alerts, then edits.

        The stored messages whose ids are in `skip` were refused, and are passed over but kept.
        `edit_waits` is asked if an edit is next, and says until when it must wait, if at all.
        """
        with in_language(chat.preferences.language):
            return self._plan(chat, skip, edit_waits)

    def _plan(self, chat: Chat, skip: Collection[int], edit_waits: Callable[[], float | None]) -> Plan:
        store, delay = self._store, chat.preferences.delay
        now, moment = self._clock.now(), self._clock.monotonic()
        edits = []
        for waiting in store.outgoing.waiting(chat.id):
            if waiting.id in skip:
                continue
            if waiting.posted:
                edits.append(waiting)
                continue
            if not waiting.alerts:
                return Plan(waiting, position(moment, urgent=True))
            # While a message waits to be tried again, its chat may mute or unfollow.
            owed, _ = store.alerts.unserved(chat._replace(served=waiting.alerts[0] - 1), now)
            if any(each.id in waiting.alerts for each in owed):
                behind = [each for each in owed if each.id > waiting.alerts[-1]]
                again = position(moment, urgent=True).sooner(self._turn_for(behind, delay))
                return Plan(self._in_chats_language(chat, waiting, now), again)
            store.outgoing.discard(waiting.id)

        owed, last_seen = store.alerts.unserved(chat, now)
        due = list(takewhile(lambda alert: alert.wait(delay, now) <= 0, owed))
        news = self._needing_message(chat, due, owed)
        balls, covered = self._next_message(chat, news[:1] if skip else news, now)
        served = len(due) if covered == len(news) else bisect_left(due, news[covered].id, key=_id)
        if amendments := [each for each in due[:served] if each.change is Change.AMEND]:
            self._amend(chat, amendments, skip, now)
            edits = [each for each in store.outgoing.waiting(chat.id) if each.id not in skip]

        outgoing, next_edit = None, None
        if balls:
            alerts = sorted([alert.id for bundle in balls for alert in bundle])
            as_of = store.alerts.latest_amendment_for(alerts, delay, now)
            outgoing = store.outgoing.add(
                chat.id, alerts, self._envelope(chat, alerts, as_of, now), as_of, now
            )
        elif edits and not (next_edit := edit_waits()):
            outgoing = edits.pop(0)
        # The chat is marked as served last, so that a failure above leaves the alerts owed.
        rest = owed[served:]
        if (mark := rest[0].id - 1 if rest else last_seen) != chat.served:
            store.alerts.mark_served(chat.id, mark)

        then = position(next_edit or moment, urgent=False) if edits else None
        turn = self._turn_for(rest, delay)
        return Plan(outgoing, turn.sooner(then) if turn else then, bool(balls))

    def _turn_for(self, alerts: list[Alert], delay: int) -> QueuePosition | None:
        if not alerts:
            return None
        now, moment = self._clock.now(), self._clock.monotonic()
        rank = min(
            position(fell_due(each.created, delay, self._clock), urgent=each.content.urgent).rank
            for each in alerts
        )
        return QueuePosition(moment + alerts[0].wait(delay, now), rank)

    def _in_chats_language(self, chat: Chat, unsent: OutgoingMessage, now: float) -> OutgoingMessage:
        """The chat may have changed its language. A message that would then be too long stays as it is."""
        language = chat.preferences.language
        if _DECODER.decode(unsent.content or b"").language == language:
            return unsent
        alerts = translated(self._store.alerts.amended(unsent.alerts, unsent.as_of), language)
        if not fits(bundles(alerts), self._limits):
            return unsent
        content = self._envelope(chat, list(unsent.alerts), unsent.as_of, now)
        self._store.outgoing.rewrite(unsent.id, unsent.alerts, content, unsent.as_of)
        return unsent._replace(content=content)

    def without(
        self, chat: Chat, outgoing: OutgoingMessage, left_out: Collection[int]
    ) -> OutgoingMessage | None:
        """Word an unsent message again with only the rest of its alerts, unless those are all pruned."""
        rest = [each for each in outgoing.alerts if each not in left_out]
        if not (alerts := [each.id for each in self._store.alerts.amended(rest, 0)]):
            self._store.outgoing.discard(outgoing.id)
            return None
        now = self._clock.now()
        as_of = self._store.alerts.latest_amendment_for(alerts, chat.preferences.delay, now)
        with in_language(chat.preferences.language):
            content = self._envelope(chat, alerts, as_of, now)
        self._store.outgoing.rewrite(outgoing.id, alerts, content, as_of)
        return outgoing._replace(alerts=alerts, content=content, as_of=as_of)

    def halve(self, chat: Chat, outgoing: OutgoingMessage) -> None:
        """Keep the first half of the chat's latest message, which is unsent. The rest is owed again."""
        rest = outgoing.alerts[len(outgoing.alerts) // 2 :]
        self.without(chat, outgoing, rest)
        self._store.alerts.mark_served(chat.id, rest[0] - 1)

    def _needing_message(self, chat: Chat, due: list[Alert], owed: list[Alert]) -> list[Alert]:
        """The due alerts that need a new message. One retracted before it was sent needs none."""
        dealt_with = {each.origin for each in owed if each.change is Change.RETRACT}
        sent_in, news = self._store.outgoing.containing, []
        for alert in due:
            if alert.change is Change.RETRACT:
                is_news = bool(sent_in(chat.id, alert.announced_by))
            elif alert.origin in dealt_with:
                is_news = False
            else:  # an amendment may be the first that a player's followers hear of it
                is_news = alert.change is Change.RAISE or bool(
                    alert.new_players and not sent_in(chat.id, alert.announced_by)
                )
            if is_news:
                news.append(alert)
                dealt_with.add(alert.origin)
        return news

    def _next_message(self, chat: Chat, news: list[Alert], now: float) -> tuple[list[Bundle], int]:
        """The balls of the next message, and how many of the alerts that takes care of."""
        balls = bundles(news)
        if len(balls) < 2:
            return balls, len(news)
        waited = -news[0].wait(chat.preferences.delay, now)
        if len(balls) <= BEHIND_MESSAGES and waited < BEHIND_SECONDS and not news[0].content.late:
            return balls[:1], len(balls[0])
        balls = bundles(translated(without_superseded(news), chat.preferences.language))
        if chat.preferences.threads:
            match = balls[0][0].content.match
            count = next((n for n, each in enumerate(balls) if each[0].content.match != match), len(balls))
        else:
            count = len(balls)
        if not fits(balls[:count], self._limits):
            count = 1 + bisect_left(range(2, count), True, key=lambda n: not fits(balls[:n], self._limits))
        covered = bisect_left(news, min(map(_id, balls[count])), key=_id) if count < len(balls) else len(news)
        return balls[:count], covered

    def _amend(self, chat: Chat, amendments: list[Alert], unsent: Collection[int], now: float) -> None:
        for amendment in amendments if self._limits.edits else ():
            outgoing = self._store.outgoing.containing(chat.id, amendment.announced_by)
            if outgoing and (outgoing.posted or outgoing.id in unsent) and outgoing.as_of < amendment.id:
                as_of = self._store.alerts.latest_amendment_for(outgoing.alerts, chat.preferences.delay, now)
                self._store.outgoing.rewrite(
                    outgoing.id, outgoing.alerts, self._envelope(chat, outgoing.alerts, as_of, now), as_of
                )

    def _envelope(self, chat: Chat, alerts: list[int], as_of: int, now: float) -> bytes:
        message, chart, first = self._composed(tuple(alerts), as_of, chat.preferences.language)
        preferences, content = chat.preferences, first.content
        if content.starts and len(alerts) == 1:
            message = replace(message, body=(*message.body, reminder_line(content.starts, now, preferences)))
        if message.sound and preferences.role:
            message = replace(message, role=preferences.role)
        nonce = blake2s(f"{chat.place.chat} {chat.id} {alerts} {first.created}".encode(), digest_size=12)
        thread = (content.match, content.title) if preferences.threads and content.match else None
        due = first.created + preferences.delay
        return msgspec.msgpack.encode(
            Envelope(message, nonce.hexdigest(), due, chart, thread, preferences.language)
        )

    def _compose(self, alerts: Sequence[int], as_of: int, language: str) -> tuple[Message, str, Alert]:
        """The alerts in their words as of that amendment."""
        latest = translated(self._store.alerts.amended(alerts, as_of), language)
        return *compose(bundles(latest), self._limits), latest[0]


def _id(alert: Alert) -> int:
    return alert.id
