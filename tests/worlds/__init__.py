"""Invented data sets with known answers, each drawn whole from a seed: `run(world(7)).f1`.

The generator imitates real data and knows nothing of how sqlfs works. Keep it so: a world that is changed
to suit the engine no longer tests it.
"""

from worlds.drawing import World, world
from worlds.scoring import Outcome, run

__all__ = ["Outcome", "World", "run", "world"]
