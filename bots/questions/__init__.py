"""From what a fan types to what is meant. `reader` reads a whole question."""

from bots.questions.completion import complete
from bots.questions.resolution import MAX_TYPED, Resolution, resolve
from bots.questions.subjects import Followable

__all__ = ["MAX_TYPED", "Followable", "Resolution", "complete", "resolve"]
