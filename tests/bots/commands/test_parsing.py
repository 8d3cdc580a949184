import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.commands.parsing import hours_in, minute_in, seconds_in, total_in, zone_in


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("90", 90),
        ("90s", 90),
        ("90 Seconds", 90),
        ("2m", 120),
        ("1m30", 90),
        ("1 min 30 sec", 90),
        ("1:30", 90),
        ("1,5 min", 90),
        ("1 hour and 5 minutes", 3900),
        ("for an hour", 3600),
        ("2 days", 172_800),
        ("", None),
        ("-5", None),
        ("m", None),
    ],
)
def test_lengths_of_time(typed, seconds):
    assert seconds_in(typed, "s") == seconds


@pytest.mark.parametrize(
    "typed",
    [
        "23:00-07:00",
        "23-7",
        "2300-0700",
        "11pm to 7am",
        "11 PM – 7 AM",
        "from 23.00 until 7.00",
        "23 7",
        "11-7",
        "11-7am",
    ],
)
def test_hours_of_the_day(typed):
    assert hours_in(typed) == (23 * 60, 7 * 60)


@pytest.mark.parametrize(("typed", "hours"), [("12-7", (0, 7)), ("1-6", (1, 6)), ("09:00-05:00", (9, 5))])
def test_a_morning_hour_stays_one_when_it_is_plainly_meant(typed, hours):
    assert hours_in(typed) == (hours[0] * 60, hours[1] * 60)


@pytest.mark.parametrize("typed", ["25-7", "13pm-7am", "23:75-7", "night", "7"])
def test_impossible_hours(typed):
    assert hours_in(typed) is None


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("Asia/Kolkata", "Asia/Kolkata"),
        ("kolkatta", "Asia/Kolkata"),
        ("IST", "Asia/Kolkata"),
        ("utc", "UTC"),
        ("new york", "America/New_York"),
        ("UTC+5:30", 330),
        ("+5.5", 330),
        ("+5.30", 330),
        ("-4", -240),
        ("+99", None),
        ("../etc/passwd", None),
    ],
)
def test_time_zones(typed, zone):
    assert zone_in(typed) == zone


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789 :.,-+hmsdapto٣²", max_size=200))
def test_any_text_gives_a_sane_value_or_none(typed):
    assert (seconds_in(typed, "s") or 0) >= 0
    assert all(0 <= minute < 1440 for minute in hours_in(typed) or ())
    zone = zone_in(typed)
    assert not isinstance(zone, int) or abs(zone) <= 14 * 60


@pytest.mark.parametrize(
    "typed",
    [
        *("98", "98/5", "98-10", "5/98", "10/98", "98 / 5", "98 for 5", "5 for 98", "98 for 5 wickets"),
        *("98/5 (20)", "98 (19.4 ov)", "98 all out", "98/5d", "98 in 20 overs", "98 runs.", "98ish"),
        *("around 98", "About 98/5", "~98"),
    ],
)
def test_a_total_is_read_however_a_score_is_written(typed):
    assert total_in(typed) == (98, "")
    assert total_in(f"IND {typed}") == total_in(f"{typed} for IND") == (98, "IND")


@pytest.mark.parametrize("typed", ["150 160", "150-160", "150/11", "1.5", "-5", "many"])
def test_what_is_not_one_total_is_not_read(typed):
    assert total_in(typed) is None


def test_a_time_may_have_stops_in_its_am_or_pm():
    assert (minute_in("8 a.m."), minute_in("8.30 P.M"), hours_in("11 p.m. to 7 a.m.")) == (
        480,
        1230,
        (1380, 420),
    )
