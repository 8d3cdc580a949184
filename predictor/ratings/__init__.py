"""What history says of players, teams and grounds, learned a match at a time."""
