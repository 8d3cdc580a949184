"""ESPN's own rows for 884 whole matches, against Cricsheet's account of each."""

import pytest
from msgspec.structs import replace

from core.cricket.match import Closure
from core.engine.events import Change
from core.engine.facts.play import Wicket
from tests.core.feeds.espn.real_rows import account, from_cricsheet, from_espn, match_ids, polls
from tests.core.rig import changes, of
from tests.shared_data import needs_shared

pytestmark = needs_shared
SHARES = 8  # so that the sweep can be spread over processes

_WRONG_PERSON = {"batters' runs", "balls faced"}
# Every match that differs, in what, and why. "whole" means that history does not hold it as whole.
DIFFERENCES = {
    # ESPN gives a player another person's name or id.
    "1212541": _WRONG_PERSON | {"wickets"},
    "1211642": _WRONG_PERSON | {"bowling"},
    # Its bowler is "?".
    "1247012": {"bowling", "dismissals", "whole"},
    "1247017": {"bowling", "whole"},
    # The rows lack five penalty runs, or several overs.
    "1168820": {"totals", "stands"},
    "1183534": {"totals", "stands"},
    "1119549": {"bowling", "whole"},
    # ESPN's running figures disagree with its own balls.
    "1023591": {"batters' runs"},
    "1023611": {"bowling", "stands", "whole"},
    "1023625": {"stands"},
    "1072309": {"bowling"},
    "1152564": {"whole"},
    # It never names a last batter who did not face.
    "1075992": {"batters' runs"},
    "1168843": {"batters' runs"},
    # It has a third batter at the crease during a stand, so the stand is not stated.
    "1023585": {"stands"},
    "1153315": {"stands"},
    "1168508": {"stands"},
    # Cricsheet has "caught and bowled" where a namesake of the bowler took the catch.
    "1136594": {"dismissals"},
    "1136597": {"dismissals"},
    "1178402": {"dismissals"},
    "1178417": {"dismissals"},
}


def check(match_id, recorded):
    live = from_espn(match_id, recorded)
    innings = sum(bool(each.at) for each in live.state.card)
    ours, theirs = account(live, innings), account(from_cricsheet(match_id), innings)
    differing = {subject for subject in ours if ours[subject] != theirs[subject]}
    differing |= set() if all(each.adds_up for each in live.innings) else {"whole"}
    assert differing == DIFFERENCES.get(match_id, set()), match_id
    assert changes(live.events, Wicket) == [Change.RAISE] * len(theirs["wickets"]), match_id
    assert all(each.fact.dismissal for each in of(live.events, Wicket)), match_id
    assert Change.RETRACT not in {each.change for each in live.events}, match_id
    assert live.state.finished, match_id
    assert live.alarms == set(), match_id
    return live


def test_the_same_replies_with_a_field_renamed_do_raise_an_alarm():
    ((match_id, recorded),) = polls(["1175358"])
    changed = (
        replace(
            poll,
            replies=tuple(
                replace(each, body=each.body.replace('"legByes"', '"lb"')) for each in poll.replies
            ),
        )
        for poll in recorded
    )
    assert from_espn(match_id, changed).alarms == {"commentary.items[].over.legByes is missing"}


def test_the_last_wicket_with_a_batter_absent_is_one_wicket_and_all_out():
    (match,) = polls(["1175358"])
    chase = check(*match).state.card[1]
    assert (chase.wickets, chase.closure) == (9, Closure.ALL_OUT)


def test_a_side_whose_last_batter_retired_stays_all_out_whatever_the_list_calls_it():
    (match,) = polls(["1223869"])
    assert check(*match).state.card[2].closure is Closure.ALL_OUT


@pytest.mark.parametrize(
    "match_id",
    [
        pytest.param("1152558", id="an over numbered 0"),
        pytest.param("1168513", id="overs numbered wrongly"),
        pytest.param("1247012", id="an unknown bowler"),
        pytest.param("1072309", id="penalty runs only in the total"),
        pytest.param("1202244", id="a namesake marked as out"),
    ],
)
def test_an_untidy_match_agrees_with_cricsheet(match_id):
    (match,) = polls([match_id])
    check(*match)


@pytest.mark.slow
@pytest.mark.parametrize("share", range(SHARES))
def test_every_wicket_is_told_once_by_name_and_only_known_differences_remain(share):
    wanted = match_ids()[share::SHARES]
    assert sum(bool(check(*each)) for each in polls(wanted)) == len(wanted) >= 884 // SHARES
