"""What is settled on the raw text: phrases that stand for a keyword, and marks that only look like mathematics."""

import re

from qvi_engine.provers.inequalities.reading.tokens import refuse

_PHRASES = {
    r"\bwe have\b": "then",
    r"^(?:Let|Suppose|Assume)\b(?=.*\.\s+Then\b)": "if",
    r"\.\s+Then\b": " then",
    r"\bnon-negative\b": "nonnegative",
    r"\bnon-zero\b": "nonzero",
    r"\breal numbers?\b": "real",
    r"\b(?:is a natural number|are natural numbers)\b": "in ℕ",
}
_STRAY_LABEL = r"""(?x) ^\s*\([0-9.]+\)\s+-\S  # (3) -x < 1
    | [-–]\s?[-–]\s*\([0-9.]+\)  # x < 1 --- (3)
    | \$(?:\{\})?\^  # $x < 2$$^3$"""
_LOOKALIKES = {
    _STRAY_LABEL: "this may be an equation number or a footnote mark: delete it",
    r"(?<=[0-9.])\s*[xX]\s*10\s*(?:\^|\*\*|[⁻⁰¹²³⁴-⁹])": "this x may be a times sign: write * for it, or beside it",
}
_TYPED_LOOKALIKES = {r"\b[^\W\d_]_[-+]": "this may be a positive or negative part: write max(x, 0) or max(-x, 0)"}
_LATEX_LOOKALIKES = {r"(?<![\s\\])!=": r"this ! may be a factorial, which is not in the language: write \ne for ≠"}
_PERCENT_IN_A_LINE = re.compile(r"^[ \t]*[^%\s][^%\n]*%", re.MULTILINE)


def reworded(text: str) -> str:
    """The text with keywords for phrases. Every column stays in its place."""
    for phrase, keyword in _PHRASES.items():
        for match in re.finditer(phrase, text):
            text = text[: match.start()] + keyword.ljust(len(match[0])) + text[match.end() :]
    return text


def refuse_lookalikes(text: str, is_latex: bool) -> None:
    for pattern, problem in (_LOOKALIKES | (_LATEX_LOOKALIKES if is_latex else _TYPED_LOOKALIKES)).items():
        if match := re.search(pattern, text):
            refuse(problem, text, match.start())
    if line := _PERCENT_IN_A_LINE.search(text):
        problem = "this % may be per cent, a remainder or a comment: write /100, use floor, or delete the comment"
        refuse(problem, text, line.end() - 1)
