"""/records and /top: the best of any slice."""

from collections.abc import Iterator
from dataclasses import replace

from bots.chat import Button, Message
from bots.commands.asking import OF_A_MATCH, Asked
from bots.commands.context import Refusal, rows
from bots.commands.history.slicing import internationals, nothing_on_record, place_word, settle
from bots.commands.history.stats import NOT_OF_FIGURES, SITUATIONS
from bots.questions.question import Cue, Part
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording import history as history_words
from bots.wording import rankings as words
from bots.wording.questions import described
from bots.wording.scopes import scope_name
from core.cricket.match import Format
from core.cricket.records import Scope
from core.identity.scopes import has_records, international, scope_with_id
from storage.history.figures import Measure
from storage.history.lookups import Lookups
from storage.history.match_rows import NameKind
from storage.history.rankings import Rankings

_LISTED, MOST_LISTED, _LEADERS, _OFFERED = 10, 25, 3, 6
_FEATS = (
    *(Measure.HIGHEST_TOTAL, Measure.LOWEST_TOTAL, Measure.HIGHEST_CHASE, Measure.HIGHEST_SCORE),
    *(Measure.FASTEST_FIFTY, Measure.FASTEST_HUNDRED, Measure.BEST_BOWLING, Measure.HIGHEST_STAND),
)
_SUMS = (Measure.RUNS, Measure.WICKETS, Measure.SIXES)
_USUAL = (
    *(international(each, False).id for each in (Format.MULTI_DAY, Format.ONE_DAY, Format.T20)),
    *("odi-women", "t20i-women", "ipl:t20", "world-cup:one_day", "t20-world-cup:t20"),
)


def records(asked: Asked, lookups: Lookups) -> Message:
    question = asked.question
    asked.only(*OF_A_MATCH, *SITUATIONS, Part.LATEST, example=history_words.records_example())
    if not question.has(
        Part.SIDES, Part.COMPETITION, Part.FORMAT, Part.PLACE, Part.HOST, Part.SCOPE, Part.INTERNATIONAL
    ):
        buttons = _scope_buttons(asked, list(map(scope_with_id, _USUAL)))
        raise Refusal(words.records_of_what(), history_words.records_example(), buttons=buttons)
    understood, others = _in_one_scope(asked, lookups, _settled(asked, lookups))
    rankings = _rankings(lookups, understood, feats=True)
    people = asked.context.services.people
    lines = [words.record_line(each, best, people) for each in _FEATS for best in rankings.feats(each, 1)]
    lines += [words.leaders_line(each, rankings.leaders(each, _LEADERS).leaders, people) for each in _SUMS]
    stands = asked.button(words.stands_button(), f"stands {question.text}")
    return Message(
        words.records_headline(understood),
        (_basis(lookups, understood, rankings), "", *fig.lines(*lines), *_caveat(understood)),
        rows([*asked.rivals, *_scope_buttons(asked, others), stands], 2),
    )


def top(asked: Asked, lookups: Lookups) -> Message:
    question, people = asked.question, asked.context.services.people
    parts = (*OF_A_MATCH, *SITUATIONS, Part.LATEST, Part.MEASURE, Part.WICKET, Part.COUNT)
    asked.only(*parts, example=history_words.top_example())
    if question.count > MOST_LISTED:
        raise Refusal(words.too_long_a_list(MOST_LISTED))
    measure, count = question.measure or _implied_measure(asked), question.count or _LISTED
    understood, others = _widely(asked, lookups, _settled(asked, lookups))
    rankings = _rankings(lookups, understood, feats=measure.is_feat)
    ranked = question.wicket or Cue.TOP in question.cues
    by_wicket = measure is Measure.HIGHEST_STAND and not ranked
    if by_wicket:
        stands = (best for wicket in range(1, 11) for best in rankings.feats(measure, 1, wicket))
        lines = [words.stand_line(each, people) for each in stands]
    elif measure.is_feat:
        lines = words.feat_lines(measure, rankings.feats(measure, count, question.wicket), people)
    else:
        lines = words.leader_lines(measure, rankings.leaders(measure, count), people)
    if not question.measure and measure is Measure.RUNS:
        asked.rivals.append(asked.button(words.measure_name(Measure.WICKETS), f"wickets {question.text}"))
    return Message(
        words.top_headline(described(understood, words.measure_name(measure, question.wicket))),
        (_basis(lookups, understood, rankings), "", *(lines or [words.none_so_far()]), *_caveat(understood)),
        rows([*asked.rivals, *_scope_buttons(asked, others)], 2),
    )


