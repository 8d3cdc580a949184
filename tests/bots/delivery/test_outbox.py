from storage.bot.chats import NEWS
from tests.delivery_rig import delivery_rig, on_a_simulated_clock


@on_a_simulated_clock
async def test_news_goes_once_and_silently_to_its_followers_unless_they_are_muted(home):
    async with delivery_rig(home) as rig:
        rig.follow(["reader", "muted"], NEWS)
        rig.follow(["fan"])
        rig.prefer("muted", muted_until=rig.clock.now() + 60)
        for _ in range(2):
            rig.outbox.announce_news("story-1", lambda: ["📰 A story", "Its link"])
            await rig.settled()
        (sent,) = rig.platform.sent
        assert (sent.chat, sent.message.text, sent.message.sound) == ("reader", "📰 A story\nIts link", False)


@on_a_simulated_clock
async def test_following_only_the_news_needs_no_scores(home):
    async with delivery_rig(home) as rig:
        rig.follow(["reader"], NEWS)
        assert not rig.outbox.has_follows()
