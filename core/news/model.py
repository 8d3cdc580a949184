"""What is read from the news sites, and what is made of it."""

from enum import StrEnum

from core.match import Value

HOUR = 3600
DAY = 24 * HOUR


class Source(Value, frozen=True):
    """A feed or a front page."""

    url: str
    name: str = ""  # of its outlet; by default, what the feed or page calls itself
    general: bool = False  # it covers more than cricket


class Link(Value, frozen=True):
    url: str
    text: str


class Item(Value, frozen=True):
    """A headline as a feed, a page or a file gave it."""

    headline: str
    url: str
    published: float | None = None
    links: tuple[Link, ...] = ()  # to other sites
    outlet: str = ""  # where that is not the source's own, as in a search engine's feed


class Traits(Value, frozen=True):
    size: int
    images: int
    links_within: int
    links_out: int


class Page(Value, frozen=True):
    name: str
    home: str  # the address of its site
    items: tuple[Item, ...]
    links: tuple[Link, ...]  # to other sites, outside any item
    traits: Traits


class Mention(Value, frozen=True):
    """A site's own headline or, if `cited`, its link to an article elsewhere."""

    id: int
    site: str
    headline: str
    url: str
    at: float
    cited: bool = False
    backlog: bool = False  # it came from a file or a first crawl, so nobody saw it break


class Trend(StrEnum):
    RISING = "rising"
    STEADY = "steady"
    FADING = "fading"


class Arrival(Value, frozen=True, array_like=True):
    """When a site first carried a story."""

    at: float
    site: str


class Story(Value, frozen=True):
    id: int  # that of its oldest stored mention
    headline: str
    url: str
    arrivals: tuple[Arrival, ...]  # in order, one for each site
    terms: frozenset[str]  # what most of its headlines share
    forecast: int = 0  # the sites that it will have reached a week after it began

    @property
    def outlets(self) -> int:
        return len(self.arrivals)

    @property
    def first(self) -> Arrival:
        return self.arrivals[0]
