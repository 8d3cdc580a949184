"""The daily digest: when each chat's falls due, and what goes in it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo

from bots.delivery.outbox import Outbox
from bots.tournaments.seasons import Seasons, side_topics
from bots.wording import week as words
from bots.wording.language import in_language
from core.clock import Clock
from core.cricket.match import Phase, Update
from core.engine.events import Change
from core.errors import FeedError
from core.identity.topics import series_topic, topics_of
from core.tournaments.season import RECENT, latest_end
from core.tournaments.table import moves
from core.tracker.live_scores import LiveScores
from storage.bot.alerts import NewAlert
from storage.bot.chats import PLAYER, Chat
from storage.bot.digests import Digest
from storage.bot.store import Store

LATEST_SECONDS = 12 * 3600  # after a longer outage, that day's digest is left out
FEED_WAIT_SECONDS = 1800  # for a feed that is down, before going by what is already known
RESULTS_SECONDS = 30 * 3600  # a day, and more for a match that ran late; none is told twice
_AT_ONCE = 25


def moment_on(day: date, minute: int, zone: tzinfo) -> float:
    """A time that the clocks skip comes an hour later, and one that they repeat comes the first time."""
    return datetime.combine(day, time(*divmod(minute, 60)), zone).timestamp()


def next_day(digest: Digest, zone: tzinfo, now: float) -> date:
    """The day of the digest that is owed now or, if none is, of the next."""
    today = datetime.fromtimestamp(now, zone).date()
    # A last day far ahead was recorded while the system clock was wrong.
    last = digest.last_day if (digest.last_day - today).days <= 1 else date.min
    earliest = max(min(digest.since, now), now - LATEST_SECONDS)
    days = (today + timedelta(days) for days in range(-1, 4))
    return next(day for day in days if day > last and moment_on(day, digest.minute, zone) >= earliest)


class DailyDigests:
    """Raises each digest as an alert that only its chat is owed, so the outbox applies any delay or mute."""

    def __init__(
        self, seasons: Seasons, scores: LiveScores, store: Store, outbox: Outbox, clock: Clock
    ) -> None:
        self._seasons, self._scores, self._store, self._outbox = seasons, scores, store, outbox
        self._clock = clock

    async def send_due(self) -> None:
        while batch := self._store.digests.due(self._clock.now(), _AT_ONCE):
            owed = [each for each in batch if self._is_owed(each)]
            is_informed = await self._read_up(owed)
            now, matches = self._clock.now(), self._seasons.matches()
            for digest in owed:
                # A chat may have changed its mind during the wait.
                if self._store.digests.get(digest.chat) == digest and (
                    chat := self._store.chats.get(digest.chat)
                ):
                    day = next_day(digest, chat.preferences.tz, now)
                    late = now - moment_on(day, digest.minute, chat.preferences.tz)
                    if not is_informed and 0 <= late < FEED_WAIT_SECONDS:
                        return
                    if late >= 0:
                        self._send(digest, chat, day, matches)
            await asyncio.sleep(0)

    def _is_owed(self, digest: Digest) -> bool:
        """If not, it is put back until its time."""
        chat, now = self._store.chats.get(digest.chat), self._clock.now()
        assert chat  # a digest is deleted with its chat
        due = moment_on(next_day(digest, chat.preferences.tz, now), digest.minute, chat.preferences.tz)
        if due > now:
            self._store.digests.save(digest, due)
        return due <= now

    async def _read_up(self, owed: Sequence[Digest]) -> bool:
        """Refresh all that these digests draw on, and say whether the feed answered."""
        topics = {each.topic for digest in owed for each in self._store.chats.follows(digest.chat)}
        if not topics:
            return True
        with suppress(FeedError):
            await self._scores.matches()
        recent = await self._seasons.refreshed(RECENT)
        await asyncio.gather(*map(self._seasons.refreshed, self._leagues(topics)))
        return recent.has_every_day and not recent.failing and self._scores.list_age is not None

    def _leagues(self, topics: set[str]) -> list[str]:
        return self._seasons.leagues_on(topics, within=7 * 86_400)

    def _send(self, digest: Digest, chat: Chat, day: date, matches: Sequence[Update]) -> None:
        now, zone = self._clock.now(), chat.preferences.tz
        topics = {each.topic for each in self._store.chats.follows(chat.id)}
        over = [
            each
            for each in matches
            if each.status.phase is Phase.OVER and now - latest_end(each.fixture) < RESULTS_SECONDS
        ]
        muted = {each.id for each in chat.preferences.matches_muted_at(now)}
        heard = [each for each in matches if each.fixture.id not in muted]
        new = [each for each in over if _told_as(each) not in digest.told and each.fixture.id not in muted]
        results = [each for each in new if self._is_followed(each, topics)]
        today = [each for each in heard if _is_on(each, now, zone) and self._is_followed(each, topics)]
        tables = list(self._moves(topics, {each.fixture.id for each in new}, muted))
        if results or today or tables:
            with in_language(chat.preferences.language):
                content = words.digest(day, results, today, tables, zone)
            key = f"{digest.topic}:{day}"  # so that a crash before the next line cannot repeat it
            self._outbox.raise_together([NewAlert(key, 1, Change.RAISE, content, (digest.topic,))])
        self._store.digests.save(digest._replace(last_day=day, told=frozenset(map(_told_as, over))))

    def _is_followed(self, match: Update, topics: set[str]) -> bool:
        if not topics.isdisjoint(topics_of(match.fixture)):
            return True
        saved = any(each.startswith(PLAYER) for each in topics) and self._store.states.as_of(match.fixture.id)
        players = self._outbox.player_topics(match.fixture, saved.state.lineups) if saved else []
        return not topics.isdisjoint(players)

    def _moves(self, topics: set[str], new: set[str], muted: set[str]) -> Iterator[words.TableMoves]:
        """Of the followed sides that played or moved, and of any that moved in a followed competition."""
        for season in map(self._seasons.season, self._leagues(topics)):
            ids = {each.fixture.id for each in season.matches}
            after, competition = self._seasons.table(season, muted & ids), season.competition
            if not (new & ids and competition and after and after.points):
                continue
            own = []
            for each in moves(self._seasons.table(season, (new | muted) & ids) or after, after):
                moved = each.was != each.now
                ours = topics.intersection(side_topics(each.row.team, after.format))
                if (ours and (moved or each.has_played)) or (moved and series_topic(competition) in topics):
                    own.append(each)
            if own:
                yield words.TableMoves(competition, own)


def _told_as(match: Update) -> str:
    """A match that was told as postponed still has its result to tell."""
    result = match.status.result
    return f"{match.fixture.id}:postponed" if result and result.postponed else match.fixture.id


def _is_on(match: Update, now: float, zone: tzinfo) -> bool:
    """Whether it is in play, or starts on the chat's present day."""
    today, fixture = datetime.fromtimestamp(now, zone).date(), match.fixture
    if match.status.phase is Phase.LIVE:
        return now - latest_end(fixture) < RESULTS_SECONDS
    return match.status.phase is Phase.COMING and fixture.start.astimezone(zone).date() == today
