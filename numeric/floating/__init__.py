"""Floating-point solvers with error bounds, and sampling at any n. They need NumPy and SciPy."""
