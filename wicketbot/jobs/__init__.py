"""Work that runs beside the bot: the history sync, the news crawl and imports."""
