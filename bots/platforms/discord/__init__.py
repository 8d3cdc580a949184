from bots.platforms.discord.platform import DiscordPlatform

__all__ = ["DiscordPlatform"]
