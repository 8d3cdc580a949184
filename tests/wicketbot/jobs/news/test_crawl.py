import gzip
import threading
import time

import pytest
from filelock import FileLock

from core.news.fetcher import FetchLimits
from core.news.model import DAY, HOUR, Source
from core.news.sources import default_sources
from tests.standins.news_sites import Served, moved, rss
from wicketbot.jobs.news_sync.pipeline import NewsBusy

RETIRES = "Opener One retires from Test cricket after hamstring surgery"
BANNED = "Board bans Spinner Two over doping sample"


def problems(tally):
    return {each.source.url: each.problem for each in tally.failed}


def top(pipeline):
    return pipeline.news.stories.top(pipeline.clock.now(), 10)


def held(pipeline):
    return pipeline.news.mentions.between(0, float("inf"))


def endless(request):
    request.serve(Served(b"<rss>"))
    while True:
        request.wfile.write(b"x" * 2**16)


def dripping(request):
    request.serve(Served(b"<rss>"))
    while not request.server.site.closing.wait(0.05):
        request.wfile.write(b" ")


def test_good_sites_are_read_whatever_the_bad_ones_do(pipeline, new_site):
    good, malformed, moving, huge, slow, bomb, picture, looping, gone = (new_site("/feed") for _ in range(9))
    for each in (good, malformed, moving):
        each.post(RETIRES, time.time() - HOUR)
    malformed.pages["/feed"] = Served(
        malformed.pages["/feed"].body.replace(b"</channel></rss>", b"<b>& \xff")
    )
    moving.pages |= {"/new": moving.pages["/feed"], "/feed": moved("/new", 301)}
    huge.pages["/feed"], slow.pages["/feed"], looping.pages["/feed"] = endless, dripping, moved("/feed")
    bomb.pages["/feed"] = Served(gzip.compress(bytes(20_000_000)), 200, (("Content-Encoding", "gzip"),))
    picture.pages["/feed"] = Served(b"\x89PNG\r\n")
    gone.close()
    pipeline.limits = FetchLimits(size=1_000_000, seconds=3, pause=0)
    assert problems(pipeline.crawl()) == {
        huge.feed: "is larger than the limit of 1 MB",
        bomb.feed: "is larger than the limit of 1 MB",
        slow.feed: "took longer than 3 s",
        picture.feed: "is neither a feed nor a web page",
        looping.feed: "redirects more than 5 times",
        gone.feed: "cannot be read (connection refused)",
    }
    assert [each.outlets for each in top(pipeline)] == [3]


def test_a_link_in_a_drawing_spoils_neither_a_front_page_nor_a_feed(pipeline, new_site):
    page, feed, logo = new_site("/"), new_site("/feed"), "<svg><a xlink:href='/'>Home</a></svg>"
    page.pages["/"] = Served(f"<html>{logo}<h2><a href='/p/1'>{RETIRES}</a></h2>".encode())
    body = rss(feed.name, feed.url, [(BANNED, None)])
    feed.pages["/feed"] = Served(body.replace(b"<description>", f"<description><![CDATA[{logo}]]>".encode()))
    assert problems(pipeline.crawl()) == {}
    assert {each.headline for each in held(pipeline)} == {RETIRES, BANNED}


def test_a_front_page_that_breaks_the_parser_fails_alone(pipeline, site, new_site):
    site.post(RETIRES)
    broken = new_site("/")
    broken.pages["/"] = Served(b"<html><meta charset='utf-7'><h2>+2AA-</h2>")
    assert problems(pipeline.crawl()) == {f"{broken.url}/": "is not a readable web page"}
    assert [each.headline for each in held(pipeline)] == [RETIRES]


def test_a_story_keeps_who_was_first_and_a_link_with_no_tracking(pipeline, sites):
    urls = [
        each.post(RETIRES, time.time() - hours * HOUR) for each, hours in zip(sites, (1, 3, 2), strict=False)
    ]
    pipeline.crawl()
    (story,) = top(pipeline)
    assert [each.site for each in story.arrivals] == ["Outlet 2", "Outlet 3", "Outlet 1"]
    assert story.url in urls


