from storage.chats import NEWS
from tests.post_office import on_a_simulated_clock, post_office


@on_a_simulated_clock
async def test_news_goes_once_and_silently_to_its_followers_unless_they_are_muted(home):
    async with post_office(home) as office:
        office.follow(["reader", "muted"], NEWS)
        office.follow(["fan"])
        office.prefer("muted", muted_until=office.clock.now() + 60)
        for _ in range(2):
            office.outbox.announce_news("story-1", ["📰 A story", "Its link"])
            await office.settled()
        (sent,) = office.platform.sent
        assert (sent.chat, sent.message.text, sent.message.sound) == ("reader", "📰 A story\nIts link", False)


@on_a_simulated_clock
async def test_following_only_the_news_needs_no_scores(home):
    async with post_office(home) as office:
        office.follow(["reader"], NEWS)
        assert not office.outbox.has_follows()
