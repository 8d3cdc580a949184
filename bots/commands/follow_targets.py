"""What /follow's argument names: one thing or several, each perhaps in one format."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from bots.chat import Button
from bots.commands import players
from bots.commands.asking import OF_A_MATCH, Asked, sources_for
from bots.commands.context import MAX_BUTTON_BYTES, CommandContext, Refusal, rows
from bots.commands.follow_labels import as_shown
from bots.commands.match_lookup import fitting, match_button
from bots.commands.presets import clauses
from bots.questions.periods import PeriodKind
from bots.questions.question import Cue, NamedSide, Part, Preposition
from bots.questions.reader import split
from bots.questions.resolution import alternatives
from bots.questions.sides import Prominence, is_only_in, meet, prominence
from bots.questions.subjects import Subject, topic_of
from bots.wording import following as words
from bots.wording import replies
from bots.wording.language import in_english
from bots.wording.lookups import none_listed_for
from bots.wording.players import is_it
from bots.wording.players import label as player_label
from bots.wording.questions import described
from bots.wording.scopes import subject_label
from core.cricket.match import Phase, Team, Update
from core.identity.players import Fit, Gap, Person
from core.identity.teams import slug
from core.identity.topics import ICC_EVENTS, Competition, formats_of, in_format, match_topic
from storage.bot.chats import MATCH, PLAYER, Follow

_LONGEST_ABBREVIATION = 4
_MOST_NAMESAKES = 3
_LIST_BYTES = MAX_BUTTON_BYTES - len(" highlights")  # a preset may yet be added


class FollowTarget(NamedTuple):
    """Something to follow, with buttons for what else its words might have meant."""

    follow: Follow
    others: list[Button]


def targets_with_presets(context: CommandContext, listed: list[Update]) -> list[FollowTarget]:
    """All that the argument names. A follow for which no preset is asked keeps the one that it has."""
    held, found = {each.topic: each.preset for each in context.follows}, {}
    every = clauses(context.argument)
    for number, clause in enumerate(every):
        try:
            named = targets(context, clause.text, listed)
        except Refusal as refusal:
            offered = clause.keeping_choice(chain(*refusal.message.buttons))
            refusal.message = replace(refusal.message, buttons=rows(offered))
            _keep_the_rest(refusal, [" ".join(each).strip() for each in every], number)
            raise
        if clause.preset and all(each.follow.topic.startswith(PLAYER) for each in named):
            raise Refusal(*words.takes_no_preset(as_shown(context.services, [named[0].follow])[0].label))
        for follow, others in named:
            chosen = clause.choice and not follow.topic.startswith(PLAYER)
            preset = clause.preset if chosen else held.get(follow.topic)
            found[follow.topic] = FollowTarget(follow._replace(preset=preset), clause.keeping_choice(others))
    return list(found.values())


def targets(context: CommandContext, typed: str, listed: list[Update]) -> list[FollowTarget]:
    """All that the text names. If any of it is unclear, it refuses, so that nothing is followed."""
    if typed.startswith(MATCH):
        return [_one_match(context, [each for each in listed if match_topic(each.fixture.id) == typed])]
    sources = sources_for(context, ahead=True)
    questions = [
        Asked(context, sources, each) for each in ([typed] if typed[0] == '"' else split(typed, sources))
    ]
    for before, each in zip(questions, questions[1:], strict=False):  # noqa: RUF007
        if set(each.question.typed) == {Part.FORMAT}:  # "India Tests and ODIs"
            each.question.sides, each.question.gender = before.question.sides, before.question.gender
    found: list[FollowTarget] = []
    try:
        for each in questions:
            found.append(_target(each, listed))
    except Refusal as refusal:
        _keep_the_rest(refusal, [each.text for each in questions], len(found))
        raise
    return list({each.follow.topic: each for each in found}.values())


def _keep_the_rest(refusal: Refusal, items: Sequence[str], unclear: int) -> None:
    """Buttons that ask about one item of a list follow the others too. If they cannot, the reply says so."""
    message, before, after = refusal.message, items[:unclear], items[unclear + 1 :]
    choices = [each for each in chain(*message.buttons) if each.command.startswith("follow ")]
    if not (choices and (before or after)):
        return
    meant = {each: each.command.removeprefix("follow ") for each in choices}
    whole = {each: "follow " + ", ".join((*before, typed, *after)) for each, typed in meant.items()}
    fits = all(len(each.encode()) <= _LIST_BYTES for each in whole.values())
    if fits and not any(each.startswith((MATCH, '"')) for each in meant.values()):
        buttons = (Button(each.label, whole.get(each, each.command)) for each in chain(*message.buttons))
        refusal.message = replace(message, buttons=rows(buttons))
    else:
        refusal.message = replace(message, body=(*message.body, words.send_the_rest((*before, *after))))


def _target(asked: Asked, listed: list[Update]) -> FollowTarget:
    question = asked.question
    if question.players:
        return _player(asked)
    asked.only(*OF_A_MATCH, Part.NEXT, Part.LIVE, example=words.examples())
    asked.without_cues(Cue.RESULT, Cue.NEWS, Cue.PREDICT, example=words.examples())
    period = question.period
    if period and period.last < asked.today:
        asked.refuse(question.typed[Part.PERIOD], words.examples())
    if question.has(Part.STAGE, Part.NUMBER, Part.PLACE, Part.NEXT) or (
        period and period.span is PeriodKind.DAYS
    ):
        if len(asked.readings()) > 1 and not asked.fits_any(listed):  # so it is no use asking which
            _ask_if_a_star_too(asked, [])
            raise Refusal(*none_listed_for(asked.text))
        understood, fits = fitting(asked, listed)
        if not fits and (meant := described(understood)):
            _ask_if_a_star_too(asked, [])
            raise Refusal(*none_listed_for(meant))
        found = [each for each in fits if each.status.phase is not Phase.OVER]
        coming = [each for each in found if each.status.phase is Phase.COMING]
        return _one_match(asked.context, coming[:1] if question.next else found)
    if question.host and len(question.sides) == 1:  # "India in England" is their series
        question.sides.append(NamedSide(question.host, Preposition.VERSUS))
    elif question.host:
        asked.refuse(question.typed[Part.HOST], words.examples())
    return _subject(asked)


def _subject(asked: Asked) -> FollowTarget:
    question, current = asked.question, asked.sources.current
    readings: list[Subject] = [*asked.side_readings] or [*asked.competitions]
    if not readings:
        raise Refusal(words.follow_what(), words.examples())
    if sides := question.sides:
        _ask_if_a_star_too(asked, asked.side_readings)
    readings = _followable(asked, readings)
    subject = asked.playing(readings, " ".join(each.typed for each in sides) or question.competition)
    kind = None if isinstance(subject, Competition) else question.format
    target, ending = current.target(subject), f" {question.typed[Part.FORMAT]}" if kind else ""
    others = [
        Button(subject_label(it.subject), f"follow {it.typed}{ending}")
        for it in alternatives(subject, readings, current)
    ]
    if kind:
        label = in_english(partial(words.in_format, subject, kind))
        return FollowTarget(Follow(in_format(target.topic, kind.format), label), others)
    others += players.buttons(asked.context, _namesakes(asked)[:1])
    return FollowTarget(Follow(target.topic, in_english(partial(subject_label, subject))), others)


def _followable(asked: Asked, readings: list[Subject]) -> list[Subject]:
    """Sifted before buttons ask which, so that no button leads to a refusal."""
    kept, refusals = [], []
    for each in readings:
        try:
            _require_fit(asked, each)
            kept.append(each)
        except Refusal as refusal:
            refusals.append(refusal)
    if not kept:
        raise refusals[0]
    return kept


def _require_fit(asked: Asked, subject: Subject) -> None:
    """Refuse a subject that the rest of the words are at odds with."""
    question, sides, listed = asked.question, asked.question.sides, asked.sources.current.listed
    if isinstance(subject, Competition):
        if subject.id == ICC_EVENTS.id:
            asked.refuse(question.typed[Part.COMPETITION], words.examples())
        if question.format and formats_of(subject) != (question.format.format,):
            asked.refuse(question.typed[Part.FORMAT], words.examples())
    elif len(sides) == 2 and not sides[1].link and not (meet(*subject) or topic_of(subject) in listed):
        raise Refusal(replies.not_known(asked.text), words.examples())
    elif question.competition and not is_only_in(subject, asked.competitions):
        asked.refuse(question.competition, words.examples())


def _namesakes(asked: Asked) -> list[Person]:
    """Boland and Washington are both sides and players, and Green is both a ground and a player."""
    if len(asked.text) <= _LONGEST_ABBREVIATION or " " in asked.text or asked.text[0] == '"':
        return []
    found = players.find(asked.context, asked.text)
    named = [each for each in found.people if slug(asked.text) in slug(each.name).split("-")]
    return named if found.fit is not Fit.LOOSE else []


def _ask_if_a_star_too(asked: Asked, sides: list[tuple[Team, ...]]) -> None:
    """Only a country, an IPL side or a side that plays today goes before a well-known player unasked."""
    today = asked.sources.current.today
    if any(prominence(each[0]) <= Prominence.IPL or topic_of(each) in today for each in sides):
        return
    active = (each for each in _namesakes(asked) if each.matches or each.gap is not Gap.BEFORE_RECORD)
    if stars := [each for each in active if each.well_known][:_MOST_NAMESAKES]:
        teams = (asked.button(subject_label(each), asked.naming(each)) for each in sides)
        question = replies.which(asked.text) if sides or stars[1:] else is_it(asked.text, stars[0])
        raise Refusal(question, buttons=(*players.buttons(asked.context, stars), *teams))


def _player(asked: Asked) -> FollowTarget:
    asked.only(Part.PLAYERS, example=words.examples())
    if len(named := asked.question.players) > 1:
        asked.refuse(named[1].typed, words.examples())
    (person,) = asked.people
    players.require_active(person)
    return FollowTarget(Follow(PLAYER + person.id, in_english(partial(player_label, person))), asked.rivals)


def _one_match(context: CommandContext, found: list[Update]) -> FollowTarget:
    if not (ahead := [each for each in found if each.status.phase is not Phase.OVER]):
        raise Refusal(words.match_is_over())
    if len(ahead) > 1:
        raise Refusal(replies.which_match(), buttons=(match_button(each, "follow") for each in ahead))
    label = in_english(partial(words.match_label, ahead[0].fixture))
    return FollowTarget(Follow(match_topic(ahead[0].fixture.id), label), [])
