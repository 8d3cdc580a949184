"""Settling a question against the history: which side, ground, competition and season it can mean."""

from dataclasses import replace

from bots.commands.asking import Asked
from bots.commands.context import Refusal
from bots.questions.periods import Period, PeriodKind, years
from bots.questions.question import Cue, Latest, Part
from bots.questions.understood import Understood
from bots.wording import history as words
from bots.wording import questions as question_words
from bots.wording import replies
from bots.wording.scopes import competition_name
from core.cricket.match import Format
from core.cricket.records import Scope
from core.identity.grounds import towns
from core.identity.scopes import contest, international
from core.identity.stages import FINAL
from core.identity.teams import name_key
from core.identity.topics import TEST_CHAMPIONSHIP
from storage.history.lookups import Lookups, SeasonDates
from storage.history.match_rows import Name, NameKind
from storage.history.slices import Slice

INTERNATIONAL_FORMATS = (Format.MULTI_DAY, Format.ONE_DAY, Format.T20)
BUTTON_KEY = 26  # as much of a ground's key as a button has room for
_FAR_MORE = 4  # times the matches of a namesake: that ground is the one meant


def settle(asked: Asked, lookups: Lookups, *, any_day: bool = False) -> Understood:
    """Of the readings that the words allow, the one that the history has matches for."""
    place = _place(asked, lookups)
    readings = {
        (teams, competition): _with_season(asked, lookups, _scoped(replace(each, place=place), lookups))
        for (teams, competition), each in asked.readings().items()
    }
    held = list(readings)
    if len(readings) > 1:
        held = [key for key, each in readings.items() if lookups.holds(each.slice(any_day=any_day))] or held
    teams = asked.best_known(list(dict.fromkeys(teams for teams, _ in held)))
    first, *others = (each for own, each in held if own == teams)
    asked.rivals += [asked.button(competition_name(each), asked.naming(each)) for each in others if each]
    understood = readings[teams, first]
    if (
        first
        and first.id == TEST_CHAMPIONSHIP
        and not (understood.stage and understood.stage.keys == (FINAL,))
    ):
        raise Refusal(*words.only_championship_finals())
    return _town_for_side(asked, lookups, understood, any_day)


def _town_for_side(asked: Asked, lookups: Lookups, understood: Understood, any_day: bool) -> Understood:
    """ "Mumbai 2011 final" is the town's, since Mumbai Indians had none that year."""
    sides = asked.question.sides
    if (
        len(sides) != 1
        or sides[0].link
        or understood.place
        or not (town := towns().get(name_key(sides[0].typed)))
    ):
        return understood
    there = replace(understood, team=None, place=Name(NameKind.TOWN, name_key(town.name), town.name))
    held = [each for each in (understood, there) if lookups.holds(each.slice(any_day=any_day))]
    return held[0] if held else understood


def internationals(
    women: bool | None, formats: tuple[Format, ...] = INTERNATIONAL_FORMATS
) -> tuple[Scope, ...]:
    genders = (False, True) if women is None else (women,)
    return tuple(international(each, gender) for gender in genders for each in formats)


def nothing_on_record(understood: Understood, *who: str) -> Refusal:
    return Refusal(
        words.nothing_on_record(question_words.described(understood, *who)), *words.why_missing(understood)
    )


def _scoped(understood: Understood, lookups: Lookups) -> Understood:
    kind, competition = understood.kind, understood.competition
    if understood.scopes:
        return understood
    if competition:
        scopes = (contest(competition, each) for each in ([kind.format] if kind else Format))
        return replace(
            understood, scopes=tuple(each for each in scopes if lookups.holds(Slice(scopes=(each.id,))))
        )
    if understood.international or (kind and kind.international):
        return replace(
            understood, scopes=internationals(understood.women, *([(kind.format,)] if kind else []))
        )
    return understood


def _place(asked: Asked, lookups: Lookups) -> Name | None:
    places = asked.question.place
    if len(places) < 2:
        return next(iter(places), None)
    counts = {each: lookups.count(Understood(place=each).slice()) for each in places}
    first, second, *_ = ranked = sorted(places, key=lambda each: -counts[each])
    if counts[first] >= _FAR_MORE * counts[second]:
        return first
    typed = asked.question.typed[Part.PLACE]
    buttons = (
        asked.button(each.name, asked.question.retyped(typed, place_word(each))) for each in ranked[:8]
    )
    raise Refusal(replies.which(typed), buttons=buttons)


def place_word(place: Name) -> str:
    return f"at:{place.key[:BUTTON_KEY]}"


def _with_season(asked: Asked, lookups: Lookups, understood: Understood) -> Understood:
    """A competition's season can span the new year: "BBL 2023" is 2023/24, and "last IPL" the latest."""
    period, cues = understood.period, asked.question.cues
    last_one = (
        understood.latest == Latest(1) and not period and cues.keys().isdisjoint((Cue.MATCH, Cue.SCORECARD))
    )
    by_season = period and period.span in (PeriodKind.LATEST_SEASON, PeriodKind.LAST_SEASON)
    one_year = period and period.span is PeriodKind.YEARS and period.first.year == period.last.year
    if not (understood.competition and (by_season or last_one or (one_year and not understood.stage))):
        return understood
    seasons = lookups.seasons(
        Understood(competition=understood.competition, scopes=understood.scopes).slice()
    )
    if one_year and period:
        year = period.first.year
        near = [each for each in seasons if each.label and each.first.year <= year <= each.last.year]
        if not any(each.spans_new_year for each in near):
            return understood
        chosen = next((each for each in near if each.first.year == year), near[-1])
        typed = asked.question.typed[Part.PERIOD]
        asked.rivals += [
            asked.button(each.label, asked.question.retyped(typed, each.label))
            for each in near
            if each != chosen and "/" in each.label
        ]
        return replace(understood, period=_period(chosen))
    if (
        period
        and period.span is PeriodKind.LAST_SEASON
        and seasons
        and (asked.today - seasons[-1].last).days < 30
    ):
        seasons.pop()  # that one is this season
    if not seasons:
        return understood
    return replace(understood, period=_period(seasons[-1]), latest=None if last_one else understood.latest)


def _period(season: SeasonDates) -> Period:
    whole_years = years(season.first.year, season.last.year)
    span = PeriodKind.SEASON if season.first.year != season.last.year else PeriodKind.YEARS
    return whole_years._replace(span=span, season=season.label)
