"""The prediction game: offering each match, closing its picks, scoring them. `core.game` has the rules."""
