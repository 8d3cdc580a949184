"""What is known of each followed season, so that a restart neither reads it again nor repeats its news."""

import logging

import msgspec
from sqlite_utils import Database

from core.cricket.match import Value
from core.tournaments.proof import Verdict
from core.tournaments.season import Season
from storage.database import transaction

log = logging.getLogger(__name__)


class KeptSeason(Value, frozen=True, kw_only=True):
    """A season, with what the bot has worked out from watching it."""

    season: Season
    played_before: dict[str, tuple[int, int]] = {}  # noqa: RUF012 - see `core.tournaments.standings`
    verdicts: dict[str, dict[str, Verdict]] = {}  # noqa: RUF012 - as last announced, by group and team id
    judged_at: float = 0  # when the verdicts were last known to be up to date
    announcements: int = 0  # how many there have been, which numbers their alerts


class SeasonStore:
    """The table of seasons."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[KeptSeason]:
        found = []
        for league, body in self._db.execute("SELECT league, body FROM seasons"):
            try:
                found.append(msgspec.msgpack.decode(body, type=KeptSeason))
            except msgspec.DecodeError as error:
                log.warning(
                    "Series %s will be read again, as its stored copy is unreadable: %s", league, error
                )
        return found

    def save(self, kept: KeptSeason) -> None:
        with transaction(self._db):
            row = (kept.season.league, msgspec.msgpack.encode(kept))
            self._db.execute("REPLACE INTO seasons VALUES (?, ?)", row)

    def forget(self, league: str) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM seasons WHERE league = ?", (league,))
