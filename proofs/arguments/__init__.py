"""Arguments that several claims share."""
