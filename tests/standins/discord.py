"""Discord's REST API and gateway on loopback. See `tests.standins.chat` for how to use it.

Replies to commands arrive in `messages` as any other message does. In `text`, the embed follows the content,
and a timestamp reads "[1700000000:R]".
"""

import json
import math
import re
import time

from aiohttp import web

from tests.standins.chat import read_form, respond
from tests.standins.discord_gateway import APPLICATION, BOT, CHANNEL, DM, EPHEMERAL, DiscordGateway, server_of
from tests.standins.discord_messages import content_of, refusal
from tests.standins.specs import openapi_problems

SILENT = 1 << 12
NONCE_SECONDS = 180

MESSAGES = "/channels/{channel_id}/messages"
WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
ROUTES = [
    (method, path, re.compile(re.sub(r"\{\w+\}", "([^/]+)", path)), handler)
    for method, path, handler in [
        ("POST", MESSAGES, "_send"),
        ("PATCH", MESSAGES + "/{message_id}", "_edit"),
        ("PUT", MESSAGES + "/pins/{message_id}", "_pin"),
        ("DELETE", MESSAGES + "/pins/{message_id}", "_pin"),
        ("POST", "/channels/{channel_id}/typing", "_typing"),
        ("POST", "/channels/{channel_id}/threads", "_open_thread"),
        ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", "_callback"),
        ("POST", WEBHOOK, "_follow_up"),
        ("PATCH", WEBHOOK + "/messages/@original", "_edit_original"),
        ("DELETE", WEBHOOK + "/messages/@original", "_delete_original"),
        ("GET", "/users/@me", "_me"),
        ("GET", "/oauth2/applications/@me", "_application"),
        ("PATCH", "/applications/@me", "_describe_application"),
        ("GET", "/gateway/bot", "_gateway"),
        ("PUT", "/applications/{application_id}/commands", "_register"),
    ]
]


