"""Coq as a second checker: exporting proofs as a Coq project, and building it."""
