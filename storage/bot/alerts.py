"""The alerts of the outbox. Each is stored once, however many chats it is owed to.

A chat is owed the alerts on its topics that came after its `served` mark and that its preferences
select. So committing an alert costs the same for one chat as for a hundred thousand.
"""

import json
import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from core.cricket.match import Value
from core.engine.events import Change
from storage.bot.chats import PLAYER, Chat, read_preferences
from storage.bot.preferences import Preferences, Switch
from storage.database import transaction

_PAGE = 250


class Content(Value, frozen=True):
    """An event in words, with what delivery needs to know of it."""

    lines: tuple[str, ...]  # as a message of its own
    switch: Switch | None = None  # None: it cannot be turned off
    joined: tuple[str, ...] = ()  # its lines when it follows another alert of the same ball in one message
    rank: int = 50  # the lowest of a ball's alerts leads its message
    sound: bool = False
    urgent: bool = False
    chart: bool = False
    replaceable: bool = False  # a score or forecast, which a chat that is behind can do without
    over: int = 0  # for a score or forecast: which over it follows, and how often one comes by default
    usual_overs: int = 0
    overs_covered: int = 1  # it is wanted if the chat's score falls due in any of them
    starts: datetime | None = None  # a time to show in each chat's own zone
    times: dict[str, datetime] = {}  # noqa: RUF012 - for each line that ends in a time
    match: str = ""
    title: str = ""  # of the match
    standing: str = ""  # the score in a few characters, to head a catch-up
    late: bool = False  # first seen after an outage
    scored_at: float = 0  # when a late alert's ball was scored, if the feed says
    for_operator: bool = False  # no mute holds it back
    story: str = ""  # the first line without its icon, to quote if the alert is withdrawn
    running: bool = False  # its amendments tell of later play, so a chat's delay holds each one back
    minor: bool = False  # it is no highlight
    translations: "dict[str, Content]" = {}  # noqa: RUF012 - the same alert in other languages, by their codes

    def in_language(self, language: str) -> "Content":
        """In English if it was stored before that language had a catalogue."""
        return self.translations.get(language, self)


class NewAlert(NamedTuple):
    """An alert that is about to be stored, with the topics whose followers are owed it."""

    key: str
    revision: int
    change: Change
    content: Content
    topics: tuple[str, ...]


class Alert(NamedTuple):
    """A stored alert."""

    id: int
    change: Change
    origin: int  # the alert that raised it: itself, unless it amends or retracts
    bundle: int  # the first alert of the same ball
    created: float
    content: Content
    # The alerts by which a chat may first have heard of the event: the origin, and each amendment
    # that named a new player, whose followers were not sent the origin.
    announced_by: tuple[int, ...] = ()
    new_players: frozenset[str] = frozenset()  # topics of the players whom this amendment is first to name

    def wait(self, delay: int, now: float) -> float:
        """Seconds until it falls due. One dated far ahead is due now: the clock has been set back since."""
        return 0 if self.created - now > delay else self.created + delay - now


def wants(preferences: Preferences, content: Content) -> bool:
    """Whether a chat with those preferences has that kind of alert on, and at that over."""
    if content.switch in preferences.off or (content.minor and Switch.MINOR in preferences.off):
        return False
    return (
        not content.over
        or content.over % (preferences.score_overs or content.usual_overs) < content.overs_covered
    )


