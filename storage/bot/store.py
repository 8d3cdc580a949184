"""The bot's database as one object, and its housekeeping."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec.structs import replace

from storage.bot.alerts import Alerts
from storage.bot.cards import Cards
from storage.bot.chats import MATCH, Chat, Chats, Follow
from storage.bot.digests import Digests
from storage.bot.game_matches import GameMatches
from storage.bot.game_picks import GamePicks
from storage.bot.game_rounds import GameRounds
from storage.bot.leaderboards import Leaderboards
from storage.bot.outgoing import OutgoingMessages
from storage.bot.owners import Owners
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from storage.bot.schema import open_bot_database
from storage.bot.seasons import SeasonStore
from storage.bot.sightings import SightingStore
from storage.bot.states import States
from storage.database import transaction

_DAY = 86_400
KEEP_SENT = _DAY
KEEP_OWED = 14 * _DAY


class Store:
    """The tables of wicketbot.db, and the changes that span several of them."""

    def __init__(self, home: Path) -> None:
        self._db = open_bot_database(home)
        self.chats = Chats(self._db)
        self.alerts = Alerts(self._db)
        self.outgoing = OutgoingMessages(self._db)
        self.states = States(self._db)
        self.sightings = SightingStore(self._db)
        self.cards = Cards(self._db)
        self.owners = Owners(self._db)
        self.seasons = SeasonStore(self._db)
        self.digests = Digests(self._db)
        self.game_matches = GameMatches(self._db)
        self.game_rounds = GameRounds(self._db)
        self.game_picks = GamePicks(self._db)
        self.leaderboards = Leaderboards(self._db)

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._db)

    def follow(self, place: Place, follow: Follow, now: float) -> Chat:
        """Start a follow. A chat with a delay is also owed the alerts that its stream has yet to show."""
        with self.transaction():
            chat = self.chats.ensure(place)
            seen = self.alerts.last_seen(follow.topic, now - chat.preferences.delay, now)
            self.chats.follow(place, follow, max(seen, self.outgoing.last_alert(chat.id)))
        return chat

    def set_preferences(self, chat: Chat, preferences: Preferences) -> None:
        with self.transaction():
            self._pass_over_unwanted(chat)
            self.chats.set_preferences(chat.id, preferences)

    def set_preset(self, place: Place, follow: Follow) -> None:
        """Give a follow that the chat already has another preset, or none."""
        with self.transaction():
            chat = self.chats.ensure(place)
            self._pass_over_unwanted(chat)
            self.chats.set_preset(chat.id, follow)

    def _pass_over_unwanted(self, chat: Chat) -> None:
        """Alerts that the chat's old choices passed over must not fall due under its new ones."""
        # A mute goes by the time of each alert, so it needs no such care.
        unmuted = chat._replace(preferences=replace(chat.preferences, muted_until=0, muted_matches=()))
        owed, last_seen = self.alerts.unserved(unmuted)
        self.alerts.mark_served(chat.id, owed[0].id - 1 if owed else last_seen)

    def forget_servers_left(self, platform: str, has_left: Callable[[str], bool]) -> None:
        """Forget the chats of each server that the bot is no longer in."""
        with self.transaction():
            for server in filter(has_left, self.chats.servers(platform)):
                for chat in self.chats.on_server(platform, server):
                    if not self.owners.is_unproven(chat.id):
                        self.chats.forget(chat.place)

    def stop_syncing(self) -> None:
        """Commit without waiting for the disk. Only for a folder that is thrown away: a crash may ruin it."""
        self._db.execute("PRAGMA synchronous = OFF")

    def try_writing(self) -> None:
        with self.transaction():
            self._db.execute("PRAGMA user_version = 0")

    def close(self) -> None:
        self._db.close()

    def prune(self, now: float) -> Iterator[None]:
        """Delete what is no longer needed, pausing after each small batch."""
        names = {"sent": now - KEEP_SENT, "owed": now - KEEP_OWED, "match": MATCH}
        # A postponed match may be listed again, so its follows last until it is gone.
        ended = """SELECT match FROM states GROUP BY match HAVING max(at) < :sent AND max(finished)
            AND NOT EXISTS (SELECT 1 FROM alerts WHERE key = match || ':0:status:postponed:1')"""
        gone = "SELECT match FROM states GROUP BY match HAVING max(at) < :owed"
        for statement in (
            """DELETE FROM outgoing_messages WHERE id IN (SELECT id FROM outgoing_messages
                WHERE created < :sent AND (created < :owed OR content IS NULL
                    AND NOT EXISTS (SELECT 1 FROM game_rounds WHERE message = outgoing_messages.id))
                LIMIT 200)""",
            "DELETE FROM alerts WHERE id IN (SELECT id FROM alerts WHERE created < :owed LIMIT 200)",
            # A follow of one match ends once the chat has had that match's last alert.
            f"""DELETE FROM follows WHERE (topic, chat) IN (
                SELECT topic, follows.chat FROM follows JOIN chats ON id = follows.chat
                WHERE topic IN (SELECT :match || match FROM ({ended} UNION {gone})) AND NOT EXISTS (
                    SELECT 1 FROM alert_topics WHERE topic = follows.topic AND alert > max(since, served))
                AND NOT EXISTS (SELECT 1 FROM outgoing_messages WHERE chat = chats.id AND content IS NOT NULL)
                LIMIT 1000)""",
            f"DELETE FROM threads WHERE match IN ({gone})",
            f"DELETE FROM cards WHERE match IN ({gone})",
            f"""DELETE FROM states WHERE id IN (SELECT id FROM states AS old WHERE match IN ({gone})
                OR (at < :sent AND id < (SELECT max(id) FROM states WHERE match = old.match)) LIMIT 100)""",
        ):
            deleted = True
            while deleted:
                with self.transaction():
                    deleted = self._db.execute(statement, names).rowcount > 0
                yield
