import time

import pytest

from core.news.model import DAY, HOUR, Item

INDIA = "India drop Opener One for the winter tour"
WOMEN = "Australia women appoint Spinner Two as captain"


def run(pipeline, headline, *hours_ago):
    pipeline.import_items(
        [
            Item(headline, f"https://o{site}.example/a_b_{len(headline)}?id=1&p=2", at, f"Outlet {site}")
            for site, at in enumerate((time.time() - each * HOUR for each in hours_ago), 1)
        ]
    )


@pytest.fixture
def stories(pipeline):
    run(pipeline, INDIA, 9, 8, 7)
    run(pipeline, WOMEN, 2, 1)


async def test_each_story_has_its_first_its_trend_and_its_link(stories, anywhere):
    text = (await anywhere.ask("1", "/trending")).text
    assert f"1. {INDIA}\nseen at Outlet 1, 9 h ago · ▼ fading\n" in text
    assert f"2. {WOMEN}\nseen at Outlet 1, 2 h ago · ▲ rising\n" in text
    assert f"https://o1.example/a_b_{len(INDIA)}?id=1&p=2" in text


async def test_no_count_of_outlets_is_given_or_implied(pipeline, on_telegram):
    now = time.time()
    pipeline.import_items([Item(INDIA, f"https://{each}.example/", now - 30, each) for each in "ABCDEF"])
    assert (
        f"1. {INDIA}\nseen at A and others, just now · ▲ rising\n"
        in (await on_telegram.ask("1", "/trending")).text
    )


async def test_a_players_stories_are_not_repeats_for_sharing_the_name_that_was_asked_for(
    pipeline, on_telegram
):
    told = ("Zed Quill signs bat deal with village workshop", "Zed Quill fined over late arrival at airport")
    run(pipeline, told[0], 13, 12)
    run(pipeline, told[1], 2, 1)
    for typed, shown in (("/trending", 1), ("/trending zed quill", 2)):
        text = (await on_telegram.ask("1", typed)).text
        assert sum(each in text for each in told) == shown


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [("ind", INDIA), ("India", INDIA), ("aussies", WOMEN), ("aus women", WOMEN), ("spinner two", WOMEN)],
)
async def test_a_team_or_a_name_narrows_the_list(stories, on_telegram, typed, wanted):
    text = (await on_telegram.ask("1", f"/trending {typed}")).text
    assert [each for each in (INDIA, WOMEN) if each in text] == [wanted]


async def test_a_format_is_not_dropped_in_silence(stories, on_telegram):
    reply = await on_telegram.ask("1", "/trending india tests")
    assert reply.text.startswith("I can't use “tests”")
    assert INDIA in (await on_telegram.press(reply, "Ask without “tests”")).text


@pytest.mark.parametrize("typed", ["india women", "pakistan", "%", "'; --"])
async def test_with_no_story_on_it_the_whole_list_is_offered(stories, on_telegram, typed):
    reply = await on_telegram.ask("1", f"/trending {typed}")
    assert reply.text.startswith("No story about")
    assert INDIA in (await on_telegram.press(reply, "All stories")).text


async def test_stale_stories_are_not_listed(stories, on_telegram):
    on_telegram.skip(4 * DAY)
    assert (await on_telegram.ask("1", "/trending")).text.startswith("No story is spreading")


async def test_a_headline_stays_text(pipeline, anywhere):
    headline = "<b>Opener</b> *One* [retires](now) & more"
    run(pipeline, headline, 2, 1)
    assert headline in (await anywhere.ask("1", "/trending")).text


async def test_the_longest_headlines_and_links_still_fit_one_message(pipeline, anywhere):
    now = time.time()
    pipeline.import_items(
        [
            Item(f"{word}x {word}y {word}z " * 8, f"https://o{n}.example/{word * 300}", now, f"Outlet {n}")
            for word in ("alpha", "bravo", "delta", "gamma", "omega")
            for n in range(2)
        ]
    )
    text = (await anywhere.ask("1", "/trending")).text
    assert "1. " in text
    assert not text.endswith("…")


@pytest.mark.parametrize("typed", ["/trending", "/trending india"])
async def test_a_story_that_broke_within_the_chats_delay_is_held_back(pipeline, on_telegram, typed):
    headline = "India win the final off the last ball"
    run(pipeline, headline, 0.03, 0.02)
    await on_telegram.ask("1", "/delay 600")
    assert headline not in (await on_telegram.ask("1", typed)).text
    on_telegram.skip(600)
    assert headline in (await on_telegram.ask("1", typed)).text
