from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.chat import Message, TryAgain, Wait
from bots.delivery.pictures import send_picture_or_words
from bots.platforms.facebook import FacebookPlatform
from bots.platforms.x import post_text
from core.errors import WicketbotError
from storage.bot.place import Place
from tests.bots.platforms.rig import CHART, rigged
from tests.standins.facebook import FacebookStandIn
from tests.standins.x import ACCOUNT, LINK, problem, weighted_length

PIECES = ["a" * 30, "界" * 20, "🏏", "…", " ", "\n", ".com", "https://", "@", "e\u0301", "\u0958"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_post_fits_on_x_and_has_no_link(text):
    post = post_text(Message("WICKET " + text))
    assert weighted_length(post) <= 280
    assert not LINK.search(post)


def test_x_drops_whole_lines_from_the_end():
    assert post_text(Message("WICKET", ("界" * 100, "界" * 100))) == "WICKET\n" + "界" * 100


async def test_no_post_on_x_is_charged_as_a_link():
    async with rigged("x") as rig:
        arrived = await rig.send(
            Message("Report at cricket.com.au https://example.org/a", ("IND 243/4 (34.5)",))
        )
        assert (arrived.text, rig.standin.links) == ("Report at cricket.com.au\nIND 243/4 (34.5)", 0)


async def test_the_daily_cap_on_x_is_declared():
    async with rigged("x", start=False, daily_posts=7) as rig:
        assert rig.platform.limits.daily == 7


async def test_running_out_of_credit_on_x_is_named():
    async with rigged("x") as rig:
        rig.standin.credit = False
        with pytest.raises(TryAgain, match="credit"):
            await rig.send(Message("WICKET"))


async def test_a_facebook_picture_carries_its_description():
    async with rigged("facebook") as rig:
        assert (await rig.send(Message("Won", picture=CHART))).raw["alt_text_custom"] == CHART.description


async def test_a_facebook_token_of_something_else_is_refused_at_the_start():
    async with FacebookStandIn() as standin:
        platform = FacebookPlatform("99", standin.token, url=standin.url, version="26.0")
        with pytest.raises(WicketbotError, match="belongs to Cricket scores"):
            await platform.check()
        await platform.stop()


@pytest.mark.parametrize("code", [4, 17, 32, 341, 368])
async def test_facebook_is_left_alone_while_it_throttles_or_blocks_the_page(code):
    async with rigged("facebook") as rig:
        rig.standin.throttle_code = code
        rig.standin.fail("429")
        with pytest.raises(Wait):
            await rig.send(Message("WICKET"))


async def test_x_keys_that_may_only_read_are_refused_at_the_start():
    async with rigged("x", start=False) as rig:
        rig.standin.headers = {"x-access-level": "read"}
        with pytest.raises(WicketbotError, match="may only read"):
            await rig.platform.check()


@pytest.mark.parametrize("status", [404, 429, 503])
async def test_the_words_go_on_x_while_only_its_uploads_fail(status):
    async with rigged("x") as rig:
        rig.standin._upload = lambda form: problem(status, "Not now")
        send = partial(rig.platform.send, Place("x", ACCOUNT), nonce="1")
        await send_picture_or_words(send, Message("India won", picture=CHART))
        assert [(each.text, each.picture) for each in rig.standin.received] == [("India won", None)]
