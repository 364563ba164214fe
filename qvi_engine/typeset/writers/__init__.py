"""A formula's tree as LaTeX, as Unicode text and as MathML."""
