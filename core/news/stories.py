"""From a group of mentions to the story that a fan is shown."""

import re
from collections import Counter
from collections.abc import Sequence

from core.identity.teams import slug
from core.news.centroids import SIDE, centroid_of
from core.news.links import is_wrapper
from core.news.model import Mention, SiteArrival, Story
from core.news.ranking import WOMEN, side_topic
from core.news.terms import terms_of

_TEASING = re.compile(r"\.\.\.|…|\?|\b(this|these|star|legend|great|watch)\b|['\"‘“].{12,}", re.IGNORECASE)
_WOMEN = re.compile(r"women|womens|wpl|wbbl")
_TOPIC_SHARE = 0.25  # of a story's headlines, so that a side named in passing does not claim it


def summarise(mentions: Sequence[Mention]) -> Story:
    ordered = sorted(mentions, key=lambda each: (each.at, each.cited, each.site))
    arrivals: dict[str, SiteArrival] = {}
    for each in ordered:
        arrivals.setdefault(each.site, SiteArrival(each.at, each.site))
    headlines = [each for each in ordered if not each.cited] or ordered
    worded = [(each, set(terms_of(each.headline)) - {""}) for each in headlines]
    counts = Counter(term for _, terms in worded for term in terms)

    def merit(mention: Mention, terms: set[str]) -> float:
        """The headline that says most of what the others say, plainly, with a direct link."""
        shared = sum(counts[each] - 0.9 for each in terms) / (len(terms) + 4) ** 0.5
        plain = not _TEASING.search(mention.headline) and not mention.headline.isupper()
        return float(shared * (1 if plain else 0.7) * (0.6 if is_wrapper(mention.url) else 1))

    lead, _ = max(worded, key=lambda each: merit(*each))
    words = Counter(word for each in headlines for word in set(slug(each.headline).split("-")))
    # One stray headline must not put a story among those of a player whom it never names.
    subjects = {*slug(lead.headline).split("-"), *(each for each in words if words[each] > 1)}
    sides = (each for each in counts if each[0] == SIDE and counts[each] >= _TOPIC_SHARE * len(headlines))
    return Story(
        min(each.id for each in ordered),
        lead.headline,
        lead.url,
        tuple(arrivals.values()),
        centroid_of(terms_of(each.headline) for each in headlines),
        frozenset(
            {*subjects, *(side_topic(each[1:]) for each in sides)}
            | ({WOMEN} if any(map(_WOMEN.fullmatch, words)) else set())
        ),
    )
