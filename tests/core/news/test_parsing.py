import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import FeedError, WicketbotError
from core.news.links import clean
from core.news.model import Item, OutboundLink, PageTraits, Source
from core.news.parsing import read_page
from core.news.sources import address, default_sources, read_opml
from tests.news_data import NEWS
from tests.shared_data import needs_shared
from tests.standins.news_sites import rss

HOME = "https://site.example"
FEED = rss("Outlet 1", HOME, [("Opener One & co retire", 1_783_000_000, "https://other.example/a?gclid=1")])


def read(content, url=f"{HOME}/", **source):
    return read_page(Source(url, **source), url, content)


def test_rss_gives_headlines_and_outbound_links():
    page = read(FEED)
    assert page.items == (Item("Opener One & co retire", f"{HOME}/opener-one-co-retire", 1_783_000_000),)
    assert page.links == (OutboundLink("https://other.example/a", "Opener One & co retire", 1_783_000_000),)


def test_atom_is_read_with_its_markup_removed():
    page = read(
        b'<feed xmlns="http://www.w3.org/2005/Atom"><title>Cricket | Outlet 1</title><entry><link href="/a"/>'
        b'<title type="html">&lt;b&gt;Opener&lt;/b&gt; One&amp;#8217;s\n day</title>'
        b"<updated>2026-07-02T19:16:40+05:30</updated></entry></feed>"
    )
    assert (page.name, page.items) == ("Outlet 1", (Item("Opener One’s day", f"{HOME}/a", 1_783_000_000),))


def test_a_search_feed_credits_each_outlet():
    (item,) = read(
        b"<rss><channel><item><title>Opener One retires - Outlet 2</title><source url='x'>Outlet 2</source>"
        b"<link>https://news.google.com/rss/articles/A</link></item></channel></rss>"
    ).items
    assert (item.headline, item.outlet) == ("Opener One retires", "Outlet 2")


def test_a_general_feed_gives_only_its_cricket():
    feed = rss(
        "Outlet 1", HOME, [("Striker signs for the champions", None), ("Opener dropped for ODIs", None)]
    )
    assert [each.headline for each in read(feed, general=True).items] == ["Opener dropped for ODIs"]


def test_a_front_page_gives_its_headlines_and_traits():
    content = b"""<!DOCTYPE html><meta charset="windows-1252"><img src=a><img src=b>
        <nav><a href="/all-the-latest-news-today">All of the latest cricket news</a></nav>
        <a href="/p/1"><h2>Opener One\x92s last day at the crease</h2><p>A long teaser.</p></a>
        <p>As <a href="https://other.example/a">they</a> said. <a href="/about">About</a>"""
    page, headline = read(content), "Opener One’s last day at the crease"
    assert page.items == (Item(headline, f"{HOME}/p/1"),)
    assert page.links == (OutboundLink("https://other.example/a", headline),)
    assert page.traits == PageTraits(len(content), images=2, links_within=3, links_out=1)


def test_a_page_of_endless_nesting_is_refused():
    with pytest.raises(FeedError, match="more than the limit"):
        read(b"<html>" + b"<div>" * 500_000)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, len(FEED)), st.integers(0, 30), st.binary(max_size=8) | st.just(b"&#xD800;&#99999999;"))
def test_a_mangled_feed_is_read_or_refused(at, lost, noise):
    with suppress(FeedError):
        for each in read(FEED[:at] + noise + FEED[at + lost :]).items:
            assert each.url == clean(each.url)
            assert "\n" not in each.headline.encode().decode()


@needs_shared
def test_the_real_feed_loads():
    page = read((NEWS / "guardian_cricket_2022-02-07.xml").read_bytes())
    assert (len(page.items), page.name, page.links) == (20, "The Guardian", ())
    assert all(each.published for each in page.items)


@needs_shared
def test_the_real_front_page_loads():
    content = gzip.decompress((NEWS / "cricinfo_front_page_2019.html.gz").read_bytes())
    page = read(content, "https://www.espncricinfo.com/")
    assert page.traits.images == 164
    assert len(page.items) > 30


def test_opml_that_is_not_well_formed_loads(tmp_path):
    (path := tmp_path / "feeds.opml").write_text(
        """<opml><head><title/></head><body><outline text="Folder">
        <outline text="Bat & Ball" description="<p>hello</p>" xmlUrl="https://a.example/?x=1&copy=2"/>
        <outline text="Local" xmlUrl="file:///feed"/><outline title="B" XMLURL=" feed://b.example/rss "/>"""
    )
    assert read_opml(path) == (
        [Source("https://a.example/?x=1&copy=2", "Bat & Ball"), Source("https://b.example/rss", "B")],
        ["file:///feed"],
    )


def test_opml_pasted_from_a_web_page_with_non_breaking_spaces_loads(tmp_path):
    pasted = '<opml><body> <outline text="Bat and Ball" xmlUrl="https://a.example/rss "/></body></opml>'
    (path := tmp_path / "feeds.opml").write_text(pasted.replace(" ", "\xa0"), encoding="utf-8")
    assert read_opml(path) == ([Source("https://a.example/rss", "Bat and Ball")], [])


def test_opml_with_no_feeds_is_refused(tmp_path):
    (path := tmp_path / "feeds.opml").write_bytes(FEED)
    with pytest.raises(WicketbotError, match="lists no feeds"):
        read_opml(path)


@pytest.mark.parametrize(
    "typed", ["site.example/feed", " <HTTPS://Site.example/feed> ", "feed:site.example/feed"]
)
def test_an_address_may_be_typed_loosely(typed):
    assert address(typed) == f"{HOME}/feed"


def test_the_default_sources_are_named_and_clean():
    assert all(each.name and address(each.url) == each.url for each in default_sources())
    assert len({each.url for each in default_sources()}) > 30
