"""/stats: one player's figures, several side by side, or a batter's against a bowler."""

from dataclasses import replace

from bots.chat import Message
from bots.commands import players
from bots.commands.asking import OF_A_MATCH, Asked
from bots.commands.context import Refusal, rows
from bots.commands.history.slicing import nothing_on_record, settle
from bots.questions.question import Cue, Part, Preposition
from bots.questions.understood import Understood
from bots.wording import careers as words
from bots.wording import history as history_words
from bots.wording.players import label, why_incomplete
from bots.wording.questions import described
from core.cricket.records import Scope
from core.identity.players import Person
from core.identity.teams import make_team
from storage.history.careers import Breakdown
from storage.history.figures import Figures
from storage.history.lookups import Lookups
from storage.history.slices import EVERYTHING, Slice

SITUATIONS = (Part.SCOPE, Part.HOME, Part.RESULT, Part.CHASING)
NOT_OF_FIGURES = (Cue.PREDICT, Cue.CHART, Cue.NEWS, Cue.WHEN)
_SCOPES_SHOWN, _TABLES_SHOWN, _MOST_PLAYERS, _MOST_LISTED = 5, 3, 4, 10
# By the share of their balls that they bowled and did not face: a real bowler, and a real batter.
_BOWLS, _BATS = 0.35, 0.8


def player_stats(asked: Asked, lookups: Lookups) -> Message:
    question, example = asked.question, history_words.stats_example()
    asked.only(Part.PLAYERS, *OF_A_MATCH, *SITUATIONS, Part.LATEST, Part.MEASURE, example=example)
    alone = len(question.players) == 1 and not question.sides
    asked.without_cues(*NOT_OF_FIGURES, Cue.RESULT, *[Cue.HEAD_TO_HEAD] * alone, example=example)
    if len(question.players) > _MOST_PLAYERS:
        asked.refuse(question.players[_MOST_PLAYERS].typed, words.too_many_players(_MOST_PLAYERS))
    if question.measure and not words.is_of_a_player(question.measure):
        asked.refuse(question.typed[Part.MEASURE], example)
    people = list(dict.fromkeys(asked.people))
    for each in people:
        players.require_record(each)
    understood = _for_or_against(asked, lookups, settle(asked, lookups), people[0])
    understood = replace(understood, women=question.gender)  # a player's own goes without saying
    if len(people) == 1:
        return _career(asked, lookups, people[0], understood)
    if len(people) == 2 and (duel := _duel(asked, lookups, people, understood)):
        return duel
    return _side_by_side(asked, lookups, people, understood)


def _for_or_against(asked: Asked, lookups: Lookups, understood: Understood, person: Person) -> Understood:
    """ "Kohli RCB" is for that side, and "Kohli Australia" against it."""
    team, links = understood.team, [each.link for each in asked.question.sides]
    if not team or Preposition.FOR in links or lookups.careers.played(person.id, Slice(team=team.id)):
        return understood
    return replace(understood, team=understood.opponent, opponent=team)


def _breakdown(lookups: Lookups, person: Person, understood: Understood) -> Breakdown:
    count, innings = understood.latest or (0, False)
    within = understood.slice()
    return lookups.careers.breakdown(person.id, within, count, by_innings=innings)


def _career(asked: Asked, lookups: Lookups, person: Person, understood: Understood) -> Message:
    career = _breakdown(lookups, person, understood)
    if not career.total:
        raise _nothing(understood, [person])
    within = understood.slice()
    whole_careers = not understood.latest and replace(within, scopes=(), format=None) == EVERYTHING
    lines = career.wider | career.narrower if within == EVERYTHING and not understood.latest else career.wider
    ranked = sorted(lines, key=lambda scope: -lines[scope].matches)
    shown, team = ranked[:_SCOPES_SHOWN], make_team(person.team) if person.team else None
    body: list[str] = []
    if measure := asked.question.measure:
        body += words.focus_lines(measure, career.total, career.wider)
    if understood.latest:
        body += words.latest_lines(career.latest[:_MOST_LISTED], career.total)
    else:
        for scope in shown:
            official = lookups.official(person.id, scope, team) if whole_careers else None
            body += [
                "",
                *words.career_lines(
                    scope, lines[scope], whole=lookups.is_whole(scope, within.last), official=official
                ),
            ]
        if len(career.wider) > 1 and within != EVERYTHING:
            body += ["", *words.total_lines(career.total)]
        if rest := ranked[_SCOPES_SHOWN:]:
            body += ["", words.also_played(rest)]
    headline = words.career_headline(described(understood, label(person)))
    return Message(headline, (*body, *_caveats(lookups, understood, [person], shown)), rows(asked.rivals))