def test_a_story_grows_from_crawl_to_crawl(pipeline, sites):
    for count, each in enumerate(sites, 1):
        each.post(RETIRES, time.time() - 60)
        pipeline.crawl()
        assert [story.outlets for story in top(pipeline)] == [count] * (count > 1)


def test_a_site_counts_for_the_story_that_it_links_to(pipeline, sites):
    article = sites[0].post(RETIRES, time.time() - 9 * DAY)
    pipeline.crawl()
    sites[1].post("Thoughts from a rainy Tuesday", time.time(), f"{article}/?fbclid=1#top")
    pipeline.crawl()
    assert [(each.headline, each.outlets) for each in top(pipeline)] == [(RETIRES, 2)]
    assert pipeline.news.sites.linked_by() == {"Outlet 1": 1}


def test_an_article_that_is_not_crawled_spreads_by_its_links_alone(pipeline, sites):
    article = "https://elsewhere.example/a-long-read-on-bats"
    for each, headline in zip(sites, ("Willow is running out", "What I read lately"), strict=False):
        each.post(headline, time.time(), article, "https://elsewhere.example/privacy-policy-and-more-terms")
    pipeline.crawl()
    assert [(each.url, each.outlets) for each in top(pipeline)] == [(article, 2)]


def test_two_feeds_of_one_outlet_count_once(pipeline, new_site):
    site = new_site("/feed", "/other")
    site.post(RETIRES, time.time())
    site.pages["/other"] = Served(rss(site.name, site.url, [(f"{RETIRES} today", time.time())]))
    assert pipeline.crawl().headlines == 2
    assert top(pipeline) == []


def test_a_front_page_gives_headlines_dated_by_the_crawl(pipeline, new_site):
    site = new_site("/")
    site.pages["/"] = Served(f"<html><title>Blog 1</title><h2><a href='/p/1'>{RETIRES}</a></h2>".encode())
    before = time.time()
    pipeline.crawl()
    (mention,) = held(pipeline)
    assert (mention.site, mention.headline, mention.url) == ("Blog 1", RETIRES, f"{site.url}/p/1")
    assert before <= mention.at <= time.time()


def test_a_date_in_the_future_is_not_believed(pipeline, site):
    site.post(RETIRES, time.time() + DAY)
    pipeline.crawl()
    assert held(pipeline)[0].at <= time.time()


def test_an_unchanged_feed_is_not_sent_again(pipeline, site):
    site.post(RETIRES)
    assert (pipeline.crawl().read, pipeline.crawl().unchanged) == (1, 1)
    assert site.paths == ["/robots.txt", "/feed", "/feed"]


def test_the_date_of_the_last_change_is_sent_back(pipeline, site):
    date = "Sat, 04 Jul 2026 10:00:00 GMT"
    site.pages["/feed"] = site.pages["/feed"]._replace(headers=(("Last-Modified", date),))
    pipeline.crawl()
    pipeline.crawl()
    assert site.requests[-1][1]["If-Modified-Since"] == date


def test_how_often_a_page_changes_is_recorded(pipeline, site):
    for headline in ("", RETIRES, "", BANNED, ""):
        if headline:
            site.post(headline)
        pipeline.crawl()
    traits, changing = pipeline.news.sites.traits()["Outlet 1"]
    assert (traits.size, traits.links_within, changing) == (len(site.pages["/feed"].body), 2, 0.5)


@pytest.mark.parametrize("agent", ["*", "wicketbot"])
def test_robots_txt_is_obeyed(pipeline, site, agent):
    site.pages["/robots.txt"] = Served(f"User-agent: {agent}\nDisallow: /f*d$".encode())
    assert problems(pipeline.crawl()) == {site.feed: "is closed to crawlers by robots.txt"}
    assert site.paths == ["/robots.txt"]


