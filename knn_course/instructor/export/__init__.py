"""Fill the instructor's own gradebook export, and change nothing else in it."""

from .fill import Filled, fill_gradebook
from .matching import Mark

__all__ = ["Filled", "Mark", "fill_gradebook"]
