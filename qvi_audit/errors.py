"""The error that the API raises for input that it refuses."""

from numeric.inputs import InputError

__all__ = ["InputError"]
