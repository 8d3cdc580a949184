"""The X adapter. Each post costs money, and one with a link costs thirteen times as much."""

import asyncio
import logging
import re
import time
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

from bots.chat import (
    Message,
    NoAnswer,
    Picture,
    PlatformLimits,
    Rate,
    Rejected,
    SendError,
    TryAgain,
    UnknownRefusal,
    Wait,
)
from bots.platforms.post_only import BREAK, PostOnlyPlatform
from core.errors import WicketbotError
from storage.bot.place import Place

try:
    import requests
    import tweepy
except ImportError:
    raise WicketbotError("posting to X needs Tweepy: install wicketbot with its x extra") from None

MAX_WEIGHT = 280

_TWEEPY_HOST = "https://api.twitter.com"
_BROKEN = (OSError, ValueError, KeyError, TypeError)  # requests' errors are OSErrors
_HEAVY = re.compile("[^\u0000-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")
_LINK = re.compile(r" ?https?://\S*", re.IGNORECASE)
# Where X would see a mention, a cashtag or a bare domain.
_LINKED = re.compile(r"(?<=[@＠])(?=\w)|(?<=\$)(?=[A-Za-z])|(?<=\w\.)(?=[^\W\d_]{2})")


def weight(text: str) -> int:
    """Never less than X counts: a joined emoji is charged for each of its parts."""
    return len(text) + len(_HEAVY.findall(text))


def post_text(message: Message) -> str:
    """The message with no links, less any last lines that do not fit."""
    text = _LINKED.sub(BREAK, _LINK.sub("", unicodedata.normalize("NFC", message.text)))
    lines = [line for line in text.split("\n") if line.strip()]
    while len(lines) > 1 and weight("\n".join(lines)) > MAX_WEIGHT:
        lines.pop()
    text = "\n".join(lines)[: MAX_WEIGHT + 1]
    while weight(text) > MAX_WEIGHT:
        text = text[:-2] + "…"
    return text


class _BadKeys(TryAgain):
    pass


class XPlatform(PostOnlyPlatform):
    """Posts alerts to one X account."""

    name = "x"
    title = "X"

    def __init__(
        self,
        api_key: str,
        api_secret: str,
        access_token: str,
        access_secret: str,
        *,
        url: str = "https://api.x.com",
        daily_posts: int = 50,
        timeout: float = 15,
    ) -> None:
        # The length leaves room for a few symbols that weigh double.
        self.limits = PlatformLimits(
            overall=(Rate(100, 900),), chat=(), length=260, in_flight=1, edits=False, daily=daily_posts
        )
        for chatty in ("oauthlib", "requests_oauthlib"):  # at DEBUG they log the keys
            logging.getLogger(chatty).setLevel(logging.INFO)
        keys = [each.strip() for each in (api_key, api_secret, access_token, access_secret)]
        self._client = tweepy.Client(None, *keys, return_type=dict)
        self._signature = tweepy.OAuth1UserHandler(*keys).apply_auth()
        self._read_only = False  # as the latest answer said of the keys
        request = self._client.session.request

        # Tweepy fixes its host and sets no time-out. The signature covers the host, so it is changed first.
        def redirected(method: str, address: str, **options: Any) -> Any:
            address = address.replace(_TWEEPY_HOST, url.rstrip("/"))
            response = request(method, address, timeout=timeout, **options)
            self._read_only = response.headers.get("x-access-level") == "read"
            return response

        self._client.session.request = redirected

    async def _whoami(self) -> str:
        return await _call(lambda: self._client.get_me()["data"]["username"])

    async def check(self) -> str:
        try:
            name = await self._whoami()
        except (_BadKeys, UnknownRefusal, Rejected) as error:
            raise WicketbotError(
                f"{error}; check the four X keys, and that the app may read and write"
            ) from None
        except Wait as error:
            raise TryAgain(f"X is {error}") from None
        if self._read_only:
            raise WicketbotError(
                f"the X keys of @{name} may only read; let the app write, then generate a new access token"
            )
        return f"@{name}"

    async def stop(self) -> None:
        self._client.session.close()

    async def send(self, place: Place, message: Message, nonce: str, *, paid: bool = False) -> str:
        return await _call(partial(self._post, message))

    def _post(self, message: Message) -> str:
        media = [self._upload(message.picture)] if message.picture else None
        try:
            return str(self._client.create_tweet(text=post_text(message), media_ids=media)["data"]["id"])
        except tweepy.Forbidden as error:
            if "duplicate content" not in str(error):
                raise
            return ""  # an earlier try got through

    def _upload(self, picture: Picture) -> str:
        """By hand, since Tweepy knows only the retired v1.1 upload.

        Any failure rejects the picture: nothing has been posted, and the words must not wait for it.
        """
        try:
            response = self._client.session.post(
                f"{_TWEEPY_HOST}/2/media/upload",
                data={"media_category": "tweet_image"},
                files={"media": ("chart.png", picture.png, "image/png")},
                auth=self._signature,
            )
            response.raise_for_status()
            return str(response.json()["data"]["id"])
        except _BROKEN as error:
            raise Rejected(f"X did not take the picture: {type(error).__name__}") from None


async def _call(blocking: Callable[[], str]) -> str:
    try:
        return await asyncio.to_thread(blocking)
    except tweepy.HTTPException as error:
        raise _translate(error) from None
    except requests.ReadTimeout:
        raise NoAnswer("X did not answer") from None
    except _BROKEN as error:
        raise TryAgain(f"X is out of reach or failing: {type(error).__name__}") from None


def _translate(error: Any) -> SendError:
    reason = f"X answered {' '.join(str(error).split())[:200]}"
    match error.response.status_code:
        case 429:
            reset = float(error.response.headers.get("x-rate-limit-reset", time.time() + 60))
            return Wait(max(reset - time.time(), 1), everywhere=True)
        case 401:
            return _BadKeys("X refuses the keys")
        case 402:
            return TryAgain("the X developer account is out of credit")
        case 413:
            return Rejected(reason)
        case 400 | 403:  # X uses the same words for one post that it dislikes and for keys that cannot post
            return UnknownRefusal(reason)
    return TryAgain(reason)
