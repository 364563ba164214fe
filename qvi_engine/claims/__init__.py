"""A claim with its evidence, and the search for counterexamples. Neither is trusted."""
