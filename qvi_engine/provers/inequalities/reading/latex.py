"""LaTeX as the tokens of typed text. Arguments are taken as TeX takes them, and nothing is expanded or run."""

import re
from collections.abc import Callable, Sequence
from typing import NoReturn

from numeric.inputs import InputError
from qvi_engine.provers.inequalities.reading.phrases import refuse_lookalikes, reworded
from qvi_engine.provers.inequalities.reading.tokens import (
    CLOSE,
    LETTER,
    MAX_LENGTH,
    OPEN,
    Source,
    Spelling,
    Token,
    is_blank,
    next_tokens,
    refuse,
    refuse_strange_letters,
    scan,
    sign_tokens,
    word_token,
)
from qvi_engine.provers.inequalities.reading.vocabulary import BRACKETS, GREEK, KNOWN_NAMES, is_function

MAX_NESTING = 50  # brackets, signs and powers inside one another

_SIGNS = {
    command: sign
    for sign, commands in {
        "<=": "le leq leqslant leqq",
        ">=": "ge geq geqslant geqq",
        "<": "lt",
        ">": "gt",
        "!=": "ne neq",
        "==": "coloneqq triangleq",
        "*": "cdot times ast",
        "/": "div slash",
        "=>": "Rightarrow Longrightarrow implies to rightarrow",
        "<=>": "Leftrightarrow Longleftrightarrow iff",
        "∧": "wedge land",
        "∨": "vee lor",
        "in": "in",
        "for": "forall",
        ":": "colon",
        "∞": "infty",
        "...": "dots ldots cdots dotsc",
        "quad": "quad qquad",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
        "|": "vert",
        "|(": "lvert",
        ")|": "rvert",
        "{": "{ lbrace",
        "}": "} rbrace",
        "[": "lbrack",
        "]": "rbrack",
        "ℕ": "N",
        "ℤ": "Z",
        "ℝ": "R",
    }.items()
    for command in commands.split()
}
_SIZES = re.compile(r"left|right|[bB]igg?[lr]?")
_IGNORED = re.compile(
    r"""(?: [$~&] | %.* | \\[][(),;:! ] | \\(?:displaystyle|textstyle|nonumber|notag|enspace)(?![a-zA-Z])
    | \\(?:label|tag|hspace)\*?\{[^{}]*\}
    | \\(?:begin|end)\{(?:equation|align|aligned|eqnarray|gather|multline|split|displaymath|math)\*?\} )""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)", re.DOTALL)
_LETTERS = re.compile(rf"{LETTER}+[0-9]*")
_STAR = re.compile(r"\s*\^\s*(?:\*|\\star|\\ast|\{\s*(?:\*|\\star|\\ast)\s*\})")
_PRIME = re.compile(r"\s*(?:['′]|\^\s*(?:\\prime|\{\s*\\prime\s*\}))")
_POWER_THEN_SUBSCRIPT = re.compile(r"\^(?:\{[^{}]*\}|\w)\s*_")
_FRACTIONS = ("frac", "dfrac", "tfrac", "nicefrac", "cfrac")
_TEXTS = ("text", "textrm", "textnormal", "mbox", "mathrm", "mathit", "mathsf", "operatorname", "rm")
_ACCENTS = {name: name for name in ("hat", "bar", "tilde", "check")}
_ACCENTS |= {"widehat": "hat", "overline": "bar", "widetilde": "tilde", "underline": "under", "mathcal": "cal"}
_VARIANTS = {"eps": "epsilon"} | {f"var{name}": name for name in ("epsilon", "phi", "theta", "rho")}
_IN_SUBSCRIPTS = {"+": "plus", "-": "minus", ",": "_", "*": "star", "∞": "inf", OPEN: "", CLOSE: ""}


def is_latex(text: str) -> bool:
    return re.search(r"[\\$]|[_^]\{", text) is not None


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = self.nesting = 0
        self.spellings: list[Spelling] = []
        self.notation = "LaTeX"

    def fail(self, problem: str, at: int) -> NoReturn:
        refuse(problem, self.text, at)

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self.text, self.at):
            self.at = match.end()
        return match

    def skip(self) -> bool:
        """Pass over what only bears on the layout. Returns whether there was any."""
        start = self.at
        while self.at < len(self.text):
            if is_blank(self.text[self.at]):
                self.at += 1
            elif not self.take(_IGNORED):
                break
        return self.at > start

    def until(self, closing: str) -> list[Token]:
        tokens: list[Token] = []
        while True:
            ends_with_space = self.text.endswith(" }", 0, self.at)  # as \text{ and } does
            spaced = self.skip() or ends_with_space
            if self.at == len(self.text):
                return self.fail(f"expected {closing!r}", self.at) if closing else tokens
            if closing and self.take(re.escape(closing)):
                return tokens
            if piece := self.piece(tokens[-1].text if tokens else ""):
                tokens += [piece[0]._replace(spaced=spaced or piece[0].spaced), *piece[1:]]

    def argument(self) -> list[Token]:
        """A group, a command or one character."""
        self.skip()
        start = self.at
        if self.take(r"\{"):
            return self.nested(lambda: self.until("}"))
        if self.take("[0-9]"):
            return [Token("number", self.text[start], start)]
        if self.take(LETTER):
            return [word_token(self.text[start], start)]
        if command := self.take(_COMMAND):
            return self.nested(lambda: self.command(command[1], start))
        if self.take(r"[-+*]"):
            return sign_tokens(self.text[start], start)
        return self.fail("expected an argument in braces", start)

    def nested(self, read: Callable[[], list[Token]]) -> list[Token]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.fail(f"nested too deeply: the limit is {MAX_NESTING} levels", self.at)
        tokens = read()
        self.nesting -= 1
        return tokens

    def group(self, *parts: list[Token] | str) -> list[Token]:
        """The parts as one; a string is a sign."""
        signed = (sign_tokens([part], self.at - 1) if isinstance(part, str) else part for part in (OPEN, *parts, CLOSE))
        return [token for part in signed for token in part]

    def script(self) -> list[Token]:
        if re.match(r"\s*[0-9](?:[0-9]|\.[0-9])", self.text[self.at :]):
            self.fail("LaTeX raises or lowers one digit only: add braces", self.at)
        return self.argument()

    def piece(self, before: str) -> list[Token]:
        start = self.at
        if command := self.take(_COMMAND):
            return self.decorated(self.command(command[1], start), start)
        if letters := self.take(_LETTERS):
            return self.decorated([word_token(letters[0], start)], start)
        if self.take(r"\^(?!\s*(?:\(|-\s*[\w\\]))"):
            exponent = self.script()
            if [token.text for token in exponent] == ["pi"] or re.fullmatch(
                r"\^\{[(\[]\w+[)\]]\}", self.text[start : self.at]
            ):
                self.fail("this superscript may be a label and no power: put a label in the subscript", start)
            return sign_tokens(["**"], start) + self.group(exponent)
        if self.take("_"):
            return sign_tokens("_", start) + self.group(self.script())
        if self.take(r"\{,\}|(?<=[0-9]),\\[,!][0-9]{3}"):
            self.fail("write a number without commas, as in 10000 or 0.5", start)
        if self.text[start] == "{":
            inner = self.argument()
            if len(inner) == 1:
                return self.decorated(inner, start)
            if is_function(before) or before == CLOSE:
                return [*sign_tokens("{", start), *inner, *sign_tokens("}", self.at - 1)]
            if _has_loose_sum(inner):
                self.fail("LaTeX does not show these braces: write brackets", start)
            return self.group(inner) if inner else []
        if self.take(r"(?!1[eE])[0-9.]+[eE][-+]?[0-9]"):
            self.fail(r"this e is ambiguous: write \cdot e or \cdot 10^{...}", start)
        tokens, self.at = next_tokens(self.text, start)
        return tokens

    def command(self, name: str, start: int) -> list[Token]:
        if name in _SIGNS:
            return sign_tokens([_SIGNS[name]], start)
        if name == "\\":
            self.take(r"\[[^]]*\]")
            self.skip()
            continued = re.match(r"[-+<>=]|\\(?:[lg]eq?|[lg]eqslant|cdot|times|q?quad)\b|$", self.text[self.at :])
            return [] if continued else sign_tokens(",", start)
        if _SIZES.fullmatch(name):
            if name[-1] in "ltr" and self.take(r"\s*(?:\||\\vert)"):
                return sign_tokens(["|(" if name == "left" or name.endswith("l") else ")|"], start)
            self.take(r"\s*\.")
            return []
        if name in _FRACTIONS:
            return self.group(self.group(self.argument()), "/", self.group(self.argument()))
        if name == "sqrt":
            degree = self.nested(lambda: self.until("]")) if self.take(r"\s*\[") else None
            radicand = self.group(self.argument())
            if degree is None:
                return self.group("√", radicand)
            return self.group(radicand, "**", self.group([Token("number", "1", start)], "/", self.group(degree)))
        if name in ("abs", "floor", "ceil"):
            return self.group([Token("word", name, start)], "(", self.argument(), ")")
        if name in _TEXTS and (words := self.take(r"\s*\{([^{}\\]*)\}")):
            if words[1].strip() == "e":
                return self.group([Token("word", "exp", start)], "(", [Token("number", "1", start)], ")")
            return [token._replace(start=start, letters=()) for token in scan(words[1].replace("$", " "))]
        if name == "mathbb" and (letter := self.take(r"\s*\{\s*([NZR])\s*\}|\s+([NZR])")):
            return sign_tokens([_SIGNS[letter[1] or letter[2]]], start)
        if name in _ACCENTS and len(accented := self.argument()) == 1 and accented[0].kind == "word":
            return [Token("word", f"{accented[0].text}_{_ACCENTS[name]}", start)]
        if (plain := _VARIANTS.get(name, name)) in GREEK or plain == "ell":
            self.spellings.append(Spelling("commands", plain, name, f"\\{name}"))
            return [Token("word", plain, start)]
        if is_function(name):
            return [Token("word", name, start)]
        return self.fail(f"\\{name} is not in the language of claims", start)

    def subscript(self) -> list[Token]:
        outer, self.notation = self.notation, "subscripts"
        tokens = self.script()
        self.notation = outer
        return tokens

    def decorated(self, tokens: list[Token], start: int) -> list[Token]:
        """A subscript, a prime or a star belongs to a variable's name."""
        if len(tokens) != 1 or tokens[0].kind != "word" or is_function(tokens[0].text):
            return tokens
        suffix = ""
        index: list[str] = []
        power: list[Token] = []
        while True:
            if self.take(_PRIME):
                suffix += "_prime"
            elif self.take(_STAR):
                suffix += "_star"
            elif word := self.take(r"_(?:max|min)\b"):
                suffix = word[0] + suffix
                index.append(word[0][1:])
            elif self.take(r"\s*_"):
                lowered = [token.text for token in self.subscript()]
                suffix = "_" + "".join(_IN_SUBSCRIPTS.get(text, text) for text in lowered) + suffix
                index.append("".join(lowered))
            elif not power and _POWER_THEN_SUBSCRIPT.match(self.text, self.at):
                power = self.piece("")
            else:
                break
        (token,) = tokens
        stem = token.letters[-1] if token.letters else token.text
        typed = self.text[start : self.at]
        font = "upright" if len(token.text) == 1 and re.match(r"\\(?!mathit)", typed) else ""
        self.spellings.append(Spelling(self.notation, stem + suffix, f"{font} {stem} {index}", typed))
        letters = (*token.letters[:-1], token.letters[-1] + suffix) if token.letters else ()
        return [token._replace(text=token.text + suffix, letters=() if token.text in KNOWN_NAMES else letters), *power]


def _has_loose_sum(tokens: Sequence[Token]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.text in BRACKETS) - (token.text in BRACKETS.values())
        if not depth and token.text in ("+", "-"):
            return True
    return False


def tokenised(text: str) -> Source:
    """The tokens of a text, whether it is LaTeX or not."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a claim or given has {len(text)} characters: the limit is {MAX_LENGTH}")
    worded = reworded(text)
    refuse_strange_letters(text)
    refuse_lookalikes(text, is_latex(text))
    scanner = _Scanner(worded)
    tokens = scanner.until("") if is_latex(text) else scan(worded)
    while tokens and tokens[-1].text in (".", ",", "quad"):  # the punctuation of the sentence around it
        tokens.pop()
    return Source(text, [*tokens, Token("end", "", len(text.rstrip()))], is_latex(text), scanner.spellings)
