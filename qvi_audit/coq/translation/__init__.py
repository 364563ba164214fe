"""Theorems of the kernel as Coq text. None of this is trusted for a proof: Coq checks what it writes."""
