"""The titles of what can be shared in any chat, and why there may be nothing."""

from bots.wording import figures as fig
from bots.wording.language import _
from bots.wording.names import match_title
from core.cricket.match import Fixture


def _match(fixture: Fixture) -> str:
    return fig.dotted(fig.short_versus(fixture), match_title(fixture))


def score_title(fixture: Fixture) -> str:
    return _("Score: {match}").format(match=_match(fixture))


def card_title(fixture: Fixture) -> str:
    return _("Scorecard: {match}").format(match=_match(fixture))


def table_title() -> str:
    return _("Table")


def part_of(title: str, number: int, parts: int) -> str:
    return f"{title} ({number}/{parts})" if parts > 1 else title


def nothing_to_share() -> str:
    return _("No match found. Try a team, such as IND or RCB.")


def not_for_you() -> str:
    return _("This bot serves only certain chats.")
