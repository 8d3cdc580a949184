"""The ledger of what has been said about a match, which turns the rules' claims into revisions."""

from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from core.cricket.match import Score, Value
from core.engine.events import Change, Event
from core.engine.facts.fact import Fact
from core.engine.facts.play import Wicket

# A dismissal that moves by more balls than this, with the batter facing on, is a second dismissal.
_RENUMBERING = 2


class Ledger(Value, frozen=True):
    """Every event raised so far in a match, so that none is raised twice."""

    events: dict[str, Event] = {}  # noqa: RUF012 - the latest revision of each key
    # A wicket first seen in the total keeps that key once a ball names the batter.
    aliases: dict[str, str] = {}  # noqa: RUF012
    routine: tuple[str, ...] = ()  # the keys of plain scores and arrivals, which `without_routine` drops

    def standing(self) -> Iterator[Event]:
        return (each for each in self.events.values() if each.change is not Change.RETRACT)

    def without_routine(self, before: int) -> "Ledger":
        """Forget plain scores and arrivals too old to be raised again, so that a long match stays light."""
        old = {key for key in self.routine if self.events[key].at < before}
        events = self.events.copy()
        for key in old:
            del events[key]
        return Ledger(events, self.aliases, tuple(key for key in self.routine if key not in old))


class Claims:
    """What the rules hold to be true in one step. Rules may repeat themselves: only changes become events."""

    def __init__(self, match: str, ledger: Ledger) -> None:
        self._match = match
        self._ledger = ledger
        self._claimed: dict[str, Event] = {}
        self._withdrawn: dict[str, tuple[int, Score | None]] = {}

    def key(self, innings: int, fact: type[Fact], *parts: str | int) -> str:
        return ":".join((self._match, str(innings), fact.kind, *map(str, parts)))

    def standing(self, key: str) -> Event | None:
        event = self._claimed.get(key) or self._ledger.events.get(key)
        return event if event and event.change is not Change.RETRACT and key not in self._withdrawn else None

    def claimed(self) -> list[Event]:
        """What has been claimed in this step, in the order of play."""
        return sorted(self._claimed.values(), key=attrgetter("at"))

    def before(self, event: Event) -> Iterator[Event]:
        """The other events that stand, up to that one's ball."""
        standing = map(self.standing, (self._ledger.events | self._claimed).keys() - {event.key})
        return (each for each in standing if each and each.at <= event.at)

    def claim(self, key: str, at: int, fact: Fact, score: Score | None) -> None:
        self._withdrawn.pop(key, None)
        self._claimed[key] = Event(key, at, fact, score)

    def withdraw(self, key: str, at: int, score: Score | None) -> None:
        self._claimed.pop(key, None)
        self._withdrawn[key] = (at, score)

    def withdraw_with(self, lead: str, kind: type[Fact]) -> None:
        """If `lead` is being withdrawn, so is its innings' every fact of that kind, straight after it."""
        if lead in self._withdrawn and (told := self._ledger.events.get(lead)) and told.score:
            at, score = self._withdrawn.pop(lead)
            for each in (told, *self._ledger.standing()):
                if isinstance(each.fact, kind) and each.score and each.score.innings == told.score.innings:
                    self.withdraw(each.key, at, score)

    def reopen(self, first: int, last: int, score: Score | None) -> None:
        """The balls from `first` to `last` were replayed: withdraw events that no rule claimed again."""
        named = {alias: key for key, alias in self._ledger.aliases.items()}
        for event in self._ledger.standing():
            key = named.get(event.key, event.key)
            if event.fact.correctable and first <= event.at <= last and key not in self._claimed:
                self._withdrawn.setdefault(key, (last, score))

    def settle(self) -> tuple[Ledger, list[Event]]:
        """The new ledger, and the revisions that lead to it, in the order of play."""
        if not (self._claimed or self._withdrawn):
            return self._ledger, []
        aliases = self._match_up_wickets()
        entries, routine, events = self._ledger.events.copy(), [*self._ledger.routine], []

        def publish(event: Event, change: Change) -> None:
            if last := entries.get(event.key):
                event = replace(event, revision=last.revision + 1, change=change)
            elif event.fact.routine:
                routine.append(event.key)
            entries[event.key] = event
            events.append(event)

        for key, (at, score) in self._withdrawn.items():
            told = entries.get(aliases.get(key, key))
            if told and told.change is not Change.RETRACT:
                aliases = {name: alias for name, alias in aliases.items() if alias != told.key}
                publish(replace(told, at=at, score=score), Change.RETRACT)
        for key, event in self._claimed.items():
            if key in aliases:
                event = replace(event, key=aliases[key])
            told = entries.get(event.key)
            if not told or told.change is Change.RETRACT:
                publish(event, Change.RAISE)
            elif _out_again(told, event):
                publish(replace(told, at=event.at, score=None), Change.RETRACT)
                publish(event, Change.RAISE)
            elif (told.fact, told.score) != (event.fact, event.score):
                publish(event, Change.AMEND)
        events.sort(key=lambda each: each.at)
        return Ledger(entries, aliases, tuple(routine)), events

    def _match_up_wickets(self) -> dict[str, str]:
        """A wicket seen both in the total and on a ball is one wicket, whichever came first."""
        aliases = self._ledger.aliases.copy()
        for key, event in list(self._claimed.items()):
            if not isinstance(event.fact, Wicket) or not (told := self._same_fall(event, event.fact)):
                continue
            if not event.fact.dismissal:
                del self._claimed[key]
                for each in [each for each in self._withdrawn if aliases.get(each, each) == told.key]:
                    del self._withdrawn[each]
            elif not told.fact.players and not self._was_told(key):
                aliases[key] = told.key
                self._withdrawn.pop(told.key, None)
        return aliases

    def _was_told(self, key: str) -> bool:
        return key in self._ledger.events and self._ledger.events[key].change is not Change.RETRACT

    def _same_fall(self, event: Event, wicket: Wicket) -> Event | None:
        innings = event.score and event.score.innings
        for told in self._ledger.standing():
            same_number = isinstance(told.fact, Wicket) and told.fact.number == wicket.number
            if same_number and told.score and told.score.innings == innings:
                return told
        return None


def _out_again(told: Event, event: Event) -> bool:
    """Whether a batter was reprieved and then dismissed, both since the last poll."""
    match told, event:
        case Event(fact=Wicket(batting=first), score=then), Event(fact=Wicket(batting=second), score=now):
            if first and second and then and now:
                return now.balls - then.balls > _RENUMBERING and second.balls > first.balls
    return False
