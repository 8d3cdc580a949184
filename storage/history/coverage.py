"""Which matches the history lacks. A career is whole only where none can be missing."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from sqlite_utils import Database

from core.cricket.match import Phase, Team, Update
from core.identity.scopes import has_records, scopes_of
from storage.database import writing

# The leagues that Cricsheet covers in full, with the number of matches in which there was play each year.
SEASONS = {
    "ipl:t20": dict(
        enumerate((58, 57, 60, 73, 74, 76, 60, 59, 60, 59, 60, 60, 60, 60, 74, 74, 71, 74), 2008)
    ),
    "wpl:t20": {2023: 22, 2024: 22, 2025: 22},
}
SEASONS_THROUGH = date(2025, 12, 31)
# A player keeps to one side for a season, so a newer hole matters only to the sides that played in it.
SEASON = timedelta(days=70)
MAX_TRIES = 8
ARCHIVE_THROUGH, SYNCED_ON, BROKEN_ON = "archive through", "synced on", "broken on"
RATED_ON = "rated on"  # the day of the last sync that the ratings have taken in
REGISTER_ON = "register on"
_DAY = timedelta(days=1)


class Coverage:
    """What is known of the matches that have been played, held or not."""

    def __init__(self, db: Database) -> None:
        self._db, self._sql = db, db.conn.execute

    def noted(self, name: str) -> date | None:
        row = self._sql("SELECT day FROM notes WHERE name = ?", [name]).fetchone()
        return date.fromisoformat(row[0]) if row else None

    def note(self, name: str, day: date | None) -> None:
        with writing(self._db):
            self._sql("DELETE FROM notes WHERE name = ?", [name])
            if day:
                self._sql("INSERT INTO notes VALUES (?, ?)", [name, day.isoformat()])

    def leagues_through(self) -> date:
        """The day up to which Cricsheet alone accounts for the leagues that it covers in full."""
        return max(SEASONS_THROUGH, self.noted(ARCHIVE_THROUGH) or date.min)

    def take_list(self, day: date, entries: Iterable[Update], today: date, *, complete: bool = True) -> None:
        """Remember which matches a day's list names. Unless it is `complete`, the day stays unread."""
        with writing(self._db):
            if complete:
                self._sql("REPLACE INTO lists VALUES (?, ?)", [day.isoformat(), today.isoformat()])
                self._sql("DELETE FROM listed WHERE list = ? AND NOT begun", [day.isoformat()])  # if put off
            for entry in entries:
                fixture, status = entry.fixture, entry.status
                begun = bool(status.winner) or any(each.balls or each.runs for each in entry.scores)
                if status.phase is Phase.OVER and not begun:
                    self._sql("DELETE FROM listed WHERE match = ? AND NOT begun", [fixture.id])
                    continue
                about = (day.isoformat(), fixture.start.astimezone(UTC).isoformat())
                for scope in filter(has_records, scopes_of(fixture)):
                    self._sql(
                        """INSERT INTO listed VALUES (?, ?, ?, ?, ?, ?, ?, 0)
                        ON CONFLICT DO UPDATE
                        SET begun = max(begun, excluded.begun), start = excluded.start""",
                        (fixture.id, scope.id, *about, *(team.id for team in fixture.teams), begun),
                    )

    def wanted(self) -> dict[str, date]:
        """The listed matches that are not held whole and are still worth asking for, with their lists."""
        sql = """SELECT match, list FROM listed WHERE begun AND tries < ?
            AND NOT EXISTS (SELECT 1 FROM matches WHERE match = listed.match AND whole)"""
        return {match: date.fromisoformat(day) for match, day in self._sql(sql, [MAX_TRIES])}

    def holds(self, match: str) -> bool:
        return bool(self._sql("SELECT 1 FROM matches WHERE match = ? AND whole", [match]).fetchone())

    def tried(self, match: str) -> None:
        with writing(self._db):
            self._sql("UPDATE listed SET tries = tries + 1 WHERE match = ?", [match])

    def days_to_read(self, first: date, today: date) -> list[date]:
        """From tomorrow back to `first`: the days whose lists are unread, or may have changed."""
        settled = {day for (day,) in self._sql("SELECT day FROM lists WHERE read_on > date(day, '+1 day')")}
        days = (today + _DAY * (1 - back) for back in range((today - first).days + 2))
        waiting = set(self.wanted().values())
        return [day for day in days if day in waiting or day.isoformat() not in settled]

    def none_missing(self, scope: str, after: date, start: datetime, match: str, team: Team | None) -> bool:
        """Whether all of the scope's matches (that team's, if given) since `after` are held whole."""
        since, until = after.isoformat(), start.astimezone(UTC)
        sql = "SELECT count(*) FROM lists WHERE day > ? AND day < ? AND read_on >= day"
        if self._sql(sql, [since, until.date().isoformat()]).fetchone()[0] < (until.date() - after).days - 1:
            return False
        # A day at the ground can begin on the evening before in UTC.
        earliest = f"{since}T19"
        holes = self._sql(
            """SELECT start, team1, team2 FROM listed
            WHERE scope = :scope AND start >= :earliest AND start < :until AND match != :match
                AND NOT EXISTS (SELECT 1 FROM all_matches WHERE match = listed.match AND whole)
            UNION ALL SELECT start, team1, team2 FROM all_matches
            WHERE scope = :scope AND NOT whole
                AND last_day > :since AND start < :until AND match != :match""",
            {
                "scope": scope,
                "since": since,
                "earliest": earliest,
                "until": until.isoformat(),
                "match": match,
            },
        )
        moved = (until - SEASON).isoformat() if ":" in scope else ""  # only between clubs
        return not any(not team or team.id in sides or began < moved for began, *sides in holes)

    def league_is_whole(
        self, scope: str, start: datetime, match: str, team: Team | None, title: str = ""
    ) -> bool:
        """Whether the history holds all of a competition before that match."""
        if not (seasons := SEASONS.get(scope)):
            return False
        sql = """SELECT cast(day AS INTEGER), count(*), sum(day <= ? AND match != ?) FROM all_days
            WHERE scope = ? AND whole GROUP BY 1"""
        rows = self._sql(sql, [start.date().isoformat(), match, scope])
        held = {year: (count, earlier) for year, count, earlier in rows}
        for year, known in seasons.items():
            count, earlier = held.get(year, (0, 0))
            in_step = year == start.year and title == f"Match {earlier + 1}"
            if year <= start.year and count != known and not in_step:
                return False
        return self.none_missing(scope, self.leagues_through(), start, match, team)
