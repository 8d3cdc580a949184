from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import WicketbotError
from core.importers.official_totals import MAX_BYTES, read_totals

HEADER = "player,format,as_of,runs\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("totals") / "totals.csv"

    def read_text(text, **defaults):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_totals(path, **defaults)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "V Kohli,ODI,2025-02-22,13985",
        HEADER + 'V Kohli,ODI,2025-02-22 00:00:00,"13,985"\n\n,,,\n',
        "\ufeffPlayer;Format;As of;Runs\r\nV Kohli;ODI;22.02.2025;13.985\r\n",
        "Totals, ODIs;;;\n\nNAME;FORMAT;AS-OF DATE;RUNS\nV Kohli;ODI;22/02/2025;13,985\nSource: X;;;",
        "sep=\t\nRuns\tMat\tPlayer\tDate\tFormat\n13\u00a0985\t298\t V  Kohli \t2/22/25\tODI",
        HEADER + 'V Kohli, ODI, "February 22, 2025", 13985.0\n' + HEADER,
        HEADER + "V Kohli,ODI,22nd Feb 2025,13985,,",
        HEADER + "V Kohli,ODI,22-Feb-2025,13985\nTotal,,,13985",
        HEADER + "V Kohli,ODI,45710,13985",
    ],
)
def test_it_is_read_as_spreadsheets_save_it(read, text):
    (row,) = read(text)
    assert (row.player, row.format, row.as_of, row.runs) == ("V Kohli", "ODI", date(2025, 2, 22), 13985)


def test_options_stand_in_for_missing_columns_and_a_dash_is_no_figure(read):
    (row,) = read("Player,Runs,HS,Wkts,BBI\nOpener 1,-,183*,5,1/13", as_of="2025-02-22", format_name="ODI")
    assert (row.runs, row.best_score, row.wickets, row.best_bowling) == (None, 183, 5, (1, 13))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            HEADER + "A,ODI,03/02/2025,1",
            "line 2: as of '03/02/2025' could be 03 February 2025 or 02 March 2025",
        ),
        (HEADER + "A,ODI,Feb 2025,1", "does not name one day"),
        (HEADER + "A,ODI,22 Feb,1", "is not a date with its year"),
        (HEADER + "A,ODI,2025-22-02,1", "is not a date"),
        (HEADER + "A,ODI,2025-02-22,13,985", "more cells than the header"),
        ("player,format,as_of,runs,wickets\nA,ODI,2025-02-22,13,985,", "more cells than the header"),
        (HEADER + "A,ODI,2025-02-22,139.85", "runs '139.85' is not a whole number"),
        (HEADER + "A,ODI,2025-02-22,-5", "is not a whole number"),
        (HEADER + "A,ODI,,1", "give --as-of"),
        (HEADER + "A,ODI,2025-02-22,", "neither runs nor wickets"),
        ("player,format,as_of,wickets,bbi\nA,ODI,2025-02-22,5,Jan-13", "format the column as text"),
        ("player,runs,runs\nA,1,2", "two columns give runs"),
        ("a,b\n1,2", "no header row"),
        (HEADER, "no rows"),
        (HEADER.encode("utf-16"), "not UTF-8"),
        pytest.param("x" * (MAX_BYTES + 1), "MB limit", id="too large"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(WicketbotError, match=cause):
        read(text)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.dates(date(1970, 1, 1), date(2040, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%Y%m%d", "%d %b %Y"]),
)
def test_a_date_is_read_rightly_or_not_at_all(read, day, spelling):
    if spelling.startswith(("%d/", "%m/")) and day.month != day.day <= 12:
        with pytest.raises(WicketbotError, match="could be"):
            read(f"{HEADER}A,ODI,{day:{spelling}},1")
    else:
        assert read(f"{HEADER}A,ODI,{day:{spelling}},1")[0].as_of == day
