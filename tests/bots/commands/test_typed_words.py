"""Hindi as fans type it reaches the commands as English."""

import random
import unicodedata
from collections import defaultdict

import pytest

from bots.commands.typed_words import as_english, spelling_key
from bots.questions import resolve
from bots.questions.terms import words_in
from bots.wording.language import NAME, TYPED, glossary, in_language
from bots.wording.names import team_name
from core.identity import well_known
from core.identity.teams import Level, SideName, slug
from core.identity.topics import team_topic

NAMED = [
    each
    for each in well_known.sides()
    if each.circuit in (well_known.FULL_MEMBERS, well_known.ASSOCIATES, "ipl")
]


@pytest.mark.parametrize(
    ("typed", "english"),
    [
        ("भारत", "India"),
        ("भारत-ऑस्ट्रेलिया", "India-Australia"),
        ("भारतvsपाक", "India vs Pakistan"),
        ("भारत बनाम आस्ट्रेलिया वनडे", "India v Australia ODI"),
        ("ऑस्ट्रिया", "Austria"),
        ("टीम इण्डिया", "India"),
        ("न्यूज़ीलैंड, न्यू जीलैण्ड, न्यू\u095bीलैंड", "New Zealand, New Zealand, New Zealand"),
        ("दक्षिण अफ़्रीका और द. अफ्रीका", "South Africa and South Africa"),
        ("बाँग्लादेश", "Bangladesh"),
        ("इंग्\u200dलैंड महिला", "England women"),
        ("मुम्बई इंडियन्स", "Mumbai Indians"),
        ("भारत अंडर-१९", "India U19"),
        ("आईपीएल२०१९", "IPL 2019"),
        ("शुक्रवार", "Friday"),
        ("कोहली पिछली पाँच पारियां", "Kohli last 5 innings"),
        ("दो घंटे", "2 hours"),
        ("शेड्यूल दो", "schedule tell me"),
        ("स्कोर बता दो", "score tell me"),
        ("टी-20 वर्ल्ड कप", "T20 World Cup"),
        ("Kohli टेस्ट।", "Kohli Test"),
        ("२ घंटे", "2 hours"),
        ("विकेट बंद", "wickets off"),
        ("भारती", "भारती"),
        ("Côte d’Ivoire – match:1", "Côte d’Ivoire – match:1"),
    ],
)
def test_hindi_is_read_as_english(typed, english):
    for form in ("NFC", "NFD"):
        assert as_english(unicodedata.normalize(form, typed)) == english


@pytest.mark.parametrize(
    ("typed", "english"),
    [
        ("आईपीएल में सबसे ज़्यादा रन", "most runs in IPL"),
        ("ऑस्ट्रेलिया के ख़िलाफ़ कोहली", "Kohli against Australia"),
        ("कोहली दक्षिण अफ्रीका में", "Kohli in South Africa"),
        ("Kohli south africa में", "Kohli in south africa"),
        ("इंग्लैंड में ऑस्ट्रेलिया के विरुद्ध कोहली", "Kohli against Australia in England"),
        ("ऑस्ट्रेलिया के विरुद्ध इंग्लैंड में कोहली", "Kohli against Australia in England"),
        ("इंग्लैंड महिला के खिलाफ मंधाना", "Mandhana against England women"),
        ("मिचेल स्टार्क के सामने जो रूट", "Joe Root against Mitchell Starc"),
        ("भारत के लिए सर्वाधिक विकेट", "most wickets for India"),
        ("कोहली और रोहित में बेहतर", "better Kohli and Rohit"),
        ("पिछली 5 पारियों में पंत", "Rishabh Pant in last 5 innings"),
        ("2020 से कोहली", "since 2020 Kohli"),
        ("कोहली मार्च 2020 से पहले", "Kohli before Mar 2020"),
        ("2016 से 2019 तक कोहली", "Kohli 2016 to 2019"),
        ("कोहली 2016 से 19", "Kohli 2016 to 19"),
        ("19 नवंबर 2023 को कौन जीता", "19 Nov 2023 who won"),
        ("2 घंटे के लिए", "for 2 hours"),
        ("भारत को फॉलो करो", "follow India"),
        ("में", "in"),
    ],
)
def test_a_postposition_goes_before_the_whole_of_its_name_or_date(typed, english):
    assert as_english(typed) == english


def test_an_unfinished_name_is_taken_for_the_best_known_side():
    typed = ("भा", "ऑस्ट्र", "भारत बनाम दक्षिण अ", "ind")
    meant = ["India", "Australia", "India v South Africa", "ind"]
    assert [as_english(each, unfinished=True) for each in typed] == meant


def test_no_spelling_means_two_things():
    meanings = defaultdict(set)
    for context in (NAME, TYPED):
        for english, spellings in glossary(context, "hi").items():
            for spelling in spellings.split(","):
                meanings[spelling_key(spelling)].add(english.casefold().removesuffix("s"))
    assert not [each for each in meanings.values() if len(each) > 1]


def test_every_national_and_ipl_side_has_a_hindi_name_that_can_be_typed_back():
    for side in NAMED:
        levels = Level if side.circuit == well_known.FULL_MEMBERS else (Level.SENIOR,)
        for team in (SideName(side.name, it, women or side.women).team for it in levels for women in (0, 1)):
            with in_language("hi"):
                hindi = team_name(team)
            assert not any(each.isascii() and each.isalpha() for each in hindi), hindi
            assert resolve(as_english(hindi), []).chosen.topic == team_topic(team), hindi


def test_an_unknown_word_keeps_its_vowel_signs():
    assert [each.typed for each in words_in("कुलदीप यादव")] == ["कुलदीप", "यादव"]
    assert slug("माली") != slug("मिला")


def test_any_text_can_be_read_and_english_is_left_alone():
    luck = random.Random(17)
    letters = [*map(chr, range(0x900, 0x980)), *" -.,v2\u200d²İ", "भारत", "टी20", " में ", " ने "]
    for _ in range(500):
        text = "".join(luck.choices(letters, k=luck.randrange(12)))
        assert not set(as_english(text, unfinished=luck.random() < 0.5)) & set("०१२३४५६७८९{}")
        english = "".join(luck.choices("abc 19-:", k=9))
        assert as_english(english) == english
