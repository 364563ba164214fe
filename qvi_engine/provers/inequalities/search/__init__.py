"""The backward search, and what it knows at each place in a proof."""
