"""A Telegram Bot API server on loopback. See `tests.standins.chat` for how to use it."""

import asyncio
import html
import json
import math
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl

from tests.standins.chat import Refusal, read_form, respond, utf16_length
from tests.standins.specs import telegram_problems
from tests.standins.telegram_updates import ADMIN, BOT, TelegramUpdates, chat_json, message_json, user_json

_ELEMENT = re.compile(r"<(b|i|code|pre)>([^<>]*)</\1>")
_TIME = re.compile(r'<tg-time unix="(\d+)" format="(?:r|w?[dD]?[tT]?)">([^<>]+)</tg-time>')
_CODE = re.compile(r"<(code|pre)>[^<>]*</\1>")
_STRAY = re.compile(r"[<>]|&(?!(?:amp|lt|gt|quot|#\d+);)")


def error(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return respond(body | ({"parameters": parameters} if parameters else {}), status)


def bad_request(description, **parameters):
    return Refusal(error(400, f"Bad Request: {description}", **parameters))


def _language(form):
    if not re.fullmatch("([a-z]{2})?", language := form.get("language_code", "")):
        raise bad_request("invalid language code specified")
    return language


class InlineAnswer(NamedTuple):
    texts: dict  # each result's title -> the message that it would share
    button: dict  # above the results
    results: list
    raw: dict


class TelegramStandIn(TelegramUpdates):
    name = "telegram"
    token = "4242:stand-in-secret"

    def __init__(self, **options):
        super().__init__(**options)
        self.inline_mode = False  # whether it is turned on in BotFather
        self.menus = {}  # (chat, language) -> name -> description; "" for any chat or language
        self.descriptions = {}  # (field, language) -> text
        self.polls = 0
        self.has_webhook = False
        self.may_pay = True
        self.refusals = {}  # method -> the response to its next call
        self.toasts = []  # the answers to presses that showed or opened something
        self.deleted_topics = set()  # of (chat, thread)
        self.text_only = set()  # chats that allow no photos
        self.files = {}

    @property
    def commands(self):
        return self.menus.get(("", ""), {})

    def menu(self, chat="", language=""):
        """As a user of that chat sees it, whose app is in that language."""
        keys = (
            ((chat, language), (chat, ""), ("", language), ("", "")) if chat else (("", language), ("", ""))
        )
        return next((self.menus[key] for key in keys if key in self.menus), {})

    def too_many(self, seconds, everywhere):
        seconds = math.ceil(seconds)
        return error(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)

    def bot_refused(self, chat, body):
        return error(400, "Bad Request: FROZEN_METHOD_INVALID")

    async def serve(self, request):
        token, _, method = request.path.removeprefix("/bot").partition("/")
        if token != self.token:
            return error(401, "Unauthorized")
        if request.content_type == "multipart/form-data":
            form = await read_form(request)
        else:
            form = dict(parse_qsl((await request.read()).decode()))
        if self.checks:
            self.violations += telegram_problems(method, form)
        if method in self.refusals:
            return self.refusals.pop(method)
        if "chat_id" in form:
            self._enter(request, method, form)
        result = await self._updates_for(form) if method == "getUpdates" else self._call(method, form)
        return respond({"ok": True, "result": result})

    def _call(self, method, form):
        match method:
            case "sendMessage" | "sendPhoto":
                return self._send(form)
            case "editMessageText" | "editMessageCaption":
                return self._edit(method, form)
            case "pinChatMessage" | "unpinChatMessage":
                self._find(form, "pin").pinned = method == "pinChatMessage"
            case "getMe":
                return BOT | {
                    "id": int(self.token.partition(":")[0]),
                    "supports_inline_queries": self.inline_mode,
                }
            case "getChat":
                return chat_json(form["chat_id"]) | {"permissions": {"can_send_messages": True}}
            case "getChatMember":
                return self._member(form["chat_id"], int(form["user_id"]))
            case "setMyCommands" | "deleteMyCommands":
                self._set_menu(method, form)
            case "setMyDescription" | "setMyShortDescription" | "getMyDescription" | "getMyShortDescription":
                return self._description(method, form)
            case "answerInlineQuery":
                self._answer_inline(form)
            case "answerCallbackQuery":
                if form["callback_query_id"] not in self.unanswered:
                    raise bad_request("query is too old and response timeout expired or query ID is invalid")
                if utf16_length(form.get("text", "")) > 200:
                    raise bad_request("MESSAGE_TOO_LONG")
                self.unanswered.discard(form["callback_query_id"])
                self.toasts += filter(None, [form.get("text") or form.get("url")])
            case "deleteWebhook":
                self.has_webhook = False
            case "sendChatAction":
                pass
            case _:
                raise Refusal(error(404, "Not Found"))
        return True

    def _set_menu(self, method, form):
        chat, language = str(json.loads(form.get("scope", "{}")).get("chat_id", "")), _language(form)
        if chat and chat_json(chat)["type"] == "channel":
            self.violations.append(f"{method}: a channel has no menu")
        self.menus.pop((chat, language), None)
        if method == "setMyCommands":
            menu = {each["command"]: each["description"] for each in json.loads(form["commands"])}
            self.menus[chat, language] = menu
            self.violations += [
                f"setMyCommands: {name!r} is not allowed"
                for name, summary in menu.items()
                if not (re.fullmatch(r"[a-z0-9_]{1,32}", name) and 1 <= len(summary) <= 256)
            ]

    def _description(self, method, form):
        field, most = ("short_description", 120) if "Short" in method else ("description", 512)
        if method.startswith("get"):
            return {field: self.descriptions.get((field, _language(form)), "")}
        if len(form.get(field, "")) > most:
            self.violations.append(f"{method}: too long")
        self.descriptions[field, _language(form)] = form.get(field, "")
        return True

    def _answer_inline(self, form):
        if self.inline_answers.get(form["inline_query_id"], "unknown") is not None:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        results, button = json.loads(form["results"]), json.loads(form.get("button", "{}"))
        if len(results) > 50 or len({each["id"] for each in results}) < len(results):
            raise bad_request("RESULT_ID_DUPLICATE")
        if button and not re.fullmatch(r"[\w-]{1,64}", button["start_parameter"], re.ASCII):
            raise bad_request("START_PARAM_INVALID")
        texts = {}
        for result in results:
            content = result["input_message_content"]
            texts[result["title"]] = self._content(content | {"text": content["message_text"]})["text"]
        self.inline_answers[form["inline_query_id"]] = InlineAnswer(texts, button, results, form)

    async def _updates_for(self, form):
        self.polls += 1
        if self.has_webhook:
            raise Refusal(error(409, "Conflict: can't use getUpdates method while webhook is active"))
        self._end_poll("conflict")
        self.unconfirmed = [
            each for each in self.unconfirmed if each["update_id"] >= int(form.get("offset", 0))
        ]
        if not self.unconfirmed:
            self._poll = poll = asyncio.get_running_loop().create_future()
            with suppress(TimeoutError):
                if await asyncio.wait_for(poll, int(form.get("timeout", 0))) == "conflict":
                    raise Refusal(error(409, "Conflict: terminated by other getUpdates request"))
        return self.unconfirmed[:100]

    def _enter(self, request, method, form):
        chat = form["chat_id"]
        group = chat.startswith("-")
        if chat in self.blocked:
            reason = "bot was kicked from the supergroup chat" if group else "bot was blocked by the user"
            raise Refusal(error(403, f"Forbidden: {reason}"))
        if to := self.moved.get(chat):
            raise bad_request("group chat was upgraded to a supergroup chat", migrate_to_chat_id=int(to))
        if method.startswith("get"):
            return
        self._inject_fault(request, chat, form)
        if "allow_paid_broadcast" in form and not self.may_pay:
            raise bad_request("FLOODSKIP_NOT_ALLOWED")
        if chat in self.closed:
            raise bad_request("not enough rights to send text messages to the chat")
        if "photo" in form and chat in self.text_only:
            raise bad_request("not enough rights to send photos to the chat")
        if (chat, form.get("message_thread_id")) in self.deleted_topics:
            raise bad_request("message thread not found")
        overall = (None, 1000 if form.get("allow_paid_broadcast") == "true" else 30, 1)
        # One a second in a chat, with short bursts let through.
        self._spend(overall, (chat, 3, 1), (chat, 12, 10), *([(chat, 20, 60)] if group else []))

    def _member(self, chat, user):
        if user != BOT["id"]:
            return {"status": "creator" if user == ADMIN else "member", "user": user_json(user)}
        if chat_json(chat)["type"] == "channel":
            return {"status": "administrator", "user": BOT, "can_post_messages": chat not in self.closed}
        if chat in self.closed:
            return {"status": "restricted", "user": BOT, "can_send_messages": False}
        return {"status": "member", "user": BOT}

    def _send(self, form):
        message = self._keep(
            form["chat_id"],
            **self._content(form),
            picture=self._photo(form.get("photo")),
            thread=form.get("message_thread_id", ""),
            silent=form.get("disable_notification") == "true",
            paid=form.get("allow_paid_broadcast") == "true",
        )
        return self._describe(message)

    def _edit(self, method, form):
        message = self._find(form, "edit")
        if method == "editMessageText" and message.picture:
            raise bad_request("there is no text in the message to edit")
        if method == "editMessageCaption" and not message.picture:
            raise bad_request("there is no caption in the message to edit")
        content = self._content(form)
        if all(getattr(message, part) == value for part, value in content.items() if part != "raw"):
            raise bad_request("message is not modified: the content and reply markup are exactly the same")
        message.rewrite(**content)
        return self._describe(message)

    def _find(self, form, verb):
        if message := self._by_id.get((form["chat_id"], form["message_id"])):
            return message
        raise bad_request(f"message to {verb} not found")

    def _describe(self, message):
        described = message_json(message.chat, message.id, message.thread) | {"from": BOT}
        if not message.picture:
            return described | {"text": message.text}
        size = {"file_unique_id": "u", "width": 1, "height": 1}
        sizes = [size | {"file_id": "thumbnail"}, size | {"file_id": f"file{hash(message.picture)}"}]
        return described | {"caption": message.text, "photo": sizes}

    def _photo(self, photo):
        if isinstance(photo, bytes):
            self.uploads += 1
            self.files[f"file{hash(photo)}"] = photo
            return photo
        if photo and photo not in self.files:
            raise bad_request("wrong file identifier/HTTP URL specified")
        return self.files.get(photo)

    def _content(self, form):
        text = linked = form.get("text") or form.get("caption", "")
        if form.get("parse_mode") == "HTML":
            linked = _CODE.sub("", text)
            text = _ELEMENT.sub(r"\2", _TIME.sub(r"\2", text))
            if _STRAY.search(text):
                raise bad_request("can't parse entities")
            text = html.unescape(text)
        if "text" in form and not text.strip():
            raise bad_request("message text is empty")
        if utf16_length(text) > (4096 if "text" in form else 1024):
            raise bad_request("message is too long" if "text" in form else "message caption is too long")
        rows = json.loads(form["reply_markup"])["inline_keyboard"] if "reply_markup" in form else ()
        buttons = {each["text"]: each["callback_data"] for row in rows for each in row}
        if not all(1 <= len(command.encode()) <= 64 for command in buttons.values()):
            raise bad_request("BUTTON_DATA_INVALID")
        pings = re.findall(r"(?<![\w/])@\w{4,}", linked) if "@" in linked else []
        return {"text": text, "buttons": buttons, "pings": pings, "raw": form}