def test_robots_txt_is_obeyed_after_a_redirect(pipeline, site):
    site.pages |= {"/robots.txt": Served(b"User-agent: *\nDisallow: /closed"), "/feed": moved("/closed")}
    pipeline.crawl()
    assert site.paths == ["/robots.txt", "/feed"]


def test_a_failing_robots_txt_allows_nothing(pipeline, site):
    site.pages["/robots.txt"] = Served(status=500)
    assert problems(pipeline.crawl()) == {site.feed: "answered HTTP 500 for robots.txt"}
    assert site.paths == ["/robots.txt"]


def test_robots_txt_is_read_again_after_a_day(pipeline, site):
    pipeline.crawl()
    pipeline.clock.skipped += DAY
    pipeline.crawl()
    assert site.paths.count("/robots.txt") == 2


def test_a_host_gets_one_request_at_a_time(pipeline, new_site):
    paths, busy, overlaps = [f"/{each}" for each in range(5)], threading.Lock(), []
    site = new_site(*paths)

    def page(request):
        overlaps.append(busy.locked())
        with busy:
            time.sleep(0.02)
        request.serve(site.pages["/feed"])

    site.pages |= dict.fromkeys(paths, page)
    pipeline.crawl()
    assert overlaps == [False] * 5


def test_a_server_that_asks_for_a_rest_gets_it(pipeline, site):
    site.pages["/feed"] = Served(b"", 429, (("Retry-After", "7200"),))
    pipeline.crawl()
    pipeline.clock.skipped += HOUR
    assert pipeline.crawl().postponed == 1
    pipeline.clock.skipped += HOUR
    assert pipeline.crawl().postponed == 0


def test_the_schedule_asks_a_failing_source_less_and_less(pipeline, site):
    site.pages["/feed"] = Served(status=500)
    for _ in range(24):
        pipeline.crawl(unless_within=600)
        pipeline.clock.skipped += HOUR / 3
    assert site.paths.count("/feed") == 5


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
@pytest.mark.parametrize("path", ["/feed", "/robots.txt"])
def test_a_redirect_to_a_private_address_is_not_followed(pipeline, site, new_site, host, path):
    private = new_site()
    site.pages[path] = moved(f"http://{host}:{private.port}/feed")
    assert problems(pipeline.crawl())[site.feed].startswith("redirects to a private address")
    assert private.requests == []


@pytest.fixture
def proxy(new_site, monkeypatch):
    """It is asked for whole addresses, and answers from its own pages."""
    proxy = new_site()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    return proxy


def test_the_crawl_goes_through_the_operators_proxy(pipeline, site, proxy):
    site.post(RETIRES)
    proxy.pages[site.feed] = site.pages["/feed"]
    assert pipeline.crawl().headlines == 1
    assert site.requests == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_proxy_is_not_asked_for_a_redirect_to_a_private_address(pipeline, site, new_site, proxy, host):
    proxy.pages[site.feed] = moved(f"http://{host}:{new_site().port}/feed")
    assert problems(pipeline.crawl())[site.feed].startswith("redirects to a private address")
    assert proxy.paths == [f"{site.url}/robots.txt", site.feed]


def test_a_refused_redirect_does_not_count_against_the_site_that_it_named(pipeline, sites):
    sites[0].pages["/feed"] = moved(sites[1].feed)
    assert list(problems(pipeline.crawl())) == [sites[0].feed]


def test_a_redirect_off_the_web_is_not_followed(pipeline, site, tmp_path):
    site.pages["/feed"] = moved(tmp_path.as_uri())
    assert problems(pipeline.crawl()) == {site.feed: "redirects to something that is not a web address"}


def test_two_crawls_do_not_run_at_once(pipeline, site, home):
    with FileLock(home / "news.lock"), pytest.raises(NewsBusy):
        pipeline.crawl()
    assert site.requests == []


def test_a_removed_default_stays_removed(pipeline):
    first, *rest = default_sources()
    pipeline.news.sources.set_listing([Source(first.url)], wanted=False)
    assert [each.source for each in pipeline.news.sources.listed(default_sources())] == rest
