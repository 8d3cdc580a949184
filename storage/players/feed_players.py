"""The players whom the live feed has shown: its names for them, and the sides that they played for."""

from sqlite_utils import Database

from core.cricket.match import Fixture, Player, Team
from storage.database import writing
from storage.players.roster import Profile, Roster


class FeedPlayers:
    """Holds only players with Cricinfo's ids, since another feed's cannot be joined to the register."""

    def __init__(self, db: Database) -> None:
        self._db, self._sql = db, db.conn.execute

    def is_new(self, player: Player, team: Team, fixture: Fixture) -> bool:
        sql = "SELECT 1 FROM feed_players WHERE id = ? AND team = ? AND name = ? AND year >= ?"
        return not self._sql(sql, [player.id, team.id, player.name, fixture.start.year]).fetchone()

    def add(self, fixture: Fixture, players: list[tuple[Player, Team, str | None]]) -> None:
        """Each comes with their side, and their register id if it is known."""
        about = (fixture.international, fixture.women, fixture.start.year)
        with writing(self._db):
            for player, team, person in players:
                row = (player.id, team.id, player.name, player.card_name, team.name, *about)
                self._sql("REPLACE INTO feed_players VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)
                if person:
                    self._sql("INSERT OR IGNORE INTO aliases VALUES (?, ?, 0)", [player.id, person])

    def revision(self) -> int:
        """Rises with every change."""
        return self._sql("SELECT max(number) FROM feed_players").fetchone()[0] or 0

    def roster(self) -> Roster:
        """Matches are counted when Cricsheet publishes them, so each side here has none."""
        roster = Roster()
        sql = """SELECT coalesce(person, id), name, card_name, team, team_name, international, women, year
            FROM feed_players LEFT JOIN aliases USING (id) ORDER BY year, number"""
        for key, name, card_name, team, team_name, international, women, year in self._sql(sql):
            profile = roster.profiles.setdefault(
                key, Profile(card_name or name, bool(women), first_year=year)
            )
            profile.shown, profile.other_names, profile.year = name, (name,), year
            profile.sides[team], profile.lately[team] = 0, year
            roster.team_names[team] = team_name
            if international:
                profile.country = team
                roster.countries.add(team)
        return roster
