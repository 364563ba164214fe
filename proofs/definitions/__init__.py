"""Trusted with the statements: the symbols, bounds and classes of MDPs in which the claims are stated."""
