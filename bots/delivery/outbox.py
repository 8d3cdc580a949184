"""Committing a match's state and alerts together, and waking the couriers."""

import secrets
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from itertools import chain

import msgspec
from msgspec.structs import replace

from bots.chat import Message
from bots.delivery.courier import Courier
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.planner import Envelope
from bots.delivery.remarks import RemarkSource, no_remarks, with_remarks
from bots.delivery.reminders import Reminder
from bots.wording.events import by_ball, describe, in_every_language, struck_out
from core.clock import Clock
from core.cricket.match import Fixture, Lineups, Phase, Player, Update
from core.cricket.scorecard import with_substitutes
from core.engine.events import Change, Event
from core.engine.facts.match import Postponed
from core.engine.facts.play import Arrival
from core.engine.rules.finish import tells_of_close_finish
from core.engine.state import MatchState
from core.errors import StorageError
from core.identity.players import CRICINFO, People
from core.identity.topics import THRILLERS, counts_for_thrillers, has_impact_players, topics_of
from core.tracker.journal import ListCheckpoint, Saved
from core.tracker.live_scores import MatchFilter
from storage.bot.alerts import Content, NewAlert
from storage.bot.chats import NEWS, OPERATOR, PLAYER, Chat, Follow
from storage.bot.place import Place
from storage.bot.store import Store


