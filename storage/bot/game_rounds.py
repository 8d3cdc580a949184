"""The chats that play the prediction game, and their rounds. A round is one match in one chat."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from core.game import Answers
from storage.bot.chats import CHAT_COLUMNS, Chat, read_chat
from storage.bot.game_matches import MATCH_COLUMNS, GameMatch, read_match
from storage.bot.place import Place
from storage.database import transaction


class Round(NamedTuple):
    """One match in one chat."""

    id: int
    chat: Chat
    match: GameMatch
    playing: bool  # the chat has the game on
    posted: str  # the platform's id for its picks message, if that can be edited
    outdated: int  # how many changes that message has yet to show
    answers: Answers | None  # what it is scored against
    told: Answers | None  # what the chat was last told


def _stored(answers: Answers | None) -> str:
    return msgspec.json.encode(answers).decode() if answers else ""


def _read(stored: str) -> Answers | None:
    return msgspec.json.decode(stored, type=Answers) if stored else None


class GameRounds:
    """The tables of the game's chats and rounds."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def switch(self, chat: int, since: float | None) -> None:
        """Turn the game on as of that time or, with None, off. Its record stays."""
        with transaction(self._db):
            self._db.execute(
                "INSERT INTO game_chats VALUES (?, ?) ON CONFLICT DO UPDATE SET since = excluded.since",
                (chat, since),
            )
            self._db.execute(
                """UPDATE game_rounds SET outdated = outdated + 1 WHERE chat = ?
                AND match IN (SELECT match FROM game_matches WHERE active AND stage = 'open')""",
                (chat,),
            )

    def is_on(self, chat: int | None = None) -> bool:
        """In that chat, or in any."""
        sql = f"SELECT 1 FROM game_chats WHERE since IS NOT NULL {'AND chat = ?' if chat else ''} LIMIT 1"
        return bool(self._db.execute(sql, [chat] if chat else []).fetchone())

    def chat_at(self, place: Place) -> Chat | None:
        """Whose game is meant: this chat's, or its forum's only one."""
        select = (
            f"SELECT {CHAT_COLUMNS} FROM chats JOIN game_chats ON game_chats.chat = id WHERE platform = ?"
        )
        found = list(
            map(read_chat, self._db.execute(f"{select} AND chats.chat = ?", (place.platform, place.chat)))
        )
        playing = [each for each in found if self.is_on(each.id)] or found
        meant = [each for each in playing if each.place.thread == place.thread] or playing
        return meant[0] if len(meant) == 1 else None

    def to_offer(self, match: str, topics: Sequence[str], since: float, offered: float) -> list[Chat]:
        """The followers with the game on from before `since`, and no picks message from after `offered`."""
        rows = self._db.execute(
            f"""SELECT {CHAT_COLUMNS} FROM game_chats CROSS JOIN chats ON id = game_chats.chat
            WHERE game_chats.since <= ? AND NOT EXISTS (
                SELECT 1 FROM game_rounds WHERE chat = game_chats.chat AND match = ? AND offered > ?)
            AND EXISTS (SELECT 1 FROM follows
                WHERE chat = game_chats.chat AND +topic IN (SELECT value FROM json_each(?)))""",
            (since, match, offered, json.dumps(topics)),
        )
        return list(map(read_chat, rows))

    def offered(self, chat: int, match: str, message: int, now: float) -> None:
        """A round that was offered before keeps its picks."""
        self._db.execute(
            """INSERT INTO game_rounds (chat, match, message, offered) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET message = excluded.message, offered = excluded.offered, outdated = 0""",
            (chat, match, message, now),
        )

    def get(self, chat: int, match: str) -> Round | None:
        return next(iter(self._select("game_rounds.chat = ? AND match = ?", chat, match)), None)

    def active(self, chat: int) -> list[Round]:
        """In the order that they were offered."""
        return self._select("game_rounds.chat = ? AND active ORDER BY offered", chat)

    def to_score(self, match: str, answers: Answers | None) -> list[Round]:
        """Those that are not yet scored against these answers."""
        return self._select("match = ? AND answers != ?", match, _stored(answers))

    def to_edit(self, platform: str, now: float, every: float) -> list[Round]:
        """Those whose picks message is out of date, the longest untouched first."""
        condition = "outdated AND +platform = ? AND posted != '' AND abs(edited - ?) >= ?"
        return self._select(f"{condition} ORDER BY edited LIMIT 200", platform, now, every)

    def postpone_edit(self, key: int, now: float) -> None:
        with transaction(self._db):
            self._db.execute("UPDATE game_rounds SET edited = ? WHERE id = ?", (now, key))

    def edited(self, shown: Round) -> None:
        """Its message now shows the round as that was read. Any change since is still to be shown."""
        with transaction(self._db):
            sql = "UPDATE game_rounds SET outdated = max(outdated - ?, 0) WHERE id = ?"
            self._db.execute(sql, (shown.outdated, shown.id))

    def lose_message(self, key: int) -> None:
        with transaction(self._db):
            self._db.execute("UPDATE game_rounds SET message = NULL, outdated = 0 WHERE id = ?", (key,))

    def score(self, played: Round, answers: Answers | None, now: float) -> None:
        """Points are never added up and stored: they follow from this row, so none can be counted twice."""
        terms = played.match.terms
        right, total = (answers.right, answers.total) if answers else (None, None)
        points = 0 if right is None else terms.points(right)
        bot_played = right is not None and terms.forecast_pick is not None
        self._db.execute(
            """UPDATE game_rounds SET answers = :answers, told = iif(:answers = '', told, :answers),
                scored = coalesce(scored, iif(coalesce(:right, :total) IS NULL, NULL, :now)),
                right_choice = :right, points = :points, bot_points = :bot_points, total = :total,
                nearest = (SELECT min(abs(guess - :total)) FROM game_picks WHERE round = :id)
            WHERE id = :id""",
            {
                "id": played.id,
                "answers": _stored(answers),
                "now": now,
                "right": right,
                "points": points,
                "bot_points": points * (terms.forecast_pick == right) if bot_played else None,
                "total": total,
            },
        )

    def _select(self, condition: str, *values: object) -> list[Round]:
        rows = self._db.execute(
            f"""SELECT game_rounds.id, since IS NOT NULL, coalesce(posted, ''), outdated, answers, told,
                {MATCH_COLUMNS}, {CHAT_COLUMNS}
            FROM game_rounds CROSS JOIN game_matches USING (match)
            CROSS JOIN game_chats ON game_chats.chat = game_rounds.chat
            CROSS JOIN chats ON chats.id = game_rounds.chat
            LEFT JOIN outgoing_messages ON outgoing_messages.id = message WHERE {condition}""",
            values,
        )
        return [
            Round(
                key,
                read_chat(rest[4:]),
                read_match(rest[:4]),
                bool(on),
                posted,
                outdated,
                _read(answers),
                _read(told),
            )
            for key, on, posted, outdated, answers, told, *rest in rows
        ]
