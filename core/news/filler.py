"""Telling news from the pages that every site runs for every match, and cricket from the rest."""

import re

_FILLER = re.compile(
    "|".join(
        (
            r"(where|how|when) to watch|live[- ](cricket )?(stream|telecast|score|update|blog|commentary)",
            r"\btv channel|\btelecast\b|ball[- ]by[- ]ball|full commentary|- commentary|\bscorecards?\b",
            r"\blive\s*[:|!]|[-–—:|] live$|as it happened|\d/\d+ ov\b|all you need to know",
            r"match (prediction|forecast|preview|news|squads)|\bpredictions?, |\bpreview\b|\bdream ?11\b",
            r"fantasy (cricket|tips|xi)|betting (tips|odds)|pitch report|weather (forecast|report|update)",
            r"(predicted|probable|likely) (\w+ )?(playing )?(xis?|11s?)\b|who will win today",
            r"points table|updated (table|records)|\bhighlights\b| - wicket - |\| videos$|news archive",
            r"who.s in, who.s out|captain and players$|^quiz\b|\bpodcast\b|^the scoop:|^vote\b",
            # A video clip, with its tournament after a bar.
            r"\|[^|]*\b20\d\d$",
            # A fixture's own page: "AAA vs BBB, 3rd T20I, Some tour, 2026".
            r"\bvs?\.? [^,:]+, [^,:]+, [^:]*\b20\d\d( [-|] [\w ]+)?$",
        )
    ),
    re.IGNORECASE,
)
_CRICKET = re.compile(
    r"cricket|wicket|\b(t20i?s?|odis?|ipl|wpl|psl|w?bbl|bcci|pcb|ashes|innings|batsm[ae]n|batters?|bowlers?"
    r"|all-?rounders?|spinners?|seamers?|pacers?|lbw|test (match|series|squad|captain))\b",
    re.IGNORECASE,
)
_FEWEST_WORDS = 3


def is_filler(headline: str) -> bool:
    return len(headline.split()) < _FEWEST_WORDS or bool(_FILLER.search(headline))


def is_cricket(text: str) -> bool:
    """For a feed of all sport or all news. `text` is an item's headline, summary, tags and address."""
    return bool(_CRICKET.search(text))
