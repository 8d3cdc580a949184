from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from core.cricket.match import Format, Phase, Player, Status, Update
from core.cricket.records import EMPTY, RecordBook
from core.errors import WicketbotError
from core.identity.scopes import scope_with_id
from core.identity.teams import make_team
from storage.history import coverage, record_book
from storage.history.record_book import OfficialTotal
from tests.past import INDIA, OTHERS, follow, listed, load, opener, past, runs_of

AS_OF = date(2024, 3, 1)
OPENER = opener(past(1))
CLUBS = (make_team("Mumbai Indians"), make_team("Chennai Super Kings"))
RIVALS = (make_team("Punjab Kings"), make_team("Delhi Capitals"))


def day(days):
    return AS_OF + timedelta(days=days)


def book_for(history, match):
    return history.record_book(match.fixture, match.lineups)


def runs_before(history, match, player=OPENER):
    careers = book_for(history, match).careers.get(player.id)
    return careers[0].runs if careers else None


def read_lists(history, first, last, *matches):
    for each in map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)):
        history.coverage.take_list(each, [listed(m) for m in matches if m.fixture.start.date() == each], last)


def ipl(seed, when, teams=CLUBS, **fixture):
    return past(seed, when, teams=teams, international=False, series="Indian Premier League", **fixture)


@pytest.fixture
def official(history):
    history.add_totals([OfficialTotal(OPENER.id, "t20i", AS_OF, 3990)])


@pytest.fixture
def league(history, monkeypatch):
    """A league of two matches in 2025, held whole, and one of its players."""
    monkeypatch.setitem(coverage.SEASONS, "ipl:t20", {2025: 2})
    season = [ipl(1, date(2025, 4, 1)), ipl(2, date(2025, 4, 5))]
    return season, opener(season[0], CLUBS[0])


def test_an_empty_history_gives_the_empty_book(history):
    assert book_for(history, past(1)) is EMPTY


def test_a_format_has_no_records_until_enough_matches_are_held(history):
    load(history, past(1), past(2))
    assert book_for(history, past(3)).records == ()


def test_records_are_those_that_stood_before_the_match(history, monkeypatch):
    monkeypatch.setattr(record_book, "MIN_MATCHES", 3)
    matches = [past(seed) for seed in range(8)]
    load(history, *matches)
    (records,) = (found := book_for(history, matches[4])).records
    assert (records.matches, records.whole) == (4, False)
    assert records.total.value == max(each.score.runs for match in matches[:4] for each in match.innings)
    assert msgpack.decode(msgpack.encode(found), type=RecordBook) == found


def test_a_live_test_must_beat_a_record_from_one_that_began_after_it(history, monkeypatch):
    monkeypatch.setattr(record_book, "MIN_MATCHES", 1)
    earlier, live, later = (past(seed, day(days), Format.MULTI_DAY) for seed, days in enumerate((-30, 0, 2)))
    load(history, earlier, later)
    assert book_for(history, live).records[0].matches == 2
    replayed = history.record_book(live.fixture, live.lineups, "Test")
    assert replayed.records[0].matches == 1


@pytest.mark.parametrize(
    "change", [{"match_type": "IT20"}, {"fixture": past(5, teams=(make_team("India A"), OTHERS[0])).fixture}]
)
def test_an_unofficial_match_is_not_judged_against_internationals(history, monkeypatch, change):
    monkeypatch.setattr(record_book, "MIN_MATCHES", 1)
    load(history, past(1))
    match = replace(past(5), **change)
    assert history.record_book(match.fixture, match.lineups, match.match_type).records == ()


def test_an_international_career_is_never_just_summed(history):
    load(history, past(1), past(2))
    assert book_for(history, past(3)).careers == {}


def test_an_official_total_holds_on_the_next_day(history, official):
    assert runs_before(history, past(1, day(1))) == 3990


def test_an_official_total_says_nothing_of_a_match_that_it_includes(history, official):
    assert runs_before(history, past(1, day(0))) is None


def test_an_official_total_is_not_used_across_days_that_nobody_has_checked(history, official):
    read_lists(history, day(2), day(4))
    assert runs_before(history, past(1, day(4))) is None


def test_an_official_total_gains_the_matches_since_and_not_those_before(history, official):
    since = [past(2, day(1)), past(3, day(3))]
    load(history, past(4, day(0)), since[0])
    follow(history, since[1])
    read_lists(history, day(1), day(5), *since)
    assert runs_before(history, past(1, day(5))) == 3990 + runs_of(OPENER, *since)


def test_a_listed_match_that_is_not_held_silences_its_own_sides_only(history, official):
    read_lists(history, day(1), day(5), past(2, day(2), teams=OTHERS))
    assert runs_before(history, past(1, day(5))) == 3990
    read_lists(history, day(1), day(5), past(3, day(3)))
    assert runs_before(history, past(1, day(5))) is None


def test_a_match_that_was_followed_only_in_part_silences_the_career(history, official):
    read_lists(history, day(1), day(5))
    follow(history, past(2, day(2)), until=3)
    assert runs_before(history, past(1, day(5))) is None