class Alerts:
    """The table of alerts, and the queries for who is owed which."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._get = lru_cache(maxsize=4096)(self._read)

    def _read(self, key: int) -> Alert:
        change, origin, bundle, created, content = self._db.execute(
            """SELECT change, coalesce(origin, id), coalesce(bundle, id), created, content
            FROM alerts WHERE id = ?""",
            (key,),
        ).fetchone()
        alert = Alert(
            key, Change(change), origin, bundle, created, msgspec.json.decode(content, type=Content)
        )
        if origin == key:
            return alert
        firsts = self._db.execute(
            """SELECT topic, min(id) FROM alerts CROSS JOIN alert_topics ON alert = id
            WHERE key = (SELECT key FROM alerts WHERE id = :id) AND id BETWEEN :origin AND :id
            GROUP BY topic""",
            {"id": key, "origin": origin},
        ).fetchall()
        return alert._replace(
            announced_by=tuple(sorted({first for _, first in firsts})),
            new_players=frozenset(
                topic for topic, first in firsts if first == key and topic.startswith(PLAYER)
            ),
        )

    def amended(self, keys: Sequence[int], as_of: int) -> list[Alert]:
        """Those of the alerts that are not yet pruned, each in its words as of that amendment."""
        rows = self._db.execute(
            """SELECT id, (SELECT max(id) FROM alerts AS later
                WHERE key = alerts.key AND +change = 'amend' AND +id <= ?
                AND origin = iif(alerts.change = 'amend', alerts.origin, alerts.id))
            FROM alerts WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id""",
            (as_of, json.dumps(keys)),
        ).fetchall()
        return [self._get(key)._replace(content=self._get(latest or key).content) for key, latest in rows]

    def latest_amendment(self) -> int:
        sql = "SELECT coalesce(max(id), 0) FROM alerts WHERE change = 'amend'"
        return int(self._db.execute(sql).fetchone()[0])

    def latest_amendment_for(self, keys: Sequence[int], delay: int, now: float) -> int:
        """The latest amendment that a message of these alerts may show, in a chat with that delay.

        A correction is shown as soon as it is known, but later play would spoil the chat's stream.
        """
        if not (delay and any(each.content.running for each in self.amended(keys, 0))):
            return self.latest_amendment()
        sql = """SELECT id FROM alerts WHERE change = 'amend'
            AND (created + :delay <= :now OR created - :now > :delay) ORDER BY id DESC LIMIT 1"""
        row = self._db.execute(sql, {"delay": delay, "now": now}).fetchone()
        return row[0] if row else 0

    def last_seen(self, topic: str, shown: float, now: float) -> int:
        """The latest alert that a viewer has already seen happen, if their stream is at the time `shown`.

        A late alert tells of play that may be hours older than the alert itself, so it counts as seen unless
        its ball is known to have been scored since.
        """
        row = self._db.execute(
            """SELECT id FROM alerts WHERE created <= :shown OR created > :now
                OR (json_extract(content, '$.late')
                    AND ifnull(json_extract(content, '$.scored_at'), 0) <= :shown
                    AND EXISTS (SELECT 1 FROM alert_topics WHERE topic = :topic AND alert = id))
            ORDER BY id DESC LIMIT 1""",
            {"shown": shown, "now": now, "topic": topic},
        ).fetchone()
        return row[0] if row else 0

    def latest_content(self, key: str) -> Content | None:
        """The latest wording of the event with that key, retractions apart."""
        sql = "SELECT max(id) FROM alerts WHERE key = ? AND change != 'retract'"
        (latest,) = self._db.execute(sql, (key,)).fetchone()
        # Not through the cache: if this transaction fails, another alert will get the same id.
        return self._read(latest).content if latest else None

    def latest(self, key: str) -> tuple[int, Alert] | None:
        """The last alert with that key, and its revision."""
        sql = "SELECT revision, id FROM alerts WHERE key = ? ORDER BY id DESC LIMIT 1"
        row = self._db.execute(sql, (key,)).fetchone()
        return (row[0], self._read(row[1])) if row else None

    def add(self, bundle: Sequence[NewAlert], now: float) -> list[NewAlert]:
        """Store the alerts of one ball, and return those that are not repeats."""
        first, added = None, []
        with transaction(self._db):
            for alert in bundle:
                rows = self._db.execute(
                    """INSERT OR IGNORE INTO alerts (key, revision, change, origin, bundle, created, content)
                    VALUES (:key, :revision, :change,
                        (SELECT max(id) FROM alerts
                            WHERE key = :key AND change = 'raise' AND :change != 'raise'),
                        :bundle, :now, :content) RETURNING id""",
                    {
                        "key": alert.key,
                        "revision": alert.revision,
                        "change": str(alert.change),
                        "bundle": first,
                        "now": now,
                        "content": msgspec.json.encode(alert.content).decode(),
                    },
                ).fetchall()
                for (key,) in rows:
                    first = first or key
                    # A correction goes to all who were told, even if it now names other players.
                    topics = self._db.execute(
                        """INSERT INTO alert_topics SELECT value, :id FROM json_each(:topics)
                        UNION SELECT topic, :id FROM alert_topics
                        WHERE alert IN (SELECT id FROM alerts
                            WHERE key = :key AND id >= (SELECT origin FROM alerts WHERE id = :id))
                        RETURNING topic""",
                        {"id": key, "key": alert.key, "topics": json.dumps(alert.topics)},
                    )
                    added.append(alert._replace(topics=tuple(topic for (topic,) in topics)))
        return added

    def unserved(self, chat: Chat, now: float = math.inf) -> tuple[list[Alert], int]:
        """What the chat is owed, in order, and the last alert that was looked at to find out.

        An alert is owed once if any of its follows wants it. An amendment keeps only the `new_players`
        that the chat would hear of.
        """
        rows = self._db.execute(
            """SELECT alert, topic, preset FROM follows CROSS JOIN alert_topics USING (topic)
            WHERE chat = ? AND alert > max(since, ?)""",
            (chat.id, chat.served),
        ).fetchall()
        keys, preferences, owed = sorted({row[0] for row in rows}), chat.preferences, []
        wanted = {
            key
            for key, topic, preset in rows
            if topic.startswith(PLAYER) or wants(preferences.under(preset), self._get(key).content)
        }
        for alert in map(self._get, keys):
            # Until an alert falls due, the mute may yet be lifted.
            muted = (
                alert.created + preferences.delay < preferences.mute_ends(alert.content.match)
                and alert.wait(preferences.delay, now) <= 0
                and not alert.content.for_operator
            )
            if alert.change is Change.AMEND:
                # An edit is silent and goes only to a chat that has the message, so nothing holds it back.
                players = frozenset(
                    each for each in alert.new_players if not muted and (alert.id, each, None) in rows
                )
                owed.append(alert._replace(new_players=players))
            elif not muted and alert.id in wanted:
                owed.append(alert)
        return owed, keys[-1] if keys else chat.served

    def mark_served(self, chat: int, alert: int) -> None:
        self._db.execute("UPDATE chats SET served = ? WHERE id = ?", (alert, chat))

    def followers(self, platform: str, topic: str) -> Iterator[list[tuple[Preferences, list[int]]]]:
        """Pages of the topic's chats, those with the same preferences for it together."""
        after = 0
        while rows := self._db.execute(
            """SELECT max(id), preferences, preset, json_group_array(id) FILTER (WHERE platform = ?)
            FROM (SELECT id, platform, preferences, preset FROM follows CROSS JOIN chats ON id = follows.chat
                WHERE topic = ? AND follows.chat > ? ORDER BY follows.chat LIMIT ?)
            GROUP BY preferences, preset""",
            (platform, topic, after, _PAGE),
        ).fetchall():
            after = max(row[0] for row in rows)
            yield [
                (read_preferences(stored).under(preset), json.loads(keys)) for _, stored, preset, keys in rows
            ]

    def chats_behind(self, platform: str) -> Iterator[list[tuple[float, list[int]]]]:
        """Pages of the chats that may be owed something, grouped by when their oldest alert was raised."""
        last = self._db.execute("SELECT coalesce(max(id), 0) FROM chats").fetchone()[0]
        for after in range(0, last, _PAGE):
            rows = self._db.execute(
                """SELECT coalesce(
                    (SELECT min(created) FROM outgoing_messages
                        WHERE chat = chats.id AND content IS NOT NULL),
                    (SELECT created FROM alerts WHERE id = (
                        SELECT min((SELECT min(alert) FROM alert_topics
                            WHERE topic = follows.topic AND alert > max(since, served)))
                        FROM follows WHERE follows.chat = chats.id))) AS waited_from, json_group_array(id)
                FROM chats WHERE id > ? AND id <= ? AND +platform = ? GROUP BY waited_from""",
                (after, after + _PAGE, platform),
            )
            yield [(since, json.loads(keys)) for since, keys in rows if since is not None]
