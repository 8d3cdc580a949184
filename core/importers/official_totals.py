"""Reading official career totals from a CSV file, as spreadsheets save it."""

import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

from core.dates import spans_in
from core.errors import WicketbotError
from core.identity.teams import name_key
from core.importers.spreadsheet import Layout, from_serial_day, read_rows

MAX_BYTES = 2_000_000
_COLUMNS = {
    "player": ("player", "name", "playername", "batter", "batsman", "bowler"),
    "id": ("id", "playerid", "identifier", "cricinfoid", "keycricinfo"),
    "team": ("team", "country", "side"),
    "format": ("format", "competition", "class", "type"),
    "as_of": ("asof", "asofdate", "asat", "date", "through", "updated"),
    "runs": ("runs", "runsscored", "careerruns", "totalruns"),
    "wickets": ("wickets", "wkts", "wicketstaken", "careerwickets", "totalwickets"),
    "best_score": ("highscore", "highestscore", "hs", "highest", "bestscore"),
    "best_bowling": ("bestbowling", "bbi", "bb"),
}
_SUMS = ("total", "totals", "grandtotal")
# A count has no fraction, so "13,985", "13.985" and "13 985" can only be one number.
_COUNT = re.compile(r"(\d{1,3}(?:[,.'’\s]\d{3})+|\d{1,6})(?:[.,]0{1,2})?")
_BOWLING_FIGURES = re.compile(r"(\d{1,2})\s*(?:/|-|–|for)\s*(\d{1,3})")


class TotalsRow(NamedTuple):
    """One player's official career totals in one format, as they stood on a day."""

    where: str  # "totals.csv, line 3"
    player: str
    id: str
    team: str
    format: str
    as_of: date
    runs: int | None
    wickets: int | None
    best_score: int | None
    best_bowling: tuple[int, int] | None


class _Cell(NamedTuple):
    column: str
    text: str

    def refuse(self, why: str) -> ValueError:
        return ValueError(f"{self.column.replace('_', ' ')} {self.text[:40]!r} {why}")


def read_totals(path: Path, as_of: str = "", format_name: str = "") -> list[TotalsRow]:
    """`as_of` and `format_name` stand in for a column that the file lacks, or a cell that is empty."""
    totals = []
    layout = Layout(
        columns=_COLUMNS,
        required=(("player", "id"), ("runs", "wickets")),
        needs_quotes='a number like "13,985"',
        is_split=_has_split_number,
    )
    for where, values, cells in read_rows(path, layout, MAX_BYTES):
        if _is_note(cells):
            continue
        try:
            totals.append(_total(where, {"as_of": as_of, "format": format_name} | values))
        except ValueError as error:
            raise WicketbotError(f"{where}: {error}") from None
    if not totals:
        raise WicketbotError(f"{path}: has no rows of totals below its header")
    return totals


def _is_note(cells: list[str]) -> bool:
    """Whether the row is a footnote, or the sum of the rows above it."""
    return not any(cells[1:]) or name_key(cells[0]) in _SUMS


def _has_split_number(row: list[str]) -> bool:
    return bool(re.search(r"(?:^|\|)\d{1,2}\|\d{3}(?:\||$)", "|".join(row)))


def _total(where: str, cells: dict[str, str]) -> TotalsRow:
    cell = {column: _Cell(column, cells.get(column, "")) for column in _COLUMNS}
    if not (cell["player"].text or cell["id"].text):
        raise ValueError("names no player")
    if not cell["format"].text:
        raise ValueError("has no format; add a format column or give --format")
    if not cell["as_of"].text:
        raise ValueError("has no as-of date; add an as_of column or give --as-of")
    runs, wickets = _count(cell["runs"]), _count(cell["wickets"])
    if runs is None and wickets is None:
        raise ValueError("gives neither runs nor wickets")
    best = cell["best_score"]
    return TotalsRow(
        where=where,
        player=cell["player"].text,
        id=cell["id"].text,
        team=cell["team"].text,
        format=cell["format"].text,
        as_of=_day(cell["as_of"]),
        runs=runs,
        wickets=wickets,
        best_score=_count(best._replace(text=best.text.rstrip("* "))),
        best_bowling=_bowling_figures(cell["best_bowling"]),
    )


def _count(cell: _Cell) -> int | None:
    if not cell.text:
        return None
    if not (number := _COUNT.fullmatch(cell.text.lstrip("'+"))):
        raise cell.refuse("is not a whole number")
    return int(re.sub(r"\D", "", number[1]))


def _bowling_figures(cell: _Cell) -> tuple[int, int] | None:
    if not cell.text:
        return None
    if not (figures := _BOWLING_FIGURES.fullmatch(cell.text.lstrip("'"))) or int(figures[1]) > 10:
        raise cell.refuse(
            "is not wickets/runs, like 6/19; if it has become a date, format the column as text"
        )
    return int(figures[1]), int(figures[2])


def _day(cell: _Cell) -> date:
    text = cell.text.lstrip("'")
    if re.fullmatch(r"[45]\d{4}", text):
        return from_serial_day(int(text)).date()
    if not (spans := spans_in(text)):
        raise cell.refuse("is not a date with its year; write it like 2025-02-22")
    (first, last), *others = spans
    if first != last:
        raise cell.refuse("does not name one day; write it like 2025-02-22")
    if others:
        raise cell.refuse(f"could be {first:%d %B %Y} or {others[0][0]:%d %B %Y}; write it like {first}")
    return first