def test_a_match_that_was_washed_out_is_not_missing(history, official):
    fixture = past(2, day(2)).fixture
    read_lists(history, day(1), day(5))
    for status in (Status(Phase.COMING), Status(Phase.OVER, "Match abandoned without a ball bowled")):
        history.coverage.take_list(day(2), [Update(fixture, status)], day(5))
    assert runs_before(history, past(1, day(5))) == 3990


def test_a_shorter_list_does_not_hide_a_match_that_was_played(history, official):
    read_lists(history, day(1), day(5), past(2, day(2)))
    read_lists(history, day(1), day(5))
    assert runs_before(history, past(1, day(5))) is None


def test_a_live_match_near_midnight_of_the_as_of_date_silences_the_career(history, official):
    follow(history, past(2, day(0), hour=22))  # the next morning in New Zealand
    read_lists(history, day(0), day(5))
    assert runs_before(history, past(1, day(5))) is None


def test_a_test_that_was_under_way_on_the_as_of_date_silences_the_career(history):
    history.add_totals([OfficialTotal(OPENER.id, "test", AS_OF, 3990)])
    load(history, past(2, day(-2), Format.MULTI_DAY))
    read_lists(history, day(0), day(9))
    assert runs_before(history, past(1, day(9), Format.MULTI_DAY)) is None


def test_two_matches_in_a_day_leave_their_order_in_doubt(history, official):
    load(history, past(2, day(1)))
    assert runs_before(history, past(1, day(1))) is None


def test_a_league_career_is_summed_when_every_season_is_held(history, league):
    season, player = league
    load(history, *season)
    assert runs_before(history, season[1], player) == runs_of(player, season[0])


def test_a_league_with_a_match_missing_has_no_careers(history, league):
    season, player = league
    load(history, season[1])
    assert runs_before(history, season[1], player) is None


def test_a_season_in_progress_is_whole_if_its_numbers_run_on(history, league):
    season, player = league
    load(history, season[0])
    assert runs_before(history, ipl(2, date(2025, 4, 5), title="Match 2"), player) is not None
    assert runs_before(history, ipl(2, date(2025, 4, 5), title="Match 3"), player) is None


def test_a_league_is_whole_up_to_the_present_only_by_the_daily_lists(history, league):
    season, player = league
    load(history, *season)
    tonight = ipl(3, date(2026, 1, 9))
    assert runs_before(history, tonight, player) is None
    read_lists(history, date(2026, 1, 1), date(2026, 1, 9), ipl(4, date(2026, 1, 9), RIVALS, hour=5))
    assert runs_before(history, tonight, player) == runs_of(player, *season)


def test_a_hole_in_an_earlier_season_silences_everyone_since_players_move(history, league):
    season, player = league
    load(history, *season)
    read_lists(history, date(2026, 1, 1), date(2026, 6, 1), ipl(4, date(2026, 1, 9), RIVALS))
    assert runs_before(history, ipl(3, date(2026, 6, 1)), player) is None


def test_a_club_career_is_not_called_whole_because_the_players_country_has_no_match_missing(history, league):
    season, player = league
    today = datetime.now(UTC).date()
    as_of, missed = today - timedelta(days=9), ipl(3, today - timedelta(days=4))
    load(history, *season)
    history.add_totals([OfficialTotal(player.id, "ipl:t20", as_of, 3990)])
    for lacking, whole in (((), True), ((missed,), False)):
        read_lists(history, as_of, today + timedelta(days=1), *lacking)
        with history.lookups() as lookups:
            assert bool(lookups.official(player.id, scope_with_id("ipl:t20"), INDIA)) == whole


SEEN_LIVE = Player("cricinfo:7", "Opener 1", "Opener 1")
TOMORROW = replace(past(1, day(1)), lineups={INDIA.id: (SEEN_LIVE,)})
ROHIT = "740742ef"


def test_a_live_player_is_joined_through_any_of_the_registers_keys(history, official):
    history.players.load_people(f"identifier,key_cricinfo,key_cricinfo_2\n{OPENER.id},5,7\n".encode())
    assert runs_before(history, TOMORROW, SEEN_LIVE) == 3990


@pytest.mark.parametrize(("registered", "runs"), [("00000000", 3990), (ROHIT, None)])
def test_a_live_player_is_joined_by_name_unless_the_register_shows_a_namesake(history, registered, runs):
    history.add_totals([OfficialTotal(ROHIT, "t20i", AS_OF, 3990)])
    history.players.load_people(f"identifier,key_cricinfo\n{registered},5\n".encode())
    live = Player("cricinfo:7", "Rohit Sharma", "Sharma", "RG Sharma")
    assert runs_before(history, replace(TOMORROW, lineups={INDIA.id: (live,)}), live) == runs


def test_a_web_page_is_not_taken_for_the_register(history):
    with pytest.raises(WicketbotError, match="not a CSV file"):
        history.players.load_people(b"<html>\n<body>Sorry</body></html>")
