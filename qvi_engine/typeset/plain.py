"""LaTeX mathematics as one line of Unicode text."""

import re
import unicodedata
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from qvi_engine.typeset.markup import CLOSING, OPENING, space, tree

NEW_LINE = r" \hspace{99em} "

_RAISED = str.maketrans("0123456789−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
_LOWERED = str.maketrans("0123456789−+", "₀₁₂₃₄₅₆₇₈₉₋₊")
_ACCENTS = {"ˆ": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0304", "ˇ": "\u030c"}
_SPACED = frozenset("=<>≤≥≠∈∉∼≈→↦⇒⇔⟹⟺+−±∓∧∨∩∪")
_THIN = "\u2009"
_LOOSE_END = re.compile(r"[\^_][^\s()\[\]{}/,]+$")  # a script that the next letter would seem to continue
_ONE_SYMBOL = re.compile(r"[\d.]+|[^\W\d][\u0300-\u036f]*[*′₀-₉]*")


def unicode(latex: str) -> str:
    lines = _linear(tree(latex)).splitlines() if latex.strip() else []
    return "\n".join(" ".join(line.split()) for line in lines)


def _linear(element: Element) -> str:
    tag, inner = element.tag, [_linear(child) for child in element if element.tag not in ("math", "mrow")]
    if tag == "mspace":
        return "" if (size := space(element)) <= 0 else _THIN if size < 0.2 else " " if size < 99 else "\n"
    if tag in ("mi", "mn", "mo", "mtext"):
        return (element.text or "").replace("\xa0", " ").replace("∗", "*")
    if tag == "mfrac":
        return f"{_grouped(inner[0])}/{_grouped(inner[1])}"
    if tag == "msqrt":
        return "√" + _grouped("".join(inner))
    if tag == "mover" and inner[1] in _ACCENTS:
        return inner[0] + _ACCENTS[inner[1]]
    if tag in ("msub", "munder"):
        return inner[0] + _script(inner[1], "_")
    if tag in ("msup", "mover"):
        return inner[0] + _script(inner[1], "^")
    if tag in ("msubsup", "munderover"):
        lower, upper = _script(inner[1], "_"), _script(inner[2], "^")
        return inner[0] + (upper + lower if upper.strip("*′") == "" else lower + upper)
    return _row(list(_flattened(element)))


def _flattened(row: Element) -> Iterator[Element]:
    for child in row:
        yield from _flattened(child) if child.tag in ("mrow", "mstyle") else [child]


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _ONE_SYMBOL.fullmatch(text) else f"({text})"


def _script(text: str, mark: str) -> str:
    text = text.strip()
    if re.fullmatch("[−+]?[0-9]*", text):
        return text.translate(_RAISED if mark == "^" else _LOWERED)
    if mark == "^" and not text.strip("*′″‴"):
        return text
    return mark + (text if mark == "_" and text.isalnum() else _grouped(re.sub(r"\s*([^\w\s])\s*", r"\1", text)))


def _row(elements: list[Element]) -> str:
    """Signs are spaced, and factors are set apart wherever they could be read as one."""
    output, previous, bars = "", None, ""
    pieces = [(element, _linear(element)) for element in elements]
    pieces = [(element, text) for element, text in pieces if text]
    for place, (element, text) in enumerate(pieces):
        following = pieces[place + 1][1][0] if place + 1 < len(pieces) else " "
        if text == "\n":
            output += text
            continue
        if text == _THIN:
            text = "·" if previous is not None and _is_operand(following, OPENING + "|‖") else " "
        after_operand = previous is not None
        starts, ends = _is_operand(text[0], OPENING), _is_operand(text[-1], CLOSING) or len(element) > 0
        if text[0] in "|‖" and element.tag != "mtext":
            closing = bars[-1:] == text[0] and after_operand
            bars, starts, ends = bars[:-1] if closing else bars + text[0], not closing, closing
        elif text in OPENING or text[0] in CLOSING:
            bars = bars + text if text in OPENING else bars[:-1]
        if element.tag == "mfrac":
            crowded = (
                after_operand or output.endswith("/") or following in "/·" + _THIN or _is_operand(following, OPENING)
            )
            text = f"({text})" if crowded else text
        if text in _SPACED:
            text = f" {text} " if after_operand or text not in "+−±∓" else text
        elif text in (",", ":", ";") and element.tag != "mtext":
            text += " "
        elif previous is not None and starts:
            output += _gap(*previous, text)
        output += text
        previous = (element, text) if ends else None
    return output


def _is_operand(character: str, brackets: str) -> bool:
    return character in brackets or character in "√∑∏∞…′" or unicodedata.category(character)[0] in "LNM"


def _gap(element: Element, left: str, right: str) -> str:
    if element.tag == "msqrt" and not left.endswith(")"):
        return "·"
    if right[0] in OPENING:
        return " " * left.startswith("∑")
    named = re.match("[A-Za-z]{2}|∑", right) or re.match("[A-Za-z]{2}|∑", left)
    return " " * bool(named or _LOOSE_END.search(left) or (len(element) > 0 and left[-1] in ")*"))
