"""python-telegram-bot over aiohttp, which stays fast with hundreds of sends in flight, unlike httpx."""

from functools import lru_cache
from itertools import starmap
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
from telegram import Bot
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData
from yarl import URL

from bots.platforms.proxy import proxy_for

_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_HIDDEN = "TOKEN"


class Transport(BaseRequest):
    """The only holder of the token: the library, which logs its URLs, is given a placeholder."""

    def __init__(self, token: str, url: str, timeout: float) -> None:
        self._token = quote(token.strip().removeprefix("bot"), safe=":") or _HIDDEN
        self._base = f"{url.rstrip('/')}/bot{self._token}/"
        self._urls: dict[str, URL] = {}
        self._timeout, self._proxy = timeout, proxy_for(url)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return self._timeout

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
        )

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise NetworkError("not connected")
        data = request_data or RequestData()
        held_open = read_timeout if isinstance(read_timeout, int) else 0
        try:
            async with self._session.post(
                self._url(url.rpartition("/")[2]),
                data=_multipart(data) if data.contains_files else _form(data),
                headers=None if data.contains_files else _FORM,
                timeout=aiohttp.ClientTimeout(total=self._timeout + held_open, connect=self._timeout / 2),
                allow_redirects=False,
                proxy=self._proxy,
            ) as response:
                body = await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientHttpProxyError as error:
            raise NetworkError(f"the proxy answered HTTP {error.status}") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # Any other kind of error may quote a URL, with the token or the proxy's password in it.
            detail = f": {error}" if isinstance(error, aiohttp.ClientConnectorError) else ""
            raise NetworkError(type(error).__name__ + detail) from None
        # A proxy's error page may quote the URL.
        return response.status, body.replace(self._token.encode(), _HIDDEN.encode())

    def _url(self, method: str) -> URL:
        if method not in self._urls:
            self._urls[method] = URL(self._base + method)
        return self._urls[method]


@lru_cache(maxsize=256)
def _field(name: str, value: str) -> str:
    """Cached, since a fan-out sends the same text to every chat."""
    return urlencode({name: value})


def _form(data: RequestData) -> bytes:
    return "&".join(starmap(_field, data.json_parameters.items())).encode()


def _multipart(data: RequestData) -> aiohttp.FormData:
    form = aiohttp.FormData(data.json_parameters)
    for name, (filename, content, mimetype) in data.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=mimetype)
    return form


class JsonBot(Bot):
    """The library's bot, with a faster way to call a method."""

    __slots__ = ()

    def __init__(self, transport: Transport) -> None:
        super().__init__(_HIDDEN, request=transport, get_updates_request=transport)

    async def call(self, method: str, fields: dict[str, Any], *, held_open: int = 0) -> Any:
        """The result as plain JSON. Building the library's objects costs more than the request does."""
        try:
            return await self._post(method, fields, read_timeout=held_open)
        except (KeyError, TypeError, AttributeError):
            raise NetworkError("the answer is not from a Bot API server") from None
