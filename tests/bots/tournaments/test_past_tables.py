from datetime import UTC, date, datetime, time, timedelta
from itertools import combinations

from msgspec.structs import replace

from core.cricket.match import Format
from tests.past import load
from tests.standins.espn_series import won_by

FIVE = ("CSK", "MI", "RCB", "KKR", "DC")  # each beats those after it


def played(pair, day, series, match_format=Format.T20, **fields):
    match = won_by(*pair, 0, match_format)
    about = {"id": f"{day:%Y%m%d}", "start": datetime.combine(day, time(), UTC), "dates": (day,), "title": ""}
    return replace(match, fixture=replace(match.fixture, series=series, competition=series, **about | fields))


def season(first, series="Pakistan Super League"):
    """Twice round, with a break of four months in the middle."""
    return [
        played(pair, first + timedelta(number + 120 * (number >= 10)), series, international=False)
        for number, pair in enumerate([*combinations(FIVE, 2)] * 2)
    ]


async def test_a_past_season_is_worked_out_whole_across_a_break_and_says_what_it_lacks(on_telegram):
    rig, fan = on_telegram, on_telegram.chat.private(1)
    load(rig.bot._knowledge.history, *season(date(2016, 2, 1)), *season(date(2017, 2, 1))[1:])
    whole = (await rig.ask(fan, "/table PSL 2016")).text
    rows = [each.split() for each in whole.split("\n")[2:8] if "--" not in each]
    assert [(each[1], each[2], each[5], each[-1]) for each in rows] == [
        (side, "8", str(16 - 4 * place), "E" if place == 4 else "Q") for place, side in enumerate(FIVE)
    ]
    assert "missing" not in whole
    caveat = "not only those up to that date"
    assert caveat not in whole and caveat in (await rig.ask(fan, "/table PSL 5 Feb 2016")).text
    short = (await rig.ask(fan, "/table psl 2017")).text
    assert "1 match is missing" in short
    assert " Q" not in short
    assert "The record runs from 2016 to 2017." in (await rig.ask(fan, "/table PSL 2012")).text
    assert "2017 · Pakistan Super League · T20" in (await rig.ask(fan, "/results PSL")).text


async def test_a_table_asked_for_several_years_says_that_it_shows_one(on_telegram):
    rig, fan = on_telegram, on_telegram.chat.private(1)
    load(rig.bot._knowledge.history, *season(date(2016, 2, 1)), *season(date(2017, 2, 1)))
    for years in ("2016 2017", "2016 and 2017", "since 2016", "before 2018"):
        headline, note, *_ = (await rig.ask(fan, f"/table PSL {years}")).text.split("\n")
        assert "2017" in headline and "one season only" in note
    assert "one season only" not in (await rig.ask(fan, "/table PSL 2017")).text


async def test_a_season_may_be_typed_with_two_digits_for_each_year(on_telegram):
    rig, fan = on_telegram, on_telegram.chat.private(1)
    load(
        rig.bot._knowledge.history,
        *season(date(2015, 12, 20), "Big Bash League")[:10],
        *season(date(2016, 12, 25), "Big Bash League")[:10],
    )
    assert "2016/17" in (await rig.ask(fan, "/table BBL 16/17")).text


async def test_the_wins_of_a_pair_are_the_first_sides(on_telegram):
    rig, fan = on_telegram, on_telegram.chat.private(1)
    load(rig.bot._knowledge.history, *season(date(2016, 2, 1)))
    assert (await rig.ask(fan, "/results CSK v RCB wins 2016")).text.count("Chennai Super Kings won") == 2
    assert "no result" in (await rig.ask(fan, "/results RCB wins against CSK 2016")).text


async def test_a_past_series_gives_its_score(on_telegram):
    pairs = (("IND", "AUS"), ("AUS", "IND"), ("IND", "AUS"))
    tour = [
        played(pair, date(2019, 3, day), "Australia tour of India", Format.ONE_DAY)
        for day, pair in enumerate(pairs, 1)
    ]
    load(on_telegram.bot._knowledge.history, *tour)
    reply = await on_telegram.ask(on_telegram.chat.private(1), "/table IND v AUS 2019")
    assert reply.text == "📊 Australia tour of India 2019\nODIs · India won the series 2–1"


async def test_no_line_is_drawn_under_a_side_that_missing_matches_put_above_one_that_went_on(on_telegram):
    series = "Pakistan Super League"
    play_off = played(("CSK", "DC"), date(2016, 6, 25), series, international=False, stage="Final")
    load(on_telegram.bot._knowledge.history, *season(date(2016, 2, 1))[1:], play_off)
    text = (await on_telegram.ask(on_telegram.chat.private(1), "/table PSL 2016")).text
    assert {each.split()[1] for each in text.split("\n") if each.endswith(" Q")} == {"CSK", "DC"}
    assert "--" not in text


async def test_a_series_of_tests_is_not_given_as_the_championships_table(on_telegram):
    on_telegram.list_match(1, Format.MULTI_DAY)
    reply = await on_telegram.ask(on_telegram.chat.private(1), "/table wtc")
    assert reply.text == "I have no table for World Test Championship."
