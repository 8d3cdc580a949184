"""Telegram's inline mode, through a whole bot."""

import asyncio
import random

import pytest
from msgspec.structs import replace

from bots.chat import Message, Offer, Offers
from bots.commands import sharing
from bots.platforms.telegram import inline
from core.cricket.match import Format
from tests.bots.platforms.rig import rigged
from tests.pseudo_language import PSEUDO, installed, pseudo
from tests.rig import Rig
from tests.standins.espn_series import SeriesStandIn
from tests.standins.telegram import BOT, error

SCORE, CARD = "Score: IND v AUS · Simulated T20", "Scorecard: IND v AUS · Simulated T20"


@pytest.fixture(autouse=True)
def _type_quickly(monkeypatch):
    monkeypatch.setattr(inline, "USER_GAP", 0.01)


@pytest.fixture
async def rig(home):
    made = Rig(home)
    made.espn = SeriesStandIn()
    async with made:
        yield made


async def offered(rig, typed, user=1):
    rig.skip(0.1)
    return await rig.chat.ask_inline(rig.chat.private(user), typed)


async def test_a_few_letters_offer_what_the_commands_would_answer(rig):
    rig.list_match().bowl(150)
    answer = await offered(rig, "ind")
    assert list(answer.texts) == [SCORE, CARD, "Table"]
    assert not rig.chat.received and not rig.bot.store.chats.exist("telegram")
    for title, command in ((SCORE, "/score IND"), (CARD, "/scorecard IND"), ("Table", "/table IND")):
        assert answer.texts[title] == (await rig.ask(rig.chat.private(2), command)).text
    assert int(answer.raw["cache_time"]) <= 5 and answer.raw["is_personal"] == "true"
    assert not any("reply_markup" in each for each in answer.results)


async def test_the_words_choose_the_match_and_the_kind(rig):
    rig.espn.last_week()
    rig.list_match().bowl(150)
    everything, rcb = [SCORE, CARD, "Table"], ["Score: RCB v KKR · 12th Match", "Table"]
    wanted = {
        **dict.fromkeys(("", "i", " IND ", "ind v a", "IND-AUS", "aus", "kohli", "भारत"), everything),
        **dict.fromkeys(("rc", "ipl"), rcb),
        **{key: ["Table"] for key in ("ipl table", "table rc", "Points table RCB")},
        **{key: [] for key in ("ind test", "ind v eng", "ipl 2019 table", "zzqq", "x" * 256)},
        "/score ind": [SCORE],
        "ind card": [CARD],
        "ind t20": [SCORE, CARD],
    }
    for typed, titles in wanted.items():
        answer = await offered(rig, typed)
        assert list(answer.texts) == titles, typed
        assert bool(answer.button) != bool(titles)
    assert "Indian Premier League" in (await offered(rig, "rcb")).texts["Table"]


async def test_the_notice_leads_to_the_greeting(rig):
    button = (await offered(rig, "zzqq")).button
    assert "No match found" in button["text"]
    greeting = await rig.ask(rig.chat.private(1), f"/start {button['start_parameter']}")
    assert "follow India" in greeting.buttons.values()


async def test_any_text_is_answered_and_nothing_fails(rig, caplog):
    rig.list_match().bowl(30)
    pieces = [
        *[
            "ind",
            "v",
            "-",
            "table",
            "card",
            "match:",
            "1",
            "2019",
            "<b>",
            "&",
            "@everyone",
            '"',
            "भारत",
            "🏏",
            "/",
            "#",
            "next",
            "test",
        ],
        " ",
    ]
    choose = random.Random(4)
    for _ in range(40):
        typed = choose.choice(("", " ")).join(choose.choices(pieces, k=choose.randint(1, 4)))
        answer = await offered(rig, typed)
        assert answer.texts or answer.button, typed
    assert "failed" not in caplog.text


@pytest.mark.parametrize("fault", ["fail", "hold"])
async def test_a_feed_that_is_down_is_named(home, monkeypatch, fault):
    monkeypatch.setattr(sharing, "WAIT_SECONDS", 0.2)
    rig = Rig(home)
    getattr(rig.espn, fault)()
    async with rig:
        answer = await offered(rig, "ind")
        assert not answer.texts and "not answering" in answer.button["text"]
        rig.espn.recover()


