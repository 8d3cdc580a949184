import pytest

from bots.commands.chart import kind_and_match
from bots.wording.charts import ChartKind
from core.identity.teams import make_team
from tests.finishes import THRILLER


async def test_following_thrillers_watches_a_match_and_edits_its_last_over(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.espn.add(THRILLER, id="1")
    game.bowl(210)
    rig.skip(1)
    assert (await rig.ask(chat, "/follow Thrillers")).text.startswith("Following thrillers")
    await rig.caught_up(game)
    game.bowl(24)
    await rig.caught_up(game)
    game.bowl(5)
    await rig.caught_up(game)
    (last_over,) = (each for each in rig.chat.messages[chat] if "Last over" in each.text)
    assert "need 4 from 2 balls" in last_over.text and "SIX" in last_over.text
    assert "need 13 from 6 balls" in last_over.edits[0]
    assert (await rig.ask(chat, "/unfollow close finishes")).text == "Unfollowed thrillers"


async def test_a_chart_offers_the_others_and_a_question_keeps_the_one_asked_for(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    rig.list_match(1).bowl(130)
    rig.list_match(2, teams=(make_team("England"), make_team("Pakistan")), title="Final").bowl(130)
    usual = await rig.ask(chat, "/chart ENG")
    overlaid = await rig.press(usual, "Innings compared")
    per_over = await rig.press(await rig.ask(chat, "/chart runs per over"), "ENG v PAK · Final")
    assert len({usual.picture, overlaid.picture, per_over.picture}) == 3
    assert (await rig.ask(chat, "/chart eng OVERS")).picture == per_over.picture


@pytest.mark.parametrize(
    ("typed", "kind", "match"),
    [
        ("", ChartKind.FORECASTS, ""),
        ("IND-AUS Worm", ChartKind.INNINGS, "IND-AUS"),
        ("both innings csk", ChartKind.INNINGS, "csk"),
        ("manhattan", ChartKind.OVERS, ""),
        ("overs match:12", ChartKind.OVERS, "match:12"),
        ("Rovers", ChartKind.FORECASTS, "Rovers"),
    ],
)
def test_the_words_that_pick_a_chart(typed, kind, match):
    assert kind_and_match(typed) == (kind, match)
