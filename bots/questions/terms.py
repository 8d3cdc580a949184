"""Cutting a text into terms: each run of words gets every meaning that it may have, at a cost.

The cheapest cut of the whole text wins. So "Scott Boland" is one player, and not a Scott and the side Boland.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from bots.questions import vocabulary
from bots.questions.past_names import PastNames, is_a_tour
from bots.questions.periods import PeriodKind, is_a_month, looks_like_a_date, period_in, years
from bots.questions.question import NamedPlayer, NamedSide, Part, Preposition
from bots.questions.resolution import glued_pairs
from bots.questions.sides import is_well_known
from bots.questions.subjects import CurrentTeams
from bots.questions.vocabulary import BEYOND_THE_RECORD, Meaning
from core.identity.players import Fit, Found
from core.identity.scopes import parts_of
from core.identity.teams import LETTER, name_key, slug
from core.identity.topics import series_key
from storage.bot.chats import PLAYER

_WORD = re.compile(
    r"(?:player|in|team|at):[\w:-]+|(?<![^\W_])\d{1,4}(?:[-/.]\d{1,4}){1,2}(?![^\W_])|[,&]|"
    rf"{LETTER}+(?:['’]{LETTER}+)*"
)
_RUN_TOGETHER = re.compile(
    r"\b(?:(last|top)(\d\d?)|([a-z]{2,}|sa20|ilt20)(20\d\d)|(ipl|wpl|c?wc|bgt|ct)(\d\d))\b"
)
_TWO_K = re.compile(r"\b2k(\d\d)\b")
_BY_EDITION = ("bbl", "wbbl", "psl")  # "BBL 14" is no year
_LONGEST_TERM, _LONGEST_NAME = 12, 4  # in words
_MOST_STRANGE_WORDS = 10  # each is looked up among all players, which takes time

# What a term costs. Fewer terms and surer meanings come cheaper.
_AT_A_PLACE, _WORD_OF_OURS, _WANTED_STAR, _WELL_KNOWN, _PLACE, _STAR = 0.8, 0.85, 0.9, 1.0, 1.05, 1.1
_LESSER, _PART_OF_A_PLACE, _OBSCURE, _MISSPELT, _MISSPELT_PLAYER, _UNKNOWN = 1.25, 1.35, 1.4, 1.7, 1.8, 5.0
_DOUBT, _PLACE_AS_A_SIDE, _SEVERAL_LOOSE_WORDS, _PLAYERS_ADJOIN = 0.01, 0.25, 0.9, 2.0


class Word(NamedTuple):
    """A word in plain lower case, with and without a final 's."""

    full: str
    bare: str
    typed: str


class Term(NamedTuple):
    """The words from `start` up to `end`, and what they mean. With no meaning, they are unknown."""

    start: int
    end: int
    cost: float
    meaning: Meaning | NamedPlayer | NamedSide | None


@dataclass(frozen=True, kw_only=True)
class QuestionSources:
    """All that a text is read against."""

    current: CurrentTeams
    past: PastNames
    find_player: Callable[[str], Found]
    today: date
    ahead: bool = False  # it is about what is to come
    about_players: bool = False


def words_in(text: str) -> list[Word]:
    spaced = _RUN_TOGETHER.sub(
        lambda found: " ".join(filter(None, found.groups())), _TWO_K.sub(r"20\1", text.casefold())
    )
    words = []
    for typed in _WORD.findall(spaced.replace("v/s", "vs").replace("–", "-")):
        full = typed if not typed.isalnum() and not {"'", "’"} & set(typed) else slug(typed) or typed
        words.append(Word(full, full[:-1] if typed.endswith(("'s", "’s")) else full, typed))
    return words


def cut(words: list[Word], sources: QuestionSources) -> list[Term]:
    terms = list(_Glossary(words, sources).terms())
    # By where a cut ends, and whether it ends on a player.
    best: dict[tuple[int, bool], tuple[float, list[Term]]] = {(0, False): (0, [])}
    for term in sorted(terms, key=lambda each: each.start):
        for after_player in (False, True):
            if before := best.get((term.start, after_player)):
                cost, is_player = before[0] + term.cost, isinstance(term.meaning, NamedPlayer)
                if after_player and is_player and not _are_two_stars(before[1][-1], term):
                    cost += _PLAYERS_ADJOIN  # more likely one stranger's name than two people's
                if cost < best.get((term.end, is_player), (cost + 1,))[0]:
                    best[term.end, is_player] = cost, [*before[1], term]
    return min((each for (end, _), each in best.items() if end == len(words)), key=lambda each: each[0])[1]


