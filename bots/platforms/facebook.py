"""The adapter for a Facebook Page, through the Graph API."""

from typing import Any

import httpx
import msgspec

from bots.chat import (
    Message,
    NoAnswer,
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
from core.feeds.http import open_client
from storage.bot.place import Place

THROTTLED_SECONDS = 300  # the error does not say how long

_THROTTLED = (4, 17, 32, 341, 368, 613, 80001)  # 368 is a passing block for breaking a policy
_PASSING = (1, 2)
_BAD_TOKEN = (102, 190)


class _Error(msgspec.Struct, frozen=True):
    code: int = 0
    message: str = ""


class _Answer(msgspec.Struct):
    id: str = ""
    post_id: str = ""
    name: str = ""
    error: _Error = _Error()


class _BadToken(TryAgain):
    pass


class _Duplicate(Rejected):
    pass


class FacebookPlatform(PostOnlyPlatform):
    """Posts alerts to one Facebook Page."""

    name = "facebook"
    title = "Facebook"
    # The budget of a Page with one reader is 4,800 calls a day.
    limits = PlatformLimits(
        overall=(Rate(1, 1), Rate(200, 3600)), chat=(), length=5000, in_flight=1, edits=False
    )

    def __init__(
        self,
        page: str,
        token: str,
        *,
        url: str = "https://graph.facebook.com",
        version: str = "v26.0",
        timeout: float = 15,
    ) -> None:
        self._page = page.strip()
        self._token = token.strip()
        self._base = f"{url.rstrip('/')}/v{version.lower().removeprefix('v')}"
        self._client = open_client(timeout=timeout)

    async def _whoami(self) -> _Answer:
        return await self._call("GET", "me", params={"fields": "id,name"})

    async def check(self) -> str:
        advice = f"give a Page access token of Page {self._page}, with pages_manage_posts"
        try:
            owner = await self._whoami()
        except (_BadToken, UnknownRefusal, Rejected) as error:
            raise WicketbotError(f"{error}; {advice}") from None
        except Wait as error:
            raise TryAgain(f"Facebook is {error}") from None
        if owner.id != self._page:
            raise WicketbotError(f"the Facebook token belongs to {owner.name} ({owner.id}); {advice}")
        return owner.name

    async def stop(self) -> None:
        await self._client.aclose()

    async def send(self, place: Place, message: Message, nonce: str, *, paid: bool = False) -> str:
        text = message.text.replace("@[", f"@{BREAK}[")
        try:
            if picture := message.picture:
                posted = await self._call(
                    "POST",
                    f"{self._page}/photos",
                    data={"caption": text, "alt_text_custom": picture.description},
                    files={"source": ("chart.png", picture.png, "image/png")},
                )
            else:
                posted = await self._call("POST", f"{self._page}/feed", data={"message": text})
        except _Duplicate:
            return ""  # an earlier try got through
        return posted.post_id or posted.id

    async def _call(self, method: str, path: str, **options: Any) -> _Answer:
        if not (self._token.isascii() and self._token.isprintable() and self._token):
            raise _BadToken("the Facebook token is malformed")
        headers = {"Authorization": f"Bearer {self._token}"}
        try:
            response = await self._client.request(method, f"{self._base}/{path}", headers=headers, **options)
            answer = msgspec.json.decode(response.content, type=_Answer)
        except httpx.ReadTimeout:
            raise NoAnswer("Facebook did not answer") from None
        except (
            httpx.HTTPError,
            httpx.InvalidURL,
            msgspec.DecodeError,
            ValueError,
            RuntimeError,
        ) as error:  # RuntimeError: stopped
            raise TryAgain(f"Facebook is out of reach or failing: {type(error).__name__}") from None
        if not answer.id:
            raise self._translate(answer.error, response.status_code)
        return answer

    def _translate(self, error: _Error, status: int) -> SendError:
        code = error.code
        # Facebook quotes a malformed token back.
        reason = f"Facebook answered {code or status}: {error.message}".replace(self._token, "TOKEN")
        if code in _THROTTLED:
            return Wait(THROTTLED_SECONDS, everywhere=True)
        if code in _BAD_TOKEN:
            return _BadToken("Facebook refuses the token, which may have expired")
        if code == 506:
            return _Duplicate(reason)
        return TryAgain(reason) if not code or code in _PASSING or status >= 500 else UnknownRefusal(reason)
