"""The proved bounds, evaluated at a user's numbers."""
