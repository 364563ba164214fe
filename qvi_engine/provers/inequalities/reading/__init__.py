"""From what a user types or pastes to a problem."""
