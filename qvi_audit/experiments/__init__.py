"""QVI on a user's own model: solving it, and measuring the error of sampling."""
