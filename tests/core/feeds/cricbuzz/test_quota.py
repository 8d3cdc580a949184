from collections import Counter
from contextlib import suppress

import pytest

from core.errors import FeedError, FeedRefused
from core.feeds.cricbuzz import Paced, Quota
from core.feeds.cricbuzz.quota import DAY
from storage.bot.feeds import FeedStore
from tests.core.rig import SetClock


def quota_of(monthly, home):
    clock, store = SetClock(), FeedStore(home)
    return Quota(monthly, store, clock), clock, store


def ask(quota, clock, subjects, seconds, every):
    served = Counter()
    for _ in range(seconds // every):
        clock.time += every
        for subject in subjects:
            with suppress(Paced):
                quota.wait_turn(subject)
                quota.spend()
                served[subject] += 1
    return served


def test_a_day_of_asking_without_rest_leaves_some_of_the_quota(tmp_path):
    quota, clock, _ = quota_of(200, tmp_path)
    ask(quota, clock, ["match"], DAY, every=60)
    assert 50 < quota.left < 70


def test_matches_share_a_slow_pace_evenly(tmp_path):
    quota, clock, _ = quota_of(200, tmp_path)
    served = ask(quota, clock, "abc", 4 * 3600, every=30)
    assert max(served.values()) - min(served[each] for each in "abc") <= 1


def test_a_restart_gives_no_fresh_burst(tmp_path):
    quota, clock, _ = quota_of(200, tmp_path)
    ask(quota, clock, ["match"], 60, every=1)
    with pytest.raises(Paced):
        Quota(200, FeedStore(tmp_path), clock).wait_turn("match")


def test_a_request_counts_for_a_full_month_whatever_the_calendar_says(tmp_path):
    quota, clock, _ = quota_of(1, tmp_path)
    quota.spend()
    clock.time += 31 * DAY
    with pytest.raises(FeedRefused, match="used up"):
        quota.spend()
    clock.time += DAY
    assert quota.left == 1


def test_a_request_that_cannot_be_counted_is_not_allowed(tmp_path):
    quota, _, store = quota_of(200, tmp_path)
    store._db.execute("PRAGMA query_only = ON")
    with pytest.raises(FeedError, match="could not be counted"):
        quota.spend()
