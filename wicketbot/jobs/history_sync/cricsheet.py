"""Downloading Cricsheet's matches and register. Nothing is imported until a download has proved whole."""

import zipfile
import zlib
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import httpx

from core import __version__
from core.errors import WicketbotError
from core.importers.cricsheet.files import count_matches, find_matches
from storage.history import History
from storage.history.batch import Imported
from storage.history.coverage import ARCHIVE_THROUGH, BROKEN_ON, SYNCED_ON
from wicketbot.jobs.history_sync.display import Display

EVERYTHING, RECENT = "downloads/all_json.zip", "downloads/recently_added_30_json.zip"
REGISTER, NAMES = "register/people.csv", "register/names.csv"
# The recent archive reaches back 30 days from Cricsheet's latest release, which may itself be days old.
RECENT_ENOUGH = timedelta(days=20)
# A match that is older than Cricsheet's newest by this much has been published, if it ever will be.
PUBLISHING_LAG = timedelta(days=14)
MAX_BYTES = 2_000_000_000  # the whole archive is about 100 MB
TIMEOUT_SECONDS = 60


def sync_matches(
    history: History, url: str, home: Path, today: date, display: Display, on_broken: Callable[[object], None]
) -> Imported:
    coverage = history.coverage
    last = coverage.noted(SYNCED_ON)
    name = RECENT if last and today - last <= RECENT_ENOUGH else EVERYTHING
    archive = home / Path(name).name
    try:
        _download(url, name, archive, display)
        _check(archive, name)
        total = count_matches([archive])
        files = display.track(find_matches([archive]), "Importing", total)
        tally = history.import_files(files, on_broken, total)
    finally:
        archive.unlink(missing_ok=True)
    if name == EVERYTHING and tally.broken == tally.files:  # or the next sync would take only recent matches
        raise WicketbotError(f"no match in Cricsheet's {name} could be read")
    if tally.broken:
        coverage.note(BROKEN_ON, today)
    elif name == EVERYTHING:
        coverage.note(BROKEN_ON, None)
    # A match that could not be read is a hole, until a whole archive has been read without one.
    if not coverage.noted(BROKEN_ON) and (latest := history.latest_day()):
        coverage.note(ARCHIVE_THROUGH, min(latest, today) - PUBLISHING_LAG)
    coverage.note(SYNCED_ON, today)
    return tally


def sync_register(history: History, url: str, folder: Path, display: Display) -> None:
    history.players.load_people(_fetch(url, REGISTER, folder, display))
    try:
        history.players.load_names(_fetch(url, NAMES, folder, display))
    except WicketbotError as error:  # the shipped names serve meanwhile, so the sync has not failed
        display.warn(f"{error}; players' other names were not updated")


def _fetch(url: str, name: str, folder: Path, display: Display) -> bytes:
    file = folder / Path(name).name
    try:
        _download(url, name, file, display)
        return file.read_bytes()
    finally:
        file.unlink(missing_ok=True)


def _download(url: str, name: str, target: Path, display: Display) -> None:
    address, headers = (
        f"{url.rstrip('/')}/{name}",
        {"User-Agent": f"wicketbot/{__version__} (cricket alerts bot)"},
    )
    try:
        with (
            httpx.stream("GET", address, headers=headers, timeout=TIMEOUT_SECONDS) as reply,
            target.open("wb") as file,
        ):
            if reply.status_code != 200:
                moved = f", and points to {reply.headers['Location']}" if reply.has_redirect_location else ""
                raise WicketbotError(f"Cricsheet answered HTTP {reply.status_code} for {name}{moved}")
            length = None if "Content-Encoding" in reply.headers else reply.headers.get("Content-Length")
            for chunk in display.track(
                reply.iter_bytes(), f"Downloading {target.name}", int(length or 0) or None, len
            ):
                file.write(chunk)
                if file.tell() > MAX_BYTES:
                    raise WicketbotError(f"{name} is over the limit of {MAX_BYTES // 10**9} GB")
    except (httpx.HTTPError, httpx.InvalidURL, ImportError) as error:  # ImportError: a SOCKS proxy
        raise WicketbotError(
            f"cannot download {name} from Cricsheet ({str(error) or type(error).__name__})"
        ) from None
    except OSError as error:
        raise WicketbotError(f"cannot save {target}: {error.strerror}") from None


def _check(archive: Path, name: str) -> None:
    """That it holds matches, and that all of them unpack."""
    try:
        with zipfile.ZipFile(archive) as opened:
            if opened.testzip() is None and any(each.endswith(".json") for each in opened.namelist()):
                return
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        pass
    raise WicketbotError(f"Cricsheet's {name} came damaged; the history is unchanged")
