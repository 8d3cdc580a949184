"""One id and one name for each team, player, ground and competition, however a source spells it."""
