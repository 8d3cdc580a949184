"""The pure heart of the bot: `step` turns a feed's update into a match's next state and its events."""
