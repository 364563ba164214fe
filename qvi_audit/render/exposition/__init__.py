"""Statements, derivations and counterexamples, told as a paper tells them. The results are blocks."""
