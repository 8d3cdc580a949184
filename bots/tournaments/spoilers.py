"""Which results, and which sides of the matches that they decide, a chat with a delay must not see yet."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf

from core.clock import Clock
from core.cricket.match import Fixture, Phase, Status, Update
from core.cricket.result import Outcome
from core.errors import StorageError
from core.identity.stages import stage_key
from core.identity.topics import series_of
from core.tournaments.season import as_in_play, latest_end
from storage.bot.preferences import MAX_DELAY
from storage.bot.sightings import Sightings
from storage.bot.store import Store

_LATELY = 4 * MAX_DELAY  # a match that was in play this recently may have only just ended


class Spoilers:
    """No feed says when a match ended, so a result is taken to be as new as the bot's first sight of it."""

    def __init__(self, store: Store, clock: Clock, known: Callable[[], Iterable[Update]]) -> None:
        """`known` gives every match that the bot knows of."""
        self._states, self._clock, self._known = store.states, clock, known
        self._sightings, self._seen = store.sightings, store.sightings.load()
        self._saved = _lasting(self._seen)

    def note(self, matches: Iterable[Update]) -> None:
        now = self._clock.now()
        for each in matches:
            match = each.fixture.id
            self._note_sides(each)
            if each.status.phase is Phase.LIVE:
                self._seen.live_at[match] = now
                self._seen.over_at.pop(match, None)
            elif each.status.phase is Phase.OVER and match not in self._seen.over_at:
                just_now = self._was_live_lately(match)
                if just_now or now - latest_end(each.fixture) < MAX_DELAY:
                    self._seen.over_at[match] = now if just_now else min(now, latest_end(each.fixture))

    def hidden(self, matches: Iterable[Update], delay: float) -> frozenset[str]:
        """The ids of the matches that were, or may have been, in play `delay` seconds ago."""
        if not delay:
            return frozenset()
        begun = [each for each in matches if each.status.phase is not Phase.COMING]
        shown = self._clock.now() - delay
        self.note(begun)
        return frozenset(
            each.fixture.id
            for each in begun
            if each.status.phase is Phase.LIVE or not self._was_over(each.fixture.id, shown)
        )

    def as_seen(self, matches: Sequence[Update], delay: float) -> list[Update]:
        """The matches `as_named`, with any that the bot saw end in the last `delay` seconds not yet over."""
        hidden = self.hidden((each for each in matches if each.status.phase is Phase.OVER), delay)
        named = filter(None, (self.as_named(each, delay) for each in matches))
        return [self._before_its_end(each) if each.fixture.id in hidden else each for each in named]

    def _before_its_end(self, match: Update) -> Update:
        was_live = self._was_live_lately(match.fixture.id)
        if match.status.outcome is Outcome.NO_RESULT and not match.scores:  # called off before a ball
            return Update(
                match.fixture, Status(Phase.LIVE, "No play yet") if was_live else Status(Phase.COMING)
            )
        return as_in_play(match) if was_live else match

    def as_named(self, match: Update, delay: float) -> Update | None:
        """With its sides of `delay` seconds ago, if its new ones may tell a result. None if it had none."""
        if not (delay and self._note_sides(match)):
            return match
        fixture, shown = match.fixture, self._clock.now() - delay
        earlier = [each for at, each in self._seen.named[fixture.id] if at <= shown]
        if _sides(fixture) in map(_sides, earlier):
            return match
        if not self.hidden((each for each in self._known() if _may_decide(each.fixture, fixture)), delay):
            return match
        return Update(earlier[-1], Status(Phase.COMING)) if earlier else None

    def save(self) -> None:
        """Forget what is old, and store the rest if it has changed."""
        oldest, seen = self._clock.now() - 7 * 86_400, self._seen
        seen.live_at = {match: at for match, at in seen.live_at.items() if at > oldest}
        seen.over_at = {match: at for match, at in seen.over_at.items() if at > oldest}
        seen.named = {match: each for match, each in seen.named.items() if latest_end(each[-1][1]) > oldest}
        if (lasting := _lasting(seen)) != self._saved:
            with suppress(StorageError):  # the outbox reports a full disk, and this is tried again
                self._sightings.save(seen)
                self._saved = lasting

    def _note_sides(self, match: Update) -> bool:
        """False for a match that is over, and for an ordinary one, whose sides no result decides."""
        fixture = match.fixture
        if not fixture.stage or match.status.phase is Phase.OVER:
            return False
        named = self._seen.named.setdefault(fixture.id, [])
        if all(_sides(each) != _sides(fixture) for _, each in named):
            named.append((self._clock.now(), fixture))
        return True

    def _was_live_lately(self, match: str) -> bool:
        return self._clock.now() - self._seen.live_at.get(match, -inf) < _LATELY

    def _was_over(self, match: str, moment: float) -> bool:
        """A followed match goes by its stored states, as its result alert does."""
        seen = self._seen.over_at.get(match)
        if seen is None and self._states.version(match) == self._states.version(match, moment):
            return True
        then, latest = self._states.as_of(match, moment), self._states.as_of(match)
        if then and then.state.finished:
            return True
        if seen is None:  # it ran late, and no list was seen to have it in play
            return not then or moment - then.at > _LATELY
        was_followed = then and latest and latest.state.finished and latest.at - seen < MAX_DELAY
        return seen <= moment and not was_followed


def _lasting(seen: Sightings) -> object:
    """What is worth a write when it changes, which each new look at a live match is not."""
    live = {match: at // MAX_DELAY for match, at in seen.live_at.items()}
    return live, dict(seen.over_at), {match: len(each) for match, each in seen.named.items()}


def _sides(fixture: Fixture) -> set[str]:
    return {each.id for each in fixture.teams}


def _may_decide(match: Fixture, later: Fixture) -> bool:
    """Whether its result may put a side into the later match."""
    return (
        match.start < later.start
        and series_of(match) == series_of(later)
        and stage_key(match.stage) != stage_key(later.stage)
    )
