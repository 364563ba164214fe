"""Trusted: what a statement written in SymPy means to the kernel."""
