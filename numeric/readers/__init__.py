"""Users' MDPs: reading them from arrays, files and environments, and refusing the invalid ones."""
