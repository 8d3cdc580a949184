"""The words of a question that are not names. Each list is phrases parted by commas."""

import re
from collections.abc import Iterator
from functools import cache

from bots.questions.lexicon import Lexicon
from bots.questions.periods import COUNT, count_in
from bots.questions.question import Cue, Kind, Latest, Part, Preposition, StageFilter
from core.cricket.match import Format
from core.identity import stages
from core.identity.teams import slug
from storage.history.figures import Measure

# What a phrase says: values for parts of the question, cues and links. A filler says nothing.
Meaning = tuple[tuple[Part, object] | Cue | Preposition, ...]

_FILLERS = """the, a, an, of, is, are, was, were, be, been, it, its, there, that, this, what, whats, which,
    who, whos, whom, how, hows, how many, how much, many, has, have, had, did, does, do, done, me,
    tell me, tell us, show, give, get, got, find, list, see, check, want, i, my, you, can you, could you,
    can i, may i, do you know, please, pls, plz, hey, hi, hello, ok, hey bot, bro, yo, thanks, any, all,
    about, on, from, to, by, with, during, his, her, their, he, she, they, so far, ever, all time, alltime,
    of all time, history, till now, to date, overall, total, in total,
    all formats, across formats, every format,
    cricket, team, teams, side, player, players, play, plays, played, playing, scored, made, hit, hits,
    took, take, taken, picked, season, year, series, tournament, edition, league, format, stadium, ground,
    venue, innings, inns, batting, individual, full, going, number of, holds, tour,
    details, info, update, updates, every, only, just, start, starts, starting, begin, performed, perform,
    fared, fare, times, look like, will, would, boxing day,
    im, hes, am, we, our, them, him, know, wanna, need to know, let me know, some, sir, bhai,
    kya, hai, ka, ki, mein, yet, summary, stage, whole"""
_CUES = {
    Cue.SCORE: """score, scores, scoreline, scor, scre, status, situation, who is batting, whos batting,
        latest score, latest scores, current score, who is winning, whos winning, winning, doing, need,
        needed, required, to win, target, run rate, required rate, overs left, balls left, who is bowling,
        crease,
        happening, going on""",
    Cue.SCORECARD: "scorecard, scorecards, card, scoreboard, scoresheet",
    Cue.RESULT: """won, who won, winner, winners, result, results, champion, champions, what happened,
        happened, win, beat""",
    Cue.MATCH: "match, game",
    Cue.MATCHES: """matches, games, fixtures, fixture, schedule, whats on, what is on, who is playing,
        whos playing, who plays, anything on, any cricket, meetings""",
    Cue.WHEN: "when, whens, what time, time, where",
    Cue.PREDICT: """predict, prediction, forecast, who will win, who wins, will win, going to win, gonna win,
        chance, chances, odds, win probability, win chance, win chances, win percentage, projected score""",
    Cue.CHART: "chart, graph, worm",
    Cue.STATS: "stats, stat, statistics, career, numbers, profile, performance, performances, figures",
    Cue.HEAD_TO_HEAD: """h2h, head to head, head 2 head, rivalry, matchup, match up, won more, more wins,
        wins, beaten, win loss""",
    Cue.RECORDS: "records, record",
    Cue.TOP: "top, most, best, highest, leading, leader, leaders, leaderboard, biggest, greatest, max",
    Cue.COMPARE: "compare, comparison, compared, side by side, better, more, difference",
    Cue.BOWLING: "bowling, bowled, dismissed, dismissals, out",
    Cue.TABLE: """table, points table, point table, standings, ladder, nrr, net run rate, qualify,
        still qualify, qualification, playoff chances""",
    Cue.XI: "xi, playing xi, playing 11, playing eleven, lineup, lineups, line up, toss, won the toss",
    Cue.NEWS: "news, trending, headlines, latest news",
}
_LINKS = {
    Preposition.VERSUS: "v, vs, versus, against, agst, x, verses",
    Preposition.FACING: "facing, faced, off",
    Preposition.FOR: "for, playing for",
    Preposition.IN: "in, at, tour of, tour to",
    Preposition.AND: "and, or, between",
}
_FORMATS = {
    Kind(Format.MULTI_DAY, True): "test, tests, red ball",
    Kind(Format.MULTI_DAY, False): "first class, fc, multi day",
    Kind(Format.ONE_DAY, True): "odi, odis, one day international, one day internationals",
    Kind(Format.ONE_DAY, None): "one day, one dayer, one dayers, one days, 50 over, 50 overs",
    Kind(Format.ONE_DAY, False): "list a",
    Kind(Format.T20, True): "t20i, t20is, it20, it20s, twenty20i",
    Kind(Format.T20, None): "t20, t20s, twenty20, twenty20s, twenty twenty, 20-20, 20/20, 20 over, 20 overs",
    Kind(Format.T20, False): "all t20, all t20s",
}
_STAGES = {
    StageFilter((stages.FINAL,)): "final, finals, finale, grand final",
    StageFilter((stages.SEMI_FINAL,)): """semi, semis, semi final, semi finals, sf, 1st semi final,
        2nd semi final, first semi final, second semi final""",
    StageFilter((stages.QUARTER_FINAL,)): "quarter final, quarter finals, quarters, qf",
    StageFilter((stages.ELIMINATOR,)): "eliminator, eliminators",
    StageFilter((stages.CHALLENGER,)): "challenger",
    StageFilter((stages.THIRD_PLACE,)): "3rd place, third place, 3rd place play off, third place play off",
    StageFilter((stages.QUALIFIER_1,)): "qualifier 1, q1, 1st qualifier, first qualifier, qualifier one",
    StageFilter((stages.QUALIFIER_2,)): "qualifier 2, q2, 2nd qualifier, second qualifier, qualifier two",
    StageFilter(stages.KNOCKOUTS): "knockout, knockouts, knockout stage, knockout stages, playoff, playoffs",
    StageFilter(()): "group stage, group stages, league stage, league phase, group games, group matches",
}
_HUNDRED, _FIFTY = ("hundred", "century", "100", "ton"), ("fifty", "50", "half century")
_HUNDREDS, _FIFTIES = "hundreds, centuries, centurys, 100s, tons", "fifties, 50s, half centuries, fiftys"


