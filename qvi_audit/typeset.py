"""The API's typesetting of one SymPy expression."""

from qvi_engine.typeset import latex, text

__all__ = ["latex", "text"]
