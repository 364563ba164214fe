"""LaTeX mathematics as MathML, which browsers draw with no script and no download."""

import html
import re
from copy import deepcopy
from functools import cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from qvi_engine.typeset.structure import tokens

OPENING, CLOSING = "([{⌊⌈⟨", ")]}⌋⌉⟩"
_SYMBOLS = {r"\{": "{", r"\}": "}", r"\lVert": "‖", r"\rVert": "‖", "*": "∗", "^": "ˆ"}
_UNSPACED = {"lspace": "0", "rspace": "0"}


@cache
def tree(latex: str) -> Element:
    """The <math> element, with characters in place of entities. It is shared: do not change it."""
    root = convert_to_element(latex.replace(r"\nolimits", " "))
    root.attrib.clear()
    for element in root.iter():
        text = html.unescape(element.text or "")
        if element.tag == "mtext":
            text = re.sub(r"\\char(\d+)\s", lambda match: chr(int(match[1])), text)
        elif text in _SYMBOLS or text.startswith("\\"):  # the converter leaves the name of a sized bracket
            text = _SYMBOLS.get(text) or chr(int(convert_symbol(text) or "FFFD", 16))
        elif element.get("mathvariant", "").startswith("bold"):  # browsers ignore the attribute
            text = {"π": "𝛑", "1": "𝟏"}.get(text, text)
        element.text = text or None
    return root


def _spaced_as_in_tex(row: Element) -> None:
    for before, element, after in zip([None, *row], row, [*row[1:], None], strict=False):
        base = element[0] if element.tag in ("msub", "msup", "msubsup") else element
        text, opens = (
            base.text or " ",
            before is None or (before.tag == "mo" and (before.text or " ") not in CLOSING + "|‖"),
        )
        if base.tag not in ("mi", "mo"):
            continue
        if text in OPENING + CLOSING + "|‖/∀∃…":
            base.tag = "mo"
            base.attrib |= _UNSPACED | ({"symmetric": "true"} if base.get("fence") else {"stretchy": "false"})
        elif text in (":", "⟺"):
            base.tag = "mo"
            base.attrib |= {"lspace": "0.1em", "rspace": "0.35em"} if text == ":" else {}
        elif text == "−" and opens:
            base.attrib |= _UNSPACED
        elif len(text) > 1 and text.isalpha():
            called = after is not None and (after.text or " ") in OPENING
            base.tag = "mo"
            base.attrib |= {"lspace": "0" if opens else "0.167em", "rspace": "0" if called else "0.167em"}


def space(element: Element) -> float:
    """The width of an <mspace>, in ems."""
    return float(re.sub("[a-z]", "", element.get("width", "")) or 0)


def _stretching(latex: str) -> str:
    """Browsers set a script badly on a bracket of fixed size, so each whole pair is left to find its own."""
    pieces = tokens(re.sub(r"\\big[lr]", " ", latex))
    opened = []
    for place, piece in enumerate(pieces):
        if piece.lower() == r"\biggl":
            opened.append(place)
        elif piece.lower() == r"\biggr" and opened:
            pieces[opened.pop()], pieces[place] = r"\left", r"\right"
    return "".join(pieces)


@cache
def mathml(latex: str, display: bool = False) -> str:
    root = deepcopy(tree(_stretching(latex)))
    for row in root.iter():
        if row.tag in ("math", "mrow", "msqrt", "mstyle"):
            _spaced_as_in_tex(row)
        elif row.tag == "mover":
            row.set("accent", "true")
    root.attrib |= {"displaystyle": "true"} if display else {}
    return tostring(root, encoding="unicode", short_empty_elements=False)
