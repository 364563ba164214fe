"""The API's ways to get a model."""

from numeric.floating.model import Model
from numeric.readers.arrays import from_arrays
from numeric.readers.gym import from_gym
from numeric.readers.hard import hard_model
from numeric.readers.loading import load_model

__all__ = ["Model", "from_arrays", "from_gym", "hard_model", "load_model"]
