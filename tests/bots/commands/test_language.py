"""/language, the offer of Hindi, and Hindi names in commands, through the whole bot."""

from datetime import date

import pytest

from benchmarks.ask import Fan
from bots.commands.language import language_named
from bots.commands.typed_words import as_english
from bots.wording.language import in_language
from core.cricket.match import Format
from tests.past import OTHERS, load, past

OFFER = "हिंदी चुनें"


def offers(rig):
    return [each for each in rig.chat.received if OFFER in each.buttons]


async def test_each_name_of_a_language_chooses_it(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    for hindi, english in zip(
        ("hindi", "HINDI", "हिंदी", "हिन्दी", "hi", "hi-IN"),
        ("english", "English", "EN", "अंग्रेज़ी", "इंग्लिश", "en_GB"),
        strict=True,
    ):
        rig.skip(10)
        assert "अब हिंदी में" in (await rig.ask(chat, f"/language {hindi}")).text
        assert "now in English" in (await rig.ask(chat, f"/language {english}")).text
    refusal = await rig.ask(chat, "/language klingon")
    assert "“klingon”" in refusal.text and list(refusal.buttons) == ["✓ English", "हिंदी"]


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("hi", "हिंदी में, हिन्दी भाषा, हिंदी में करो, hindi me, Hindi mein karo!, in hindi, switch to Hindi, hin"),
        ("en", "अंग्रेज़ी में, इंग्लिश में बोलो, in English, english please, angrezi me, eng"),
        (None, "hindi off, no hindi, हिंदी बंद करो, hindi nahi, english to hindi, in tamil, hi there, in"),
    ],
)
def test_a_language_is_named_in_a_fans_own_words(language, phrases):
    with in_language("hi"):
        meant = {each: language_named(as_english(each)) for each in phrases.split(", ")}
    assert meant == dict.fromkeys(meant, language)


async def test_a_language_is_asked_for_in_a_phrase_and_plain_words_only_offer_it(on_telegram):
    fan = Fan(on_telegram)
    assert "अब हिंदी में" in (await fan.ask("/language हिंदी में")).headline
    assert "“तमिल”" in (await fan.ask("/language तमिल में")).headline
    assert "Which language" in (await fan.ask("/language hindi or english")).headline
    for typed in ("हिंदी में", "hindi me bolo"):
        assert (await fan.ask(typed)).headline == "Did you mean /language hi?"


async def test_only_an_admin_changes_a_groups_language_and_it_outlasts_a_restart(anywhere):
    rig, chat = anywhere, anywhere.chat.group(1)
    assert "Only admins" in (await rig.ask(chat, "/language hindi", admin=False)).text
    assert "Language: English" in (await rig.ask(chat, "/settings")).text
    question = await rig.ask(chat, "/language")
    await rig.press(question, "हिंदी")
    assert "सिर्फ एडमिन" in await rig.tap(question, "✓ English", admin=False)
    await rig.stop()
    await rig.start()
    assert "भाषा: हिंदी" in (await rig.ask(chat, "/settings")).text


@pytest.mark.parametrize("first", ["/start", "/score"])
async def test_hindi_is_offered_once_and_never_chosen_unasked(anywhere, first):
    rig, chat = anywhere, anywhere.chat.private(1)
    rig.chat.language = "hi"
    offer = await rig.ask(chat, first)
    await rig.stop()
    await rig.start()
    assert "Following India" in (await rig.ask(chat, "/follow India")).text
    assert offers(rig) == [offer]
    await rig.press(offer, OFFER)
    assert "भारत (पुरुष)" in (await rig.ask(chat, "/following")).text


async def test_no_offer_comes_to_other_apps_or_after_a_choice(anywhere):
    rig, english, decided = anywhere, anywhere.chat.private(1), anywhere.chat.private(2)
    rig.chat.language = "fr"
    await rig.ask(english, "/help")
    assert not rig.bot.store.chats.find(rig.chat.place(english))
    rig.chat.language = "hi"
    for text in ("/language english", "/help"):
        await rig.ask(decided, text)
    assert not offers(rig)


async def test_a_user_install_is_offered_nothing_and_stores_nothing(on_discord):
    rig, chat = on_discord, on_discord.chat.elsewhere(1)
    rig.chat.language = "hi"
    rig.list_match().bowl(20)
    assert "India v Australia" in (await rig.ask(chat, "/score भारत")).text
    assert not offers(rig) and not rig.bot.store.chats.find(rig.chat.place(chat))


