"""The symbols that mathematics may use. Each is in LaTeX with amsmath and amssymb; any other command is only text."""

import re
import unicodedata
from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Strength(IntEnum):
    """How tightly a formula holds together, or a sign binds."""

    OPEN = 0  # implications, quantifiers, lists
    CONNECTIVE = 1
    NEGATION = 2
    RELATION = 3
    SUM = 4
    APPLIED = 5  # PV or a sum over z: a factor that followed would seem to be inside
    QUOTIENT = 6
    PRODUCT = 7
    FACTOR = 8  # a power, a fraction or f(x)
    ATOM = 9


class Role(Enum):
    LETTER = auto()
    NUMBER = auto()
    FUNCTION = auto()
    LARGE = auto()  # a sum, a maximum: it reaches over the product that follows
    SIGN = auto()
    OPENING = auto()
    CLOSING = auto()
    SPACE = auto()


class Glyph(NamedTuple):
    latex: str
    text: str
    role: Role
    binds: Strength | None = None  # for a sign
    size: int = 0  # for a bracket, from 0 to 3


def _glyphs(pairs: str, role: Role, binds: Strength | None = None) -> list[Glyph]:
    """From commands, each followed by its character."""
    words = pairs.split()
    return [Glyph(latex, text, role, binds) for latex, text in zip(words[::2], words[1::2], strict=True)]


def _greek(name: str) -> Glyph:
    case = "SMALL" if name.islower() else "CAPITAL"
    letter = unicodedata.lookup(f"GREEK {case} LETTER {name.removeprefix('var').replace('mbd', 'md')}")
    return Glyph("\\" + name, letter, Role.LETTER)


GREEK = re.findall(
    r"\w+",
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon varphi vartheta varrho",
)
_SPACES = {r"\,": "\u2009", r"\:": " ", r"\;": " ", "\\ ": " ", "~": " ", r"\quad": " ", r"\qquad": " "}
_SPACES |= {r"\!": "", r"\textstyle": "", r"\displaystyle": ""}

GLYPHS = {
    glyph.latex: glyph
    for glyph in (
        *map(_greek, GREEK),
        *_glyphs(r"\ell ℓ \infty ∞ \partial ∂ \nabla ∇ \emptyset ∅ \varnothing ∅ \top ⊤ \bot ⊥ \prime ′", Role.LETTER),
        *_glyphs(r"\dots … \ldots … \cdots ⋯ * * \ast * \star ⋆ \dagger † \circ ∘ \bullet • \otimes ⊗", Role.LETTER),
        *_glyphs(r"| | \vert | \| ‖ \Vert ‖ ! ! . . ? ? \% % \# # \& & \sharp ♯ \flat ♭", Role.LETTER),
        *_glyphs(r"\log log \ln ln \exp exp \sin sin \cos cos \tan tan \arg arg \Pr Pr", Role.FUNCTION),
        *_glyphs(r"\sinh sinh \cosh cosh \tanh tanh", Role.FUNCTION),
        *_glyphs(r"\max max \min min \sup sup \inf inf \lim lim", Role.LARGE),
        *_glyphs(r"\sum ∑ \prod ∏ \int ∫ \bigcup ⋃ \bigcap ⋂ \max\nolimits max \min\nolimits min", Role.LARGE),
        *_glyphs(r"\Rightarrow ⇒ \Leftarrow ⇐ \Leftrightarrow ⇔ \implies ⟹ \iff ⟺ \mapsto ↦", Role.SIGN, Strength.OPEN),
        *_glyphs(r"\forall ∀ \exists ∃ \colon : : : , , ; ; \mid |", Role.SIGN, Strength.OPEN),
        *_glyphs(r"\land ∧ \lor ∨ \wedge ∧ \vee ∨", Role.SIGN, Strength.CONNECTIVE),
        *_glyphs(r"\neg ¬", Role.SIGN, Strength.NEGATION),
        *_glyphs(r"= = < < > > \leq ≤ \geq ≥ \neq ≠ \le ≤ \ge ≥ \ne ≠ \in ∈ \notin ∉", Role.SIGN, Strength.RELATION),
        *_glyphs(r"\sim ∼ \approx ≈ \equiv ≡ \rightarrow → \to → \leftarrow ← \gets ←", Role.SIGN, Strength.RELATION),
        *_glyphs(r"\subset ⊂ \subseteq ⊆ \ll ≪ \gg ≫ \lesssim ≲ \gtrsim ≳", Role.SIGN, Strength.RELATION),
        *_glyphs(r"\propto ∝ \asymp ≍ \parallel ∥ \uparrow ↑ \downarrow ↓ \perp ⊥", Role.SIGN, Strength.RELATION),
        *_glyphs(r"+ + - − \pm ± \mp ∓ \cap ∩ \cup ∪ \setminus ∖ \oplus ⊕ \triangle △", Role.SIGN, Strength.SUM),
        *_glyphs("/ /", Role.SIGN, Strength.QUOTIENT),
        *_glyphs(r"\cdot · \times ×", Role.SIGN, Strength.PRODUCT),
        *_glyphs(r"( ( [ [ \{ { \lvert | \lVert ‖ \lfloor ⌊ \lceil ⌈ \langle ⟨", Role.OPENING),
        *_glyphs(r") ) ] ] \} } \rvert | \rVert ‖ \rfloor ⌋ \rceil ⌉ \rangle ⟩", Role.CLOSING),
        *(Glyph(latex, text, Role.SPACE) for latex, text in _SPACES.items()),
    )
}
TYPED = {glyph.text: glyph for glyph in GLYPHS.values() if not glyph.text.isascii() and glyph.role != Role.SPACE}

# A combining character, and the same mark on its own.
ACCENTS = {
    **dict.fromkeys((r"\hat", r"\widehat"), ("\u0302", "ˆ")),
    **dict.fromkeys((r"\tilde", r"\widetilde"), ("\u0303", "~")),
    **dict.fromkeys((r"\bar", r"\overline"), ("\u0304", "¯")),
    r"\check": ("\u030c", "ˇ"),
    r"\dot": ("\u0307", "˙"),
    r"\underline": ("\u0332", "_"),
}
# As Unicode names them.
FONTS = {
    **dict.fromkeys((r"\mathrm", r"\operatorname", r"\mathit", r"\mathsf"), ""),
    **dict.fromkeys((r"\mathbf", r"\boldsymbol"), "BOLD"),
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
}


def in_font(character: str, font: str) -> str:
    """The character of that mathematical alphabet, where Unicode has one."""
    name = " ".join(w for w in unicodedata.name(character, "").split() if w not in ("LATIN", "GREEK", "LETTER"))
    for wanted in (f"MATHEMATICAL {font} {name}", f"{font.replace('FRAKTUR', 'BLACK-LETTER')} {name}"):
        try:
            return unicodedata.lookup(wanted)
        except KeyError:
            continue
    return character
