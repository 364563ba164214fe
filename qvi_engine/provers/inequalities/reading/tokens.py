"""Typed text as tokens. Each sign has one spelling from here on."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

from numeric.inputs import InputError

MAX_LENGTH = 5000  # characters of one claim or given

OPEN, CLOSE = "⟨", "⟩"  # around a part whose extent the layout shows, such as a fraction or a raised exponent

_RAISED = "".join(
    letter
    for letter in map(chr, (*range(0xAA, 0x2E5), *range(0x1D2C, 0x1DC0), *range(0x2070, 0x2080)))
    if unicodedata.decomposition(letter).startswith("<super>")
)
_FRACTIONS = "½⅓⅔¼¾⅕⅙⅛"
_NO_LETTERS = f"{_RAISED}{_FRACTIONS}ℕℤℚℝ"
LETTER = rf"[^\W\d_{_NO_LETTERS}]"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+(?:_[0-9]{{3}}(?![0-9]))*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<raised>[{_RAISED}]+)
    |(?P<fraction>[{_FRACTIONS}])
    |(?:(?:math|np|numpy|Real)\.)?(?P<word>(?:{LETTER}|_)(?:[^\W{_NO_LETTERS}]|[\u0302-\u0305'′’])*)
    |(?P<sign><==?>|<->|==>|=>|->|\*\*|<=|>=|==|!=|:=|&&|\.\.\.?|\S)""",
    re.VERBOSE,
)
_SPELLINGS = {
    variant: sign
    for sign, variants in {
        "**": "^",
        "*": "× · ⋅ ∗ ∙",
        "/": "÷ ⁄ ∕",
        "-": "− – ‐ ‑",
        "<=": "≤ ⩽ ≦",
        ">=": "≥ ⩾ ≧",
        "!=": "≠",
        "==": "= := ≔",
        "and": "& &&",
        ",": ";",
        "=>": "⇒ ⟹ → ⟶ -> ==>",
        "<=>": "⇔ ⟺ ↔ <-> <==>",
        "in": "∈ ∊",
        "for": "∀",
        "...": "… ⋯ ..",
        "|": "∣",
    }.items()
    for variant in variants.split()
}
_MARKS = {"\u0302": "_hat", "\u0303": "_tilde", "\u0304": "_bar", "\u0305": "_bar"} | dict.fromkeys("'′’", "_prime")
_PIECE = re.compile(rf"{LETTER}(?:_?[0-9]+|_(?:hat|tilde|bar|prime)|_{LETTER})*")


class Token(NamedTuple):
    kind: str  # number, sign or end; or word, which names.py turns into name, function or sign
    text: str
    start: int
    spaced: bool = False  # whether a space precedes it
    letters: tuple[str, ...] = ()  # the variables that a word could be the product of


class Spelling(NamedTuple):
    """How a variable was written. Within a notation, each name must keep one shape."""

    notation: str
    name: str
    shape: str
    typed: str


class Source(NamedTuple):
    """One claim or given."""

    text: str
    tokens: Sequence[Token]
    is_latex: bool
    spellings: Sequence[Spelling] = ()


def refuse(problem: str, text: str, at: int) -> NoReturn:
    shown = "".join(c if c.isprintable() else " " for c in text[max(0, at - 60) : at + 20])
    raise InputError(f"{problem}, at column {at + 1}:\n  {shown}\n  {' ' * min(at, 60)}^")


def is_blank(character: str) -> bool:
    """Text that is copied from a page may hold invisible characters."""
    return character.isspace() or unicodedata.category(character) == "Cf"


def sign_tokens(signs: Iterable[str], at: int) -> list[Token]:
    return [Token("sign", sign, at) for sign in signs]


def refuse_strange_letters(text: str) -> None:
    """A bold letter makes no variable, nor does one without case, which may stand for a sign, as in x¹ᐟ²."""
    for letter in re.finditer(rf"(?![a-zA-Zℓ]){LETTER}", text):
        if not _is_plain(letter[0]):
            refuse(f"{letter[0]} is no plain letter: retype it, or write ^", text, letter.start())


def _is_plain(letter: str) -> bool:
    style = re.match(r"<(\w+)>", unicodedata.decomposition(letter))
    is_italic = unicodedata.name(letter, "").startswith(("MATHEMATICAL ITALIC", "PLANCK CONSTANT"))
    if style and style[1] not in ("sub", "compat", "wide") and not is_italic:
        return False
    return unicodedata.category(unicodedata.normalize("NFKC", letter)[0]) in ("Ll", "Lu", "Nd")


def word_token(typed: str, at: int) -> Token:
    text = re.sub("(?<![₀-₉ₐ-ₜᵢ-ᵪⱼ_])(?=[₀-₉ₐ-ₜᵢ-ᵪⱼ])", "_", typed)
    text = "".join(_MARKS.get(character, character) for character in unicodedata.normalize("NFD", text))
    text = "ℓ".join(unicodedata.normalize("NFKC", part) for part in text.split("ℓ"))  # which would become l
    letters = _PIECE.findall(text)
    return Token("word", text, at, letters=tuple(letters) if len(letters) > 1 and "".join(letters) == text else ())


def next_tokens(text: str, at: int) -> tuple[list[Token], int]:
    """The tokens that the characters at a place stand for, and the place after them."""
    match = _TOKEN.match(text, at)
    if match is None or match[0] in (OPEN, CLOSE):
        refuse(f"unexpected {text[at]!r}", text, at)
    if match.lastgroup == "raised" and (text[:at][-1:].isspace() or re.search(r"⁽\w+⁾", match[0])):
        refuse("this superscript may be a footnote mark or a label: delete it, or write ^ for a power", text, at)
    if match.lastgroup == "number":
        return [Token("number", match[0].replace("_", ""), at)], match.end()
    if match.lastgroup in ("raised", "fraction"):
        inner = [token._replace(start=at) for token in scan(unicodedata.normalize("NFKC", match[0]))]
        opening = ["**", OPEN] if match.lastgroup == "raised" else [OPEN]
        return [*sign_tokens(opening, at), *inner, *sign_tokens([CLOSE], at)], match.end()
    if match.lastgroup == "word":
        return [word_token(match["word"], at)], match.end()
    return [Token(match.lastgroup or "", _SPELLINGS.get(match[0], match[0]), at)], match.end()


def scan(text: str) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while at < len(text):
        if is_blank(text[at]):
            at += 1
            continue
        spaced = at > 0 and text[at - 1].isspace()
        (first, *rest), at = next_tokens(text, at)
        tokens += [first._replace(spaced=spaced), *rest]
    return tokens
