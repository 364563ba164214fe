"""Ball arithmetic, sample points and the hunt for counterexamples. Nothing here is a proof."""
