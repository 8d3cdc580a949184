"""Telling the directory of players about the imported matches that its shipped file does not cover."""

from sqlite_utils import Database

from storage.history.log import CRICSHEET, Log, match_file
from storage.players import PlayerDirectory, sources
from storage.players.packing import shipped, shipped_edition
from storage.players.roster import Roster

_SOURCE = "matches"


class ImportedPlayers:
    """Counts the matches since the shipped file's last, and any earlier ones with players that it lacks."""

    def __init__(self, db: Database, log: Log, directory: PlayerDirectory) -> None:
        self._sql, self._log, self._directory = db.conn.execute, log, directory

    def update(self) -> None:
        """Count them afresh, if the history has changed."""
        (latest,) = self._sql("SELECT max(id) FROM log WHERE source = ?", [CRICSHEET]).fetchone()
        if latest:
            (viewed,) = self._sql("SELECT count(*) FROM matches").fetchone()
            self._directory.update(_SOURCE, f"{shipped_edition()} {latest} {viewed}", self._count)

    def update_after_upgrade(self) -> None:
        if not self._directory.basis(_SOURCE).startswith(shipped_edition()):
            self.update()

    def _count(self) -> Roster:
        known = shipped().roster
        played = {key for key, profile in known.profiles.items() if profile.sides}
        strangers = {player for (player,) in self._sql("SELECT DISTINCT player FROM figures")} - played
        sql = "SELECT match FROM figures WHERE player = ?"
        theirs = {match for player in strangers for (match,) in self._sql(sql, [player])}
        files = (
            match_file(match, body)
            for day, match in self._log.days()
            if (day > known.through.isoformat() or match in theirs)
            and (body := self._log.cricsheet_copy(match))
        )
        return sources.from_matches(map(sources.without_balls, files), known, strangers)
