"""Reading a feed or a front page into headlines, outbound links and traits."""

import calendar
import re
from functools import partial
from io import BytesIO
from typing import Any

import feedparser
from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.errors import FeedError
from core.news.filler import is_cricket
from core.news.links import clean, host_of, is_article, is_wrapper, same_site
from core.news.model import Item, OutboundLink, Page, PageTraits, Source
from core.news.text import MAX_HEADLINE, MAX_NAME, one_line, tidy_headline

MAX_ITEMS = 300
MAX_LINKS = 2000
# Parsing takes time by the square of how deeply elements nest.
MAX_TAGS = 50_000
_MAX_MARKUP = 200_000  # characters of one item

_ROOT = re.compile(rb"<(?:(rss|(?:atom:)?feed|rdf:rdf)|html|!doctype html|body)[\s>]", re.IGNORECASE)
_FEWEST_WORDS = 5  # in a link's text, for it to be a headline
_HEADINGS = "h1, h2, h3, h4"


def read_page(source: Source, url: str, content: bytes, content_type: str = "") -> Page:
    """`url` is where the content came from, after any redirect."""
    if content.count(b"<") > MAX_TAGS * 2:
        raise FeedError(f"has more than the limit of {MAX_TAGS:,} elements")
    root = _ROOT.search(content)
    if root[1] if root else "xml" in content_type:
        kind, read = "feed", partial(_feed, source, url, content, content_type)
    elif root or "html" in content_type:
        kind, read = "web page", partial(_front_page, source, url, content)
    else:
        raise FeedError("is neither a feed nor a web page")
    try:
        return read()
    except Exception:  # the parsers let many kinds through on mangled input
        raise FeedError(f"is not a readable {kind}") from None


class _PageScan:
    """A page's links and images, as they are met."""

    def __init__(self, *homes: str) -> None:
        self._hosts = {host_of(each) for each in homes}
        self.within: set[str] = set()
        self.out: dict[str, OutboundLink] = {}
        self.images = 0

    def add(self, link: OutboundLink) -> None:
        if self.is_within(link.url):
            self.within.add(link.url)
        elif len(self.out) < MAX_LINKS:
            self.out[link.url] = link  # a feed ends with its oldest item, which had the link first

    def is_within(self, url: str) -> bool:
        return any(same_site(host_of(url), each) for each in self._hosts)

    def page(self, name: str, home: str, items: list[Item], size: int) -> Page:
        traits = PageTraits(size, self.images, len(self.within), len(self.out))
        return Page(_short_name(name), home, tuple(items[:MAX_ITEMS]), tuple(self.out.values()), traits)


def _feed(source: Source, url: str, content: bytes, content_type: str) -> Page:
    headers = {"content-type": content_type or "application/xml"}
    feed = feedparser.parse(
        BytesIO(content), response_headers=headers, resolve_relative_uris=False, sanitize_html=False
    )
    if not feed.entries and not feed.feed.get("title"):
        raise ValueError("no title and no items")
    home = clean(feed.feed.get("link", ""), url) or url
    tally, items = _PageScan(home, url), []
    for entry in feed.entries[:MAX_ITEMS]:
        given = entry.get("feedburner_origlink") or entry.get("link")
        if not given or not (link := clean(given, url)):
            continue
        outlet = one_line(entry.get("source", {}).get("title", ""), MAX_NAME) if is_wrapper(link) else ""
        headline = tidy_headline(_title(entry), link, source.name)
        markup = "".join(each.value for each in entry.get("content", ())) or entry.get("summary", "")
        body = _html(markup)
        tags = (each.get("term") or "" for each in entry.get("tags", ()))
        if source.general and not is_cricket(" ".join((headline, link, *tags, body.text()[:500]))):
            continue
        published = _published(entry)
        items.append(Item(headline, link, published, "" if source.name else outlet))
        tally.images += len(body.css("img")) + len(entry.get("media_content", ()))
        cited = (_target(each, link) for each in body.css("a[href]"))
        for each in (link, *cited):
            if each and not is_wrapper(each):
                tally.add(OutboundLink(each, headline, published))
    return tally.page(_title(feed.feed), home, items, len(content))


def _title(entry: Any) -> str:
    title = str(entry.get("title", ""))
    return _html(title).text() if "html" in entry.get("title_detail", {}).get("type", "") else title


def _html(markup: str) -> LexborHTMLParser:
    tree = LexborHTMLParser(markup[:_MAX_MARKUP].encode(errors="replace"))
    tree.strip_tags(["script", "style"])
    return tree


def _published(entry: Any) -> float | None:
    parsed = entry.get("published_parsed") or ("updated_parsed" in entry and entry["updated_parsed"])
    # A site with no date to give writes the year 1970, or the year 1.
    return calendar.timegm(parsed) if parsed and parsed.tm_year > 1990 else None


def _front_page(source: Source, url: str, content: bytes) -> Page:
    tree = LexborHTMLParser(content, encoding=True)
    base = tree.css_first("base[href]")
    base_url = (base and _target(base, url)) or url
    tally, items, heading = _PageScan(url), dict[str, Item](), ""
    tally.images = len(tree.css("img"))
    navigation = {each.mem_id for each in tree.css("nav a, footer a")}
    for node in tree.css(f"{_HEADINGS}, a[href]")[: MAX_LINKS * 2]:
        if node.tag != "a":
            heading = _text(node)
        elif link := _target(node, base_url):
            text = _text(node.css_first(_HEADINGS) or node)
            wordy = len(text.split()) >= _FEWEST_WORDS
            wanted = node.mem_id not in navigation
            wanted &= not source.general or is_cricket(f"{text if wordy else heading} {link}")
            tally.add(OutboundLink(link, (text if wordy else heading or text) if wanted else ""))
            titled = text == heading or node.css_first(_HEADINGS) is not None
            if wanted and wordy and tally.is_within(link) and link != url and (titled or is_article(link)):
                items.setdefault(link, Item(tidy_headline(text, link), link))
    named, title = tree.css_first('meta[property="og:site_name"]'), tree.css_first("title")
    name = (named and named.attributes.get("content")) or (title.text() if title else "")
    return tally.page(name, url, list(items.values()), len(content))


def _target(node: LexborNode, base: str) -> str:
    """A selector for `href` also finds a drawing's `xlink:href`, which leads to no article."""
    return clean(node.attributes["href"] or "", base) if "href" in node.attributes else ""


def _text(node: LexborNode) -> str:
    return one_line(node.text(separator=" "), MAX_HEADLINE)


def _short_name(title: str) -> str:
    """The outlet in a title such as "Cricket | The Daily Paper"."""
    parts = re.split(r" [|–—»] ", one_line(title, MAX_HEADLINE))
    named = (each for each in parts if not re.fullmatch(r"(?i)(latest |cricket ?|news|home|sports?)+", each))
    return one_line(next(named, ""), MAX_NAME)
