"""/matches."""

from bots.chat import Button, Line, Message
from bots.commands.context import CommandContext, rows
from bots.commands.match_lookup import in_phase, listed_matches, match_button, on_topics, required_target
from bots.wording import figures as fig
from bots.wording.state import listed_score, title
from bots.wording.times import duration, start_line
from core.cricket.match import Phase, Update

_PAGE = 8


async def _narrowed(call: CommandContext, typed: str) -> list[Update]:
    listed = [each for each in await listed_matches(call) if each.status.phase is not Phase.OVER]
    if typed.casefold() in ("live", "now"):
        return in_phase(listed, Phase.LIVE)
    if typed.casefold() in ("", "all", "today"):
        return listed
    return on_topics(listed, [required_target(call, typed).topic])


async def matches(call: CommandContext) -> Message:
    typed, _, turned = (each.strip() for each in call.argument.partition("#"))
    listed, tracker = await _narrowed(call, typed), call.services.tracker
    notes = (
        f"⚠️ The feed is not answering: this list is {duration(tracker.list_age or 0)} old.",
    ) * tracker.failing
    if not listed:
        return Message(
            notes[0] if notes else f"No {'such ' * bool(typed)}match is live or coming up just now."
        )
    pages = -(-len(listed) // _PAGE)
    page = min(max(int(turned), 1), pages) if turned.isdecimal() else 1
    shown = listed[(page - 1) * _PAGE : page * _PAGE]
    body: list[Line] = []
    for each in shown:
        fixture, live = each.fixture, each.status.phase is Phase.LIVE
        body.append(f"{'🔴' if live else '🕒'} {title(fixture)}")
        if not live:
            body.append(start_line(fixture.start, call.now, call.preferences))
        elif not call.preferences.delay:
            body += fig.lines(listed_score(each.scores, each.status, fixture.format))
    live_count = len(in_phase(listed, Phase.LIVE))
    headline = f"{live_count} live, {len(listed) - live_count} coming up. Tap one to follow it."
    turns = [
        Button(label, f"matches {typed}#{to}")
        for label, to in (("‹ Back", page - 1), ("More ›", page + 1))
        if 0 < to <= pages
    ]
    buttons = (*rows((match_button(each, "follow") for each in shown), 2), *rows(turns, 2))
    return Message(headline, (*body, *notes), buttons, in_place=bool(turned))