async def test_a_slow_table_does_not_keep_back_the_score(rig, monkeypatch):
    rig.espn.last_week()
    await rig.ask(rig.chat.private(2), "/score RCB")
    rig.espn.hold(what="standings")
    monkeypatch.setattr(sharing, "WAIT_SECONDS", 0.5)
    assert list((await offered(rig, "rcb")).texts) == ["Score: RCB v KKR · 12th Match"]
    rig.espn.recover()


@pytest.mark.parametrize(
    "lists", [{"allowed_chats": ["telegram:1002", "-1001000000001"]}, {"banned_chats": ["1001"]}]
)
async def test_only_users_whose_own_chat_is_served_get_results(home, lists):
    async with Rig(home, **lists) as rig:
        rig.list_match().bowl(30)
        refused = await offered(rig, "ind", user=1)
        assert not refused.texts and "only certain chats" in refused.button["text"]
        assert not rig.espn.asked(match="1")
        assert SCORE in (await offered(rig, "ind", user=2)).texts


async def test_a_users_own_delay_holds(rig):
    game, late = rig.list_match(), rig.chat.private(1)
    game.bowl(10)
    await rig.ask(late, "/follow IND")
    await rig.ask(late, "/delay 90")
    rig.skip(100)
    before = (await offered(rig, "ind", user=2)).texts[SCORE].split("\n")[0]
    game.bowl(12)
    await rig.caught_up(game)
    assert (await offered(rig, "ind", user=1)).texts[SCORE].startswith(before)
    assert not (await offered(rig, "ind", user=2)).texts[SCORE].startswith(before)


async def test_the_language_is_the_one_chosen_and_never_the_apps(home, tmp_path):
    with installed(tmp_path):
        async with Rig(home) as rig:
            rig.chat.language = PSEUDO
            rig.list_match().bowl(30)
            assert SCORE in (await offered(rig, "ind")).texts
            chat = rig.bot.store.chats.ensure(rig.chat.place(rig.chat.private(1)))
            rig.bot.store.set_preferences(chat, replace(chat.preferences, language=PSEUDO))
            assert next(iter((await offered(rig, "ind")).texts)).startswith(pseudo("Score:"))


async def test_a_crowd_costs_the_feed_one_read_a_poll(home):
    async with Rig(home) as rig:
        rig.list_match(1, Format.ONE_DAY).bowl(30)
        frozen = rig.clock.monotonic()
        rig.clock.monotonic = lambda: frozen  # so that all of it falls within one poll
        await rig.chat.ask_inline(rig.chat.private(0), "ind")
        reads = len(rig.espn.requests)
        answers = await asyncio.gather(
            *(rig.chat.ask_inline(rig.chat.private(user), "india"[: 2 + user % 4]) for user in range(1, 25))
        )
        assert all(each.texts for each in answers) and len(rig.espn.requests) == reads
        del rig.clock.monotonic


async def test_of_a_flood_of_keystrokes_the_last_is_answered(tmp_path):
    async with rigged("telegram", home=tmp_path) as rig:
        queries = [rig.standin.type_inline("1001", f"ind {number}") for number in range(300)]
        await rig.standin.until(lambda: rig.standin.inline_answers[queries[-1]])
        assert rig.dispatcher.events[-1] == ("share", rig.standin.place("1001"), "ind 299")
        assert len(rig.dispatcher.events) < 100
        assert not list(tmp_path.iterdir())


async def test_a_long_message_is_offered_in_parts_and_stays_text():
    async with rigged("telegram") as rig:
        message = Message("<b>Card</b> @everyone", ("a & b" * 500, "", "c" * 3000))
        rig.dispatcher.offers = Offers((Offer("Card", "", message),))
        rig.standin.refusals["answerInlineQuery"] = error(502, "Bad Gateway")
        texts = (await rig.standin.ask_inline("1001", "ind")).texts
        assert list(texts) == ["Card (1/2)", "Card (2/2)"]
        assert "\n".join(texts.values()) == message.text


async def test_a_shared_score_is_no_question_to_the_bot():
    async with rigged("telegram") as rig:
        await rig.standin.say("1001", "IND 40/2 (4.1)", via_bot=BOT)
        assert (await rig.request("/help", "1001")).command == "help"
