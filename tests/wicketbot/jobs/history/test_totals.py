from contextlib import closing
from datetime import date

import pytest

from core.errors import WicketbotError
from core.identity.players import Person
from core.importers.official_totals import TotalsRow
from storage.history import History
from tests.past import AUSTRALIA, load, opener, past
from wicketbot.jobs.history_totals import import_totals

TODAY = date(2024, 3, 1)
MATCHES = [past(seed) for seed in (1, 2, 3)]
OURS, THEIRS = opener(MATCHES[0]), opener(MATCHES[0], AUSTRALIA)
ROW = TotalsRow("line 2", "Opener 1", "", "", "T20Is", TODAY, 3990, None, None, None)


class People:
    def search(self, typed):
        ours, theirs = (
            Person(id=player.id, name=name, card_name=name, team=team, matches=3)
            for player, name, team in ((OURS, "Opener 1", "India"), (THEIRS, "Opener 2", "Australia"))
        )
        return {"Opener 1": [ours], "Opner": [ours], "Opener": [ours, theirs]}.get(typed.strip(), [])


@pytest.fixture
def history(home):
    with closing(History(home)) as opened:
        load(opened, *MATCHES)
        opened.players.load_people(f"identifier,key_cricinfo\n{OURS.id},77\n".encode())
        yield opened


@pytest.mark.parametrize(
    "change",
    [{}, {"player": "Opener", "team": "India"}, {"player": "Opener (IND)"}, {"player": "", "id": "77"}],
)
def test_a_player_is_settled_by_name_team_or_id(history, change):
    said = import_totals(history, People(), [ROW._replace(**change)], TODAY)
    assert said == [f"{OURS.card_name}, T20Is, as of 2024-03-01: 3,990 runs"]
    match = past(4, date(2024, 3, 2))
    assert history.record_book(match.fixture, match.lineups).careers[OURS.id][0].runs == 3990


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"player": "Opener"}, "could be Opener 1 of India .* or Opener 2 of Australia"),
        ({"player": "Opner"}, "nobody called 'Opner'"),
        ({"team": "Australia"}, "Opener 1 of India"),
        ({"format": "ODI"}, "nobody called 'Opener 1' has played in the ODI"),
        ({"format": "T20"}, "write T20I for internationals"),
        ({"id": "78"}, "not in the register"),
        ({"runs": 3}, "runs 3 is below"),
        ({"runs": 3991}, "an earlier row gives other T20I totals"),
        ({"as_of": date(2024, 4, 1)}, "in the future"),
    ],
)
def test_a_doubtful_row_is_named_and_nothing_is_stored(history, change, cause):
    with pytest.raises(WicketbotError, match=f"line 3: .*{cause}"):
        import_totals(history, People(), [ROW, ROW._replace(where="line 3", **change)], TODAY)
    assert history.earliest_total() is None
