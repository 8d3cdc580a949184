import gzip
import threading
import time

import pytest
from filelock import FileLock

from core.news.fetcher import FetchLimits
from core.news.model import DAY, HOUR, Source
from core.news.sources import default_sources
from tests.standins.news_sites import Served, moved, rss
from wicketbot.jobs.news_sync.newsroom import Busy

RETIRES = "Opener One retires from Test cricket after hamstring surgery"
BANNED = "Board bans Spinner Two over doping sample"


def problems(tally):
    return {each.source.url: each.problem for each in tally.failed}


def top(room):
    return room.news.stories.top(room.clock.now(), 10)


def held(room):
    return room.news.mentions.between(0, float("inf"))


def endless(request):
    request.serve(Served(b"<rss>"))
    while True:
        request.wfile.write(b"x" * 2**16)


def dripping(request):
    request.serve(Served(b"<rss>"))
    while not request.server.site.closing.wait(0.05):
        request.wfile.write(b" ")


def test_good_sites_are_read_whatever_the_bad_ones_do(room, new_site):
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
    room.limits = FetchLimits(size=1_000_000, seconds=3, pause=0)
    assert problems(room.crawl()) == {
        huge.feed: "is larger than the limit of 1 MB",
        bomb.feed: "is larger than the limit of 1 MB",
        slow.feed: "took longer than 3 s",
        picture.feed: "is neither a feed nor a web page",
        looping.feed: "redirects more than 5 times",
        gone.feed: "cannot be read (connection refused)",
    }
    assert [each.outlets for each in top(room)] == [3]


def test_a_story_keeps_who_was_first_and_a_link_with_no_tracking(room, sites):
    urls = [
        each.post(RETIRES, time.time() - hours * HOUR) for each, hours in zip(sites, (1, 3, 2), strict=False)
    ]
    room.crawl()
    (story,) = top(room)
    assert [each.site for each in story.arrivals] == ["Outlet 2", "Outlet 3", "Outlet 1"]
    assert story.url in urls


def test_a_story_grows_from_crawl_to_crawl(room, sites):
    for count, each in enumerate(sites, 1):
        each.post(RETIRES, time.time() - 60)
        room.crawl()
        assert [story.outlets for story in top(room)] == [count] * (count > 1)


def test_a_site_counts_for_the_story_that_it_links_to(room, sites):
    article = sites[0].post(RETIRES, time.time() - 9 * DAY)
    room.crawl()
    sites[1].post("Thoughts from a rainy Tuesday", time.time(), f"{article}/?fbclid=1#top")
    room.crawl()
    assert [(each.headline, each.outlets) for each in top(room)] == [(RETIRES, 2)]
    assert room.news.sites.linked_by() == {"Outlet 1": 1}


def test_an_article_that_is_not_crawled_spreads_by_its_links_alone(room, sites):
    article = "https://elsewhere.example/a-long-read-on-bats"
    for each, headline in zip(sites, ("Willow is running out", "What I read lately"), strict=False):
        each.post(headline, time.time(), article, "https://elsewhere.example/privacy-policy-and-more-terms")
    room.crawl()
    assert [(each.url, each.outlets) for each in top(room)] == [(article, 2)]


def test_two_feeds_of_one_outlet_count_once(room, new_site):
    site = new_site("/feed", "/other")
    site.post(RETIRES, time.time())
    site.pages["/other"] = Served(rss(site.name, site.url, [(f"{RETIRES} today", time.time())]))
    assert room.crawl().headlines == 2
    assert top(room) == []


def test_a_front_page_gives_headlines_dated_by_the_crawl(room, new_site):
    site = new_site("/")
    site.pages["/"] = Served(f"<html><title>Blog 1</title><h2><a href='/p/1'>{RETIRES}</a></h2>".encode())
    before = time.time()
    room.crawl()
    (mention,) = held(room)
    assert (mention.site, mention.headline, mention.url) == ("Blog 1", RETIRES, f"{site.url}/p/1")
    assert before <= mention.at <= time.time()


def test_a_date_in_the_future_is_not_believed(room, site):
    site.post(RETIRES, time.time() + DAY)
    room.crawl()
    assert held(room)[0].at <= time.time()


