"""Claims and verdicts as documents: built once as blocks, then rendered for a terminal, LaTeX or a page."""