def _implied_measure(asked: Asked) -> Measure:
    cues = asked.question.cues
    return (
        Measure.HIGHEST_SCORE
        if Cue.SCORE in cues
        else Measure.WICKETS
        if Cue.BOWLING in cues
        else Measure.RUNS
    )


def _settled(asked: Asked, lookups: Lookups) -> Understood:
    question = asked.question
    awarded = question.typed.get(Part.MEASURE, "").endswith(" cap")
    cues = (*NOT_OF_FIGURES, *[Cue.RESULT] * (not awarded), *[Cue.HEAD_TO_HEAD] * (len(question.sides) < 2))
    asked.without_cues(*cues, example=history_words.top_example())
    understood = settle(asked, lookups)
    if understood.latest:  # "last IPL" has become a season by now
        asked.refuse(asked.question.typed[Part.LATEST], history_words.top_example())
    if understood.women is None and not understood.competition and len(understood.scopes) > 1:
        men = tuple(each for each in understood.scopes if each in internationals(False))
        if lookups.holds(replace(understood, scopes=men).slice()):
            return replace(understood, scopes=men)
    return understood


def _widely(asked: Asked, lookups: Lookups, understood: Understood) -> tuple[Understood, list[Scope]]:
    """Where the words name no cricket in particular, internationals; for a club, what it plays most."""
    kind, women = understood.kind, bool(understood.women)
    if kind and kind.international is False:
        return replace(understood, women=women), []
    if not (understood.scopes or understood.competition):
        wide = replace(understood, scopes=internationals(women, *([(kind.format,)] if kind else [])))
        if lookups.holds(wide.slice()):
            offered = (*wide.scopes, scope_with_id("wpl:t20" if women else "ipl:t20"))
            held = [each for each in offered if lookups.holds(replace(understood, scopes=(each,)).slice())]
            return wide, [each for each in held if (each,) != wide.scopes]
    return _in_one_scope(asked, lookups, understood)


def _in_one_scope(asked: Asked, lookups: Lookups, understood: Understood) -> tuple[Understood, list[Scope]]:
    """With the other scopes that the same side or ground has matches in."""
    if understood.kind and understood.kind.international is False:
        return replace(understood, women=bool(understood.women)), []
    anywhere = not (understood.team or understood.opponent or understood.place or understood.host)
    if understood.competition or (anywhere and understood.scopes):
        return understood, []
    if anywhere and understood.kind:
        return replace(
            understood, scopes=internationals(bool(understood.women), (understood.kind.format,))
        ), []
    scopes = lookups.scopes(replace(understood, scopes=()).slice())
    # At Lord's, Tests come before the county's T20s, and the catch-all comes last anywhere.
    scopes.sort(key=lambda each: (not has_records(each), ":" in each.id, each in internationals(True)))
    chosen = understood.scopes or tuple(scopes[:1])
    return replace(understood, scopes=chosen), [each for each in scopes if each not in chosen]


def _rankings(lookups: Lookups, understood: Understood, *, feats: bool) -> Rankings:
    rankings = lookups.rankings(understood.slice(), feats=feats)
    if not rankings.matches:
        raise nothing_on_record(understood)
    return rankings


def _basis(lookups: Lookups, understood: Understood, rankings: Rankings) -> str:
    scope = understood.scopes[0] if len(understood.scopes) == 1 else None
    return words.basis(
        scope, rankings.matches, whole=bool(scope and lookups.is_whole(scope, understood.slice().last))
    )


def _caveat(understood: Understood) -> tuple[str, ...]:
    return (
        ("", history_words.gaps(understood.scopes)) if history_words.lacks_matches(understood.scopes) else ()
    )


def _scope_buttons(asked: Asked, scopes: list[Scope]) -> Iterator[Button]:
    question = asked.question
    for part in (Part.SCOPE, Part.FORMAT, Part.INTERNATIONAL):
        if typed := question.typed.get(part):
            question = replace(question, text=question.retyped(typed, ""))
    if len(question.place) == 1 and question.place[0].kind is NameKind.GROUND:
        shorter = min(question.typed[Part.PLACE], place_word(question.place[0]), key=len)
        question = replace(question, text=question.retyped(question.typed[Part.PLACE], shorter))
    for scope in scopes[: _OFFERED + 2]:
        yield asked.button(fig.capitalised(scope_name(scope)), f"in:{scope.id} {question.text}".strip())
