"""The members who play the prediction game, and their picks and guesses."""

from collections import Counter
from typing import NamedTuple

from sqlite_utils import Database

from storage.bot.game_rounds import Round
from storage.bot.place import Place
from storage.database import erasing, transaction


class Entry(NamedTuple):
    """What one member has entered for a round."""

    choice: int | None = None
    guess: int | None = None


class Calls(NamedTuple):
    """How a scored round went."""

    picks: int
    guesses: int
    right: list[str]  # the names of those who picked right
    nearest: list[tuple[str, int]]  # the names with the nearest guesses, and those


class GamePicks:
    """The tables of players and picks. Of a player, only the platform's id and a name are stored."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def enter(self, played: Round, user: str, name: str, entry: Entry) -> None:
        """A part of the entry that is None stays as it was."""
        with transaction(self._db):
            ((player,),) = self._db.execute(
                """INSERT INTO game_players (chat, user, name) VALUES (?, ?, ?)
                ON CONFLICT DO UPDATE SET name = excluded.name RETURNING id""",
                (played.chat.id, user, name),
            ).fetchall()
            self._db.execute(
                """INSERT INTO game_picks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
                SET choice = coalesce(excluded.choice, choice), guess = coalesce(excluded.guess, guess)""",
                (played.id, player, *entry),
            )
            if entry.choice is not None:
                self._db.execute("UPDATE game_rounds SET outdated = outdated + 1 WHERE id = ?", (played.id,))

    def entry(self, played: Round, user: str) -> Entry:
        row = self._db.execute(
            """SELECT choice, guess FROM game_picks
            WHERE round = ? AND player = (SELECT id FROM game_players WHERE user = ? AND chat = ?)""",
            (played.id, user, played.chat.id),
        ).fetchone()
        return Entry(*row or ())

    def split(self, played: Round | None) -> Counter[int]:
        """How many have picked each choice."""
        sql = "SELECT choice, count(*) FROM game_picks WHERE round = ? AND choice IS NOT NULL GROUP BY choice"
        return Counter(dict(self._db.execute(sql, (played.id,)).fetchall()) if played else {})

    def calls(self, played: Round) -> Calls:
        rows = self._db.execute(
            """SELECT name, choice = right_choice, abs(guess - total) = nearest, choice, guess
            FROM game_rounds CROSS JOIN game_picks ON round = game_rounds.id
            CROSS JOIN game_players ON game_players.id = player WHERE game_rounds.id = ? ORDER BY player""",
            (played.id,),
        ).fetchall()
        return Calls(
            picks=sum(choice is not None for *_, choice, _ in rows),
            guesses=sum(guess is not None for *_, guess in rows),
            right=[name for name, is_right, *_ in rows if is_right],
            nearest=[(name, guess) for name, _, is_nearest, _, guess in rows if is_nearest],
        )

    def erase(self, place: Place, user: str, *, everywhere: bool = False) -> bool:
        """Delete a member's record in a chat and its topics, or on its platform. Say if they had one."""
        theirs = """SELECT game_players.id FROM game_players CROSS JOIN chats ON chats.id = game_players.chat
            WHERE user = :user AND platform = :platform AND (:everywhere OR chats.chat = :chat)"""
        names = {"user": user, "platform": place.platform, "chat": place.chat, "everywhere": everywhere}
        with erasing(self._db):
            self._db.execute(
                f"""UPDATE game_rounds SET outdated = outdated + 1 WHERE message IS NOT NULL
                AND id IN (SELECT round FROM game_picks WHERE player IN ({theirs}) AND choice IS NOT NULL)""",
                names,
            )
            return bool(self._db.execute(f"DELETE FROM game_players WHERE id IN ({theirs})", names).rowcount)
