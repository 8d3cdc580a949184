"""The rules that detect facts. Each module lists its own in `RULES`."""

from core.engine.rules import careers, finish, match, overs, partnerships, play, reasons, records

PLAY_RULES = (*play.RULES, *careers.RULES, *partnerships.RULES, *records.RULES, *overs.RULES, *finish.RULES)
MATCH_RULES = (*match.RULES, *reasons.RULES, *finish.MATCH_RULES)
