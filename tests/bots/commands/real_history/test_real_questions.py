"""What fans type, against the whole history. The figures are the published ones."""

from types import SimpleNamespace

import pytest

from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext
from bots.questions.question import Part
from storage.history.match_rows import NameKind
from tests.shared_data import needs_shared

pytestmark = [needs_shared, pytest.mark.slow]

# Each with words of the reply's first line, and of the rest.
ANSWERS = [
    ("/records india t20", "T20I records · India", "Highest total: 297/6, India v Bangladesh, 2024"),
    ("/records ipl 2025", "IPL records · 2025", "Highest score: 141 (55), Abhishek Sharma"),
    ("/records ipl 2025", "IPL records · 2025", "Fastest hundred: 35 balls, Vaibhav S"),
    ("/records ipl", "IPL records", "Highest chase: 262/2, Punjab Kings v Kolkata Knight Riders, 2024"),
    ("/records ipl", "IPL records", "Fastest fifty: 13 balls, Yashasvi Jaiswal"),
    ("/records india test", "Test records · India", "Lowest total: 36, India v Australia, 2020"),
    ("/records Deccan Chargers", "IPL records · Deccan Chargers", "Highest total: 214/5"),
    ("/h2h ind pak t20", "India v Pakistan (men) · T20s", "T20Is: IND"),
    ("/h2h ashes 2023", "Ashes · 2023", "5 Ashes matches: AUS 2, ENG 2, 1 drawn"),
    ("/h2h mi vs dc wpl", "Mumbai Indians v Delhi Capitals (women) · WPL", "WPL matches: MI-W"),
    ("/h2h ashes", "Australia v England", "The record starts in 2002"),
    ("/h2h india afghanistan", "no match on record", "lacks Afghanistan's men"),
    ("/stats Priyansh Arya IPL", "Priyansh Arya", "17 IPL matches"),
    ("/stats Priyansh Arya IPL", "Priyansh Arya", "475 runs"),
    ("/stats kohli ipl 2016", "Virat Kohli (India) · IPL · 2016", "973 runs at 81.08"),
    (
        "/stats kohli vs australia",
        "Virat Kohli (India) · against Australia",
        "30 Tests on record\n2,232 runs",
    ),
    ("/stats kohli last 5", "last 5 matches", "43 (35) v PBKS · IPL · 3 Jun 2025"),
    ("/stats kohli v starc", "Virat Kohli facing Mitchell Starc", "ODIs"),
    ("/stats starc v kohli", "Virat Kohli facing Mitchell Starc", "ODIs"),
    ("/stats root, smith tests", "Joe Root (England) and Steve Smith (Australia) · Tests", "Average"),
    ("/stats kohli in england tests 2018", "Tests · 2018 · in England", "593 runs"),
    ("/top runs ipl 2025", "Most runs · IPL · 2025", "1. Sai Sudharsan (GT) 759"),
    ("/top wickets world cup 2023", "Most wickets · World Cup · 2023", "1. Mohammed Shami (IND) 24"),
    ("/top wickets odi 2023", "Most wickets · ODIs · 2023", "1. Kuldeep Yadav (IND)"),
    ("/top sixes", "Most sixes · men's internationals", "1. Rohit Sharma (IND)"),
    ("/scorecard 2011 world cup final", "World Cup 2011", "2 Apr 2011 · India won by 6 wickets"),
    ("/scorecard gabba 2021", "Australia v India", "India won by 3 wickets"),
    ("/scorecard ind aus 19 jan 2021", "Australia v India", "India won by 3 wickets"),
    ("who won the 2024 world cup", "T20 World Cup · finals · 2024", "India won by 7 runs"),
]


async def test_each_question_gets_its_own_answer(fan):
    wrong = []
    for typed, first, rest in ANSWERS:
        reply = await fan.ask(typed)
        if first not in reply.headline or rest not in reply.text:
            wrong.append(f"> {typed}\n{reply.text[:600]}")
    assert not wrong, "\n\n".join(wrong)


async def test_every_side_and_ground_in_the_history_can_be_named(fan):
    services, wrong = fan.rig.bot.dispatcher._services, {}
    for name in services.history.names():
        if name.kind in (NameKind.TEAM, NameKind.GROUND):
            typed = f"for {name.name}" if name.kind is NameKind.TEAM else f"at {name.name}"
            context = CommandContext(SimpleNamespace(command="records", argument=typed), services, None)
            asked = Asked(context, sources_for(context))
            question = asked.question
            meant = [each.key for each in question.place] + [
                it.id for each in asked.side_readings for it in each
            ]
            if (
                name.key not in meant
                or question.unknown
                or set(question.typed) - {Part.SIDES, Part.PLACE, Part.GENDER}
            ):
                wrong[typed] = meant, question.typed, question.unknown
    assert not wrong, "\n".join(map(str, wrong.items()))
