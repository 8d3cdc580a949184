"""The one reader of questions: from a text to what it asks, with every word accounted for."""

from bots.questions.corrections import correct
from bots.questions.phrase import words_of
from bots.questions.question import Cue, Kind, NamedPlayer, NamedSide, Part, Preposition, Question
from bots.questions.sides import Prominence, is_a_league, prominence
from bots.questions.terms import QuestionSources, Term, Word, cut, words_in
from core.cricket.match import Team
from core.identity import well_known
from core.identity.grounds import towns
from core.identity.teams import name_key
from storage.history.figures import Measure

MOST_WORDS = 30
# Where two words name measures, the second may only say the first more exactly: "bowlers by economy".
_LOOSE_MEASURES = (Measure.RUNS, Measure.WICKETS)
_PEOPLE = frozenset({"batsman", "batsmen", "batter", "batters", "bowler", "bowlers"})


def split(text: str, sources: QuestionSources) -> list[str]:
    """The things that a list names. The "and" of Trinidad and Tobago parts nothing."""
    words = words_in(text)
    if len(words) > MOST_WORDS:
        return [text]
    parts: list[list[Word]] = [[]]
    for term in cut(words, sources):
        if term.meaning == (Preposition.AND,):
            parts.append([])
        else:
            parts[-1] += words[term.start : term.end]
    return (
        [" ".join(word.typed for word in each) for each in parts if each]
        if all(parts[:2]) and parts[1:]
        else [text]
    )


def read(text: str, sources: QuestionSources) -> Question:
    words = words_in(text)
    if len(words) > MOST_WORDS:
        return Question(text=text, unknown=[words[MOST_WORDS].typed])
    return _Reader(words, sources).question


class _Reader:
    """Gives each term its place in the question."""

    def __init__(self, words: list[Word], sources: QuestionSources) -> None:
        self._sources = sources
        self.question = question = Question(text=" ".join(each.full for each in words))
        self._words = words
        self._towns: list[NamedSide] = []  # sides whose name is a town's or a ground's too
        link: Preposition | None = None
        terms = cut(words, sources)
        for index, term in enumerate(terms):
            link = self._place(term, link, terms[index + 1 : index + 2])
        self._tell_towns_from_sides()
        correct(question, sources)
        for part, named in ((Part.PLAYERS, question.players), (Part.SIDES, question.sides)):
            if named:
                question.typed[part] = named[-1].typed

    def _place(self, term: Term, link: Preposition | None, following: list[Term]) -> Preposition | None:
        """Returns the link that the next name has."""
        question, meaning = self.question, term.meaning
        typed = " ".join(each.full for each in self._words[term.start : term.end])
        if meaning is None:
            question.unknown.append(" ".join(each.typed for each in self._words[term.start : term.end]))
        elif isinstance(meaning, NamedPlayer):
            question.players.append(meaning._replace(typed=typed, link=link))
        elif isinstance(meaning, NamedSide):
            self._place_side(meaning._replace(link=link), following)
        else:
            for each in meaning:
                if isinstance(each, Preposition):
                    return each
                if isinstance(each, Cue):
                    question.cues[each] = typed
                else:
                    self._set(*each, typed)
            # "against the Aussies", "in the 2016 IPL"
            return link if not meaning or link is Preposition.VERSUS else None
        return None

    def _place_side(self, side: NamedSide, following: list[Term]) -> None:
        teams = self._teams(side)
        before_versus = any(each.meaning == (Preposition.VERSUS,) for each in following)
        hosts = [each for each in teams if each.name in well_known.hosts()]
        if side.link is Preposition.IN and hosts and not before_versus:
            self._set(Part.HOST, hosts[0].name, side.typed)
            return
        self.question.sides.append(side)
        place = self._sources.past.place(name_key(side.typed), guess=False)
        if place and place.in_full and side.link in (None, Preposition.AND) and not before_versus:
            self._towns.append(side)

    def _teams(self, side: NamedSide) -> list[Team]:
        return [each.team for each in self._sources.current.sides.fits(words_of(side.typed))]

    def _set(self, part: Part, value: object, typed: str) -> None:
        question, name = self.question, part.name.lower()
        held = getattr(question, name)
        if part not in question.typed or self._refines(part, held, value):
            setattr(question, name, value)
            question.typed[part] = typed
        elif held != value and not self._refines(part, value, held, typed):
            question.surplus.append(typed)

    def _refines(self, part: Part, loose: object, exact: object, loosely_typed: str = "") -> bool:
        """Whether the second says what the first did, and more."""
        if isinstance(loose, Kind) and isinstance(exact, Kind):
            return loose.format is exact.format and loose.international is None
        if part is Part.PLACE and isinstance(loose, tuple) and isinstance(exact, tuple):
            return loose[0].key in towns() and exact[0].key not in towns()  # "Eden Gardens, Kolkata"
        typed = loosely_typed or self.question.typed.get(part)
        return part is Part.MEASURE and loose in _LOOSE_MEASURES and typed in _PEOPLE

    def _tell_towns_from_sides(self) -> None:
        """ "Perth" is a town in "Perth Test 2024", and the Scorchers in "Perth BBL"."""
        question = self.question
        for side in self._towns:
            others = [self._teams(each) for each in question.sides if each is not side]
            nations = any(prominence(team) <= Prominence.ASSOCIATE for teams in others for team in teams[:1])
            international = (
                nations or question.international or (question.format and question.format.international)
            )
            famous = any(prominence(each) is Prominence.IPL for each in self._teams(side))
            club = famous or others or self._sources.ahead or self._is_a_league()
            if international or len(others) > 1 or question.place or not club:
                question.sides.remove(side)
                place = self._sources.past.place(name_key(side.typed), guess=False)
                self._set(Part.PLACE, place.places if place else (), side.typed)

    def _is_a_league(self) -> bool:
        found = (
            self._sources.current.series.fits(self.question.competition) if self.question.competition else ()
        )
        return any(map(is_a_league, found))
