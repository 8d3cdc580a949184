"""What was understood of a question, and what was not."""

from collections.abc import Iterator, Sequence
from datetime import date

from bots.chat import Button
from bots.questions.periods import Period, PeriodKind
from bots.questions.question import Kind, StageFilter
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name, team_name
from bots.wording.scopes import competition_name, scope_name, scope_plural, subject_label
from core.cricket.match import Format
from core.identity import stages
from core.identity.scopes import ScopeKind, parts_of

_FORMATS = {
    Format.MULTI_DAY: (N_("multi-day matches"), N_("Tests")),
    Format.ONE_DAY: (N_("one-day matches"), N_("ODIs")),
    Format.T20: (N_("T20s"), N_("T20Is")),
}
_STAGES = {
    (stages.FINAL,): N_("finals"),
    (stages.SEMI_FINAL,): N_("semi-finals"),
    (stages.QUARTER_FINAL,): N_("quarter-finals"),
    (stages.ELIMINATOR,): N_("eliminators"),
    (stages.CHALLENGER,): N_("challengers"),
    (stages.THIRD_PLACE,): N_("third-place play-offs"),
    (stages.QUALIFIER_1,): N_("Qualifier 1"),
    (stages.QUALIFIER_2,): N_("Qualifier 2"),
    stages.KNOCKOUTS: N_("knockouts"),
    (): N_("before the knockouts"),
}
_NAMED = 3  # unknown words that a refusal quotes


def not_understood(unknown: Sequence[str], text: str) -> str:
    """Quotes the words as the fan typed them."""
    together = " ".join(unknown)
    if (at := text.lower().find(together)) >= 0:
        return _("I don't know “{typed}”.").format(typed=text[at : at + len(together)])
    return _("I don't know “{typed}”.").format(typed="”, “".join(unknown[:_NAMED]))


def not_a_date(typed: str) -> str:
    return _("“{typed}” is not a date.").format(typed=typed)


def cannot_use(typed: str) -> str:
    return _("I can't use “{typed}” in that question.").format(typed=typed)


def without(typed: str) -> str:
    return _("Ask without “{typed}”").format(typed=typed)


def described(understood: Understood, *first: str, cricket: bool = True) -> str:
    """ "Virat Kohli · IPL · 2016 · against Mumbai Indians". Without `cricket`, no format or competition."""
    sides, kind = _sides(understood, of_someone=bool(first)), _cricket(understood) if cricket else ""
    leading = (*first, kind, sides) if first else (sides, kind)
    return fig.dotted(*leading, *_details(understood))


def _sides(understood: Understood, *, of_someone: bool) -> str:
    team, opponent = understood.team, understood.opponent
    if team and opponent and (understood.both_sides or not of_someone):
        return subject_label((team, opponent))
    if team and opponent:
        return _("for {team} against {opponent}").format(team=team_name(team), opponent=team_name(opponent))
    if opponent:
        return _("against {opponent}").format(opponent=team_name(opponent))
    return (_("for {team}").format(team=team_name(team)) if of_someone else team_name(team)) if team else ""


def _cricket(understood: Understood) -> str:
    scopes, kind = understood.scopes, understood.kind
    if len(scopes) == 1:
        parts = parts_of(scopes[0].id)
        return (
            scope_name(scopes[0])
            if parts and parts.kind is ScopeKind.COMPETITION
            else scope_plural(scopes[0])
        )
    if understood.competition:
        return fig.dotted(competition_name(understood.competition), format_name(kind) if kind else "")
    genders = {parts.women for each in scopes if (parts := parts_of(each.id))}
    if not kind and (scopes or understood.international):
        if len(genders) != 1:
            return _("internationals")
        return _("women's internationals") if genders.pop() else _("men's internationals")
    name = format_name(kind._replace(international=kind.international or bool(scopes))) if kind else ""
    has_a_side = understood.team or understood.opponent
    return fig.dotted(name, _("women") if understood.women and not has_a_side else "")


def format_name(kind: Kind) -> str:
    return _(_FORMATS[kind.format][bool(kind.international)])


def _details(understood: Understood) -> Iterator[str]:
    if understood.stage:
        yield _stage(understood.stage)
    if understood.number:
        yield _("{nth} match").format(nth=fig.ordinal(understood.number))
    if understood.period:
        yield period_name(understood.period)
    if understood.place:
        yield proper_name(understood.place.name)
    if understood.host:
        yield _("in {country}").format(country=proper_name(understood.host.name))
    if understood.home is not None:
        yield _("at home") if understood.home else _("away from home")
    if understood.won is not None:
        yield _("in wins") if understood.won else _("in defeats")
    if understood.chasing is not None:
        yield _("chasing, in limited overs") if understood.chasing else _("batting first, in limited overs")
    if latest := understood.latest:
        if latest.innings:
            yield ngettext("last innings", "last {count} innings", latest.how_many).format(
                count=latest.how_many
            )
        else:
            yield ngettext("last match", "last {count} matches", latest.how_many).format(
                count=latest.how_many
            )


def _stage(stage: StageFilter) -> str:
    return _(_STAGES[stage.keys])


def period_name(period: Period) -> str:
    if period.span is PeriodKind.SEASON:
        return period.season
    first, last = _edge(period.span, period.first), _edge(period.span, period.last)
    if period.last == date.max:
        return _("since {start}").format(start=first)
    if period.first == date.min:
        return _("up to {end}").format(end=last)
    return first if first == last else _("{start} to {end}").format(start=first, end=last)


def _edge(span: PeriodKind, day: date) -> str:
    if span is PeriodKind.MONTH:
        return _("{month} {year}").format(month=fig.month(day), year=day.year)
    return fig.day(day) if span is PeriodKind.DAYS else str(day.year)


def plain_examples() -> str:
    return _("Try “score?”, “kohli ipl 2016” or “when is the next india match”. /help lists the commands.")


def which_day() -> str:
    return _("Which day do you mean?")


def day_buttons(past: str, to_come: str) -> tuple[Button, Button]:
    return Button(_("The one gone by"), past), Button(_("The one to come"), to_come)
