"""What is read from the news sites, and what is made of it."""

from msgspec import field

from core.cricket.match import Value
from core.news.centroids import Centroid

HOUR = 3600
DAY = 24 * HOUR
_LATELY = 6 * HOUR


class Source(Value, frozen=True):
    """A feed or a front page."""

    url: str
    name: str = ""  # of its outlet; by default, what the feed or page calls itself
    general: bool = False  # it covers more than cricket


class OutboundLink(Value, frozen=True):
    """A link from one site to another, with the headline that it stood beneath."""

    url: str
    headline: str
    published: float | None = None


class Validators(Value, frozen=True):
    """A page's ETag and Last-Modified, for a conditional request."""

    etag: str = ""
    modified: str = ""


class Item(Value, frozen=True):
    """A headline as a feed, a page or a file gave it."""

    headline: str
    url: str
    published: float | None = None
    outlet: str = ""  # where that is not the source's own, as in a search engine's feed


class PageTraits(Value, frozen=True):
    """A page's size in bytes, and its counts of images and links."""

    size: int
    images: int
    links_within: int
    links_out: int


class Page(Value, frozen=True):
    """A feed or a front page, parsed."""

    name: str
    home: str  # the address of its site
    items: tuple[Item, ...]
    links: tuple[OutboundLink, ...]  # to other sites, each under the headline that it stood beneath
    traits: PageTraits


class Visit(Value, frozen=True):
    """The outcome of fetching one source."""

    source: Source
    validators: Validators
    page: Page | None = None  # None if it had not changed, or could not be read
    problem: str = ""
    retry_after: float = 0


class Mention(Value, frozen=True):
    """A site's own headline or, if `cited`, its link to an article elsewhere."""

    id: int
    site: str
    headline: str
    url: str
    at: float
    cited: bool = False
    backlog: bool = False  # it came from a file or a first crawl, so nobody saw it break


class SiteArrival(Value, frozen=True, array_like=True):
    """When a site first carried a story."""

    at: float
    site: str


class Story(Value, frozen=True):
    """One piece of news, and the sites that have carried it."""

    id: int  # that of its oldest stored mention
    headline: str
    url: str
    arrivals: tuple[SiteArrival, ...]  # in order, one for each site
    centroid: Centroid = field(name="gist")
    topics: frozenset[str]  # what a fan may ask for it by
    forecast: int = 0  # the sites that it will have reached a week after it began

    @property
    def outlets(self) -> int:
        return len(self.arrivals)

    @property
    def first(self) -> SiteArrival:
        return self.arrivals[0]

    def is_rising(self, now: float) -> bool:
        """Whether sites are still taking it up, and no more slowly than before."""
        spans = [(now - each.at) // _LATELY for each in self.arrivals]
        return sum(each <= 0 for each in spans) >= max(spans.count(1), 1)


class Pattern(Value, frozen=True):
    """One way in which stories spread."""

    name: str
    stories: int
    shares: tuple[float, ...]  # of a story's sites, by the day on which they took it up