def _each(firsts: str, seconds: str) -> str:
    return ", ".join(f"{first} {second}" for first in firsts.split(",") for second in seconds.split(","))


_HIGHEST, _FASTEST = "highest, biggest, best, top, largest, record", "fastest, quickest, fast"
_MEASURES = {
    Measure.RUNS: """runs, run, scorer, scorers, run scorer, run scorers, run getter, run getters, batsman,
        batsmen, batter, batters, orange cap, top scorer""",
    Measure.WICKETS: """wickets, wicket, wkts, wkt, wicket taker, wicket takers, bowler, bowlers, purple cap,
        scalps""",
    Measure.SIXES: "six, sixes, 6s, sixs, maximums, six hitter, six hitters",
    Measure.FOURS: "fours, 4s, four hitters",
    Measure.HUNDREDS: f"{_HUNDREDS}, century, ton, century makers",
    Measure.DOUBLE_HUNDREDS: f"200s, {_each('double', f'{_HUNDREDS}, century, hundred')}",
    Measure.FIFTIES: f"{_FIFTIES}, fifty, half century",
    Measure.CATCHES: "catches, catch, catchers",
    Measure.DUCKS: "ducks, duck",
    Measure.FIVE_FORS: f"""five fors, five fers, fifers, fifer, 5 fors, 5 fers, 5w, 5wi,
        {_each("five, 5", "wicket hauls, wicket haul, wkt hauls")}""",
    Measure.MATCHES: "most matches, most games, appearances, caps, capped",
    Measure.AVERAGE: "average, averages, avg, averaging",
    Measure.STRIKE_RATE: "strike rate, strike rates, sr",
    Measure.BOWLING_AVERAGE: "bowling average, bowling averages, bowling avg, lowest bowling average",
    Measure.ECONOMY: """economy, economy rate, economy rates, econ, eco, economical, economical bowler,
        economical bowlers, lowest economy, lowest economy rate""",
    Measure.HIGHEST_SCORE: f"""hs, high score, high scores, most runs in an innings,
        {_each(_HIGHEST, "score, scores, individual score, individual scores, innings, knock, knocks")}""",
    Measure.BEST_BOWLING: """best bowling, best figures, bowling figures, best bowling figures, best spell,
        best spells, bbi, most wickets in an innings""",
    Measure.FASTEST_FIFTY: _each(_FASTEST, ", ".join((*_FIFTY, _FIFTIES))),
    Measure.FASTEST_HUNDRED: _each(_FASTEST, ", ".join((*_HUNDRED, _HUNDREDS))),
    Measure.SIXES_IN_INNINGS: _each(
        "sixes, 6s", "in an innings, in innings, in one innings, in a single innings"
    ),
    Measure.HIGHEST_TOTAL: f"""totals, team total, team totals,
        {_each(_HIGHEST, "total, totals, team score, team scores, team total, team totals")}""",
    Measure.LOWEST_TOTAL: _each(
        "lowest, smallest", "total, totals, score, scores, team score, team total, all out"
    ),
    Measure.HIGHEST_CHASE: f"""chase, run chase, successful chase, successful run chase, successful chases,
        run chases, target chased, {_each(_HIGHEST, "chases, total chased, score chased")}""",
    Measure.HIGHEST_STAND: "stand, stands, partnership, partnerships",
}
_OTHERS: dict[tuple[Part, object], str] = {
    (Part.GENDER, True): "women, womens, woman, ladies, female, w",
    (Part.GENDER, False): "men, mens, male",
    (Part.INTERNATIONAL, True): "international, internationals, intl",
    (Part.HOME, True): "home, at home",
    (Part.HOME, False): "away, away from home, overseas, abroad",
    (Part.RESULT, True): "in wins, in victories, in won matches, in matches won, in winning cause",
    (Part.RESULT, False): "in losses, in defeats, in lost matches, in matches lost, in losing cause",
    (
        Part.CHASING,
        True,
    ): "chasing, while chasing, when chasing, chases, in run chases, batting second",
    (Part.CHASING, False): "batting first, batting 1st, setting",
    (Part.LATEST, Latest(1)): "last, latest, previous, most recent",
    (Part.LATEST, Latest(5)): "recent, recently, lately, form, recent form, current form, last few",
    (Part.NEXT, True): "next, upcoming, coming, coming up, up next, again",
    (Part.LIVE, True): """live, now, right now, on now, ongoing, current, currently, in progress, this match,
        still""",
    (Part.COMPETITION, "icc events"): "icc, icc events, icc event, icc tournaments, icc tournament",
    (Part.WICKET, 1): "opening",
}
# Cricket's own words for what the record cannot tell. Listed so that none is taken for a surname.
BEYOND_THE_RECORD = frozenset(
    """captain captaincy skipper spin spinner spinners pace pacers seam seamers fast left right arm hand leg
    powerplay power death middle over overs ball balls dot dots opener position dropped stumpings keeper
    maidens toss night day pink white debut age young old ranking rankings rank points worst
    least fewest slowest lowest hat trick hattrick boundaries extras wides man motm squad weather pitch rain
    not no without except excluding good bad king super short long love qualifier qualifiers losses
    title titles trophies price salary wife height net worth""".split()  # noqa: SIM905
)

