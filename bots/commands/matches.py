"""/matches."""

from bots.chat import Button, Line, Message
from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext, rows
from bots.commands.history.past_matches import is_about_the_past, results
from bots.commands.match_lookup import in_phase, listed_for, listed_matches, match_button
from bots.commands.paging import page_of, without_page
from bots.questions.question import Cue, Part
from bots.wording import figures as fig
from bots.wording import lookups as words
from bots.wording.state import listed_score, title
from bots.wording.times import start_line
from bots.wording.week import competition_and_format
from core.cricket.match import Phase
from core.tracker.match_list import DAYS_AHEAD


async def matches(context: CommandContext) -> Message:
    typed = without_page(context)
    listed, tracker = await listed_matches(context), context.services.tracker
    asked = Asked(context, sources_for(context, ahead=True), typed)
    question = asked.question
    if is_about_the_past(asked) or Cue.RESULT in question.cues:
        return await results(context, Asked(context, sources_for(context), typed))
    what, listed = await listed_for(
        asked, [each for each in listed if each.status.phase is not Phase.OVER], Part.COUNT
    )
    if question.count or (question.next and Cue.MATCH in question.cues):
        listed = listed[: question.count or 1]
    notes = (words.stale_list(tracker.list_age or 0),) if tracker.failing else ()
    named = question.has(Part.SIDES, Part.COMPETITION)
    period = question.period
    further = (
        (period.last - asked.today).days > DAYS_AHEAD if period else named and not (listed or question.live)
    )
    hint = (words.see_schedule(),) if further else ()
    schedule = [Button(words.schedule_button(), f"schedule {question.text}")] if further and named else []
    if not listed:
        headline = notes[0] if notes else words.empty_list(what, narrowed=bool(question.typed))
        return Message(headline, hint, rows(schedule))
    page = page_of(context, listed, f"matches {question.text}")
    body: list[Line] = []
    for each in page.items:
        fixture, live = each.fixture, each.status.phase is Phase.LIVE
        body += ("", f"{'🔴' if live else '🕒'} {title(fixture)}", competition_and_format(fixture))
        if not live:
            body.append(start_line(fixture.start, context.now, context.preferences))
        elif not context.preferences.delay:
            body += fig.lines(listed_score(each.scores, each.status, fixture.format))
    live_count = len(in_phase(listed, Phase.LIVE))
    headline = words.list_headline(what, live_count, len(listed) - live_count)
    follow = (match_button(each, "follow") for each in page.items)
    buttons = (*rows(follow, 2), *rows([*page.buttons, *schedule], 2))
    return Message(headline, (*body[1:], *notes, *hint), buttons, in_place=page.turned)
