"""The ways to reduce a claim to simpler ones. choice.py lists them with their costs."""
