import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.news.filler import is_filler
from core.news.grouping import group
from core.news.model import DAY, HOUR, Mention
from core.news.ranking import alike, distinct, heat
from core.news.stories import summarise
from tests import news_data as data

RETIRES = ("Opener One retires from Test cricket", "Opener One calls time on Test career")
MADE_UP = [
    Mention(index, each.outlet, each.headline, each.url, each.published)
    for index, each in enumerate(data.made_up_headlines(80, 3, 100 * DAY))
]


def mentions(*headlines, start=0, apart=HOUR):
    return [
        Mention(index, f"Outlet {index}", each, f"https://{index}.example/", start + index * apart)
        for index, each in enumerate(headlines)
    ]


def ids(groups):
    return sorted(sorted(each.id for each in story) for story in groups)


def test_other_words_for_one_event_are_one_story():
    others = ("IND beat AUS in a Perth thriller", "India edge Aussies at Perth", "Board raises ticket prices")
    assert ids(group(mentions(*RETIRES, *others))) == [[0, 1], [2, 3], [4]]


def test_like_results_of_other_sides_are_different_stories():
    results = ("India beat Australia by five wickets", "Ireland beat Zimbabwe by five wickets")
    assert ids(group(mentions(*results * 2))) == [[0, 2], [1, 3]]


def test_the_same_words_a_week_later_are_another_story():
    assert ids(group(mentions(RETIRES[0], RETIRES[0], apart=7 * DAY))) == [[0], [1]]


def test_a_headline_with_no_name_joins_through_one_that_has_both_wordings():
    named, nameless = "Opener One to coach Harbour Kings", "Veteran lands surprise franchise role"
    assert ids(group(mentions(named, nameless))) == [[0], [1]]
    both = ("Opener One lands Harbour Kings franchise role", "Surprise role for veteran Opener One as coach")
    assert ids(group(mentions(named, *both, nameless))) == [[0, 1, 2, 3]]


def test_headlines_of_empty_words_stay_apart():
    assert ids(group(mentions("What we know now", "!!! ??? ...", "What we know now"))) == [[0], [1], [2]]


def test_a_very_large_story_stays_whole():
    others = (each.headline for each in data.made_up_headlines(1000, 1, 0))
    assert list(range(150)) in ids(group(mentions(*RETIRES * 75, *others, apart=60)))


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.permutations(MADE_UP))
def test_each_mention_is_in_one_story_whatever_their_order(shuffled):
    stories = ids(group(shuffled))
    assert stories == ids(group(MADE_UP))
    assert sorted(each for story in stories for each in story) == list(range(len(MADE_UP)))


@pytest.mark.parametrize(
    ("headline", "filler"),
    [
        ("North v South: When and where to watch", True),
        ("NOR vs SOU LIVE Score, 2nd ODI: Opener One departs", True),
        ("NOR vs SOU, 3rd Match, Some League 2026 - Commentary", True),
        ("North v South Dream11 tips and pitch report", True),
        ("Opener One lives to fight another day", False),
        ("North vs South, 2nd ODI: Opener One, Spinner Two star in win", False),
    ],
)
def test_filler_is_told_from_news(headline, filler):
    assert is_filler(headline) is filler


def test_a_plain_headline_is_shown_before_a_teasing_one():
    assert summarise(mentions("Opener One retires from Test cricket to...", *RETIRES)).headline == RETIRES[0]


def test_a_name_in_one_stray_headline_does_not_claim_the_story():
    story = summarise(mentions(*RETIRES * 2, "Zed Quill on Opener One"))
    assert {"opener", "retires", "career"} <= story.topics
    assert "quill" not in story.topics


def test_more_outlets_and_later_ones_both_rank_higher():
    old, new, wide = (summarise(mentions(*RETIRES * n, start=at)) for n, at in ((1, 0), (1, HOUR), (3, -DAY)))
    assert heat(old) < heat(new) < heat(wide)


def test_a_repeat_is_left_off_the_list():
    first, repeat, other = (summarise(mentions(each)) for each in (*RETIRES, "Board raises ticket prices"))
    assert distinct([first, repeat, other], 2) == [first, other]


@pytest.mark.parametrize(
    ("other", "hours_later", "repeat"),
    [
        ("Selectors praise Zed Quill as India eye series", 2, True),
        ("Selectors praise Zed Quill as India eye series", 20, False),
        ("Zed Quill wants England captaincy, and defends selectors", 2, True),
        ("Australia and India fined for slow over rates", 2, False),
        ("Ireland beat Zimbabwe in tense Harare chase", 2, False),
    ],
)
def test_stories_that_run_together_need_little_in_common_to_be_repeats(other, hours_later, repeat):
    one = summarise(mentions("Zed Quill steers India past Australia in tense chase"))
    two = summarise(mentions(other, start=hours_later * HOUR))
    assert alike(one, two) is alike(two, one) is repeat


def test_the_encoder_puts_other_words_for_one_event_nearer_than_like_words_for_another():
    sacked, fired, ticketed, *_ = data.encoder_or_skip().embeddings(
        [
            "Club sacks coach after poor season",
            "Franchise fires manager following dismal year",
            "Club sells season tickets after dark",
            *RETIRES,
            *("Rain washes out the final day", "Spinner takes five wickets", "Board names a new sponsor"),
        ]
    )
    assert sacked @ fired > sacked @ ticketed


def test_the_encoder_takes_any_text():
    odd = (
        "",
        "!!!",
        "\u0915\u094d\u0930\u093f\u0915\u0947\u091f \U0001f3cf",
        "## [SEP] ##s",
        "x " * 400,
        "y" * 400,
    )
    embeddings = data.encoder_or_skip().embeddings([*odd, *RETIRES])
    assert np.linalg.norm(embeddings, axis=1) == pytest.approx(1, abs=1e-3)
