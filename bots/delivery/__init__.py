"""From committed alerts to messages in chats: in order, once, and as fast as each platform allows."""
