"""Running text with formulas in it, which introduces each symbol before its first use."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby

import sympy

from qvi_audit.render.documents.blocks import Block, Display, Paragraph
from qvi_audit.render.documents.prose import listed
from qvi_audit.render.exposition.glossary import Glossary, Sign, look, variables_behind, walk
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.mdp import x, z
from qvi_engine.statements.notation import Expr, Name, as_written
from qvi_engine.statements.operators import all_of, for_all, for_some
from qvi_engine.typeset import Formula, Typesetter, closed_in_print

INLINE = 13  # ems of mathematics; a wider formula is displayed


class Passage:
    """Words gather into a paragraph, until a display or another block comes."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._words = ""

    def say(self, prose: str) -> None:
        self._words += prose if prose.startswith((",", ";", ":", ".")) else f" {prose}"

    def show(self, formulas: Sequence[Formula], ending: str, number: str = "", displayed: bool = False) -> None:
        if displayed or number or not all(map(is_listable, formulas)) or len(formulas) > 2:
            self.add(Display(formulas, ending, number))
        else:
            self.say(listed(map(inline, formulas)) + ending)

    def add(self, *blocks: Block) -> None:
        if self._words.strip():
            self._blocks.append(Paragraph(" ".join(self._words.split())))
        self._words = ""
        self._blocks += blocks

    def blocks(self) -> list[Block]:
        self.add()
        return self._blocks


def inline(formula: Formula) -> str:
    return f"${formula.source}$"


def is_short(formula: Formula) -> bool:
    return formula.symbolic_width <= INLINE


def is_listable(formula: Formula) -> bool:
    """In a sentence, the reach of a quantifier or of an "or" would be unclear."""
    return is_short(formula) and not formula.is_compound


def conjuncts(formulas: Iterable[Expr]) -> Iterator[Expr]:
    for formula in formulas:
        yield from conjuncts(formula.args) if formula.func is all_of and formula.args else [formula]


def _is_plain_number(part: Expr, glossary: Glossary) -> bool:
    is_variable = isinstance(part, Name) and part.variable is not None
    return is_variable and part.variable.type == REAL and glossary.sign(part) is None


class Narrator:
    """Sets the formulas of one result, in which no two symbols print alike, and knows which it has introduced."""

    def __init__(self, glossary: Glossary, written: Sequence[Expr], taken: Container[str] = ()) -> None:
        """`taken` has the looks to which the text before has given a meaning."""
        self.glossary = glossary
        signs = glossary.needed(written)
        own = [part for sign in signs if sign not in glossary.shared for part in (sign.use, sign.expansion)]
        self.setter = Typesetter([*variables_behind(written), *written, *own], bold_pi=glossary.has_policy_pi)
        self._quantified = {part.args[0] for part in walk([*written, *own]) if part.func in (for_all, for_some)}
        self._introduced: set[Sign] = set()
        plain = (part for part in walk([*written, *own]) if _is_plain_number(part, glossary))
        self._reclaimed = {name: Sign(name, "any real number", "", None) for name in plain if look(name) in taken}

    def formula(self, expression: Expr) -> Formula:
        return self.setter.formula(expression)

    def inline(self, expression: Expr) -> str:
        return inline(self.formula(expression))

    def parts(self, formulas: Iterable[Expr]) -> list[Formula]:
        """Each conjunct once. A lower and then an upper bound on one thing become a range."""
        parts = list(dict.fromkeys(conjuncts(formulas)))
        written: list[Formula] = []
        for before, part in zip([sympy.true, *parts], parts, strict=False):
            bounds = isinstance(before, sympy.Gt | sympy.Ge) and isinstance(part, sympy.Lt | sympy.Le)
            if bounds and before.lhs == part.lhs:
                with as_written():
                    written[-1] = self.setter.chained(before.reversed, part)
            else:
                written.append(self.formula(part))
        return written

    def asserted(self, formulas: Iterable[Expr]) -> list[Formula]:
        """Hypotheses or conclusions, which are meant at every pair and state."""
        return self.parts(map(closed_in_print, formulas))

    def newcomers(self, expressions: Iterable[Expr]) -> list[Sign]:
        """This result's own signs that they need. From now on, these count as introduced."""
        written = list(expressions)
        signs = [sign for sign in self.glossary.needed(written) if self._is_own(sign)]
        parts = walk([*written, *(sign.expansion for sign in signs)]) if self._reclaimed else ()
        letters = dict.fromkeys(self._reclaimed[part] for part in parts if part in self._reclaimed)
        new = [sign for sign in (*letters, *signs) if sign not in self._introduced]
        self._introduced.update(new)
        return new

    def _is_own(self, sign: Sign) -> bool:
        """So is a shared one that has had to take another look here."""
        marked = sign.use.is_Symbol and self.setter(sign.use) != Typesetter([])(sign.use)
        return marked or sign not in self.glossary.shared

    def introduce(self, passage: Passage, signs: Sequence[Sign]) -> None:
        """In sentences that start with "Let"."""
        for defined, group in groupby(signs, key=lambda sign: sign.expansion is not None):
            if defined:
                self._define(passage, list(group))
            else:
                self._declare(passage, list(group))

    def _declare(self, passage: Passage, signs: list[Sign]) -> None:
        """A variable that is quantified cannot be fixed by a "Let"."""
        bound = [sign for sign in signs if sign.use in self._quantified]
        if fixed := [sign for sign in signs if sign not in bound]:
            passage.say(f"Let {listed(self.clauses(fixed, 'be'))}.")
        if bound:
            passage.say(f"Below, {listed(self.clauses(bound, 'is'))}.")

    def clauses(self, signs: Sequence[Sign], verb: str) -> list[str]:
        """A clause such as "f is a function" for each sign, or for several that mean the same."""
        alike: dict[str, list[str]] = {}
        for sign in signs:
            alike.setdefault(sign.words(self.setter), []).append(self.inline(sign.use))
        each = "each be" if verb == "be" else "are each"
        return [f"{listed(uses)} {verb if len(uses) == 1 else each} {words}" for words, uses in alike.items()]

    def _define(self, passage: Passage, signs: list[Sign]) -> None:
        for explained, group in groupby(signs, key=lambda sign: bool(sign.means or sign.is_condition)):
            if explained:
                for sign in group:
                    self.spell_out(passage, sign)
            else:
                passage.say("Let")
                passage.show([self.formula(sign.equation()) for sign in group], ".")

    def spell_out(self, passage: Passage, sign: Sign) -> None:
        """One definition, as a sentence."""
        use, words = self.formula(sign.use), sign.words(self.setter)
        if sign.is_condition:
            if closed_in_print(sign.expansion) != sign.expansion and not {x, z}.intersection(sign.use.args):
                passage.say("The following is about one pair or state at a time.")
            opening = f"We say that {inline(use)} if" if use.has_words else f"Write {inline(use)} for"
            passage.say(f"Write {inline(use)} for {words}:" if words and not use.has_words else opening)
            passage.show(self.parts([sign.expansion]), ".")
            passage.say(f"This is {words}." if words and use.has_words else "")
            return
        equation = self.formula(sign.equation())
        if words and is_short(equation):
            passage.say(f"Let {inline(equation)} be {words}.")
        else:
            passage.say(f"Let {inline(use)} be {words}:" if words else "Let")
            passage.show([equation], ".")
