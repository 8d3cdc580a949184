"""Reading official career totals from a CSV file, as spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from core.dates import spans_in
from core.errors import WicketbotError
from core.identity.teams import name_key

MAX_BYTES = 2_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # rows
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
_COLUMN_OF = {spelling: column for column, spellings in _COLUMNS.items() for spelling in spellings}
_SUMS = ("total", "totals", "grandtotal")
_BLANK = frozenset({"", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"})
# A count has no fraction, so "13,985", "13.985" and "13 985" can only be one number.
_COUNT = re.compile(r"(\d{1,3}(?:[,.'’\s]\d{3})+|\d{1,6})(?:[.,]0{1,2})?")
_SPELL = re.compile(r"(\d{1,2})\s*(?:/|-|–|for)\s*(\d{1,3})")
_SERIAL_DAY_0 = date(1899, 12, 30)


class TotalsRow(NamedTuple):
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
    for line, cells in _rows(path):
        where = f"{path}, line {line}"
        try:
            totals.append(_total(where, {"as_of": as_of, "format": format_name} | cells))
        except ValueError as error:
            raise WicketbotError(f"{where}: {error}") from None
    if not totals:
        raise WicketbotError(f"{path}: has no rows of totals below its header")
    return totals


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number, and its filled cells by column."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise WicketbotError(f"{path}: larger than the {MAX_BYTES // 10**6} MB limit for totals")
        header, rows = _table(path, content.decode("utf-8-sig").splitlines(keepends=True))
    except OSError as error:
        raise WicketbotError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WicketbotError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
    except csv.Error as error:
        raise WicketbotError(f"{path}: not a CSV file ({error})") from None
    columns = _columns(header)
    if twice := next((each for each in columns if each and columns.count(each) > 1), None):
        raise WicketbotError(f"{path}: two columns give {twice.replace('_', ' ')}; keep one of them")
    for line, row in rows:
        filled = {
            key: text for key, text in zip(columns, row, strict=False) if key and text.lower() not in _BLANK
        }
        is_note = (sum(map(bool, row)) == 1 and bool(row[0])) or name_key(row[0] if row else "") in _SUMS
        if not filled or is_note or _columns(row) == columns:
            continue
        if len(row) > len(header) and (any(row[len(header) :]) or _has_split_number(row)):
            raise WicketbotError(
                f'{path}, line {line}: has more cells than the header; put a number like "13,985" in quotes'
            )
        yield line, filled


def _table(path: Path, lines: list[str]) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header and the numbered rows below it, by whichever separator makes sense of a header."""
    for separator in _SEPARATORS:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        for index, (_, row) in enumerate(rows[:_HEADER_WITHIN]):
            found = set(_columns(row))
            if found & {"player", "id"} and found & {"runs", "wickets"}:
                return row, rows[index + 1 :]
    raise WicketbotError(f"{path}: no header row names a player column and a runs or wickets column")


def _has_split_number(row: list[str]) -> bool:
    return bool(re.search(r"(?:^|\|)\d{1,2}\|\d{3}(?:\||$)", "|".join(row)))


def _columns(row: list[str]) -> list[str]:
    return [_COLUMN_OF.get(name_key(re.sub(r"\(.*\)", "", cell)), "") for cell in row]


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
        where,
        *(cell["player"].text, cell["id"].text, cell["team"].text, cell["format"].text),
        _day(cell["as_of"]),
        runs,
        wickets,
        _count(best._replace(text=best.text.rstrip("* "))),
        _spell(cell["best_bowling"]),
    )


def _count(cell: _Cell) -> int | None:
    if not cell.text:
        return None
    if not (number := _COUNT.fullmatch(cell.text.lstrip("'+"))):
        raise cell.refuse("is not a whole number")
    return int(re.sub(r"\D", "", number[1]))


def _spell(cell: _Cell) -> tuple[int, int] | None:
    if not cell.text:
        return None
    if not (figures := _SPELL.fullmatch(cell.text.lstrip("'"))) or int(figures[1]) > 10:
        raise cell.refuse(
            "is not wickets/runs, like 6/19; if it has become a date, format the column as text"
        )
    return int(figures[1]), int(figures[2])


def _day(cell: _Cell) -> date:
    text = cell.text.lstrip("'")
    if re.fullmatch(r"[45]\d{4}", text):  # a date whose cell has lost its format
        return date.fromordinal(_SERIAL_DAY_0.toordinal() + int(text))
    if not (spans := spans_in(text)):
        raise cell.refuse("is not a date with its year; write it like 2025-02-22")
    (first, last), *others = spans
    if first != last:
        raise cell.refuse("does not name one day; write it like 2025-02-22")
    if others:
        raise cell.refuse(f"could be {first:%d %B %Y} or {others[0][0]:%d %B %Y}; write it like {first}")
    return first
