"""What Discord makes of a message: whether it takes it, how it reads, and whom it pings."""

import re

from tests.standins.chat import Refusal, respond

_MARKDOWN = re.compile(
    r"```\n(?P<table>.*?)\n```|\\(?P<escaped>[^\w\s]|_)|<(?P<link>https?://[^\s>]+)>|<t:(?P<time>\d+:\w)>"
    r"|<@(?P<mention>[&!]?\d+)>|<(?P<channel>#\d+)>|[*_~|`]|^(?:#+|>|-|\d+\.) ",
    re.DOTALL | re.MULTILINE,
)


def rendered(markdown):
    """What a fan reads. Any mark that is not escaped is taken for formatting, and vanishes."""

    def show(found):
        shape = {"time": "[{}]", "mention": "@{}"}.get(found.lastgroup, "{}")
        return shape.format(found[found.lastgroup]) if found.lastgroup else ""

    return _MARKDOWN.sub(show, markdown).replace("\u200b", "")


def refusal(status, code, message):
    return Refusal(respond({"code": code, "message": message}, status))


def content_of(body):
    content = body.get("content") or ""
    descriptions = [each["description"] for each in body.get("embeds", ()) if "description" in each]
    rows = [row["components"] for row in body.get("components", ())]
    buttons = [button for row in rows for button in row]
    if not content.strip() and not body.get("embeds"):
        raise refusal(400, 50006, "Cannot send an empty message")
    if (
        len(content) > 2000
        or any(len(each) > 4096 for each in descriptions)
        or len(body.get("nonce", "")) > 25
        or max(map(len, [rows, *rows])) > 5
        or any(len(each["label"]) > 80 or len(each["custom_id"]) > 100 for each in buttons)
        or len({each["custom_id"] for each in buttons}) < len(buttons)
    ):
        raise refusal(400, 50035, "Invalid Form Body")
    return {
        "text": "\n".join(map(rendered, [content, *descriptions])),
        "buttons": {each["label"]: each["custom_id"] for each in buttons},
        "pings": _pings(content, body.get("allowed_mentions")),
        "raw": body,
    }


def _pings(content, allowed):
    if allowed is None:
        allowed = {"parse": ["everyone", "roles", "users"]}
    mentions = [("everyone", each) for each in re.findall("@(everyone|here)", content)]
    mentions += [
        ("roles" if role else "users", each) for role, each in re.findall(r"<@(&?)!?(\d+)>", content)
    ]
    return [
        whom
        for kind, whom in mentions
        if kind in allowed.get("parse", ()) or whom in map(str, allowed.get(kind, ()))
    ]
