"""Formulas and documents, for a terminal, LaTeX and a web page."""
