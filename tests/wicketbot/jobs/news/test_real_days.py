"""/trending on the labelled days, as a fan would have seen it."""

import re

import pytest

from core.news.model import DAY
from tests import news_data as data
from tests.shared_data import needs_shared


@needs_shared
@pytest.mark.parametrize("hours", [12, pytest.param(1, marks=pytest.mark.slow)])
async def test_no_top_five_holds_a_story_twice_or_counts_its_outlets(pipeline, on_telegram, hours):
    sizes = []
    days_later = (on_telegram.clock.now() - data.LABELLED_FROM) // DAY  # the bot's clock cannot go back
    for chat, moment in enumerate(data.replay(pipeline, hours, days_later), 1):
        on_telegram.skip(moment - on_telegram.clock.now())
        for typed in ("/trending india", "/trending"):
            text = (await on_telegram.ask(str(chat), typed)).text
            links = re.findall(r"^https?://\S+$", text, re.MULTILINE)
            assert not data.has_a_repeat(links), text
            assert not re.search(r"\d outlets?|\d others?|heading for \d", text)
        sizes.append(len(links))
    # The first days have too few headlines for five stories.
    assert set(sizes[len(sizes) // 2 :]) == {5}
