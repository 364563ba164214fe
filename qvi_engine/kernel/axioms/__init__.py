"""The axioms: general textbook facts, each given as functions from terms to true propositions."""

from . import entropy, expansions, interaction, mdp, probability, reals, uniform
from .registry import FACTS, SCHEMAS, seal

seal()

__all__ = ["FACTS", "SCHEMAS", "entropy", "expansions", "interaction", "mdp", "probability", "reals", "uniform"]
