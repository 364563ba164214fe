"""Computer algebra on terms. Nothing here is a proof."""
