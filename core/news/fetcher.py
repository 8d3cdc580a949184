"""Fetching pages politely: robots.txt, one request at a time to a host, and caps on size and time."""

import asyncio
import os
import socket
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

import aiohttp
from protego import Protego
from yarl import URL

from core import __version__
from core.errors import FeedError, FeedRefused
from core.news.addresses import PublicResolver, refuse_private_number
from core.news.links import clean
from core.news.model import HOUR, Validators
from core.retry_after import retry_after_seconds

AGENT = "wicketbot"
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5
_MAX_ROBOTS_BYTES = 500 * 1024  # as RFC 9309 asks
_LONGEST_CRAWL_DELAY = 60
_AT_ONCE = 8


class FetchLimits(NamedTuple):
    """The caps on what one request may cost, and the pause between requests."""

    size: int = 5_000_000
    seconds: float = 20  # for one request, from first to last byte
    pause: float = 1  # between requests to one host


class FetchedPage(NamedTuple):
    """One HTTP response."""

    url: URL
    status: int
    headers: Mapping[str, str]
    content: bytes

    @property
    def validators(self) -> Validators:
        given = (self.headers.get(each, "") for each in ("ETag", "Last-Modified"))
        return Validators(*(each if each.isascii() and each.isprintable() else "" for each in given))


class Fetcher:
    """The crawler's HTTP client. `robots` holds each origin's robots.txt, and gains those fetched."""

    def __init__(
        self,
        robots: dict[str, str],
        limits: FetchLimits,
        contact: str,
        proxy_for: Callable[[str], str | None],
    ) -> None:
        self._robots, self._limits, self._proxy_for = robots, limits, proxy_for
        self._rules: dict[tuple[URL, bool], asyncio.Future[Protego]] = {}
        self._host_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._last: dict[str, float] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)
        agent = f"{AGENT}/{__version__} (cricket news headlines{f'; {contact}' if contact else ''})"
        self._listed, self._public = (
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(resolver=resolver),
                cookie_jar=aiohttp.DummyCookieJar(),
                headers={"User-Agent": agent},
                timeout=aiohttp.ClientTimeout(total=limits.seconds),
            )
            for resolver in (aiohttp.ThreadedResolver(), PublicResolver())
        )

    async def aclose(self) -> None:
        await self._listed.close()
        await self._public.close()

    async def fetch(self, url: str, known: Validators) -> FetchedPage | None:
        """The page, or None if it has not changed. Raises `FeedError`."""
        asked = {"If-None-Match": known.etag, "If-Modified-Since": known.modified}
        headers, listed = {name: value for name, value in asked.items() if value}, _parse(url)

        async def get(target: URL) -> FetchedPage:
            rules = await self._rules_of(target, listed)
            if not rules.can_fetch(str(target), AGENT):
                raise FeedError("is closed to crawlers by robots.txt")
            delay = min(rules.crawl_delay(AGENT) or 0, _LONGEST_CRAWL_DELAY)
            return await self._request(target, listed, headers, self._limits.size, delay)

        reply = await _follow(listed, get)
        if reply.status == 304:
            return None
        if reply.status != 200:
            raise _failure(reply)
        if len(reply.content) > self._limits.size:
            raise FeedError(f"is larger than the limit of {self._limits.size / 10**6:g} MB")
        return reply

    def _rules_of(self, target: URL, listed: URL) -> Awaitable[Protego]:
        # A refused redirect to an origin must not count against a source that is listed there.
        key = (target.origin(), _is_listed(target, listed))
        if key not in self._rules:
            self._rules[key] = asyncio.ensure_future(self._read_rules(key[0], listed))
        return self._rules[key]

    async def _read_rules(self, origin: URL, listed: URL) -> Protego:
        if str(origin) not in self._robots:
            reply = await _follow(
                origin.with_path("/robots.txt"),
                lambda target: self._request(target, listed, {}, _MAX_ROBOTS_BYTES, 0),
            )
            # A missing file allows everything, but a failing one allows nothing.
            if reply.status >= 500 or reply.status == 429:
                raise _failure(reply, " for robots.txt")
            self._robots[str(origin)] = reply.content.decode("utf-8-sig", "replace")
        return Protego.parse(self._robots[str(origin)])

    async def _request(
        self, target: URL, listed: URL, headers: dict[str, str], most: int, delay: float
    ) -> FetchedPage:
        """One request. Reading stops as soon as there are more than `most` bytes."""
        session, host = self._listed, target.host_port_subcomponent or ""
        proxy, redirected = self._proxy_for(str(target)), not _is_listed(target, listed)
        if redirected:
            refuse_private_number(target.raw_host or "")
            session = self._listed if proxy else self._public  # the proxy itself may be private
        async with self._host_locks[host]:
            if host in self._last:
                await asyncio.sleep(self._last[host] + max(delay, self._limits.pause) - time.monotonic())
            try:
                if proxy and redirected:
                    await PublicResolver().resolve(target.raw_host or "", family=socket.AF_UNSPEC)
                async with (
                    self._slots,
                    session.get(target, headers=headers, allow_redirects=False, proxy=proxy) as reply,
                ):
                    content = bytearray()
                    while reply.status == 200 and len(content) <= most:
                        if not (chunk := await reply.content.read(2**16)):
                            break
                        content += chunk
                    return FetchedPage(target, reply.status, reply.headers, bytes(content))
            except TimeoutError:
                raise FeedError(f"took longer than {self._limits.seconds:g} s") from None
            except (aiohttp.ClientError, ValueError, socket.gaierror) as error:
                raise FeedError(f"cannot be read ({_cause(error)})") from None
            finally:
                self._last[host] = time.monotonic()


async def _follow(target: URL, get: Callable[[URL], Awaitable[FetchedPage]]) -> FetchedPage:
    for _ in range(_MAX_REDIRECTS + 1):
        reply = await get(target)
        if reply.status not in _REDIRECTS or "Location" not in reply.headers:
            return reply
        if not (moved := clean(reply.headers["Location"], str(target))):
            raise FeedError("redirects to something that is not a web address")
        target = _parse(moved)
    raise FeedError(f"redirects more than {_MAX_REDIRECTS} times")


def _parse(url: str) -> URL:
    try:
        return URL(url)
    except ValueError:
        raise FeedError("leads to an address that is not valid") from None


def _is_listed(target: URL, listed: URL) -> bool:
    """The operator chose this host and port, so it may be private. A move to HTTPS keeps that trust."""
    secured = listed.is_default_port() and target.port == 443
    return target.raw_host == listed.raw_host and (target.port == listed.port or secured)


def _failure(reply: FetchedPage, what: str = "") -> FeedError:
    problem = f"answered HTTP {reply.status}{what}"
    wait = reply.headers.get("Retry-After", "")
    if reply.status == 429 or (wait and reply.status == 503):
        return FeedRefused(problem, retry_after_seconds(wait, default=HOUR))
    return FeedError(problem)


def _cause(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered HTTP {error.status}"
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return "the proxy cannot be reached"
    if isinstance(error, aiohttp.ClientConnectorDNSError | socket.gaierror):
        return "no such host"
    if isinstance(error, aiohttp.ClientSSLError):
        return "its certificate or encryption is faulty"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return "its answer was broken or cut short"