def test_an_unchanged_feed_is_not_sent_again(room, site):
    site.post(RETIRES)
    assert (room.crawl().read, room.crawl().unchanged) == (1, 1)
    assert site.paths == ["/robots.txt", "/feed", "/feed"]


def test_the_date_of_the_last_change_is_sent_back(room, site):
    date = "Sat, 04 Jul 2026 10:00:00 GMT"
    site.pages["/feed"] = site.pages["/feed"]._replace(headers=(("Last-Modified", date),))
    room.crawl()
    room.crawl()
    assert site.requests[-1][1]["If-Modified-Since"] == date


def test_how_often_a_page_changes_is_recorded(room, site):
    for headline in ("", RETIRES, "", BANNED, ""):
        if headline:
            site.post(headline)
        room.crawl()
    traits, changing = room.news.sites.traits()["Outlet 1"]
    assert (traits.size, traits.links_within, changing) == (len(site.pages["/feed"].body), 2, 0.5)


@pytest.mark.parametrize("agent", ["*", "wicketbot"])
def test_robots_txt_is_obeyed(room, site, agent):
    site.pages["/robots.txt"] = Served(f"User-agent: {agent}\nDisallow: /f*d$".encode())
    assert problems(room.crawl()) == {site.feed: "is closed to crawlers by robots.txt"}
    assert site.paths == ["/robots.txt"]


def test_robots_txt_is_obeyed_after_a_redirect(room, site):
    site.pages |= {"/robots.txt": Served(b"User-agent: *\nDisallow: /closed"), "/feed": moved("/closed")}
    room.crawl()
    assert site.paths == ["/robots.txt", "/feed"]


def test_a_failing_robots_txt_allows_nothing(room, site):
    site.pages["/robots.txt"] = Served(status=500)
    assert problems(room.crawl()) == {site.feed: "answered HTTP 500 for robots.txt"}
    assert site.paths == ["/robots.txt"]


def test_robots_txt_is_read_again_after_a_day(room, site):
    room.crawl()
    room.clock.skipped += DAY
    room.crawl()
    assert site.paths.count("/robots.txt") == 2


def test_a_host_gets_one_request_at_a_time(room, new_site):
    paths, busy, overlaps = [f"/{each}" for each in range(5)], threading.Lock(), []
    site = new_site(*paths)

    def page(request):
        overlaps.append(busy.locked())
        with busy:
            time.sleep(0.02)
        request.serve(site.pages["/feed"])

    site.pages |= dict.fromkeys(paths, page)
    room.crawl()
    assert overlaps == [False] * 5


def test_a_server_that_asks_for_a_rest_gets_it(room, site):
    site.pages["/feed"] = Served(b"", 429, (("Retry-After", "7200"),))
    room.crawl()
    room.clock.skipped += HOUR
    assert room.crawl().resting == 1
    room.clock.skipped += HOUR
    assert room.crawl().resting == 0


def test_the_schedule_asks_a_failing_source_less_and_less(room, site):
    site.pages["/feed"] = Served(status=500)
    for _ in range(24):
        room.crawl(unless_within=600)
        room.clock.skipped += HOUR / 3
    assert site.paths.count("/feed") == 5


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
@pytest.mark.parametrize("path", ["/feed", "/robots.txt"])
def test_a_redirect_to_a_private_address_is_not_followed(room, site, new_site, host, path):
    private = new_site()
    site.pages[path] = moved(f"http://{host}:{private.port}/feed")
    assert problems(room.crawl())[site.feed].startswith("redirects to a private address")
    assert private.requests == []


def test_a_refused_redirect_does_not_count_against_the_site_that_it_named(room, sites):
    sites[0].pages["/feed"] = moved(sites[1].feed)
    assert list(problems(room.crawl())) == [sites[0].feed]


def test_a_redirect_off_the_web_is_not_followed(room, site, tmp_path):
    site.pages["/feed"] = moved(tmp_path.as_uri())
    assert problems(room.crawl()) == {site.feed: "redirects to something that is not a web address"}


def test_two_crawls_do_not_run_at_once(room, site, home):
    with FileLock(home / "news.lock"), pytest.raises(Busy):
        room.crawl()
    assert site.requests == []


def test_a_removed_default_stays_removed(room):
    first, *rest = default_sources()
    room.news.sources.set_listing([Source(first.url)], wanted=False)
    assert [each.source for each in room.news.sources.listed(default_sources())] == rest
