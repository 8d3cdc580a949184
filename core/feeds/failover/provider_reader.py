"""Reading either provider in the product's terms."""

from datetime import date
from functools import partial

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Lineups, Toss, Update
from core.errors import FeedError
from core.feeds.backoff import LIST, Backoff
from core.feeds.cricbuzz import CricbuzzFeed
from core.feeds.failover.link import Link, Provider
from core.feeds.failover.links import Links
from core.feeds.feed import Feed
from core.feeds.reply_notes import ReplyNotes

SEARCH_SECONDS = 900  # between looks for a match that Cricbuzz's list lacked


class Unlisted(FeedError):
    """The provider does not carry the match."""


class ProviderReader:
    """Makes a request of either provider, and translates the answer to the product's ids."""

    def __init__(
        self, espn: Feed, cricbuzz: CricbuzzFeed, links: Links, clock: Clock, poll_seconds: float
    ) -> None:
        self._espn, self._cricbuzz, self._links, self._clock = espn, cricbuzz, links, clock
        # While Cricbuzz answers, the tracker sees no failure, and would not back off from ESPN.
        self._backoff = Backoff(clock, poll_seconds, lambda part, problem, essential=True: None)
        self._next_search: dict[str, float] = {}

    async def matches(self, provider: Provider, day: date | None, notes: ReplyNotes) -> list[Update]:
        if provider is Provider.ESPN:
            listed = await self._backoff.call(
                "days" if day else LIST, partial(self._espn.matches, day, notes)
            )
        else:
            listed = await self._cricbuzz.matches(day)
        links = self._links.join(provider, (each.fixture for each in listed))
        return [links[each.fixture.id].ours(each) for each in listed if each.fixture.id in links]

    async def balls(
        self, provider: Provider, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes
    ) -> Update:
        link = self._links.of(listed.fixture)
        theirs = await self._theirs(provider, link, listed)
        if provider is Provider.ESPN:
            update = await self._backoff.call(
                listed.fixture.id, partial(self._espn.balls, theirs, cursor, notes)
            )
        else:
            update = await self._cricbuzz.balls(theirs, cursor, notes)
        balls = link.deliveries(theirs.fixture, update.deliveries)
        self._links.save()
        return replace(
            link.ours(update), deliveries=balls, cursor=update.cursor, ball_times=update.ball_times
        )

    async def lineups(self, listed: Update, notes: ReplyNotes) -> tuple[Toss | None, Lineups]:
        link = self._links.of(listed.fixture)
        theirs = await self._theirs(Provider.ESPN, link, listed)
        request = partial(self._espn.lineups, theirs, notes)
        lineups = link.lineups(
            theirs.fixture, *await self._backoff.call(f"lineups {listed.fixture.id}", request)
        )
        self._links.save()
        return lineups

    def head(self, link: Link) -> Update | None:
        """The status and scores that came with Cricbuzz's last commentary on the match."""
        view = link.views.get(Provider.CRICBUZZ)
        head = self._cricbuzz.head(view.id) if view else None
        return link.ours(head) if head else None

    def forget(self, match: str) -> None:
        self._next_search.pop(match, None)
        self._backoff.forget(match)
        self._backoff.forget(f"lineups {match}")

    async def close(self) -> None:
        await self._espn.close()
        await self._cricbuzz.close()

    async def _theirs(self, provider: Provider, link: Link, listed: Update) -> Update:
        match, now = link.fixture.id, self._clock.monotonic()
        if (
            provider is Provider.CRICBUZZ
            and provider not in link.views
            and now >= self._next_search.get(match, now)
        ):
            self._links.join(provider, (each.fixture for each in await self._cricbuzz.matches()), add=False)
            self._next_search[match] = now + SEARCH_SECONDS
        if provider not in link.views:
            raise Unlisted(f"{provider.title} does not list the match")
        return link.theirs(provider, listed)
