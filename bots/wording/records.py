"""The alerts for records, career marks and the turns of a match."""

from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording.figures import dotted
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name, team_name
from bots.wording.scene import Scene, alert, correction, words
from bots.wording.scopes import matches_of, scope_name
from core.cricket.match import Player
from core.cricket.records import Best, Feat, Scope
from core.engine.facts.careers import CareerBest, CareerMark
from core.engine.facts.overs import Swing
from core.engine.facts.partnerships import Collapse, Partnership
from core.engine.facts.records import Record
from storage.bot.alerts import Content
from storage.bot.preferences import Switch

# For each feat: the words as the old record is passed, and the words for the final figure.
_RECORDS = {
    Feat.STAND: (
        N_("{who} have added {figure}, the highest {nth}-wicket stand {basis}"),
        N_("{who} put on {figure}, the highest {nth}-wicket stand {basis}"),
    ),
    Feat.TOTAL: (
        N_("{who} reach {figure}, the highest total {basis}"),
        N_("{who} finish on {figure}, the highest total {basis}"),
    ),
    Feat.SCORE: (
        N_("{who} reaches {figure}, the highest score {basis}"),
        N_("{who} finishes on {figure}, the highest score {basis}"),
    ),
    Feat.BOWLING: (
        N_("{who} has {figure}, the best bowling {basis}"),
        N_("{who} finishes with {figure}, the best bowling {basis}"),
    ),
}


def _basis(scope: Scope, on_record: int) -> str:
    """ "in IPL history" or, where the record has gaps, the matches that the claim rests on."""
    if not on_record:
        return _("in {scope} history").format(scope=scope_name(scope))
    if on_record == 1:
        return _("in one {scope} match on record").format(scope=scope_name(scope))
    return _("in the {matches} on record").format(matches=matches_of(scope, on_record))


def _names(players: tuple[Player, ...]) -> str:
    return fig.together([each.name for each in players])


def _figure(feat: Feat, value: int, cost: int) -> str:
    return f"{value}/{cost}" if feat is Feat.BOWLING else str(value)


def _old_record(feat: Feat, best: Best) -> str:
    if best.holder:
        text = _("{figure} by {holder} in {year}") if best.year else _("{figure} by {holder} in this match")
    else:
        text = _("{figure} in {year}") if best.year else _("{figure} in this match")
    figure = _figure(feat, best.value, best.cost)
    return text.format(figure=figure, holder=proper_name(best.holder), year=best.year)


@words.register
def _record(fact: Record, scene: Scene) -> Content:
    story = _(_RECORDS[fact.feat][fact.final]).format(
        who=_names(fact.who) or team_name(scene.score.team),
        figure=_figure(fact.feat, fact.figure, fact.cost),
        nth=fig.ordinal(fact.wicket),
        basis=_basis(fact.scope, fact.on_record),
    )
    beats = _("Beats {record}").format(record=_old_record(fact.feat, fact.previous))
    content = alert("🏅", story, dotted(beats, scene.situation), switch=Switch.RECORDS, rank=15)
    # One ball can end several record innings, so a joined final figure leaves out the old record, which
    # an earlier alert gave. A bowler's keeps it: a record beaten on fewer runs has had no earlier alert.
    if fact.final and fact.feat is not Feat.BOWLING:
        return content
    return replace(content, joined=(*content.joined, beats))


@words.register
def _career_best(fact: CareerBest, scene: Scene) -> Content:
    story = _("A personal {scope} best for {player}: {figure}, beating {previous}").format(
        scope=scope_name(fact.scope),
        player=_names(fact.who),
        figure=_figure(fact.feat, fact.figure, fact.cost),
        previous=_figure(fact.feat, fact.previous.value, fact.previous.cost),
    )
    return alert("⭐", story, scene.situation, switch=Switch.RECORDS, rank=16)


def _with_mark(text: str, fact: CareerMark) -> str:
    return text.format(count=f"{fact.figure:,}", scope=scope_name(fact.scope), player=_names(fact.who))


@words.register
def _career_mark(fact: CareerMark, scene: Scene) -> Content:
    count = fact.figure
    if fact.bowling:
        text = ngettext("{count} {scope} wicket for {player}", "{count} {scope} wickets for {player}", count)
    else:
        text = ngettext("{count} {scope} run for {player}", "{count} {scope} runs for {player}", count)
    return alert("🌟", _with_mark(text, fact), scene.situation, switch=Switch.RECORDS, rank=14)


@words.register
def _partnership(fact: Partnership, scene: Scene) -> Content:
    story = _("{runs} stand for the {nth} wicket: {pair}").format(
        runs=fact.figure, nth=fig.ordinal(fact.wicket), pair=fig.together([each.short for each in fact.who])
    )
    return alert("👥", story, scene.situation, switch=Switch.MILESTONES, rank=20)


@words.register
def _collapse(fact: Collapse, scene: Scene) -> Content:
    story = ngettext(
        "{team} have lost {wickets} wickets for {runs} run",
        "{team} have lost {wickets} wickets for {runs} runs",
        fact.runs,
    ).format(team=team_name(scene.score.team), wickets=fact.wickets, runs=fact.runs)
    return alert("📉", story, scene.situation, switch=Switch.WICKETS, rank=20)


@words.register
def _swing(fact: Swing, scene: Scene) -> Content:
    side = scene.score.team if fact.now > fact.was else scene.fixture.opponent(scene.score.team)
    story = _("Big swing: {team} are now the favourites").format(team=team_name(side))
    return alert("🔄", story, scene.situation, switch=Switch.FORECASTS, rank=45)


@correction.register
def _no_record(fact: Record, scene: Scene) -> str:
    if fact.final:
        figure = _figure(fact.feat, fact.figure, fact.cost)
        return _("Correction: the record did not end at {figure}.").format(figure=figure)
    record = _old_record(fact.feat, fact.previous)
    return _("Correction: the record of {record} has not been passed.").format(record=record)


@correction.register
def _no_career_mark(fact: CareerMark, scene: Scene) -> str:
    if fact.bowling:
        text = ngettext(
            "Correction: {player} has not reached {count} {scope} wicket.",
            "Correction: {player} has not reached {count} {scope} wickets.",
            fact.figure,
        )
    else:
        text = ngettext(
            "Correction: {player} has not reached {count} {scope} run.",
            "Correction: {player} has not reached {count} {scope} runs.",
            fact.figure,
        )
    return _with_mark(text, fact)


@correction.register
def _no_career_best(fact: CareerBest, scene: Scene) -> str:
    text = _("Correction: {player} has not set a new {scope} best.")
    return text.format(player=_names(fact.who), scope=scope_name(fact.scope))


@correction.register
def _no_partnership(fact: Partnership, scene: Scene) -> str:
    return _("Correction: the stand has not reached {runs}.").format(runs=fact.figure)
