"""Finding match files in the paths that a user names."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from core.errors import MatchFileError

MAX_FILE_BYTES = 20_000_000  # the longest Test is about 2 MB


class MatchFile(NamedTuple):
    id: str  # the file's name, which Cricsheet takes from Cricinfo's match id
    origin: str  # where it is, for messages
    content: bytes


def find_matches(paths: Iterable[Path]) -> Iterator[MatchFile | MatchFileError]:
    """Each match in the files, folders and zips given. What cannot be opened comes as an error."""
    for path in paths:
        found = False
        for each in _walk(path):
            found = True
            yield each
        if not found:
            yield MatchFileError(f"{path}: holds no .json match files")


def _walk(path: Path) -> Iterator[MatchFile | MatchFileError]:
    try:
        if path.is_dir():
            for child in sorted(path.iterdir()):
                if _is_wanted(child.name, ".json", ".zip") or (child.is_dir() and child.name[0] != "."):
                    yield from _walk(child)
        elif path.suffix.lower() == ".zip":
            yield from _unzip(path)
        else:
            with path.open("rb") as file:
                yield _read(path.stem, str(path), file)
    except OSError as error:
        yield MatchFileError(f"{path}: {error.strerror or error}")
    except zipfile.BadZipFile:
        yield MatchFileError(f"{path}: not a whole zip archive")


def _unzip(path: Path) -> Iterator[MatchFile | MatchFileError]:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            member, origin = PurePosixPath(name), f"{path}:{name}"
            if not _is_wanted(member.name, ".json"):
                continue
            try:
                with archive.open(name) as file:
                    yield _read(member.stem, origin, file)
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                yield MatchFileError(f"{origin}: cannot be unpacked ({error})")


def _is_wanted(name: str, *endings: str) -> bool:
    # macOS leaves a "._name.json" beside each file that it zips.
    return name.lower().endswith(endings) and not name.startswith(".")


def _read(match_id: str, origin: str, file: IO[bytes]) -> MatchFile | MatchFileError:
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        return MatchFileError(f"{origin}: larger than the {MAX_FILE_BYTES // 10**6} MB limit for a match")
    return MatchFile(match_id, origin, content)