async def test_hindi_names_and_words_are_understood_by_each_command(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    load(rig.bot._knowledge.history, past(6, date(2023, 11, 19), Format.ONE_DAY))
    rig.list_match().bowl(20)
    for hindi, english in {
        "/score भारत": "/score India",
        "/h2h भारत बनाम ऑस्ट्रेलिया वनडे": "/h2h IND v AUS ODI",
        "/h2h भारत-ऑस्ट्रेलिया १९ नवंबर २०२३": "/h2h IND-AUS 19 Nov 2023",
        "/top सबसे ज्यादा छक्के वनडे": "/top sixes ODI",
        "/table आईपीएल": "/table IPL",
        "/mute २ घंटे": "/mute 2h",
        "/mute बंद": "/mute off",
        "/settings विकेट बंद": "/settings wickets off",
        "/timezone कोलकाता": "/timezone Kolkata",
    }.items():
        rig.skip(10)
        assert (await rig.ask(chat, hindi)).text == (await rig.ask(chat, english)).text
    assert "“मनोज”" in (await rig.ask(chat, "/follow मनोज")).text
    assert "India v Australia (men): result only" in (await rig.ask(chat, "/follow भारत-ऑस्ट्रेलिया नतीजा")).text
    assert "Unfollowed" in (await rig.ask(chat, "/unfollow भारत बनाम ऑस्ट्रेलिया")).text


async def test_the_word_for_both_yesterday_and_tomorrow_goes_by_the_rest_or_is_asked(on_telegram):
    rig, fan = on_telegram, Fan(on_telegram)
    rig.list_match(9, teams=OTHERS, hours_ahead=-24).finish()
    rig.list_match(10, hours_ahead=24)

    def in_history():
        with rig.bot._knowledge.history.lookups() as lookups:
            return not lookups.is_empty()

    await fan.ask("/score England")
    await rig.chat.until(in_history)  # or it would get there between two questions
    for hindi, english in {
        "/matches कल": "/matches tomorrow",
        "/matches कल कौन खेला": "/matches yesterday",
        "/schedule कल": "/schedule tomorrow",
        "/results कल": "/results yesterday",
        "/results परसों": "/results day before yesterday",
        "/score कल": "/score yesterday",
        "कल रात का स्कोर क्या है": "score yesterday",
        "कल इंग्लैंड जीता?": "who won yesterday england",
        "कल भारत का मैच है क्या": "india match tomorrow",
        "कल कौन सा मैच है": "/matches tomorrow",
        "कल कोहली": "kohli yesterday",
        "कल कौन जीतेगा": "who will win tomorrow",
    }.items():
        assert (await fan.ask(hindi)).text == (await fan.ask(english)).text, hindi
    question = await fan.ask("कल का मैच")
    before, after = [(await fan.ask(f"/{each.command}")).text for (each,) in question.buttons]
    assert "England v Pakistan" in before and "India v Australia" in after


async def test_hindi_is_understood_in_plain_words_and_inline(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.list_match().bowl(20)
    assert (await rig.ask(chat, "भारत का स्कोर क्या है?")).text == (await rig.ask(chat, "/score India")).text
    assert "IND" in str(await rig.chat.ask_inline(2, "भार"))


async def test_discord_completes_a_hindi_name(on_discord):
    assert "Pakistan" in str(await on_discord.chat.suggest(on_discord.chat.group(1), "/follow पाकि"))


async def test_follows_and_mutes_are_shown_in_the_chats_present_language(on_telegram):
    rig, chat, english = on_telegram, on_telegram.chat.private(1), on_telegram.chat.private(2)
    game = rig.list_match()
    game.bowl(20)
    # Follows are listed by the last alert before each, so none may come between the two chats' follows.
    await rig.ask(rig.chat.private(3), "/follow match:1")
    await rig.caught_up(game)
    await rig.ask(chat, "/language hindi")
    follows = ("PAK v ENG ODIs", "India A women", "WPL", "news", "thrillers", "match:1", "Kohli")
    for text in (*(f"/follow {each}" for each in follows), "/mute IND-AUS"):
        rig.skip(10)
        for each in (chat, english):
            await rig.ask(each, text)
    in_hindi, in_english = [(await rig.ask(each, "/following")).text for each in (chat, english)]
    assert set(in_hindi.split("\n")[1:]) == {
        "• पाकिस्तान बनाम इंग्लैंड (पुरुष), सिर्फ वनडे",
        "• भारत ए (महिला)",
        "• महिला प्रीमियर लीग",
        "• क्रिकेट समाचार",
        "• रोमांचक मैच",
        "• भारत बनाम ऑस्ट्रेलिया · Simulated T20 (सिर्फ यह मैच)",
        "• Virat Kohli (भारत)",
        "म्यूट: भारत बनाम ऑस्ट्रेलिया · Simulated T20 (/mute off)",
    }
    await rig.ask(chat, "/language english")
    await rig.ask(english, "/language hindi")
    assert [(await rig.ask(each, "/following")).text for each in (chat, english)] == [in_english, in_hindi]


async def test_the_live_card_and_a_delayed_alert_follow_a_change_of_language(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    game.bowl(1)
    await rig.ask(chat, "/follow IND")
    card = await rig.ask(chat, "/live")
    await rig.chat.until(lambda: rig.heard(chat, "keep itself up to date"))
    await rig.ask(chat, "/delay 90")
    await rig.wicket(game)
    await rig.ask(chat, "/language hindi")
    rig.skip(91)
    await rig.chat.until(lambda: rig.heard(chat, "विकेट ·") and "बनाम" in card.text)
    assert not rig.heard(chat, "WICKET")
