"""The tables of wicketbot.db: chats, follows, match states and the outbox."""
