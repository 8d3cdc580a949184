"""Cricsheet's register: people.csv has their ids on other sites, and names.csv their other names."""

import csv
import io
from typing import NamedTuple

from core.errors import WicketbotError

_CRICINFO_COLUMNS = ("key_cricinfo", "key_cricinfo_2", "key_cricinfo_3")
_COLUMNS = ("identifier", "name", *_CRICINFO_COLUMNS)


class RegisteredPerson(NamedTuple):
    """A row of people.csv."""

    id: str
    name: str
    cricinfo_ids: tuple[str, ...]


def read_people(content: bytes) -> list[RegisteredPerson]:
    people = [
        RegisteredPerson(
            id=row["identifier"],
            name=row["name"],
            cricinfo_ids=tuple(filter(None, map(row.get, _CRICINFO_COLUMNS))),
        )
        for row in _rows(content)
    ]
    if not any(each.cricinfo_ids for each in people):
        raise WicketbotError("the register is not a CSV file with identifier and key_cricinfo columns")
    return people


def read_names(content: bytes) -> dict[str, list[str]]:
    """Each person's other names, by register id."""
    names: dict[str, list[str]] = {}
    for row in _rows(content):
        if name := row["name"].strip():
            names.setdefault(row["identifier"], []).append(name)
    if not names:
        raise WicketbotError("the register's names are not a CSV file with identifier and name columns")
    return names


def _rows(content: bytes) -> list[dict[str, str]]:
    """With only the columns that are read, since all of them would take far more memory."""
    try:
        rows = csv.DictReader(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline=""), strict=True)
        return [{name: row.get(name) or "" for name in _COLUMNS} for row in rows if row.get("identifier")]
    except (UnicodeDecodeError, csv.Error):
        return []
