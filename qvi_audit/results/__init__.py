"""What `audit`, `claims`, `show` and `latex` return: verdicts that can display themselves."""
