"""Every known match's link, found by the product's id or by either provider's."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Protocol

from core.clock import Clock
from core.cricket.match import Fixture
from core.errors import StorageError
from core.feeds.cricbuzz.matches import ID_PREFIX
from core.feeds.failover.fixtures import distance
from core.feeds.failover.link import Link, Provider

log = logging.getLogger(__name__)

KEPT_SECONDS = 30 * 86_400  # from a match's start


def is_provisional(match: str) -> bool:
    """Whether the match was first seen on Cricbuzz, so that Cricsheet will know it by another id."""
    return match.startswith(ID_PREFIX)


class LinkStore(Protocol):
    """Where links are kept across restarts."""

    def load(self) -> list[Link]: ...

    def save(self, links: Sequence[Link], forgotten: Sequence[str]) -> None:
        """Store some and delete others or, raising `StorageError`, neither."""


class Links:
    """Pairs the two providers' fixtures, and keeps each match's `Link`."""

    def __init__(self, store: LinkStore, clock: Clock) -> None:
        self._store, self._clock = store, clock
        self._links = {each.fixture.id: each for each in store.load()}
        self._by_view = {view.id: link for link in self._links.values() for view in link.views.values()}
        self._seen: dict[str, float] = {}
        self._replaced: list[str] = []

    def of(self, fixture: Fixture) -> Link:
        """The link of one of the product's fixtures, even one that another process gave its id."""
        if link := self._links.get(fixture.id):
            return link
        provider = Provider.CRICBUZZ if is_provisional(fixture.id) else Provider.ESPN
        # It may be here under the other provider's id, but alerts have gone out under this one.
        rival = self.join(provider, [fixture], add=False).get(fixture.id)
        link = self._add(provider, fixture)
        if rival:
            link.views = rival.views
            self._by_view |= {view.id: link for view in link.views.values()}
            self._replaced.append(self._links.pop(rival.fixture.id).fixture.id)
        return link

    def join(self, provider: Provider, views: Iterable[Fixture], *, add: bool = True) -> dict[str, Link]:
        """The links of a provider's fixtures, by its ids. One that has none gets one if `add`."""
        views = list(views)
        doubtful = self._pair_off(provider, [each for each in views if each.id not in self._by_view])
        joined = {}
        for view in views:
            # Under an id of its own, a match that is known already would be told twice. ESPN's ids are final.
            if view.id in self._by_view or (add and (provider is Provider.ESPN or view not in doubtful)):
                link = joined[view.id] = self._by_view.get(view.id) or self._add(provider, view)
                link.see(provider, view)
                self._seen[link.fixture.id] = self._clock.now()
        return joined

    def _pair_off(self, provider: Provider, new: list[Fixture]) -> set[Fixture]:
        """Give each fixture to the link that it fits best. Returns those for which that is a toss-up."""
        single = [each for each in self._links.values() if provider not in each.views] if new else []
        fits = [(far, view, link) for view in new for link in single if (far := distance(view, link.fixture))]
        doubtful: set[Fixture] = set()
        for _, equals in groupby(sorted(fits, key=itemgetter(0)), itemgetter(0)):
            free = [
                (view, link)
                for _, view, link in equals
                if not (view.id in self._by_view or view in doubtful or provider in link.views)
            ]
            claims = Counter(key for view, link in free for key in (view.id, link.fixture.id))
            for view, link in free:
                if claims[view.id] == claims[link.fixture.id] == 1:
                    self._by_view[view.id] = link
                    link.see(provider, view)
                else:
                    doubtful.add(view)
        return doubtful

    def save(self) -> None:
        """Store what has changed. What cannot be stored now is tried again next time."""
        if not (changed := [each for each in self._links.values() if each.changed]):
            return
        horizon = self._clock.now() - KEPT_SECONDS
        old = [
            key
            for key, link in self._links.items()
            if max(link.fixture.start.timestamp(), self._seen.get(key, 0)) < horizon
        ]
        try:
            self._store.save([each for each in changed if each.fixture.id not in old], old + self._replaced)
        except StorageError as error:
            log.debug("The links between the feeds will be stored later: %s", error)
            return
        self._replaced = []
        for link in changed:
            link.changed = False
        for key in old:
            self._seen.pop(key, None)
            for view in self._links.pop(key).views.values():
                del self._by_view[view.id]

    def _add(self, provider: Provider, view: Fixture) -> Link:
        self._seen[view.id] = self._clock.now()
        link = self._links[view.id] = self._by_view[view.id] = Link(view, {provider: view}, changed=True)
        return link