def _is_a_competition(term: Term) -> bool:
    first = term.meaning[0] if term.meaning else None
    return isinstance(first, tuple) and first[0] is Part.COMPETITION


def _are_two_stars(one: Term, other: Term) -> bool:
    """As "root smith" are. One star's given name and another's surname, "Sachin Sharma", are not."""
    first, second = one.meaning, other.meaning
    if not (isinstance(first, NamedPlayer) and isinstance(second, NamedPlayer)):
        return False
    # In "Rahul Yadav", Rahul is the next likeliest star's given name, and Yadav is a common surname.
    others = first.found.people[1:2] if second.found.rivals else ()
    given = {slug(each.name).partition("-")[0] for each in others if each.well_known}
    names = [slug(each.found.people[0].name).split("-") for each in (first, second)]
    like_one_name = first.typed in (*names[0][:-1], *given) and second.typed == names[1][-1]
    return first.found.people[0].well_known and second.found.people[0].well_known and not like_one_name


class _Glossary:
    """Every meaning of every run of a text's words."""

    def __init__(self, words: list[Word], sources: QuestionSources) -> None:
        self._words, self._sources = words, sources
        self._runs = [
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + _LONGEST_TERM, len(words)) + 1)
        ]
        self._own = [vocabulary.meaning_of((each.full,)) for each in words]

    def terms(self) -> Iterator[Term]:
        exact = [term for run in self._runs for term in self._exact(*run)]
        exact += [
            *self._years_beside([each for each in exact if _is_a_competition(each)]),
            *self._can(),
            *self._months(),
            *self._abbreviations(),
        ]
        yield from exact
        explained = {at for term in exact if term.cost <= _PLACE for at in range(term.start, term.end)}
        strange = set(range(len(self._words))) - explained
        yield from (Term(at, at + 1, _UNKNOWN, None) for at in range(len(self._words)))
        if len(strange) > _MOST_STRANGE_WORDS:
            return
        for start, end in self._runs:
            if end - start <= _LONGEST_NAME and not any(":" in each.full for each in self._words[start:end]):
                is_strange = not strange.isdisjoint(range(start, end))
                if is_strange or self._sources.about_players:
                    yield from self._players(start, end, is_strange)
                if is_strange:
                    yield from self._misspelt(start, end)

    def _years_beside(self, competitions: list[Term]) -> Iterator[Term]:
        """The 23 of "WC 23", the 23/24 of "BBL 23/24", and the season of "this IPL"."""
        words, year = [each.full for each in self._words], self._sources.today.year
        for start, end, *_ in competitions:
            short = "".join(words[end : end + 1])
            if (
                re.fullmatch("[0-9]{2}", short)
                and int(short) <= year % 100 + 1
                and words[start] not in _BY_EDITION
            ):
                period = years(2000 + int(short), 2000 + int(short))
                yield Term(end, end + 1, _WELL_KNOWN, ((Part.PERIOD, period),))
            season = period_in(f"20{short}", self._sources.today, ahead=False)
            if season and season.span is PeriodKind.SEASON:
                yield Term(end, end + 1, _WELL_KNOWN, ((Part.PERIOD, season),))
            if start and words[start - 1] in ("this", "current"):
                period = years(year, year)._replace(span=PeriodKind.LATEST_SEASON)
                yield Term(start - 1, start, _WORD_OF_OURS - _DOUBT, ((Part.PERIOD, period),))

    def _abbreviations(self) -> Iterator[Term]:
        """WIN, SIX and NOT are sides where nothing else can stand: alone, or on either side of a versus."""
        words, sides = self._words, self._sources.current.sides
        alone, paired = (
            len(words) == 1 and self._sources.ahead,
            len(words) == 3 and self._own[1] == (Preposition.VERSUS,),
        )
        for at in (0,) if alone else (0, 2) if paired else ():
            word = words[at].full
            ours = self._own[at] is not None or word in BEYOND_THE_RECORD
            if ours and any(is_well_known(each.team) for each in sides.fits((word,), guess=False)):
                yield Term(at, at + 1, _AT_A_PLACE, NamedSide(word))

    def _can(self) -> Iterator[Term]:
        """It is Canada, but not in "Can India win?"."""
        if len(self._words) > 2 and self._words[0].full == "can" and self._own[1] != (Preposition.VERSUS,):
            yield Term(0, 1, _WORD_OF_OURS, ())

    def _months(self) -> Iterator[Term]:
        """A month by itself, but not in "Who may win?" or "/stats Jan"."""
        sources, words = self._sources, [each.full for each in self._words]
        for at, word in enumerate(words if words[1:] or not sources.about_players else ()):
            if is_a_month(word) and not (word == "may" and words[at + 1 :]):
                period = period_in(f"in {word}", sources.today, ahead=sources.ahead)
                yield Term(at, at + 1, _LESSER, ((Part.PERIOD, period),))

    def _spellings(self, start: int, end: int) -> list[tuple[str, ...]]:
        full = tuple(each.full for each in self._words[start:end])
        return list(dict.fromkeys((full, (*full[:-1], self._words[end - 1].bare))))

    def _exact(self, start: int, end: int) -> Iterator[Term]:
        sources = self._sources
        if ":" in self._words[start].full:
            yield from self._pressed(start) if end == start + 1 else ()
            return
        for words in self._spellings(start, end):
            if period := period_in(" ".join(words), sources.today, ahead=sources.ahead):
                yield Term(start, end, _WORD_OF_OURS, ((Part.PERIOD, period),))
            elif (
                looks_like_a_date(" ".join(words)) or " ".join(words) in vocabulary.PHRASES_BEYOND_THE_RECORD
            ):
                yield Term(start, end, _WORD_OF_OURS, None)
            if (meaning := vocabulary.meaning_of(words)) is not None:
                # In "ODI 19 Nov 2023" the number is the day's.
                yield Term(start, end, _WORD_OF_OURS + _DOUBT * words[-1].isdecimal(), meaning)
            if not (len(words) == 1 and words[0] in BEYOND_THE_RECORD):
                yield from self._names(start, end, words, guess=False)

    def _misspelt(self, start: int, end: int) -> Iterator[Term]:
        words = self._spellings(start, end)[-1]
        # A typo must not swallow a word that means something.
        if BEYOND_THE_RECORD.intersection(words[:1]) or any(
            isinstance(it, Preposition) for own in self._own[start:end] for it in own or ()
        ):
            return
        if len(words) == 1 and (meaning := vocabulary.misspelt(words[0])):
            yield Term(start, end, _MISSPELT, meaning)
        if len(words) == 1 and glued_pairs(words[0], self._sources.current):
            yield Term(start, end, _LESSER, NamedSide(words[0]))
        if min(len(words[0]), len(words[-1])) > 2:
            yield from self._names(start, end, words, guess=True)

    def _names(self, start: int, end: int, words: tuple[str, ...], *, guess: bool) -> Iterator[Term]:
        """Competitions, sides and places."""
        current, past, text = self._sources.current, self._sources.past, " ".join(words)
        if {words[0], words[-1]} & {"and", "&", ",", "a" if len(words) == 1 else ""} or words[-1] == "the":
            return
        if any(each[:2] in ("19", "20") and each[:4].isdecimal() and len(each) > 3 for each in words):
            return  # a series' name ignores a year, which the question must keep
        if found := current.series.fits(text, guess=guess):
            if self._sources.ahead or not all(is_a_tour(each.name) for each in found):
                yield Term(start, end, _MISSPELT if guess else _WELL_KNOWN, ((Part.COMPETITION, text),))
        elif not guess and past.series.get(series_key(text)):
            yield Term(start, end, _LESSER, ((Part.COMPETITION, text),))
        named = tuple(each for each in words if each not in ("and", "the", "&", ","))
        comma = "," in words and (guess or len(named) < 3)  # it parts two names, unless in "Hong Kong, China"
        if named and not comma and (fits := current.sides.fits(named, guess=guess)):
            cost = _WELL_KNOWN if any(is_well_known(each.team) for each in fits) else _LESSER
            yield Term(start, end, _MISSPELT if guess else cost, NamedSide(text))
        if place := past.place(name_key(text), guess=guess):
            before = [each.full for each in self._words[max(start - 2, 0) : start] if each.full != "the"]
            cost = (
                _AT_A_PLACE
                if before[-1:] in (["at"], ["in"])
                else _PLACE
                if place.in_full
                else _PART_OF_A_PLACE
            )
            beside = (self._own[at] for at in (start - 1, end) if 0 <= at < len(self._own))
            cost += _PLACE_AS_A_SIDE * (
                before[-1:] == ["for"] or (cost > _AT_A_PLACE and (Preposition.VERSUS,) in beside)
            )
            if place.in_full or self._own[start] is None or len(words) > 1:
                penalty = _MISSPELT - _WELL_KNOWN if guess else 0
                yield Term(start, end, cost + penalty, ((Part.PLACE, place.places),))

    def _players(self, start: int, end: int, is_strange: bool) -> Iterator[Term]:
        words, own = self._spellings(start, end)[-1], self._own[start:end]
        ours = [word for word, meaning in zip(words, own, strict=True) if meaning is not None]
        # "V Kohli" is a name only where no versus can stand.
        initial = len(words) > 1 and len(words[0]) == 1 and (start == 0 or self._own[start - 1] is not None)
        marks = ours[initial and own[0] is not None :]
        if (
            len(marks) == len(words)
            or len(marks) > 1
            or {",", "&", "v", "vs", "and", "in", "at"} & set(marks)
            or words[-1] == "of"  # "man of" is not Mansur, the Nawab of Pataudi
        ):
            return
        if words[0][0].isdecimal() or (len(words[-1]) > 3 and words[-1][0].isdecimal()):
            return
        if len(words) == 1 and words[0] in BEYOND_THE_RECORD and len(self._words) > 1:
            return
        found = self._sources.find_player(" ".join(words))
        needs_whole = marks or (len(words) > 1 and (not is_strange or BEYOND_THE_RECORD.intersection(words)))
        if not found.people or (needs_whole and found.fit is not Fit.WHOLE):
            return
        if found.fit is Fit.LOOSE and len(words) > 1 and found.sure and found.people[0].well_known:
            cost = _MISSPELT  # less than two stars cost: "Angelo Matthews" is not Angelo and Hayley
        elif found.fit is Fit.LOOSE:
            cost = _MISSPELT_PLAYER + _SEVERAL_LOOSE_WORDS * (len(words) > 1)
        elif found.people[0].well_known:
            cost = _WANTED_STAR if self._sources.about_players and found.sure else _STAR
        else:
            cost = _OBSCURE + (_SEVERAL_LOOSE_WORDS if len(words) > 1 and found.fit is Fit.PART else 0)
        yield Term(start, end, cost, NamedPlayer(" ".join(words), found))

    def _pressed(self, at: int) -> Iterator[Term]:
        """An id, as buttons give it."""
        word, past = self._words[at].full, self._sources.past
        kind, _, key = word.partition(":")
        if word.startswith(PLAYER) and (found := self._sources.find_player(word)).people:
            # The buttons of release 0.1.0 have the player's name after the id.
            name = [each.full for each in words_in(found.people[0].card_name)]
            named = [each.full for each in self._words[at + 1 : at + 1 + len(name)]] == name
            yield Term(at, at + 1 + len(name) * named, _WORD_OF_OURS, NamedPlayer(word, found))
        elif kind == "in" and parts_of(key):
            yield Term(at, at + 1, _WORD_OF_OURS, ((Part.SCOPE, key),))
        elif kind == "team":
            yield Term(at, at + 1, _WORD_OF_OURS, NamedSide(f'"{key}"'))
        elif kind == "at" and (grounds := sorted(each for each in past.grounds if each.startswith(key))):
            yield Term(at, at + 1, _WORD_OF_OURS, ((Part.PLACE, (past.grounds[grounds[0]],)),))
