"""Chat: commands, wording, charts, delivery and the platforms."""
