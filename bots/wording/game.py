"""The words of the prediction game's picks, guesses and results."""

from collections import Counter
from collections.abc import Sequence

from bots.chat import Button, Command, Message
from bots.wording import figures as fig
from bots.wording.language import N_, _, ngettext
from bots.wording.names import team_name
from core.cricket.match import Fixture
from core.game import DRAW, GUESS_POINTS, MOST_RUNS, Answers, Ending, PickTerms
from core.identity.topics import match_topic
from storage.bot.game_picks import Calls, Entry

GAME = Command("game", N_("Turn the prediction game on or off"), "state", N_("on or off"))
PICK = Command(
    "pick",
    N_("Pick the winner of the next match"),
    "side",
    N_("A side, or draw"),
    personal=True,
    names_asker=True,
)
GUESS = Command(
    "guess",
    N_("Guess the first-innings total"),
    "runs",
    N_("A total, such as 185"),
    personal=True,
    names_asker=True,
)
FORGET_ME = Command(
    "forgetme",
    N_("Erase your own record in the game"),
    "where",
    N_("Leave empty for this chat, or all"),
    personal=True,
    names_asker=True,
)

_MOST_NAMES = 15


def points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=f"{count:,}")


def player(name: str) -> str:
    return name or _("A member")


def draw() -> str:
    return _("Draw")


def choice_name(terms: PickTerms, choice: int) -> str:
    return draw() if choice == DRAW else team_name(terms.fixture.teams[choice])


def pick_buttons(terms: PickTerms) -> list[Button]:
    match = match_topic(terms.fixture.id)
    return [Button(choice_name(terms, each), f"pick {match} {each}") for each in range(len(terms.chances))]


def picks_message(terms: PickTerms, split: Counter[int], *, is_open: bool) -> Message:
    fixture, everyone = terms.fixture, split.total()
    headline = "🎯 " + _("Who will win? {match}") if is_open else "🔒 " + _("Picks are closed for {match}")
    choices = (
        fig.dotted(
            _("{choice}: {points} if right").format(
                choice=choice_name(terms, each), points=points(terms.points(each))
            ),
            _share(split[each], everyone),
        )
        for each in range(len(terms.chances))
    )
    how = _("Tap your pick, and /guess the first-innings total. You can change both until the first ball.")
    body = fig.lines(fig.occasion(fixture), *choices, _own_pick(terms), how if is_open else "")
    buttons = (tuple(pick_buttons(terms)),) if is_open else ()
    return Message(headline.format(match=fig.versus(fixture)), body, buttons, sound=False)


def _share(count: int, everyone: int) -> str:
    text = ngettext("{count} pick ({share}%)", "{count} picks ({share}%)", count)
    return text.format(count=f"{count:,}", share=round(100 * count / everyone)) if everyone else ""


def _own_pick(terms: PickTerms) -> str:
    if (choice := terms.forecast_pick) is None:
        return ""
    text = _("My pick: {choice}, with a {chance}% chance.")
    return "🤖 " + text.format(choice=choice_name(terms, choice), chance=terms.chances[choice])


def picked(terms: PickTerms, choice: int, name: str = "") -> Message:
    """With a `name` where the whole chat reads it."""
    text = (
        _("{name} picked {choice}: {points} if right.")
        if name
        else _("You picked {choice}: {points} if right.")
    )
    headline = text.format(name=name, choice=choice_name(terms, choice), points=points(terms.points(choice)))
    return Message("🎯 " + headline, (_("You can change it until the first ball."),), sound=False)


def guessed(fixture: Fixture, runs: int, name: str = "") -> Message:
    text = (
        _("{name} guessed {runs} for the first innings of {match}.")
        if name
        else _("You guessed {runs} for the first innings of {match}.")
    )
    return Message("🎯 " + text.format(name=name, runs=runs, match=fig.short_versus(fixture)), sound=False)


def too_late(terms: PickTerms, entry: Entry) -> tuple[str, ...]:
    choice = "" if entry.choice is None else choice_name(terms, entry.choice)
    return fig.lines(
        "🔒 " + _("Picks and guesses are closed for {match}.").format(match=fig.short_versus(terms.fixture)),
        choice and _("Your pick stands: {choice}.").format(choice=choice),
        "" if entry.guess is None else _("Your guess stands: {runs}.").format(runs=entry.guess),
    )


def cannot_tell() -> str:
    return _("I can't see whether play has begun, so I have not taken that. Try again in a moment.")


def none_open() -> tuple[str, str]:
    return _("No match is open for picks here."), _(
        "Picks open an hour before each match that this chat follows."
    )


def not_open() -> str:
    return _("That match is not open for picks here.")


def which_side() -> str:
    return _("Who will win?")


def unreadable_guess() -> str:
    return _("Give a total from 1 to {most}, such as /guess 185.").format(most=f"{MOST_RUNS:,}")


