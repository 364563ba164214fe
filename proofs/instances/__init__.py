"""Concrete MDPs and algorithms, for the claims' examples, numeric checks and searches."""
