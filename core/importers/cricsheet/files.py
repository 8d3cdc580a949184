"""Finding match files in the paths that a user names."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from core.errors import MatchFileError

MAX_FILE_BYTES = 20_000_000  # the longest Test is about 2 MB
# All of Cricsheet is about 20,000 matches, and under 4 GB unpacked.
MAX_ARCHIVE_FILES = 200_000
MAX_ARCHIVE_BYTES = 20_000_000_000
# Python unpacks the other kinds with no bound on memory.
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_BAD_ZIP = (zipfile.BadZipFile, NotImplementedError, ValueError)
# What browsers, file managers and Notepad add to a name: "1384439 (1).json" is still match 1384439.
_COPY_MARKS = re.compile(r"^copy of |(?: ?\(\d+\)|(?: -)? copy(?: \d+)?|\.json)+$", re.IGNORECASE)


class MatchFile(NamedTuple):
    """One match's JSON, not yet decoded."""

    id: str  # the file's name, which Cricsheet takes from Cricinfo's match id
    origin: str  # where it is, for messages
    content: bytes

    def __sizeof__(self) -> int:
        return len(self.content)  # so that a batch of large files is cut short


def find_matches(paths: Iterable[Path]) -> Iterator[MatchFile | MatchFileError]:
    """Each match in the files, folders and zips given. What cannot be opened comes as an error."""
    for path in paths:
        found = False
        for each in _walk(path):
            found = True
            yield each
        if not found:
            yield MatchFileError(f"{path}: holds no .json match files; Cricsheet's YAML and CSV are not read")


def count_matches(paths: Iterable[Path]) -> int:
    """How many files `find_matches` will give, without reading any. What cannot be opened counts as one."""
    return sum(map(_count, paths))


def _count(path: Path) -> int:
    with suppress(OSError, *_BAD_ZIP):
        if path.is_dir():
            return count_matches(_children(path))
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                return sum(_is_wanted(_name_of(member), ".json") for member in archive.infolist())
    return 1


def _children(folder: Path) -> Iterator[Path]:
    for child in sorted(folder.iterdir()):
        if _is_wanted(child.name, ".json", ".zip") or (child.is_dir() and child.name[0] != "."):
            yield child


def _walk(path: Path) -> Iterator[MatchFile | MatchFileError]:
    try:
        if path.is_dir():
            for child in _children(path):
                yield from _walk(child)
        elif path.suffix.lower() == ".zip":
            yield from _unzip(path)
        else:
            with path.open("rb") as file:
                yield _read(path.name, str(path), file)
    except OSError as error:
        yield MatchFileError(f"{path}: {error.strerror or error}")
    except _BAD_ZIP:
        yield MatchFileError(f"{path}: not a whole zip archive")


def _unzip(path: Path) -> Iterator[MatchFile | MatchFileError]:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if len(members) > MAX_ARCHIVE_FILES or sum(each.file_size for each in members) > MAX_ARCHIVE_BYTES:
            limit = f"{MAX_ARCHIVE_FILES:,} files and {MAX_ARCHIVE_BYTES // 10**9} GB unpacked"
            yield MatchFileError(f"{path}: larger than the limit for an archive, {limit}")
            return
        for member in members:
            if _is_wanted(_name_of(member), ".json"):
                yield _unpack(archive, member, f"{path}:{member.filename}")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, origin: str) -> MatchFile | MatchFileError:
    if member.file_size > MAX_FILE_BYTES:
        return _too_large(origin)
    if member.compress_type not in _PACKINGS:
        return MatchFileError(f"{origin}: packed in an unusual way; unzip it first")
    try:
        with archive.open(member) as file:
            return _read(_name_of(member), origin, file)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OSError,
        ValueError,
        OverflowError,
    ) as error:
        return MatchFileError(f"{origin}: cannot be unpacked ({error})")


def _name_of(member: zipfile.ZipInfo) -> str:
    return PureWindowsPath(member.filename).name  # PowerShell's zips part folders with backslashes


def _is_wanted(name: str, *endings: str) -> bool:
    # macOS leaves a "._name.json" beside each file that it zips.
    return name.lower().endswith(endings) and not name.startswith(".")


def _read(name: str, origin: str, file: IO[bytes]) -> MatchFile | MatchFileError:
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        return _too_large(origin)
    # A name that is not UTF-8 could be neither stored nor printed.
    stem = PureWindowsPath(name).stem.encode(errors="replace").decode()
    return MatchFile(_COPY_MARKS.sub("", stem) or stem, origin, content)


def _too_large(origin: str) -> MatchFileError:
    return MatchFileError(f"{origin}: larger than the {MAX_FILE_BYTES // 10**6} MB limit for a match")
