"""Trusted: the exact value of a statement at a point, and with it the test of a counterexample."""
