"""Which words of a problem are variables, products of variables or functions, and what stays in doubt.

A word is judged by all the texts of the problem: `ab` is a product where `a` and `b` also stand alone.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from numeric.inputs import InputError
from qvi_engine.kernel.terms import Term, var
from qvi_engine.provers.inequalities.reading.tokens import CLOSE, LETTER, OPEN, Source, Token, refuse, sign_tokens
from qvi_engine.provers.inequalities.reading.vocabulary import (
    FUNCTIONS,
    KEYWORDS,
    KNOWN_NAMES,
    OTHER_FUNCTIONS,
    is_function,
    spelled_out,
)

_LOG_WITH_BASE = re.compile(rf"log_([0-9]+|{LETTER})({LETTER}?)")
_JOINED_FUNCTION = re.compile(rf"({LETTER}{{0,2}})(log|ln|sqrt|exp)({LETTER}?|[0-9]+)")
_FUNCTION_IN_WORD = re.compile(rf"{LETTER}{{0,2}}(?:log|ln|sqrt|exp)([0-9]*)({LETTER}+)")
_DERIVATIVE = re.compile(f"{OPEN} {OPEN} d [^/]*/ {OPEN} d$")  # the tokens of a fraction, up to its lower d
_INCREMENTS = ("Delta", "delta", "d")


class Doubt(NamedTuple):
    """A place where the input can be read in a second way."""

    question: str  # the two ways, and how to say which is meant
    is_special_case: bool  # whether a proof under the first reading covers the second


class Reading:
    """What the texts of one problem share. The doubts in `otherwise` are read in their second way."""

    def __init__(self, sources: Sequence[Source], otherwise: Collection[Doubt] = ()) -> None:
        self.otherwise = otherwise
        self.variables: dict[str, Term] = {}  # by their Latin spelling
        self.doubts: dict[Doubt, None] = {}
        self.notes: dict[str, None] = {}
        pairs = [pair for source in sources for pair in pairwise(source.tokens) if pair[0].kind == "word"]
        self._words = {word.text: word for word, _ in pairs if not _is_reserved(word.text)}
        self._unraised = {word.text for word, after in pairs if after.text != "**"}
        givens = [source.tokens for source in sources[1:] if len(source.tokens) > 2]
        self._defined = {tokens[0].text for tokens in givens if tokens[1].text == "==" and tokens[2].kind != "number"}
        self._raised = {word.text for word, after in pairs if after.text == "**"}
        self._alone = {spelled_out(text) for text, word in self._words.items() if _is_one_name(word)}
        for source in sources:
            words = (word for word in source.tokens if word.kind == "word" and not _is_reserved(word.text))
            products = [word for word in words if _is_typeset_product(word, source)]
            self._alone |= {spelled_out(letter) for word in products for letter in word.letters}
        self.sources = [source._replace(tokens=self._resolved(source)) for source in sources]
        self._numbers = {spelled_out(name) for source in self.sources for name in _plain_uses(source.tokens)}
        _refuse_increments(self.sources)

    def variable(self, name: str) -> Term:
        key = spelled_out(name)
        if key == "eps" and "epsilon" in self._alone:
            question = "eps and epsilon may be one variable or two. Spell it one way, or rename one"
            key = "epsilon" if self.takes_second_way(Doubt(question, True)) else key
        return self.variables.setdefault(key, var(name))

    def takes_second_way(self, doubt: Doubt) -> bool:
        self.doubts[doubt] = None
        return doubt in self.otherwise

    def allow_only_a_proof(self, question: str) -> None:
        """For a second reading that cannot be stated, but that a proof under the first one covers."""
        if self.takes_second_way(Doubt(question, True)):
            raise InputError(f"the input is ambiguous, and the verdict may depend on it: {question}")

    def note(self, text: str) -> None:
        self.notes[text] = None

    def is_surely_a_number(self, name: str) -> bool:
        """Whether it also occurs where a function or a word of prose could not."""
        return spelled_out(name) in self._numbers

    def _resolved(self, source: Source) -> list[Token]:
        tokens: list[Token] = []
        for place, token in enumerate(source.tokens):
            if token.kind == "word":
                first, *rest = self._meaning(token, source, place)
                tokens += [first._replace(spaced=token.spaced), *rest]
            else:
                tokens.append(token)
        return tokens

    def _meaning(self, word: Token, source: Source, place: int) -> list[Token]:
        text, at = word.text, word.start
        after = source.tokens[place + 1]

        def operands(pieces: Iterable[str]) -> list[Token]:
            return [Token("number" if piece.isdigit() else "name", piece, at) for piece in pieces if piece]

        if text in FUNCTIONS or (is_function(text) and after.text in ("(", "[", "{")):
            return [Token("function", text.lower(), at)]
        if text.lower() in KEYWORDS and (text.islower() or place == 0):
            return [Token("sign", "=>" if text == "implies" else text.lower(), at)]
        if text == "oo" or text.lower() in ("inf", "infty", "infinity"):
            return sign_tokens("∞", at)
        if text in OTHER_FUNCTIONS or (text[:-1] in OTHER_FUNCTIONS and self._stand_alone(text[-1])):
            refuse(f"unknown function {text}; known: {', '.join(FUNCTIONS)}", source.text, at)
        if text in ("nan", "NaN") or not text.isidentifier():
            refuse(f"{text} is not a real number or a variable", source.text, at)
        if based := _LOG_WITH_BASE.fullmatch(text):
            base = [*sign_tokens(["_", OPEN], at), *operands([based[1]]), *sign_tokens([CLOSE], at)]
            if after.text in ("(", "[", "{", "**") or after.kind in ("word", "number") or based[2]:
                return [Token("function", "log", at), *base, *operands([based[2]])]
        if joined := _JOINED_FUNCTION.fullmatch(text):
            factors, function, argument = joined.groups()
            if self._stand_alone([*factors, *filter(str.isalpha, argument)]):
                return [*operands(factors), Token("function", function, at), *operands([argument])]
        if (inside := _FUNCTION_IN_WORD.fullmatch(text)) and (inside[1] or self._stand_alone(inside[2])):
            refuse(f"{text} may hold a function: put its argument in round brackets, or rename it", source.text, at)
        return operands(word.letters if self._is_product(word, source) else [text])

    def _stand_alone(self, letters: Iterable[str]) -> bool:
        return all(spelled_out(letter) in self._alone for letter in letters)

    def _is_product(self, word: Token, source: Source) -> bool:
        if not word.letters:
            return False
        product = "*".join(word.letters)
        if _is_typeset_product(word, source):
            return True
        if self._stand_alone(word.letters) and not _is_one_name(word):
            self.note(f"{word.text} is read as {product}.")
            return True
        if not self._may_be_product(word):
            return False
        self.note(f"{word.text} is read as one variable.")
        question = f"{word.text} may be one variable or a product. Write {product}, or a name such as {word.text}_"
        return self.takes_second_way(Doubt(question, word.text not in self._raised))

    def _may_be_product(self, word: Token) -> bool:
        if _is_one_name(word):
            return self._stand_alone(word.letters)
        if word.text in self._defined:
            return False
        others = [other for other in self._words.values() if other.text != word.text and not _is_one_name(other)]
        elsewhere = self._alone | {letter for other in others if len(other.letters) <= 3 for letter in other.letters}
        shared = sum(spelled_out(letter) in elsewhere for letter in word.letters)
        if len(word.letters) > 3:
            return shared >= len(word.letters) - 1
        return shared > 0 or word.text not in self._unraised or len(set(word.letters)) < len(word.letters)


def _refuse_increments(sources: Sequence[Source]) -> None:
    """Δ, δ or d is a factor of the name after it only if it also occurs with none, and not as in d/dx."""
    pairs = [(*pair, source) for source in sources for pair in pairwise(source.tokens) if pair[0].kind == "name"]
    numbers = {spelled_out(name.text) for name, after, _ in pairs if after.kind != "name"}
    for name, after, source in pairs:
        if after.kind != "name" or spelled_out(name.text) not in (_INCREMENTS if source.is_latex else ("Delta",)):
            continue
        earlier = " ".join(token.text for token in source.tokens[: source.tokens.index(name) + 1])
        if spelled_out(name.text) not in numbers or _DERIVATIVE.search(earlier):
            problem = f"{name.text} {after.text} may be an increment: give it one name, or write * for a product"
            refuse(problem, source.text, name.start)


def _plain_uses(tokens: Sequence[Token]) -> Iterator[str]:
    """The names that, with any power, have no bracket after them. A longer word must have no operand beside it."""
    for place, name in enumerate(tokens):
        if name.kind != "name":
            continue
        later = tokens[place + 1 :]
        if later[0].text == "**":
            is_group = later[1].text == OPEN
            ends = (
                index
                for index, token in enumerate(later)
                if (token.text == CLOSE if is_group else token.kind != "sign")
            )
            later = later[next(ends) + 1 :] or later[-1:]
        before = tokens[place - 1]
        has_neighbour = later[0].kind not in ("sign", "end") or (name.spaced and before.kind not in ("sign", "end"))
        if later[0].text not in ("(", "[") and not (has_neighbour and may_be_prose(name.text)):
            yield name.text


def may_be_prose(name: str) -> bool:
    return len(name) > 1 and name.isalpha() and name.isascii() and name not in KNOWN_NAMES


def _is_reserved(text: str) -> bool:
    return is_function(text) or text in KEYWORDS


def _is_one_name(word: Token) -> bool:
    return not word.letters or re.split("[_0-9]", word.text)[0] in KNOWN_NAMES


def _is_typeset_product(word: Token, source: Source) -> bool:
    """Letters side by side in LaTeX, or with a Greek one among them, unless they look like a word or an increment."""
    if _is_one_name(word) or re.search("[a-z]{3}|ln", word.text):
        return False
    has_greek = any(spelled_out(letter) != letter for letter in word.letters[word.text[0] in "δΔ" :])
    return source.is_latex or has_greek