def anonymous() -> str:
    return _("I can't tell who you are while you post as a group or channel. Try again as yourself.")


def is_off() -> tuple[str, str]:
    return _("The prediction game is off here."), _("An admin can start it with /game on.")


def rules() -> tuple[str, ...]:
    return (
        _("An hour before each followed match, I ask who will win. Picks close at the first ball."),
        _("A right pick scores more the less likely I thought it. I play too, so try to beat me."),
        _("The nearest /guess at the first-innings total scores {points}.").format(
            points=points(GUESS_POINTS)
        ),
        _("/leaderboard has the standings. I store each player's id and name, and /forgetme erases yours."),
    )


def is_on(*notes: str) -> Message:
    return Message("🎯 " + _("The prediction game is on."), (*rules(), *notes))


def off_for_now() -> Message:
    return Message(is_off()[0], rules(), ((Button(_("Turn the game on"), "game on"),),))


def follows_nothing() -> str:
    return _("This chat follows no side or competition yet. Try /follow India.")


def under_way(fixture: Fixture) -> str:
    return _("{match} has begun, so the game starts with the next match.").format(
        match=fig.short_versus(fixture)
    )


def turned_off() -> Message:
    kept = _("Picks already made still score, and the leaderboard is kept. /forget erases it.")
    return Message(_("The prediction game is now off."), (kept,))


def on_or_off() -> str:
    return _("Use /game on or /game off.")


def here_or_everywhere() -> str:
    return _("/forgetme erases your record in this chat, and /forgetme all in every chat.")


def erased(*, had_any: bool, everywhere: bool) -> Message:
    if had_any:
        text = (
            _("Done. I have erased your name, picks and points in every chat.")
            if everywhere
            else _("Done. I have erased your name, picks and points in this chat.")
        )
        return Message(text)
    if everywhere:
        return Message(_("I have no record of you in any chat."))
    return Message(_("I have no record of you in this chat."), (here_or_everywhere(),))


def who_called_it(terms: PickTerms, answers: Answers, calls: Calls, *, corrected: bool) -> Message:
    headline = (
        "✏️ " + _("Correction: the picks for {match} are scored again")
        if corrected
        else "🎯 " + _("Who called it: {match}")
    )
    match, buttons = fig.short_versus(terms.fixture), ((Button(_("Leaderboard"), "leaderboard"),),)
    if answers.ending is Ending.POSTPONED:
        return Message(
            "🎯 " + _("Your picks for {match} stand until it is played.").format(match=match), sound=False
        )
    if answers.ending is Ending.NO_RESULT:
        nothing = _("No result in {match}, so no pick or guess scores.").format(match=match)
        lines = (headline.format(match=match), nothing) if corrected else ("🎯 " + nothing,)
        return Message(lines[0], lines[1:], sound=False)
    body = (
        *(_on_picks(terms, answers, calls) if calls.picks else ()),
        *(_on_guesses(answers, calls) if calls.guesses else ()),
    )
    return Message(headline.format(match=match), body, buttons, sound=False)


def _on_picks(terms: PickTerms, answers: Answers, calls: Calls) -> tuple[str, ...]:
    if answers.right is None:
        return (_("The match was tied, so no pick scores."),)
    choice, count = choice_name(terms, answers.right), len(calls.right)
    if count:
        text = ngettext(
            "{count} of {picks} picked {choice}, and gets {points}: {names}",
            "{count} of {picks} picked {choice}, and get {points} each: {names}",
            count,
        )
        worth, names = points(terms.points(answers.right)), _some_of([player(each) for each in calls.right])
        members = text.format(
            count=f"{count:,}", picks=f"{calls.picks:,}", choice=choice, points=worth, names=names
        )
    else:
        members = _("Nobody here picked {choice}.").format(choice=choice)
    own = _("I picked right.") if terms.forecast_pick == answers.right else _("I picked wrong.")
    return fig.lines(members, "" if terms.forecast_pick is None else "🤖 " + own)


def _on_guesses(answers: Answers, calls: Calls) -> tuple[str, ...]:
    if answers.total is None:
        return (_("The first innings was cut short, so no guess scores."),)
    text = ngettext(
        "The first innings made {total}. The nearest guess gets {points}: {names}",
        "The first innings made {total}. The nearest guesses get {points} each: {names}",
        len(calls.nearest),
    )
    names = _some_of([f"{player(name)} ({guess})" for name, guess in calls.nearest])
    return (text.format(total=answers.total, points=points(GUESS_POINTS), names=names),)


def _some_of(names: Sequence[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return fig.together(names)
    rest = len(names) - _MOST_NAMES
    text = ngettext("{names} and {count} other", "{names} and {count} others", rest)
    return text.format(names=", ".join(names[:_MOST_NAMES]), count=f"{rest:,}")
