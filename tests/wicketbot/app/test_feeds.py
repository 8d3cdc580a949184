import pytest

from core.errors import WicketbotError
from core.feeds.espn import EspnFeed
from core.simulation.match import simulate
from tests.standins.cricbuzz import KEY, CricbuzzStandIn
from wicketbot.app.feeds import check_cricbuzz, open_feed
from wicketbot.app.settings import Settings

UNUSED = "http://127.0.0.1"  # for settings that make no request


def settings(home, url=UNUSED, **more):
    return Settings(_env_file=None, home=home, espn_url=url, cricbuzz_url=url, **more)


async def test_with_no_key_the_feed_is_espn_and_nothing_is_stored(tmp_path):
    feed = open_feed(settings(tmp_path), print)
    await feed.close()
    assert isinstance(feed, EspnFeed)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"cricbuzz_key": KEY}, "needs WICKETBOT_CRICBUZZ_MONTHLY_QUOTA"),
        ({"first_feed": "Cricbuzz"}, "needs WICKETBOT_CRICBUZZ_KEY"),
        ({"cricbuzz_key": f"{KEY}\n’", "cricbuzz_monthly_quota": 200}, "copy it again"),
    ],
)
def test_settings_that_cannot_work_are_refused_without_showing_the_key(tmp_path, given, named):
    with pytest.raises(WicketbotError, match=named) as refusal:
        open_feed(settings(tmp_path, **given), print)
    assert KEY not in str(refusal.value)


async def test_a_check_of_the_key_costs_one_request_which_is_counted(tmp_path):
    async with CricbuzzStandIn() as cricbuzz:
        cricbuzz.add(simulate(1)).bowl()
        plan = settings(tmp_path, cricbuzz.url, cricbuzz_key=KEY, cricbuzz_monthly_quota=200)
        await check_cricbuzz(plan)
        assert await check_cricbuzz(plan) == "Cricbuzz answers, with 1 live; 198 of 200 requests left"
        assert len(cricbuzz.requests) == 2


async def test_a_check_of_a_wrong_key_says_what_to_look_at(tmp_path):
    async with CricbuzzStandIn() as cricbuzz:
        plan = settings(tmp_path, cricbuzz.url, cricbuzz_key="wrong", cricbuzz_monthly_quota=200)
        with pytest.raises(
            WicketbotError, match=r"refused the key \(HTTP 403\)\. Check WICKETBOT_CRICBUZZ_KEY"
        ):
            await check_cricbuzz(plan)


@pytest.mark.parametrize("proxy", ["ftp://user:password@127.0.0.1:9", "http://127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_but_not_quoted(tmp_path, monkeypatch, proxy):
    monkeypatch.setenv("https_proxy", proxy)
    with pytest.raises(WicketbotError, match="HTTPS_PROXY") as caught:
        open_feed(settings(tmp_path), print)
    assert "127.0.0.1" not in str(caught.value)
