"""Putting alerts together into one message."""

from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec.structs import replace

from bots.chat import Button, Line, Message, PlatformLimits, Timed, plain
from bots.wording.events import catch_up_headline
from bots.wording.lookups import lookup_label
from core.engine.events import Change
from storage.bot.alerts import Alert, Content
from storage.bot.preferences import Switch

Bundle = list[Alert]
MAX_PARTS = 4


def bundles(alerts: Sequence[Alert]) -> list[Bundle]:
    """The alerts of each ball, the one that leads its message first."""
    grouped = groupby(alerts, lambda alert: alert.bundle)
    return [sorted(group, key=lambda alert: alert.content.rank) for _, group in grouped]


def translated(alerts: Sequence[Alert], language: str) -> list[Alert]:
    return [each._replace(content=each.content.in_language(language)) for each in alerts]


def without_superseded(alerts: Sequence[Alert]) -> list[Alert]:
    """Leave out scores that a later score or forecast replaces, and forecasts that a later one does."""
    kept, newer = [], set[tuple[str, Switch]]()
    for alert in reversed(alerts):
        content = alert.content
        if (content.match, content.switch) in newer and content.replaceable:
            continue
        kept.append(alert)
        if content.replaceable and content.switch:
            newer |= {(content.match, content.switch), (content.match, Switch.SCORES)}
    return kept[::-1]


def length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def ball_lines(contents: Sequence[Content]) -> list[str]:
    return [*contents[0].lines, *(line for each in contents[1:] for line in each.joined)]


def _in_full(bundle: Bundle) -> list[str]:
    return ball_lines([alert.content for alert in bundle])


def _in_brief(bundle: Bundle) -> list[str]:
    return [bundle[0].content.lines[0], *(line for alert in bundle[1:] for line in alert.content.joined[:1])]


def _catch_up(
    balls: list[Bundle], lines_of: Callable[[Bundle], list[str]], gap: tuple[str, ...]
) -> list[str]:
    leads = [bundle[0] for bundle in balls]
    raised = (each.content for each in leads if each.change is not Change.RETRACT)
    wickets = sum(each.urgent and each.switch is Switch.WICKETS for each in raised)
    one_match = len({each.content.match for each in leads}) == 1
    headline = catch_up_headline(len(balls), wickets, leads[-1].content.standing if one_match else "")
    body = [line for bundle in balls for line in (*gap, *lines_of(bundle))]
    return [headline, *body[len(gap) :]]


def _drafts(balls: list[Bundle]) -> tuple[list[str], ...]:
    if len(balls) == 1:
        full, alone = _in_full(balls[0]), len(balls[0]) == 1
        # An alert's later lines matter less, so one that is alone loses them a line at a time.
        shorter = (full[:count] for count in range(len(full) - 1, 1, -1) if alone)
        return full, *shorter, _in_brief(balls[0])
    return _catch_up(balls, _in_full, ("",)), _catch_up(balls, _in_brief, ())


def fits(balls: list[Bundle], limits: PlatformLimits) -> bool:
    return length("\n".join(_drafts(balls)[-1])) <= limits.length


def charted(balls: list[Bundle]) -> Content | None:
    return next((each[0].content for each in reversed(balls) if each[0].content.chart), None)


def compose(balls: list[Bundle], limits: PlatformLimits) -> tuple[Message, str]:
    """The fullest wording that fits, and the match whose chart goes with it, if any."""
    drafts = _drafts(balls)
    text = next((each for each in drafts if length("\n".join(each)) <= limits.length), None)
    if text is None:
        text = ("\n".join(drafts[-1])[: limits.length // 2 - 1] + "…").split("\n")
    sound = any(alert.content.sound for bundle in balls for alert in bundle)
    result = charted(balls)
    if result and length("\n".join(text)) > (limits.caption_length or limits.length):
        button = Button(lookup_label("chart"), f"chart match:{result.match}")
        return Message(text[0], tuple(text[1:]), ((button,),), sound=sound), ""
    return Message(text[0], _with_times(text[1:], balls), sound=sound), result.match if result else ""


def _with_times(lines: list[str], balls: list[Bundle]) -> tuple[Line, ...]:
    """A line that ends in a time becomes one that each reader sees in their own zone."""
    times = {line: at for bundle in balls for alert in bundle for line, at in alert.content.times.items()}

    def timed(line: str) -> Timed:
        prefix, dot, words = line.rpartition(" · ")
        return Timed(prefix + dot, times[line], words)

    return tuple(timed(line) if line in times else line for line in lines)


def in_parts(message: Message, limits: PlatformLimits) -> list[Message]:
    """A reply as one message or, if it is too long, as a few that break at its blank lines where they can."""
    room = (limits.caption_length if message.picture else 0) or limits.length
    if length(message.text) <= room:
        return [message]
    parts: list[list[Line]] = [[message.headline]]
    for _, run in groupby(message.body, bool):
        lines = list(run)
        for piece in [lines] if _size(lines) < room else [[line] for line in lines]:
            if _size(parts[-1] + piece) <= room:
                parts[-1] += piece
            elif any(piece) and _size(piece) < room:
                parts.append(piece if isinstance(piece[0], str) else ["…", *piece])
    first, *rest = (Message(plain(each[0]), tuple(each[1:])) for each in parts[:MAX_PARTS])
    messages = [replace(message, body=first.body, buttons=()), *rest]
    return [*messages[:-1], replace(messages[-1], buttons=message.buttons)]


def _size(lines: list[Line]) -> int:
    return sum(length(plain(line)) + 2 for line in lines)
