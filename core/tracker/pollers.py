"""Which matches are polled."""

from collections.abc import Iterator
from math import inf

from core.cricket.match import Lineups, Phase, Update
from core.cricket.result import Outcome
from core.tracker.lineup_fetcher import LineupFetcher
from core.tracker.live_scores import MatchFilter, any_match
from core.tracker.match_list import days_listing
from core.tracker.match_poller import MatchPoller, PollerServices, is_on
from core.tracker.missed_matches import MissedMatches

LOST_SECONDS = 7 * 86_400  # a match that no list has shown for this long is given up
KEPT_POLLS = 6  # for how long a match that was only looked at stays in memory


class Pollers:
    """A `MatchPoller` for each match that is followed, or was lately looked up."""

    def __init__(self, services: PollerServices) -> None:
        self._services, self._list = services, services.match_list
        self._journal, self._clock = services.journal, services.clock
        self.lineup_fetcher = LineupFetcher(services, self.reconcile)
        self._missed = MissedMatches(self._journal, self._list, self._clock)
        self._pollers: dict[str, MatchPoller] = {}
        self._finished: dict[str, Update] = {}  # each finished match's last list entry
        self.tied_at = -inf  # when a followed match last ended in a tie

    def __iter__(self) -> Iterator[MatchPoller]:
        return iter(list(self._pollers.values()))

    def get(self, match: str) -> MatchPoller | None:
        return self._pollers.get(match)

    def get_or_add(self, listed: Update) -> MatchPoller:
        match = listed.fixture.id
        if match not in self._pollers:
            self._pollers[match] = MatchPoller(self._services, listed, self._journal.load(match))
        return self._pollers[match]

    def followed(self) -> list[MatchPoller]:
        return [each for each in self if each.followed and not each.done]

    def in_play(self) -> list[Update]:
        return [each for each in self._list.matches.values() if is_on(each, self._clock.now())]

    def lineups_of(self, match: str) -> Lineups:
        poller = self.get(match)
        return self.lineup_fetcher.lineups.get(match, {}) | (poller.lineups.by_team if poller else {})

    def restore(self) -> None:
        """Go on with the followed matches that were unfinished when the bot last stopped."""
        self._missed.restore()
        for saved in self._journal.unfinished():
            state = saved.state
            recent = self._clock.now() - saved.at < LOST_SECONDS
            if recent and self._journal.is_followed(state.fixture, state.lineups):
                self.get_or_add(Update(state.fixture, state.status, state.scores)).followed = True

    def reconcile(self, gained: MatchFilter = any_match) -> None:
        """Start and stop pollers, so that they agree with the list and the follows.

        To find a match's followers means identifying its players, so `gained` says which are worth it.
        """
        matches = self._list.matches
        self._finished = {key: each for key, each in self._finished.items() if matches.get(key) == each}
        for listed in self._missed.find():
            self.get_or_add(listed).followed = True
        self.drop_unfollowed()
        for poller in self:
            poller.relist(matches.get(poller.id, poller.listed))
            if self._list.answered and not self._list.error:
                poller.watchdog.see_listing(
                    poller.state, self._clock.monotonic(), listed=poller.id in matches
                )
        for listed in matches.values():
            self._consider(listed, gained)
        if self._list.answered is not None:
            dropped = (each for each in self.followed() if each.id not in self._list.current)
            self._list.seek(
                self._missed.days().union(*(days_listing(each.listed.fixture) for each in dropped))
            )
        self._missed.save()
        self.lineup_fetcher.keep_only(in_play := self.in_play())
        if in_play and self._journal.follows_players():
            self.lineup_fetcher.fetch_missing(in_play)

    def drop_unfollowed(self) -> None:
        for poller in self:
            if poller.followed:
                unlisted = poller.id not in self._list.matches
                lost = unlisted and self._clock.now() - poller.changed > LOST_SECONDS
                followed = self._journal.is_followed(poller.listed.fixture, self.lineups_of(poller.id))
                poller.followed = (followed or poller.id in self._missed.owed) and not lost
        self._missed.owed &= {each.id for each in self.followed()}

    def unfollow_all(self) -> None:
        for poller in self:
            poller.followed = False
        self._missed.owed.clear()
        self._missed.save()

    def release_idle(self) -> None:
        for poller in self:
            if poller.reading.task.running or poller.reading.requested:
                continue
            if poller.done:
                self._finished[poller.id] = poller.listed
                if poller.followed and poller.listed.status.outcome is Outcome.TIE:
                    self.tied_at = self._clock.monotonic()
                poller.followed = False
            if not poller.followed and poller.older_than(KEPT_POLLS):
                del self._pollers[poller.id]
                poller.release()

    def _consider(self, listed: Update, gained: MatchFilter) -> None:
        match, over = listed.fixture.id, listed.status.phase is Phase.OVER
        poller = self.get(match)
        # A current match is polled whatever its date, as it may start early or be called off.
        due = over or match in self._list.current or is_on(listed, self._clock.now())
        if (poller and poller.followed) or match in self._finished or not due:
            return
        if over:
            # Nothing is polled, but a match that has a state is stepped once more, with the list's result.
            self._finished[match] = listed
            saved = self._journal.load(match)
            if saved and self._journal.is_followed(listed.fixture, saved.state.lineups):
                self.get_or_add(listed).reading.request()
            return
        lineups = self.lineups_of(match)
        if gained(listed.fixture, lineups) and self._journal.is_followed(listed.fixture, lineups):
            poller = self.get_or_add(listed)
            poller.followed = True
            if poller.older_than(1):
                poller.reading.start()
