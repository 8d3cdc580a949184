"""One key for each stage of a competition, however a source spells it."""

import re

from core.identity.teams import slug

FINAL, SEMI_FINAL, QUARTER_FINAL = "final", "semifinal", "quarterfinal"
ELIMINATOR, CHALLENGER, THIRD_PLACE = "eliminator", "challenger", "3rdplaceplayoff"
QUALIFIER, QUALIFIER_1, QUALIFIER_2 = "qualifier", "qualifier1", "qualifier2"
KNOCKOUTS = (
    *(FINAL, SEMI_FINAL, QUARTER_FINAL, ELIMINATOR, CHALLENGER, QUALIFIER, QUALIFIER_1, QUALIFIER_2),
    *("knockout", "eliminationfinal", "preliminaryfinal", "preliminaryquarterfinal"),
)
# Struck from the record and played again, so nothing in it counts: Punjab Kings v Delhi on 8 May 2025.
VOID_MATCHES = frozenset({"1473495"})
_NUMBERED = re.compile(r"^\d(?:st|nd|rd|th)-(?=(?:semi-?|quarter-?)?final$)")


def stage_key(stage: str) -> str:
    """ "semifinal" for "Semi Final" and "2nd Semi-final" alike."""
    return _NUMBERED.sub("", slug(stage)).replace("-", "")
