"""The reference data beside the checkout. Tests that read it skip where it is absent."""

import zipfile
from functools import cache
from pathlib import Path

import pytest

from core.importers.cricsheet.files import MatchFile
from core.importers.cricsheet.reader import read_match

SHARED = Path(__file__).resolve().parents[2] / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data in ../shared is absent")


@cache
def _archives():
    return [zipfile.ZipFile(path) for path in sorted((SHARED / "history").glob("*.zip"))]


def match_file(match_id):
    name = f"{match_id}.json"
    archive = next(each for each in _archives() if name in each.NameToInfo)
    return MatchFile(str(match_id), name, archive.read(name))


def real_match(match_id):
    return read_match(match_file(match_id))
