"""From what a fan types after /follow to the topic that is meant."""

from bots.targets.completion import complete
from bots.targets.resolution import MAX_TYPED, Resolution, resolve
from bots.targets.subjects import Target

__all__ = ["MAX_TYPED", "Resolution", "Target", "complete", "resolve"]
