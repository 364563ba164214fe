"""Expressions as they were written, typeset as LaTeX, as Unicode text and as MathML.

The typesetter lays an expression out as a tree, from the LaTeX with which its symbols and operators are declared. Each
writer works from that tree. Functions of the pair and the state are written without their arguments, as in the paper.
"""

from qvi_engine.statements.notation import Expr
from qvi_engine.typeset.closing import closed_in_print
from qvi_engine.typeset.formula import Formula
from qvi_engine.typeset.typesetter import Typesetter

__all__ = ["Formula", "Typesetter", "closed_in_print", "latex", "text"]


def latex(expression: Expr, display: bool = True) -> str:
    """Mathematics without its dollar signs. A display has stacked fractions; running text has slashes."""
    return Typesetter([expression]).formula(expression).latex(display)


def text(expression: Expr) -> str:
    """One line for a terminal."""
    return Typesetter([expression]).formula(expression).text()
