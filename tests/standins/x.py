"""X's API v2 on loopback. See `tests.standins.chat` for how to use it. The one chat is "account".

`keys` are the four credentials, in the order that `XPlatform` takes them.
"""

import json
import math
import re
import time
import unicodedata
from urllib.parse import unquote

from oauthlib import oauth1

from tests.standins.chat import Refusal, StandIn, read_form, respond
from tests.standins.specs import openapi_problems

ACCOUNT = "account"
LIGHT = [(0, 0x10FF), (0x2000, 0x200D), (0x2010, 0x201F), (0x2032, 0x2037)]
LINK = re.compile(r"https?://\S+|\b[\w-]+\.(?:com|org|net|in|au|uk)\b")


def weighted_length(text):
    text = LINK.sub("x" * 23, unicodedata.normalize("NFC", text))
    return sum(1 if any(low <= ord(each) <= high for low, high in LIGHT) else 2 for each in text)


def problem(status, detail, headers=None):
    return respond({"title": "Problem", "status": status, "detail": detail}, status, headers)


class XStandIn(StandIn):
    name = "x"
    token = "stand-in-access-token"
    keys = ("stand-in-key", "stand-in-secret", token, "stand-in-access-secret")

    def __init__(self, **options):
        super().__init__(**options)
        self.credit = True
        self.headers = {}  # of the answer that says whose the keys are
        self.links = 0  # posts charged at the price for a link
        self._media = {}

    def too_many(self, seconds, everywhere):
        return problem(
            429, "Too Many Requests", {"x-rate-limit-reset": str(math.ceil(time.time() + seconds))}
        )

    def bot_refused(self, chat, body):
        return problem(403, "You are not permitted to perform this action.")

    async def serve(self, request):
        if not self._signed(request):
            return problem(401, "Unauthorized")
        match request.method, request.path:
            case "GET", "/2/users/me":
                return respond(
                    {"data": {"id": "1", "name": "wicketbot", "username": "wicketbot"}}, headers=self.headers
                )
            case "POST", "/2/media/upload":
                return self._upload(await read_form(request))
            case "POST", "/2/tweets":
                return self._post(request, json.loads(await request.read()))
        return problem(404, "Not Found")

    def _signed(self, request):
        def parts(header):
            return {name: unquote(value) for name, value in re.findall(r'oauth_(\w+)="([^"]*)"', header)}

        given = parts(request.headers.get("Authorization", ""))
        signer = oauth1.Client(*self.keys, nonce=given.get("nonce"), timestamp=given.get("timestamp"))
        return given == parts(signer.sign(str(request.url), request.method)[1]["Authorization"])

    def _check(self, path, body, *content_type):
        if self.checks:
            self.violations += openapi_problems("x-openapi.json", "POST", path, body, *content_type)

    def _upload(self, form):
        self._check("/2/media/upload", form | {"media": ""}, "multipart/form-data")
        self._spend(("uploads", 500, 900))
        self.uploads += 1
        media_id = str(next(self._ids))
        self._media[media_id] = form["media"]
        return respond({"data": {"id": media_id}})

    def _post(self, request, body):
        self._check("/2/tweets", body)
        self._inject_fault(request, ACCOUNT, body)
        text = body["text"]
        if not self.credit:
            raise Refusal(problem(402, "Your account has no credits."))
        if ACCOUNT in self.closed | self.blocked:
            raise Refusal(self.bot_refused(ACCOUNT, body))
        if not 0 < weighted_length(text) <= 280:
            raise Refusal(problem(400, "Your Tweet text is too long."))
        if any(each.raw["text"] == text for each in self.received):
            raise Refusal(problem(403, "You are not allowed to create a Tweet with duplicate content."))
        self._spend((None, 100, 900))
        self.links += bool(LINK.search(text))
        pictures = [self._media[each] for each in body.get("media", {}).get("media_ids", ())]
        message = self._keep(
            ACCOUNT,
            text=text.replace("\u200b", ""),
            raw=body,
            picture=next(iter(pictures), None),
            pings=re.findall(r"@\w+", text),
        )
        return respond({"data": {"id": message.id, "text": text}}, 201)