class DiscordStandIn(DiscordGateway):
    path = "/api/v10"

    def __init__(self, **options):
        super().__init__(**options)
        self.deduplicated = 0  # repeats that a nonce caught
        self.text_only = set()  # chats where the bot lacks Attach Files
        self.archived = set()  # threads, until a message is sent there
        self.callback_faults = []  # as in `fail`, for the next first answers to interactions
        self.follow_up_faults = []  # likewise, for the next later answers
        self.register_faults = []  # likewise, for the next lists of commands
        self.user_install = True  # whether the portal allows it
        self.description = {"default": ""}  # the application's, with any localizations
        self.description_faults = []  # as in `fail`, for the next changes to it
        self._nonces = {}

    def bot_refused(self, chat, body):
        return respond({"code": 40004, "message": "Send messages has been temporarily disabled"}, 403)

    def address_banned(self, chat, body):
        told = {"code": 0, "message": "You are being blocked from accessing our API temporarily"}
        return respond(told, 429, {"Retry-After": "3600"})

    def too_many(self, seconds, everywhere):
        body = {
            "message": "You are being rate limited.",
            "retry_after": round(seconds, 3),
            "global": everywhere,
        }
        return respond(body, 429, {"Via": "1.1 google", "Retry-After": str(math.ceil(seconds))})

    async def serve(self, request):
        path = request.path.removeprefix(self.path)
        if path.startswith("/socket"):
            return await self._converse(request)
        authorised = request.headers.get("Authorization") == f"Bot {self.token}"
        if not authorised and not path.startswith(("/interactions", "/webhooks")):
            raise refusal(401, 0, "401: Unauthorized")
        for method, template, pattern, handler in ROUTES:
            if method == request.method and (found := pattern.fullmatch(path)):
                body = await self._read(request, template)
                if path.startswith("/channels"):
                    self._enter(request, found[1], body)
                return getattr(self, handler)(request, body, *found.groups())
        self.violations.append(f"{request.method} {path}: not served")
        raise refusal(404, 0, "404: Not Found")

    async def _read(self, request, template):
        form = await read_form(request) if request.content_type == "multipart/form-data" else {}
        body = json.loads(form.get("payload_json") or await request.read() or "{}")
        message = body.get("data", body) if isinstance(body, dict) else {}
        if self.checks:
            for attachment in message.get("attachments", ()):
                attachment["id"] = str(
                    attachment["id"]
                )  # Discord takes numbers, though its specification does not
            self.violations += openapi_problems("discord-openapi.json", request.method, template, body)
        if "files[0]" in form:
            self.uploads += 1
            message["file"] = form["files[0]"]
        return body

    def _enter(self, request, chat, body):
        if server_of(chat) in self.kicked:
            raise refusal(403, 50001, "Missing Access")
        if chat in self.blocked and chat[0] == DM:
            raise refusal(403, 50007, "Cannot send messages to this user")
        if chat in self.blocked:
            raise refusal(404, 10003, "Unknown Channel")
        self._inject_fault(request, chat, body)
        if chat in self.closed:
            raise refusal(403, 50013, "Missing Permissions")
        self._spend((None, 50, 1), _bucket(request, chat))

    def _respond_in_bucket(self, request, message):
        spent = self._spent.get(_bucket(request, message.chat))
        if not self.limits or not spent:
            return respond(self._describe(message))
        wait = max(spent[0] + 5 - self.clock(), 0)
        headers = {
            "Bucket": request.method,
            "Limit": 5,
            "Remaining": 5 - len(spent),
            "Reset-After": f"{wait:.3f}",
            "Reset": f"{time.time() + wait:.3f}",
        }
        return respond(self._describe(message), 200, {f"X-RateLimit-{k}": str(v) for k, v in headers.items()})

    def _next_fault(self, faults, request, key, body):
        if faults:
            self._planned[key].append(faults.pop(0))
            self._inject_fault(request, key, body)

    def _me(self, request, body):
        self._spend((None, 50, 1))
        return respond(BOT)

    def _typing(self, request, body, chat):
        return respond({})

    def _application(self, request, body):
        about = {"id": APPLICATION, "name": "wicketbot", "icon": None, "owner": BOT, "verify_key": ""}
        rights = {"bot_public": True, "bot_require_code_grant": False}
        return respond(about | rights | {"description": self.description["default"]})

    def _describe_application(self, request, body):
        self._next_fault(self.description_faults, request, APPLICATION, body)
        self.description = body["description"]
        return self._application(request, body)

    def _gateway(self, request, body):
        logins = {
            "total": 1000,
            "remaining": self.logins_left,
            "reset_after": 7_200_000,
            "max_concurrency": 1,
        }
        return respond({"url": self._gateway_url, "shards": self.shards, "session_start_limit": logins})

    def _register(self, request, body, application):
        self._next_fault(self.register_faults, request, application, body)
        if not self.user_install and any(1 in each["integration_types"] for each in body):
            raise refusal(400, 50035, "Invalid Form Body")
        self.commands = {
            each["name"]: each | {"id": str(next(self._ids)), "application_id": application} for each in body
        }
        return respond(list(self.commands.values()))

    def _send(self, request, body, chat):
        nonce = body.get("nonce") if body.get("enforce_nonce") else None
        earlier = self._nonces.get(nonce)
        if earlier and time.time() - earlier.at < NONCE_SECONDS:
            self.deduplicated += 1
            return self._respond_in_bucket(request, earlier)
        if "file" in body and chat in self.text_only:
            raise refusal(403, 50013, "Missing Permissions")
        self.archived.discard(chat)
        message = self._post(chat, body)
        if nonce:
            self._nonces[nonce] = message
        return self._respond_in_bucket(request, message)

    def _post(self, chat, body, private=False):
        flags = body.get("flags", 0)
        private = private or bool(flags & EPHEMERAL)
        return self._keep(chat, **self._content(body), silent=bool(flags & SILENT), private=private)

    def _content(self, body):
        return content_of(body) | {"picture": body.get("file")}

    def _rewrite(self, message, body):
        """An edit keeps the parts that it does not name, and pings nobody."""
        kept = {
            part: value for part, value in message.raw.items() if part != "file" or "attachments" not in body
        }
        message.rewrite(**self._content(kept | body) | {"pings": message.pings})

    def _find(self, chat, message_id):
        if message := self._by_id.get((chat, message_id)):
            return message
        raise refusal(404, 10008, "Unknown Message")

    def _edit(self, request, body, chat, message_id):
        if chat in self.archived:
            raise refusal(400, 50083, "Thread is archived")
        message = self._find(chat, message_id)
        self._rewrite(message, body)
        return self._respond_in_bucket(request, message)

    def _pin(self, request, body, chat, message_id):
        self._find(chat, message_id).pinned = request.method == "PUT"
        return web.Response(status=204)

    def _open_thread(self, request, body, chat):
        if chat[0] != CHANNEL:
            raise refusal(400, 50024, "Cannot execute action on this channel type")
        return respond(self._channel(self.thread(chat, body["name"])), 201)

    def _callback(self, request, body, interaction_id, token):
        interaction, data = self.interactions[token], body.get("data", {})
        self._next_fault(self.callback_faults, request, token, body)
        if interaction.answered:
            if not self.faults["hang"]:  # or the bot cannot have known
                self.violations.append("an interaction was answered twice")
            raise refusal(400, 40060, "Interaction has already been acknowledged.")
        if self.limits and time.monotonic() - interaction.at > 3:
            raise refusal(404, 10062, "Unknown interaction")
        match body["type"]:
            case 4:
                interaction.original = self._post(interaction.chat, data)
            case 5:
                interaction.thinking, interaction.private = True, bool(data.get("flags", 0) & EPHEMERAL)
            case 7:
                self._rewrite(interaction.original, data)
            case 8:
                interaction.choices = [(each["name"], each["value"]) for each in data["choices"]]
        interaction.deferred = body["type"] in (5, 6)
        interaction.answered, interaction.took = True, time.monotonic() - interaction.at
        made = (
            {"resource": {"type": 4, "message": self._describe(interaction.original)}}
            if body["type"] == 4
            else {}
        )
        return respond({"interaction": {"id": interaction_id}} | made)

    def _answered(self, token):
        if not self.interactions[token].answered:
            raise refusal(404, 10015, "Unknown Webhook")
        return self.interactions[token]

    def _follow_up(self, request, body, application, token):
        self._next_fault(self.follow_up_faults, request, token, body)
        return respond(self._describe(self._post(self._answered(token).chat, body)))

    def _edit_original(self, request, body, application, token):
        interaction = self._answered(token)
        if interaction.thinking:
            interaction.original = self._post(interaction.chat, body, interaction.private)
            interaction.thinking = False
        else:
            self._rewrite(interaction.original, body)
        return respond(self._describe(interaction.original))

    def _delete_original(self, request, body, application, token):
        self._answered(token).thinking = False
        return web.Response(status=204)


def _bucket(request, chat):
    return (f"{request.method} {chat}", 5, 5)
