"""Expressions as they were written, typeset as LaTeX, as Unicode text and as MathML.

Functions of the pair and the state are written without their arguments, as in the paper.
"""

from qvi_engine.statements.notation import Expr
from qvi_engine.typeset.formulas import Typesetter

__all__ = ["Typesetter", "latex", "text"]


def latex(expression: Expr, display: bool = True) -> str:
    """Mathematics without its dollar signs. A display has stacked fractions; running text has slashes."""
    return Typesetter([expression]).latex(expression, display)


def text(expression: Expr) -> str:
    """One line for a terminal."""
    return Typesetter([expression]).text(expression)
