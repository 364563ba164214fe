"""Spellings that must not share a variable, and variables that may be one symbol."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from numeric.inputs import InputError
from qvi_engine.provers.inequalities.reading.tokens import Source, Spelling

_MARK = re.compile(r"_(?:hat|bar|tilde|check|under|cal|prime|star)(?![^_])")
_RUNNING_INDEX = re.compile(r"_[0-9]*[ijklmnt]{1,2}(?:(?:plus|minus)[0-9]+)?(?![^_])")
_LOOKALIKES = "Alpha Beta Epsilon Zeta Eta Iota Kappa Mu Nu Omicron Rho Tau Chi omicron"
_USUAL = dict(zip(_LOOKALIKES.split(), "ABEZHIKMNOPTXo", strict=True)) | {"eps": "epsilon", "lam": "lambda"}
_USUAL |= dict(zip("аеорсухАВЕКМНОРСТХ", "aeopcyxABEKMHOPCTX", strict=True))  # Cyrillic
_SHORT_OR_LOOKALIKE = re.compile(rf"^(?:{'|'.join(_USUAL)})(?![a-z])")


def refuse_clashes(sources: Sequence[Source]) -> None:
    """Different symbols, such as x^* and x_*, may not get the same name."""
    seen: dict[tuple[str, str], Spelling] = {}
    for source in sources:
        for spelling in (*source.spellings, *_greek_letters(source.text)):
            first = seen.setdefault((spelling.notation, spelling.name), spelling)
            if first.shape != spelling.shape:
                raise InputError(
                    f"{first.typed} and {spelling.typed} may be one variable or two: spell it one way, or rename one"
                )


def _greek_letters(text: str) -> Iterator[Spelling]:
    for letter in text:
        plain = unicodedata.normalize("NFKC", letter)
        if plain in "εθκπρφ":
            yield Spelling("Unicode", plain, "variant" if "SYMBOL" in unicodedata.name(letter) else "plain", letter)


def possible_twins(names: Collection[str]) -> Iterator[tuple[str, str]]:
    """The pairs of a problem's variables that may be one: x_1 and x1, x_{t+1} and x_{1+t}, or x_n and x_m beside n."""
    for first, second in combinations(names, 2):
        if _may_be_one(_usual_spelling(first), _usual_spelling(second), names):
            yield first, second


def possible_instances(given: Collection[str], names: Collection[str]) -> Iterator[tuple[str, str]]:
    """The pairs such as x_i and x_1, where what is given of the first may be meant for the second too."""
    for general in sorted(filter(_RUNNING_INDEX.search, given)):
        for other in names:
            same_family = other.startswith(general.partition("_")[0] + "_") and "_" in _MARK.sub("", other)
            if other != general and same_family and _MARK.findall(other) == _MARK.findall(general):
                yield general, other


def _usual_spelling(name: str) -> str:
    return _SHORT_OR_LOOKALIKE.sub(lambda match: _USUAL[match[0]], name)


def _may_be_one(first: str, second: str, names: Collection[str]) -> bool:
    stem, _, index = first.partition("_")
    other_stem, _, other_index = second.partition("_")
    if stem == other_stem and any("_" in name and (name in index) != (name in other_index) for name in names):
        return True  # a variable such as n_1 is in one index
    if sorted(_MARK.findall(first)) != sorted(_MARK.findall(second)):
        return False
    parts, other_parts = _MARK.sub("", first).split("_"), _MARK.sub("", second).split("_")
    if "".join(parts) == "".join(other_parts):
        return True
    if stem != other_stem or len(parts) != len(other_parts):
        return False
    return all(_may_be_equal(*indices, names) for indices in zip(parts[1:], other_parts[1:], strict=True))


def _may_be_equal(index: str, other: str, names: Collection[str]) -> bool:
    """Whether two indices are the same sum, or differ by something that the givens can make 0."""
    if {index, other} & {"max", "min"}:
        return index == other
    difference = _summands(index)
    difference.subtract(_summands(other))
    left = [letters for letters, coefficient in difference.items() if coefficient]
    return not left or any(set(name) <= set(letters) for name in names for letters in left)


def _summands(index: str) -> Counter[str]:
    """The coefficient of each product of letters in an index such as 2tplus1."""
    summands: Counter[str] = Counter()
    for summand in re.split("plus|(?=minus)", index):
        factors = summand.removeprefix("minus").replace("star", " ")
        coefficient = -1 if summand.startswith("minus") else 1
        for digits in re.findall("[0-9]{1,9}", factors):
            coefficient *= int(digits)
        if factors:
            summands["".join(sorted(filter(str.isalpha, factors)))] += coefficient
    return summands
