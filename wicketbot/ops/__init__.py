"""Looking after a bot: its data folder, logs, health and checks."""