PHRASES_BEYOND_THE_RECORD = frozenset(
    (
        *("most wins", "most titles", "run out", "run outs", "not out", "not outs", "most out"),
        *("this series", "this tour", "this tournament", "current series", "of the match", "of the series"),
        *(f"{who} of the {what}" for who in ("man", "player") for what in ("match", "series", "tournament")),
    )
)

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NTH = rf"([1-9]\d?(?:st|nd|rd|th)|{'|'.join(_ORDINALS)})"
_LATEST = re.compile(
    rf"(?:last|past|previous|recent|latest) (?:{COUNT}( innings| inns| knocks| scores)?|(innings|knock))"
)
_TOP = re.compile(rf"(?:top|best) (?!six$){COUNT}")
_NEXT = re.compile(rf"next {COUNT}")
_WICKET = re.compile(rf"(?:{_NTH}|last) (?:wicket|wkt)")
_NUMBERED = re.compile(rf"{_NTH} (test|odi|t20i?|match|game)|(test|odi|t20i?|match|game) (?:no )?([1-9]\d?)")
_WOMENS = re.compile(r"w(test|odi|t20i)s?")


def meaning_of(words: tuple[str, ...]) -> Meaning | None:
    """Of exactly those words, however they are spaced."""
    if found := _phrases().get("".join(words)):
        return found[0]
    return next(_numbered(" ".join(words)), None)


def formats_named(text: str) -> dict[str, Kind]:
    """By word, for a text that the reader does not read whole."""
    meanings = ((word, it) for word in slug(text).split("-") for it in meaning_of((word,)) or ())
    return {word: it[1] for word, it in meanings if isinstance(it, tuple) and isinstance(it[1], Kind)}


def misspelt(word: str) -> Meaning | None:
    guesses = list(_phrases().guess(word))
    return guesses[0] if len(guesses) == 1 else None


def _numbered(text: str) -> Iterator[Meaning]:
    if found := _LATEST.fullmatch(text):
        yield ((Part.LATEST, Latest(count_in(found[1] or "1"), innings=bool(found[2] or found[3]))),)
    if found := _TOP.fullmatch(text):
        yield Cue.TOP, (Part.COUNT, count_in(found[1]))
    if found := _NEXT.fullmatch(text):
        yield (Part.NEXT, True), (Part.COUNT, count_in(found[1]))
    if found := _WICKET.fullmatch(text):
        yield (Part.WICKET, _nth(found[1] or "tenth")), (Part.MEASURE, Measure.HIGHEST_STAND)
    if found := _NUMBERED.fullmatch(text):
        yield (Part.NUMBER, _nth(found[1] or found[4])), *_phrases().get(found[2] or found[3])[0]
    if found := _WOMENS.fullmatch(text):
        yield (Part.GENDER, True), *_phrases().get(found[1])[0]


def _nth(word: str) -> int:
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else int(word.rstrip("stndrh"))


@cache
def _phrases() -> Lexicon[Meaning]:
    listed: list[tuple[Meaning, str]] = [
        *(((key,), text) for table in (_OTHERS, _CUES, _LINKS) for key, text in table.items()),
        *((((Part.MEASURE, key),), text) for key, text in _MEASURES.items()),
        *((((Part.FORMAT, key),), text) for key, text in _FORMATS.items()),
        *((((Part.STAGE, key),), text) for key, text in _STAGES.items()),
        ((), _FILLERS),
    ]
    lexicon: Lexicon[Meaning] = Lexicon()
    for meaning, text in listed:
        for phrase in text.split(","):
            key = "".join(phrase.split())
            # A short word is one typo from too many others.
            lexicon.add([key], meaning, guessable=bool(meaning) and len(key) > 5)
    lexicon.add([",", "&"], (Preposition.AND,))
    return lexicon
