from datetime import date

import pytest

from bots.questions.periods import period_in
from bots.wording.questions import period_name

WEDNESDAY = date(2026, 3, 11)


@pytest.mark.parametrize(
    ("typed", "ahead", "meant"),
    [
        ("yesterday", False, "10 Mar 2026"),
        ("friday", False, "6 Mar 2026"),
        ("friday", True, "13 Mar 2026"),
        ("last wednesday", False, "4 Mar 2026"),
        ("this weekend", True, "14 Mar 2026 to 15 Mar 2026"),
        ("19 nov", False, "19 Nov 2025"),
        ("nov 19th", True, "19 Nov 2026"),
        ("2023-11-19", False, "19 Nov 2023"),
        ("01/02/2024", False, "1 Feb 2024"),
        ("02/01/2024", False, "2 Jan 2024"),
        ("november 2023", False, "Nov 2023"),
        ("last year", False, "2025"),
        ("2023-24", False, "2023/24"),
        ("2023/2024", False, "2023/24"),
        ("2016-18", False, "2016 to 2018"),
        ("between 2015 and 2019", False, "2015 to 2019"),
        ("after 2019", False, "since 2020"),
        ("before jan 2020", False, "up to Dec 2019"),
        ("last 2 years", False, "11 Mar 2024 to 11 Mar 2026"),
    ],
)
def test_a_period_is_read_as_it_is_meant(typed, ahead, meant):
    assert period_name(period_in(typed, WEDNESDAY, ahead=ahead)) == meant


@pytest.mark.parametrize("typed", ["31 feb 2021", "2019-2015", "may", "since today onwards x", "9999"])
def test_what_is_no_period_is_not_taken_for_one(typed):
    assert period_in(typed, WEDNESDAY, ahead=False) is None