def _duel(asked: Asked, lookups: Lookups, people: list[Person], understood: Understood) -> Message | None:
    """None if the two are rather to be compared, as two batters are."""
    link, cues = asked.question.players[1].link or Preposition.VERSUS, asked.question.cues
    insists = (
        link is Preposition.FACING
        or asked.context.request.command == "h2h"
        or not cues.keys().isdisjoint((Cue.HEAD_TO_HEAD, Cue.BOWLING))
    )
    if not insists and (link is not Preposition.VERSUS or Cue.COMPARE in cues):
        return None
    shares = {each: lookups.careers.bowling_share(each.id) for each in people}
    batter, bowler = people
    apt = [
        (one, other)
        for one, other in (people, people[::-1])
        if shares[one] < _BATS and shares[other] > _BOWLS
    ]
    if link is not Preposition.FACING:
        batter, bowler = apt[0] if apt else sorted(people, key=shares.__getitem__)
    within = understood.slice()
    lines = lookups.careers.duel(
        batter.id, bowler.id, within, understood.latest.how_many if understood.latest else 0
    )
    if not (apt or insists) or not (lines or link is Preposition.FACING):
        if lines:
            asked.rivals.append(
                asked.button(words.duel_label(batter, bowler), _paired(asked, batter, "facing", bowler))
            )
        return None
    compare = asked.button(words.side_by_side_label(), _paired(asked, batter, ",", bowler))
    what = described(understood, words.duel_label(batter, bowler))
    if not lines:
        raise Refusal(history_words.nothing_on_record(what), *_reasons(people), buttons=[compare])
    body = (*words.duel_lines(lines), *_caveats(lookups, understood, people, list(lines)))
    return Message(words.duel_headline(what), body, rows([compare, *asked.rivals]))


def _paired(asked: Asked, one: Person, between: str, other: Person) -> str:
    """The question's other words, after those two players."""
    question = asked.question
    text, first, second = f" {question.text} ", *(f" {each.typed} " for each in question.players[:2])
    before, _, rest = text.partition(first)
    after = f" {rest}".partition(second)[2]
    return " ".join(f"{players.argument(one)} {between} {players.argument(other)} {before} {after}".split())


def _side_by_side(asked: Asked, lookups: Lookups, people: list[Person], understood: Understood) -> Message:
    careers = [_breakdown(lookups, each, understood) for each in people]
    if not any(each.total for each in careers):
        raise _nothing(understood, people)
    scopes = list(dict.fromkeys(scope for each in careers for scope in each.wider))
    columns = {scope: [each.wider.get(scope) for each in careers] for scope in scopes}
    scopes.sort(
        key=lambda scope: (-sum(map(bool, columns[scope])), ":" in scope.id, -_matches(columns[scope]))
    )
    shown, rest = scopes[:_TABLES_SHOWN], scopes[_TABLES_SHOWN:]
    tables = [
        line
        for scope in shown
        for line in words.comparison(scope, people, columns[scope], asked.question.measure)
    ]
    headline = words.career_headline(described(understood, words.names(people)))
    also = ("", words.also_played(rest)) if rest else ()
    return Message(
        headline, (*tables, *also, *_caveats(lookups, understood, people, shown)), rows(asked.rivals)
    )


def _matches(figures: list[Figures | None]) -> int:
    return sum(each.matches for each in figures if each)


def _nothing(understood: Understood, people: list[Person]) -> Refusal:
    message = nothing_on_record(understood, words.names(people)).message
    return Refusal(message.headline, *(_reasons(people) or map(str, message.body)))


def _reasons(people: list[Person]) -> list[str]:
    return list(filter(None, map(why_incomplete, people)))


def _caveats(
    lookups: Lookups, understood: Understood, people: list[Person], scopes: list[Scope]
) -> tuple[str, ...]:
    if all(lookups.is_whole(each, understood.slice().last) for each in scopes):
        return ()
    return "", *_reasons(people), history_words.gaps(scopes)
