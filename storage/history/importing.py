"""Loading Cricsheet files into the log."""

import hashlib
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

import msgspec
from sqlite_utils import Database

from core.cricsheet.files import MatchFile
from core.cricsheet.reader import read_match
from core.errors import MatchFileError
from storage.history.log import CRICSHEET, Entry, Log


@dataclass
class Imported:
    added: int = 0
    corrected: int = 0
    unchanged: int = 0
    broken: int = 0


def import_files(
    db: Database, files: Iterable[MatchFile | MatchFileError], on_broken: Callable[[MatchFileError], None]
) -> Imported:
    log, tally, files = Log(db), Imported(), iter(files)
    while batch := list(islice(files, 100)):
        with db.atomic():
            for file in batch:
                try:
                    if isinstance(file, MatchFileError):
                        raise file
                    match = read_match(file)
                except MatchFileError as error:
                    tally.broken += 1
                    on_broken(error)
                    continue
                content = msgspec.json.format(file.content.removeprefix(b"\xef\xbb\xbf"), indent=-1)
                digest, held = hashlib.sha256(content).digest(), log.revision(file.id)
                if log.holds(digest) or (held or 0) > match.revision:
                    tally.unchanged += 1
                    continue
                day = match.fixture.start.date().isoformat()
                log.append(Entry(file.id, CRICSHEET, day, match.revision, digest, zlib.compress(content, 3)))
                tally.added += held is None
                tally.corrected += held is not None
    return tally
