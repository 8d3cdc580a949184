"""A command's argument as a question: read, checked against what it can use, and its names settled."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, partial
from typing import TypeVar
from weakref import WeakKeyDictionary

from bots.chat import Button
from bots.commands import players
from bots.commands.context import CommandContext, Refusal
from bots.commands.loading import loading_note
from bots.questions.past_names import PastNames
from bots.questions.periods import looks_like_a_date
from bots.questions.question import Cue, NamedPlayer, Part, Preposition
from bots.questions.reader import read
from bots.questions.resolution import best_readings, choose
from bots.questions.sides import meet, prominence
from bots.questions.subjects import CurrentTeams, Subject
from bots.questions.terms import QuestionSources
from bots.questions.understood import Understood
from bots.wording import questions as words
from bots.wording import replies
from bots.wording.scopes import subject_label
from core.cricket.match import Team, Update
from core.identity.players import Fit, Person
from core.identity.scopes import scope_with_id
from core.identity.teams import make_team, take_apart
from core.identity.topics import ICC_EVENTS, Competition, formats_of, series_key
from storage.history import History

# The parts that pick matches, whether past or listed.
OF_A_MATCH = (
    *(Part.SIDES, Part.COMPETITION, Part.FORMAT, Part.INTERNATIONAL, Part.GENDER),
    *(Part.PERIOD, Part.PLACE, Part.HOST, Part.STAGE, Part.NUMBER),
)

S = TypeVar("S", bound=Subject)

_past_names: WeakKeyDictionary[History, tuple[int, PastNames]] = WeakKeyDictionary()


def sources_for(
    context: CommandContext, *, ahead: bool = False, about_players: bool = False
) -> QuestionSources:
    """With `ahead`, the question is about what is on or to come, so sides that play no more are unknown."""
    services, history = context.services, context.services.history
    version = history.count_names()
    if history not in _past_names or _past_names[history][0] != version:
        _past_names[history] = version, PastNames(history.names())
    past, known = _past_names[history][1], frozenset(services.store.states.known_teams())
    return QuestionSources(
        current=CurrentTeams(services.tracker.listed, known if ahead else past.teams | known, context.now),
        past=past,
        find_player=partial(services.people.find, playing=players.playing_today(services)),
        today=datetime.fromtimestamp(context.now, context.preferences.tz).date(),
        ahead=ahead,
        about_players=about_players,
    )


class Asked:
    """A question in a chat. Whatever cannot be settled raises a `Refusal` that says which words."""

    def __init__(self, context: CommandContext, sources: QuestionSources, text: str | None = None) -> None:
        self.context, self.sources = context, sources
        self.text = context.argument if text is None else text
        self.question = read(self.text, sources)
        self.rivals: list[Button] = []  # other readings that are worth a button

    @property
    def today(self) -> date:
        return self.sources.today

    def only(self, *parts: Part, example: str) -> None:
        """Refuse unless every word is understood, and is one of those parts."""
        question = self.question
        unknown = list(question.unknown)
        if Part.PLAYERS not in parts:
            unknown += [each.typed for each in question.players if not is_a_known_player(each)]
        if dates := [each for each in unknown if looks_like_a_date(each)]:
            raise Refusal(words.not_a_date(dates[0]), example)
        if unknown:
            # The names of grounds, series and former sides come from the history.
            raise Refusal(words.not_understood(unknown, self.text), example, *loading_note(self.context))
        unusable = [typed for part, typed in question.typed.items() if part not in parts]
        if Cue.XI in question.cues and self.context.request.command != "xi":  # no figure goes by the toss
            unusable.append(question.cues[Cue.XI])
        if extra := [*question.surplus, *unusable, *(each.typed for each in question.sides[2:])]:
            self.refuse(extra[0], example)

    def without_cues(self, *cues: Cue, example: str) -> None:
        """Refuse words that ask for another kind of answer, as "win" does in "biggest win"."""
        for typed in filter(None, map(self.question.cues.get, cues)):
            self.refuse(typed, example)

    def refuse(self, typed: str, example: str) -> None:
        without = self.question.retyped(typed, "")
        offer = (
            [self.button(words.without(typed), without)] if without not in ("", self.question.text) else []
        )
        raise Refusal(words.cannot_use(typed), example, buttons=offer)

    def command(self, text: str) -> str:
        return f"{self.context.request.command} {text}"

    def button(self, label: str, text: str) -> Button:
        return Button(label, self.command(text))

    @cached_property
    def people(self) -> list[Person]:
        people = []
        for named in self.question.players:
            command = partial(self._with_player, named.typed)
            person, rivals = players.settled(self.context, self._as_typed(named.typed), named.found, command)
            people.append(person)
            self.rivals += rivals
        return people

    def _with_player(self, typed: str, word: str) -> str:
        return self.command(self.question.retyped(typed, word))

    def _as_typed(self, typed: str) -> str:
        at = self.text.lower().find(typed)
        return self.text[at : at + len(typed)] if at >= 0 else typed

    @cached_property
    def women(self) -> bool | None:
        """As the words say, or else as the first player, the competition or any side does."""
        if self.question.gender is not None:
            return self.question.gender
        if self.people:
            return self.people[0].women
        named = (
            self.sources.current.series.fits(self.question.competition) if self.question.competition else {}
        )
        if named and all(each.women for each in named):
            return True
        sides = self._side_readings(women=False)
        return True if sides and all(take_apart(each[0].name).women for each in sides) else None

    def _side_readings(self, *, women: bool) -> list[tuple[Team, ...]]:
        sides = self.question.sides[:2]
        quote = '"' * (self.text.startswith('"') or any(each.typed.startswith('"') for each in sides))
        text = quote + " v ".join(each.typed.strip('"') for each in sides) + " women" * women
        return (
            [each for each in best_readings(text, self.sources.current) if isinstance(each, tuple)]
            if sides
            else []
        )

    @cached_property
    def side_readings(self) -> list[tuple[Team, ...]]:
        """Each team, or pair, that the words fit equally well."""
        readings = self._side_readings(women=False)
        if self.women and not (readings and all(take_apart(each[0].name).women for each in readings)):
            readings = self._side_readings(women=True)
        if self.question.sides and not readings:
            raise Refusal(words.cannot_use(self.question.sides[-1].typed))
        return readings

    @cached_property
    def competitions(self) -> list[Competition]:
        """Those that the words may mean: "World Cup" is two."""
        if not (typed := self.question.competition):
            return []
        if typed == ICC_EVENTS.name.lower():
            return [Competition(ICC_EVENTS.id, ICC_EVENTS.name, women=bool(self.women))]
        text, kind = typed + " women" * bool(self.women), self.question.format
        lesser = [
            each for each in self.sources.past.series.get(series_key(typed)) if each.women or not self.women
        ]
        found = (
            list(self.sources.current.series.fits(text)) or sorted(lesser, key=lambda each: each.women)[:1]
        )
        if not found:
            raise Refusal(words.cannot_use(typed))
        return [each for each in found if not kind or kind.format in formats_of(each)] or found

    def playing(self, readings: Sequence[S], typed: str) -> S:
        """The one that is playing. If that does not settle it, buttons ask."""
        if chosen := choose(readings, self.sources.current):
            return chosen
        raise self.which(readings, typed)

    def best_known(self, readings: Sequence[tuple[Team, ...]]) -> tuple[Team, ...]:
        """For the past, where who is playing today says little."""
        ranks = [(len(each) == 2 and not meet(*each), *sorted(map(prominence, each))) for each in readings]
        best = [each for each, rank in zip(readings, ranks, strict=True) if rank == min(ranks)]
        if len(best) > 1:
            raise self.which(best, " ".join(each.typed for each in self.question.sides))
        return best[0]

    def which(self, readings: Sequence[Subject], typed: str) -> Refusal:
        buttons = [self.button(subject_label(each), self.naming(each)) for each in readings]
        return Refusal(replies.which(self._as_typed(typed)), buttons=buttons)

    def naming(self, subject: Subject) -> str:
        """The question's text, with that subject named beyond doubt."""
        question = self.question
        if isinstance(subject, Competition):
            return question.retyped(question.competition, self.sources.current.target(subject).typed)
        for side, team in zip(question.sides, subject, strict=False):
            named = subject[:1] if len(question.sides) == len(subject) else subject
            ids = " v ".join(f"team:{each.id}" for each in (named if len(named) > 1 else (team,)))
            question = replace(question, text=question.retyped(side.typed, ids))
        return question.text

    def readings(self) -> dict[tuple[tuple[Team, ...], Competition | None], Understood]:
        """All that the question may be about, by its sides and its competition."""
        sides: list[tuple[Team, ...]] = self.side_readings or [()]
        competitions: list[Competition | None] = [*self.competitions] or [None]
        return {(teams, each): self.understood(teams, each) for teams in sides for each in competitions}

    def fits_any(self, listed: Sequence[Update]) -> bool:
        zone = self.context.preferences.tz
        return any(each.fits(it.fixture, zone) for each in self.readings().values() for it in listed)

    def understood(self, teams: tuple[Team, ...] = (), competition: Competition | None = None) -> Understood:
        """With those teams in the roles that the words give them."""
        question, links = self.question, [each.link for each in self.question.sides]
        if len(teams) == 2 and (links[0] is Preposition.VERSUS or links[-1] is Preposition.FOR):
            teams = teams[::-1]  # "against Australia for India"
        against = len(teams) == 1 and links[0] in (Preposition.VERSUS, Preposition.FACING)
        return Understood(
            team=teams[0] if teams and not against else None,
            opponent=teams[-1] if against or len(teams) == 2 else None,
            both_sides=len(teams) == 2 and Preposition.FOR not in links and not question.players,
            competition=competition,
            scopes=(scope_with_id(question.scope),) if question.scope else (),
            kind=question.format,
            international=question.international,
            women=self.women,
            period=question.period,
            place=question.place[0] if question.place else None,
            host=make_team(question.host) if question.host else None,
            stage=question.stage,
            number=question.number,
            home=question.home,
            won=question.result,
            chasing=question.chasing,
            latest=question.latest,
        )


def is_a_known_player(named: NamedPlayer) -> bool:
    """Sure enough to be a name even where none was looked for."""
    return named.found.fit is Fit.WHOLE or (named.found.people[0].well_known and named.found.fit is Fit.PART)
