"""The prediction game's standings, which are worked out from the picks and the scored rounds."""

import json
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from sqlite_utils import Database

from core.cricket.match import Fixture
from core.game import GUESS_POINTS
from storage.bot.game_matches import read_terms

BOT = ""  # in place of a member's id


class Standing(NamedTuple):
    """A line of a leaderboard. Those level on points share a place."""

    place: int
    user: str
    name: str
    points: int


class Leaderboards:
    """A chat's boards. A member is on one once a pick or guess of theirs has been scored."""

    def __init__(self, db: Database) -> None:
        self._db = db
        # A large group's season is a great many picks, and its members all ask after the same result.
        self._totals = lru_cache(maxsize=12)(self._add_up)

    def refresh(self) -> None:
        """A record was erased."""
        self._totals.cache_clear()

    def latest_competition(self, chat: int) -> tuple[str, Fixture] | None:
        """That of the round last scored: its key, and that round's match."""
        row = self._db.execute(
            """SELECT competition, terms FROM game_rounds CROSS JOIN game_matches USING (match)
            WHERE chat = ? AND coalesce(right_choice, total) IS NOT NULL
            AND EXISTS (SELECT 1 FROM game_picks WHERE round = id) ORDER BY scored DESC, id DESC LIMIT 1""",
            (chat,),
        ).fetchone()
        return (row[0], read_terms(row[1]).fixture) if row else None

    def board(self, chat: int, *, since: float = 0, competition: str | None = None) -> list[Standing]:
        """The bot counts only the rounds in which some member picked."""
        rounds = self._db.execute(
            """SELECT id, answers,
                (SELECT bot_points FROM game_picks WHERE round = id AND choice IS NOT NULL LIMIT 1)
            FROM game_rounds CROSS JOIN game_matches USING (match)
            WHERE chat = ? AND scored >= ? AND competition = coalesce(?, competition)""",
            (chat, since, competition),
        ).fetchall()
        return self._totals(tuple(rounds))

    def _add_up(self, rounds: tuple[tuple[int, str, int | None], ...]) -> list[Standing]:
        totals = self._db.execute(
            """SELECT user, name, earned FROM (
                SELECT player, sum(iif(choice = right_choice, points, 0)
                    + iif(abs(guess - total) = nearest, ?, 0)) AS earned
                FROM game_rounds CROSS JOIN game_picks ON round = id
                WHERE id IN (SELECT value FROM json_each(?))
                AND coalesce(choice + right_choice, guess + total) IS NOT NULL GROUP BY player)
            CROSS JOIN game_players ON id = player ORDER BY id""",
            (GUESS_POINTS, json.dumps([key for key, _, _ in rounds])),
        ).fetchall()
        if bot_points := [points for _, _, points in rounds if points is not None]:
            totals.append((BOT, "", sum(bot_points)))
        board: list[Standing] = []
        for _, level in groupby(sorted(totals, key=lambda each: -each[2]), lambda each: each[2]):
            board += [Standing(len(board) + 1, *each) for each in level]
        return board

    def streak(self, chat: int, user: str) -> int:
        """Their latest right picks in a row. A match that they missed, or that nobody won, is passed over."""
        rows = self._db.execute(
            """SELECT choice = right_choice FROM game_picks CROSS JOIN game_rounds ON id = round
            WHERE player = (SELECT id FROM game_players WHERE user = ? AND chat = ?)
            AND choice + right_choice IS NOT NULL ORDER BY scored DESC, id DESC""",
            (user, chat),
        ).fetchall()
        return len(list(takewhile(lambda row: row[0], rows)))
