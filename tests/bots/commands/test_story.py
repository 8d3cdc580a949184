"""The story of a match as a chat gets it: the preview, the toss, /xi, /summary and the result."""

from datetime import UTC, datetime, timedelta
from statistics import median

from msgspec.structs import replace

from bots.wording import figures as fig
from core.cricket.match import Format
from tests.past import INDIA, load, past


def days_ago(count):
    return datetime.now(UTC).date() - timedelta(days=count)


async def test_the_reminder_previews_the_match_from_matches_of_its_kind(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    ground = {"venue": "Eden Gardens", "city": "Kolkata"}
    earlier = [past(seed, days_ago(10 * seed), **ground) for seed in (2, 3, 4)]
    load(rig.bot._knowledge.history, *earlier, past(6, days_ago(5), Format.ONE_DAY, **ground))
    rig.list_match(hours_ahead=0.5, **ground)
    await rig.ask(chat, "/follow IND-AUS")
    await rig.chat.until(lambda: rig.heard(chat, "starts soon"))

    form = ["W" if each.result.winner == INDIA else "L" for each in earlier]
    usual = median(each.innings[0].score.runs for each in earlier)
    assert rig.heard(chat, f"Form to {fig.day(days_ago(20))}, latest first: IND {' '.join(form)} · AUS")
    assert rig.heard(chat, f"Head to head: IND {form.count('W')}–{form.count('L')} AUS, in 3 matches")
    assert rig.heard(chat, f"Usual first innings here: {usual}, from the last 3 matches")
    assert "Head to head" in (await rig.ask(chat, "/summary")).text


async def test_the_toss_and_xi_give_both_sides_and_the_changes(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    load(rig.bot._knowledge.history, past(1, days_ago(3)))
    game = rig.list_match(hours_ahead=0.05)
    *kept, dropped = game.match.lineups[INDIA.id]
    debutant = replace(dropped, id="debutant", name="Zed Newcomer", short="Newcomer", card_name="Z Newcomer")
    game.match = replace(game.match, lineups=game.match.lineups | {INDIA.id: (*kept, debutant)})
    await rig.ask(chat, "/follow IND-AUS")
    assert "They come with the toss" in (await rig.ask(chat, "/xi")).text
    game.toss()
    await rig.chat.until(lambda: rig.heard(chat, "IND changes"))
    await rig.ask(chat, "/xi")

    day = fig.day(days_ago(3))
    assert len(rig.heard(chat, "IND: " + ", ".join(each.name for each in (*kept, debutant)))) == 2
    assert len(rig.heard(chat, f"IND changes from {day}: Zed Newcomer in; ")) == 2
    assert all(dropped.short in each for each in rig.heard(chat, "IND changes"))
    assert len(rig.heard(chat, f"AUS are unchanged from {day}")) == 2


async def test_a_late_player_of_the_match_is_edited_into_the_result(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match()
    game.bowl(game.left - 1)
    await rig.ask(chat, "/follow IND-AUS")
    await rig.caught_up(game)
    game.finish()
    await rig.caught_up(game, finished=True)
    sent, star = len(rig.chat.texts(chat)), game.match.lineups[INDIA.id][0]
    game.award(star)
    await rig.chat.until(lambda: rig.heard(chat, f"Player of the match: {star.name}"))
    assert len(rig.chat.texts(chat)) == sent

    text = (await rig.ask(chat, "/summary")).text
    assert text.startswith(game.match.result.summary) and star.name in text


async def test_a_summary_runs_behind_for_a_chat_with_a_delay(on_telegram):
    rig, behind, live = on_telegram, on_telegram.chat.private(1), on_telegram.chat.private(2)
    game = rig.list_match()
    game.bowl(150)
    await rig.ask(behind, "/follow IND-AUS")
    await rig.caught_up(game)
    await rig.ask(behind, "/delay 600")
    rig.skip(700)
    earlier = (await rig.ask(live, "/summary IND")).text
    game.finish()
    await rig.caught_up(game, finished=True)

    held = (await rig.ask(behind, "/summary")).text
    assert held.startswith(earlier) and "Win chance" in held and "won the toss" in held
    assert game.match.result.summary not in held
    assert game.match.result.summary in (await rig.ask(live, "/summary IND")).text


async def test_a_past_match_has_a_summary_and_its_sides(on_telegram):
    rig, chat, match = on_telegram, on_telegram.chat.private(1), past(5)
    load(rig.bot._knowledge.history, match)
    text = (await rig.ask(chat, "/summary IND-AUS 2020")).text
    assert text.startswith(f"{match.result.winner.name} won")
    assert all(fig.scoreline(each.score, Format.T20) in text for each in match.innings)
    assert match.lineups[INDIA.id][-1].short in (await rig.ask(chat, "/xi IND-AUS 2020")).text
