"""What only a whole question shows: one word changes another's sense, or asks for more than can be given."""

import re
from datetime import date

from bots.questions.periods import PeriodKind, one_day, period_in
from bots.questions.question import Cue, Kind, Latest, Part, Question
from bots.questions.terms import QuestionSources
from core.cricket.match import Format
from core.identity.players import Fit
from storage.history.figures import Measure

BOXING_DAY = "boxing day"
_IN_AN_INNINGS = {
    Measure.RUNS: Measure.HIGHEST_SCORE,
    Measure.WICKETS: Measure.BEST_BOWLING,
    Measure.SIXES: Measure.SIXES_IN_INNINGS,
}
_MARKS = (Measure.HUNDREDS, Measure.FIFTIES, Measure.DOUBLE_HUNDREDS, Measure.DUCKS, Measure.FIVE_FORS)
# Each of these asks for sums by season, by match or by team, though its words alone mean nothing.
_IN_ONE = re.compile(
    r"\bin (?:a|an|one) (?:single |calendar )?(?:\w+ )??"
    r"(?:innings|season|year|series|tournament|edition|match|game|test|odi|t20i?|cup|ipl)\b"
)
_BROKEN_DOWN = re.compile(
    r"\b(?:(?:by|per|each|every) (?:year|season|ground|venue|team|side|series|match|innings)"
    r"|(?:year|season) ?wise)\b"
)
_OF_TEAMS = re.compile(r"\b(?:(?:which|what|a|top|best) (?:team|side)s?|teams)\b")
_A_SERIES = re.compile(
    r"\b(?:last|previous|latest|recent) (?:\w+ ){0,2}?(?:series|tour|tournament|season|edition)\b"
)
_WILL_WIN = re.compile(r"\b(?:will|can|could|would)\b.* (?:win|beat)\b")


def correct(question: Question, sources: QuestionSources) -> None:
    _doubt_stray_players(question)
    _settle_measure(question)
    _refuse_other_sums(question)
    if _WILL_WIN.search(question.text):
        question.cues[Cue.PREDICT] = question.cues.pop(Cue.RESULT, "win")
    if BOXING_DAY in question.text:
        _on_boxing_day(question, sources)


def _doubt_stray_players(question: Question) -> None:
    """A word that only some obscure player's name explains is more likely a word that is not known."""
    for index, each in reversed(list(enumerate(question.players))):
        found = each.found
        known = found.fit is Fit.WHOLE or (
            found.people[0].well_known and (found.sure or found.fit is Fit.PART)
        )
        linked = each.link or any(after.link for after in question.players[index + 1 : index + 2])
        if not (known or linked) and len(question.players) > 1:
            question.unknown.append(question.players.pop(index).typed)


def _settle_measure(question: Question) -> None:
    measure, typed, cues = question.measure, question.typed.get(Part.MEASURE, ""), question.cues
    bowling = Cue.BOWLING in cues or bool({"bowler", "bowlers"} & set(question.text.split()))
    if bowling and measure is Measure.AVERAGE:
        question.measure = Measure.BOWLING_AVERAGE
    elif bowling and measure is Measure.STRIKE_RATE:
        question.unknown.append(f"bowling {typed}")
    elif (
        measure in (Measure.RUNS, Measure.WICKETS)
        and Cue.SCORE in cues
        and Cue.TOP not in cues
        and not question.players
    ):
        question.measure = None  # "How many runs do India need?"
        del question.typed[Part.MEASURE]
    if typed.endswith(" cap") and not question.competition:
        question.competition, question.typed[Part.COMPETITION] = "ipl", typed
    if question.wicket and measure is not Measure.HIGHEST_STAND:
        question.unknown.append(question.typed.pop(Part.WICKET))


def _refuse_other_sums(question: Question) -> None:
    text, measure = question.text, question.measure
    sums = (measure and not measure.is_feat) or (not measure and Cue.TOP in question.cues)
    found = [_BROKEN_DOWN.search(text)]
    if sums and (in_one := _IN_ONE.search(text)):
        if in_one[0].endswith("innings") and measure in _IN_AN_INNINGS:
            question.measure = _IN_AN_INNINGS[measure]
        else:
            found.append(in_one)
    if sums and not question.players and not question.sides:
        found.append(_OF_TEAMS.search(text))
    if question.latest and not (question.competition and question.latest.how_many == 1):
        found.append(_A_SERIES.search(text))
    if question.latest == Latest(1) and measure in _MARKS and "last " + question.typed[Part.MEASURE] in text:
        question.surplus.append(question.typed[Part.LATEST])  # "his last century"
    question.surplus += [each[0] for each in found if each]


def _on_boxing_day(question: Question, sources: QuestionSources) -> None:
    period = question.period
    if period and (period.span is not PeriodKind.YEARS or period.first.year != period.last.year):
        question.surplus.append(BOXING_DAY)
        return
    nearest = period_in("26 dec", sources.today, ahead=sources.ahead)
    question.period = one_day(date(period.first.year, 12, 26)) if period else nearest
    question.typed.setdefault(Part.PERIOD, BOXING_DAY)
    question.format = question.format or Kind(Format.MULTI_DAY, True)
