import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from core.errors import FeedRefused
from core.feeds import http
from core.news import fetcher
from core.retry_after import retry_after_seconds

HOUR = 3600


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), (" 1.5 ", 1.5), ("0", 0), ("9" * 400, 24 * HOUR), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)],
)
def test_a_wait_is_never_negative_nor_over_a_day(header, seconds):
    assert retry_after_seconds(header, default=7) == seconds


@pytest.mark.parametrize(
    "header", [None, "", "soon", "-5", "nan", "inf", "²", "Wed, 99 Oct 2015 07:28:00 GMT"]
)
def test_an_unreadable_header_gives_the_default(header):
    assert retry_after_seconds(header, default=7) == 7


def test_a_date_with_no_zone_is_in_gmt(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "IST-5:30")
        time.tzset()
        seconds = retry_after_seconds(time.asctime(time.gmtime(time.time() + 12 * HOUR)))
    time.tzset()
    assert seconds == pytest.approx(12 * HOUR, abs=60)


def test_the_scores_and_the_news_both_wait_for_a_date_twelve_hours_ahead():
    header = formatdate(time.time() + 12 * HOUR, usegmt=True)
    with pytest.raises(FeedRefused) as scores:
        http.Reply("ESPN", 429, b"", header).content()
    news = fetcher._failure(SimpleNamespace(status=429, headers={"Retry-After": header}))
    assert [scores.value.retry_after, news.retry_after] == pytest.approx([12 * HOUR] * 2, abs=60)