class Outbox:
    """The tracker's journal: it stores each state with its alerts, then wakes the couriers."""

    def __init__(self, store: Store, clock: Clock, people: People, monitor: DeliveryMonitor) -> None:
        self._store = store
        self._clock = clock
        self._monitor = monitor
        self._people = people
        self.couriers: dict[str, Courier] = {}
        self.remarks: RemarkSource | None = None

    def has_follows(self) -> bool:
        store = self._store
        return store.chats.anyone_follows_a() or store.cards.exist() or store.game_matches.has_picks()

    def follows_players(self) -> bool:
        return self._store.chats.anyone_follows_a(PLAYER)

    def is_followed(self, fixture: Fixture, lineups: Lineups) -> bool:
        store = self._store
        topics = (*topics_of(fixture), THRILLERS) if counts_for_thrillers(fixture) else topics_of(fixture)
        if store.chats.anyone_follows(topics) or store.cards.exist(fixture.id):
            return True
        if store.game_matches.has_picks(fixture.id):  # they are scored even if the chat has unfollowed
            return True
        if not self.follows_players():
            return False
        if lineups and has_impact_players(fixture):  # anyone may come on, even for a side that is new to him
            return True
        # A substitute is on no team sheet, so a match matters to the followers of both sides' whole squads.
        people = [each for team in fixture.teams for each in self._people.squad(team)]
        for team in (each for each in fixture.teams if each.id in lineups):
            side = lineups[team.id]
            people += chain.from_iterable(map(_followed_as, side, self._people.identify_side(side, team)))
        return store.chats.anyone_follows([PLAYER + each for each in people])

    def match_filter(self, topics: Sequence[str], *, squads: bool = False) -> MatchFilter:
        """Passes the matches on any of these topics. With `squads`, a player need not be in the line-ups."""
        wanted = set(topics)
        people = {each.removeprefix(PLAYER) for each in topics if each.startswith(PLAYER)}
        if not people:
            return lambda fixture, _: not wanted.isdisjoint(topics_of(fixture))
        may_be = self._people.may_be(people)

        def passes(fixture: Fixture, lineups: Lineups) -> bool:
            if squads and any(not people.isdisjoint(self._people.squad(team)) for team in fixture.teams):
                return True
            likely = {team: tuple(filter(may_be, side)) for team, side in lineups.items()}
            return not wanted.isdisjoint((*topics_of(fixture), *self.player_topics(fixture, likely)))

        return passes

    def player_topics(
        self, fixture: Fixture, lineups: Lineups, only: Container[str] | None = None
    ) -> list[str]:
        """The topics of the players in the two sides, or `only` of those with these ids from the feed."""
        return [
            PLAYER + key
            for team in fixture.teams
            for player in lineups.get(team.id, ())
            if only is None or player.id in only
            for key in _followed_as(player, self._people.identify(player, team))
        ]

    def wants_result(self, fixture: Fixture) -> bool:
        return self.is_followed(fixture, {})

    def load_checkpoint(self) -> ListCheckpoint | None:
        return self._store.states.checkpoint()

    def save_checkpoint(self, checkpoint: ListCheckpoint | None) -> None:
        self._store.states.save_checkpoint(checkpoint)

    def load(self, match: str) -> Saved | None:
        return self._store.states.as_of(match)

    def unfinished(self) -> list[Saved]:
        return self._store.states.unfinished()

    def commit(self, state: MatchState, events: Sequence[Event], *, late: bool) -> None:
        now, added = self._clock.now(), []
        try:
            with self._store.transaction():
                self._store.states.save(state, now)
                for ball in by_ball(events):
                    alerts = [alert for event in ball for alert in self._alerts(state, event, late)]
                    added += self._store.alerts.add(alerts, now)
        except StorageError as error:
            self._monitor.report("storage", str(error))
            raise
        self._announce(added, now)
        self._monitor.report("storage", None)

    def _alerts(self, state: MatchState, event: Event, late: bool) -> Iterator[NewAlert]:
        fixture, fact = state.fixture, event.fact
        topics = () if isinstance(fact, Arrival) else topics_of(fixture)
        if tells_of_close_finish(event, state) and counts_for_thrillers(fixture):
            topics += (THRILLERS,)
        if fact.players:
            sides = with_substitutes(fixture, state.lineups, state.card)
            topics += tuple(self.player_topics(fixture, sides, {each.id for each in fact.players}))
        previous = self._store.alerts.latest_content(event.key) if event.change is not Change.RAISE else None
        stands = event.change is not Change.RETRACT
        remarks = self.remarks.on_event(state, event) if self.remarks and stands else no_remarks
        content = in_every_language(
            lambda: with_remarks(
                replace(describe(event, fixture), late=late, scored_at=event.scored_at), remarks
            )
        )
        if (
            previous
            and event.change is Change.AMEND
            and (previous.lines, previous.joined) == (content.lines, content.joined)
        ):
            return
        yield NewAlert(event.key, event.revision, event.change, content, topics)
        if isinstance(fact, Postponed):
            yield from Reminder(self._store.alerts, fixture).struck_out()
        if previous and event.change is Change.RETRACT:
            withdrawn = in_every_language(partial(struck_out, previous, event, fixture))
            yield NewAlert(event.key, event.revision, Change.AMEND, withdrawn, topics)

    def remind(self, listed: Sequence[Update]) -> None:
        """Raise or correct the reminder of each followed match that is to come."""
        now = self._clock.now()
        for fixture in (each.fixture for each in listed if each.status.phase is Phase.COMING):
            if self.is_followed(fixture, {}):
                self.raise_together(Reminder(self._store.alerts, fixture).due(now, self.remarks))

    def raise_together(self, alerts: Sequence[NewAlert]) -> None:
        """A chat gets those that it is owed as one message. Repeats are dropped."""
        if alerts:
            now = self._clock.now()
            self._announce(self._store.alerts.add(alerts, now), now)

    def post(self, chat: Chat, message: Message, thread: tuple[str, str] | None = None) -> int:
        """Store a message for one chat, which no delay holds back, and return its id.

        Call it inside the transaction that records why it is owed. `thread` is a match and its title.
        """
        now = self._clock.now()
        envelope = msgspec.msgpack.encode(Envelope(message, secrets.token_hex(12), now, thread=thread))
        outgoing = self._store.outgoing.add(chat.id, [], envelope, 0, now)
        self.couriers[chat.place.platform].recheck(chat.id)
        return outgoing.id

    def tell_operator(self, place: Place, text: str) -> None:
        self._store.chats.follow_alone(place, Follow(OPERATOR, ""))
        content = Content((text,), sound=True, urgent=True, for_operator=True)
        self._raise(f"{OPERATOR}:{self._clock.now()}:{text}", content, (OPERATOR,))

    def announce_news(self, key: str, word: Callable[[], Sequence[str]]) -> None:
        """Tell the chats that follow the news, without sound. A repeat of the key is dropped."""
        self._raise(f"{NEWS}:{key}", in_every_language(lambda: Content(tuple(word()))), (NEWS,))

    def _raise(self, key: str, content: Content, topics: tuple[str, ...]) -> None:
        self.raise_together([NewAlert(key, 1, Change.RAISE, content, topics)])

    def _announce(self, alerts: list[NewAlert], now: float) -> None:
        for courier in self.couriers.values() if alerts else ():
            courier.announce(alerts, now)


def _followed_as(player: Player, identified: str | None) -> list[str]:
    person = identified or player.id
    # Whoever was followed as a debutant, before the register had them, is followed by the feed's id.
    return [person, player.id] if person != player.id and player.id.startswith(CRICINFO) else [person]
