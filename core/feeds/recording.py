"""Recordings of the feed's raw replies for one match, to be played back through the real decoder.

A recording is gzipped JSON lines: a header, then one line for each poll. It plays unpacked too.
"""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from core.cricket.match import Update, Value
from core.errors import FeedError, MatchFileError
from core.feeds.espn.balls import Cursor, join_pages, read_page
from core.feeds.espn.lineups import read_lineups
from core.feeds.espn.matches import read_matches

MAX_LINE_BYTES = 50_000_000  # the first poll of a Test that is nearly over takes about 20 MB
MAX_HELD_BYTES = 100_000_000  # the last reply to each request, which a later poll can refer to
_GZIP_MAGIC = b"\x1f\x8b"


class Header(Value, frozen=True):
    """A recording's first line."""

    wicketbot_recording: Literal[1]
    match: str
    version: str


class RecordedReply(Value, frozen=True):
    """One request to the feed, and the body that came back."""

    what: str
    query: dict[str, str | int]
    body: str | None = None  # None if it is the same as the last reply to that request

    @property
    def request(self) -> str:
        return f"{self.what} {self.query}"


class Poll(Value, frozen=True):
    """The replies of one poll, or the error that ended it."""

    at: float
    replies: tuple[RecordedReply, ...]
    error: str = ""


def _open(path: Path) -> BufferedIOBase:
    with path.open("rb") as file:
        packed = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    return gzip.open(path) if packed else path.open("rb")


def is_recording(path: Path) -> bool:
    with suppress(OSError, EOFError, zlib.error, ValueError, msgspec.DecodeError), _open(path) as file:
        return bool(msgspec.json.decode(file.readline(1000), type=Header))
    return False


def recorded_updates(path: Path) -> Iterator[Update]:
    """What the feed client made of each poll. A recording that was cut short plays as far as it goes."""
    try:
        with suppress(EOFError), _open(path) as file:
            playback = Playback(msgspec.json.decode(file.readline(1000), type=Header).match)
            while line := file.readline(MAX_LINE_BYTES):
                if len(line) == MAX_LINE_BYTES:
                    raise MatchFileError(f"{path}: a poll is over the limit of {MAX_LINE_BYTES // 10**6} MB")
                if update := playback.play(msgspec.json.decode(line, type=Poll)):
                    yield update
    except (OSError, zlib.error, ValueError, msgspec.DecodeError) as error:
        raise MatchFileError(f"{path}: not a whole recording ({error})") from None


class Playback:
    """Turns one match's recorded polls, in order, into updates."""

    def __init__(self, match: str) -> None:
        self._match = match
        self._bodies: dict[str, bytes] = {}
        self._update: Update | None = None

    def play(self, poll: Poll) -> Update | None:
        self._bodies |= {each.request: each.body.encode() for each in poll.replies if each.body is not None}
        if sum(map(len, self._bodies.values())) > MAX_HELD_BYTES:
            raise ValueError(f"its replies are over the limit of {MAX_HELD_BYTES // 10**6} MB")
        pages = {}
        for reply in poll.replies:
            body = self._bodies.get(reply.request, b"")
            with suppress(FeedError):
                if reply.what == "playbyplay":
                    pages[int(reply.query.get("page", 1))] = read_page(body)
                elif reply.what == "summary":
                    self._take_lineups(body)
                else:
                    self._take_list(body)
        if poll.error or not self._update:
            return None
        update = join_pages(self._update, pages, Cursor(*self._update.cursor)) if pages else self._update
        self._update = replace(update, deliveries=(), ball_times={})
        return update

    def _take_list(self, body: bytes) -> None:
        for listed in read_matches(body):
            if listed.fixture.id == self._match:
                was = self._update or listed
                self._update = replace(
                    listed, toss=was.toss or listed.toss, lineups=was.lineups, cursor=was.cursor
                )

    def _take_lineups(self, body: bytes) -> None:
        if was := self._update:
            toss, lineups = read_lineups(body, was.fixture)
            self._update = replace(was, toss=toss or was.toss, lineups=lineups or was.lineups)
