"""From claims to verdicts: the list of claims, the verdict on each, and the range of its constants."""
