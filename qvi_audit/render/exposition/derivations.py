"""A derivation as a proof in a paper: its idea, then sentences and chains.

The words are the author's, and the formulas are those that the kernel checked. What a line rests on is added wherever
the words are silent about it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qvi_audit.render.documents.blocks import Alignment, Block, Continuation, Indented
from qvi_audit.render.documents.prose import listed, sentence
from qvi_audit.render.exposition.citations import LINK, cite, renamed, visible, words_of
from qvi_audit.render.exposition.glossary import mentioned_in
from qvi_audit.render.exposition.passages import Narrator, Passage, conjuncts
from qvi_engine.statements.notation import Expr, to_term
from qvi_engine.tactics.record import (
    Calculation,
    Citation,
    Defined,
    Derivation,
    EarlierLine,
    Line,
    Remark,
    Shown,
    Source,
    Supposed,
)

_EARLIER = re.compile(r"\[\[#(\d+)\]\]")
_HYPOTHESIS = re.compile(r"(\w+ )?\[\[#given-(\d+)\]\]")
_UNPUNCTUATED = re.compile(r"\b[Bb]y \[\[[^\]]+\]\]$")  # a formula follows, and would seem to be part of it
_BEFORE_A_CLAUSE = re.compile("(as|since|because|that|if|when|hypothesis|assumption|condition|bound) ", re.IGNORECASE)
_NUMERALS = (("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def shown_in(derivation: Derivation) -> list[Expr]:
    """Every expression that its proof prints."""
    values = [value for citation in visible(derivation) for value in renamed(citation).values()]
    written = [*(formula for line in derivation.lines for formula in formulas_of(line)), *values]
    letters = {line.name.latex for line in derivation.lines if isinstance(line, Defined)}
    mentioned = (name for words in words_of(derivation) for name in mentioned_in(words))
    return [
        *written,
        *derivation.hypotheses,
        *(name for name in mentioned if getattr(name, "latex", "") not in letters),
    ]


def formulas_of(line: Line) -> list[Expr]:
    match line:
        case Calculation():
            return [link.formula for link in line.links]
        case Defined():
            return [line.name]
        case Remark():
            return []
    return [line.formula]


@dataclass(frozen=True)
class _Told:
    """A line whose words cite in full, and whatever else it rests on."""

    index: int
    line: Line
    besides: str
    expressions: list[Expr]


class Retelling:
    def __init__(self, derivation: Derivation, narrator: Narrator) -> None:
        self._derivation, self._narrator = derivation, narrator
        self._unmentioned = visible(derivation)
        self._lately: set[str] = set()  # what the sentence at hand has cited
        self._sentences: list[list[_Told]] = []
        for index, line in enumerate(derivation.lines):
            self._take(index, line)
        self._closing = self._closing_words()
        cited = _EARLIER.findall(" ".join([self._closing, *self._all_words()]))
        self._numbers = {index: f"({_roman(n)})" for n, index in enumerate(sorted(set(map(int, cited))), start=1)}

    @property
    def lines(self) -> list[Line]:
        """With their citations in full."""
        return [told.line for sentence in self._sentences for told in sentence]

    # What each line cites

    def _take(self, index: int, line: Line) -> None:
        if self._sentences and line.text == "Let" and isinstance(self._sentences[-1][-1].line, Defined):
            line = replace(line, text="and")
        if not (self._sentences and _continues(line.text) and not _ends(self._sentences[-1][-1].line)):
            self._sentences.append([])
            self._lately = set()
        at_hand = {told.index for sentence in self._sentences[-2:] for told in sentence}
        links = line.links if isinstance(line, Calculation) else ()
        sources = [*line.sources, *(source for link in links for source in link.sources)]
        text = self._in_full(_UNPUNCTUATED.sub(r"\g<0>,", line.text), sources, is_reason=False)
        silent = [source for source in line.sources if not _is_line_among(source, at_hand)]
        if isinstance(line, Remark):  # it sums up, and need not repeat a lemma
            silent = [source for source in silent if not isinstance(source, Citation) or source in self._unmentioned]
        besides = self._besides(line.text, [source for source in silent if self._spelled(source) not in self._lately])
        self._lately.update(map(self._spelled, line.sources))
        if isinstance(line, Calculation):
            reasons = [self._reason(link.text, link.sources, line.text) for link in links]
            line = replace(line, links=tuple(replace(k, text=r) for k, r in zip(links, reasons, strict=True)))
        values = [value for source in sources if isinstance(source, Citation) for value in renamed(source).values()]
        self._sentences[-1].append(_Told(index, replace(line, text=text), besides, [*formulas_of(line), *values]))

    def _reason(self, words: str, sources: Sequence[Source], opening: str) -> str:
        besides = self._besides(f"{opening} {words}", sources)
        words = self._in_full(words, sources, is_reason=not besides)
        return words if not besides else f"{words}, using {besides}" if words else f"by {besides}"

    def _spelled(self, source: Source) -> str:
        return cite([source], self._narrator, bracketed=False) if isinstance(source, Citation) else str(source)

    def _in_full(self, words: str, sources: Sequence[Source], is_reason: bool) -> str:
        """With the values of each lemma's variables. Words may also announce the one use of a lemma."""

        def cited(link: re.Match[str]) -> str:
            uses = [source for source in sources if isinstance(source, Citation) and source.lemma.id == link[1]]
            every = [source for source in self._derivation.citations if source.lemma.id == link[1]]
            if not uses and len(set(map(self._spelled, every))) == 1:
                uses = every
            ends = is_reason and link.end() == len(words) and link.start() == words.index("[[")
            self._lately.update(map(self._spelled, uses))
            return self._cite(uses, bracketed=not ends) if uses else link[0]

        return LINK.sub(cited, words)

    def _besides(self, words: str, sources: Sequence[Source]) -> str:
        """The lines and lemmas among the sources on which the words are silent. A supposition goes without saying."""
        silent = [source for source in dict.fromkeys(sources) if str(source) not in words]
        earlier = sorted(source.index for source in silent if isinstance(source, EarlierLine))
        named = [
            str(EarlierLine(index)) for index in earlier if not isinstance(self._derivation.lines[index], Supposed)
        ]
        lemmas: dict[str, list[Citation]] = {}
        for source in silent:
            if isinstance(source, Citation):
                lemmas.setdefault(source.lemma.id, []).append(source)
        named += [self._cite(uses, bracketed=len(lemmas) > 1) for uses in lemmas.values()]
        return listed(named) if named else ""

    def _cite(self, citations: list[Citation], bracketed: bool) -> str:
        told = set(map(self._spelled, citations))
        self._unmentioned = [
            other
            for other in self._unmentioned
            if other.lemma is not citations[0].lemma or self._spelled(other) not in told
        ]
        return cite(citations, self._narrator, bracketed)

    def _closing_words(self) -> str:
        lines, sources = self._derivation.lines, self._derivation.closing
        formulas = [line.formula for line in lines if isinstance(line, Shown | Calculation) and not line.depth]
        reached = set(map(to_term, conjuncts(formulas)))
        last = {told.index for sentence in self._sentences[-1:] for told in sentence}
        if all(to_term(part) in reached for part in conjuncts(self._derivation.statement.then)):
            words = ""
        elif all(_is_line_among(source, last) for source in sources):
            words = "The claim follows." if lines and not isinstance(lines[-1], Remark) else ""
        else:
            grounds = self._besides("", sources)
            words = f"The claim follows from {grounds}." if grounds else ""
        forgotten = self._besides("", [cited for cited in self._unmentioned if not cited.lemma.routine])
        if forgotten:
            words += f" The steps also use {forgotten}." if lines else f" This uses {forgotten}."
        return words or ("" if lines or self._derivation.idea else "This is elementary, from the definitions.")

    def _all_words(self) -> Iterator[str]:
        for sentence_told in self._sentences:
            for told in sentence_told:
                yield from (told.line.text, told.besides)
                yield from (link.text for link in told.line.links) if isinstance(told.line, Calculation) else ()

    # Writing

    def resolved(self, words: str) -> str:
        """With equation numbers and hypotheses in the places of their marks."""
        return _HYPOTHESIS.sub(self._hypothesis, _EARLIER.sub(lambda mark: self._numbers[int(mark[1])], words))

    def _hypothesis(self, mark: re.Match[str]) -> str:
        before, hypothesis = mark[1] or "", self._derivation.hypotheses[int(mark[2])]
        written = self._narrator.inline(hypothesis)
        if self._narrator.formula(hypothesis).has_words and not _BEFORE_A_CLAUSE.match(before):
            return f"{before}{'the' if mark.start() or before else 'The'} hypothesis that {written}"
        return before + written

    def write(self, passage: Passage) -> None:
        passage.say(sentence(self._derivation.idea))
        passages, depths = [passage], [-1]  # one more of each for each supposition in force
        for told in self._sentences:
            while depths[-1] >= told[0].line.depth:
                depths.pop()
                body = passages.pop().blocks()
                passages[-1].add(Indented(body))
            supposed = [one.line.depth for one in told if isinstance(one.line, Supposed)]
            if supposed and self._is_in_force_after(told[-1].index, min(supposed)):
                passages.append(Passage())
                depths.append(min(supposed))
            self._write_sentence(passages[-1], told)
        closing = self.resolved(self._closing)
        while len(passages) > 1:  # a supposition that lasts to the end needs no margin
            body = passages.pop().blocks()
            passages[-1].add(*([Indented(body)] if closing else body))
        values = [value for cited in visible(self._derivation) for value in renamed(cited).values()]
        self._narrator.introduce(passage, self._narrator.newcomers(values))
        passage.say(closing)

    def _is_in_force_after(self, index: int, depth: int) -> bool:
        return any(line.depth > depth for line in self._derivation.lines[index + 1 : index + 2])

    def _write_sentence(self, passage: Passage, sentence_told: list[_Told]) -> None:
        narrator = self._narrator
        defined = [told.line.name for told in sentence_told if isinstance(told.line, Defined)]
        own = {narrator.glossary.sign(name) for name in defined}
        new = [sign for sign in narrator.newcomers(e for t in sentence_told for e in t.expressions) if sign not in own]
        if isinstance(sentence_told[0].line, Supposed):  # its own words say what it takes
            new = [sign for sign in new if not sign.is_generic]
        later = [sign for sign in new if own.intersection(narrator.glossary.ingredients(sign))]
        narrator.introduce(passage, [sign for sign in new if sign not in later])
        for told, following in zip(sentence_told, [*sentence_told[1:], None], strict=True):
            self._write_line(passage, told, "." if following is None else _joint(following.line.text, told))
        narrator.introduce(passage, later)

    def _write_line(self, passage: Passage, told: _Told, ending: str) -> None:
        line, number = told.line, self._numbers.get(told.index, "")
        besides = self.resolved(told.besides)
        before = self._derivation.lines[told.index - 1] if told.index else None
        passage.say(self.resolved(line.text) or _opening(before))
        if isinstance(line, Remark):
            passage.say(besides and f"This uses {besides}.")
        elif isinstance(line, Calculation):
            passage.add(self._alignment(line, ending, number))
        elif besides:
            passage.show(self._narrator.parts([self.formula(line)]), ",", number)
            passage.say(f"using {besides}{ending}")
        else:
            passage.show(self._narrator.parts([self.formula(line)]), ending, number)

    def formula(self, line: Shown | Supposed | Defined) -> Expr:
        if not isinstance(line, Defined):
            return line.formula
        sign = self._narrator.glossary.sign(line.name)
        return line.name if sign is None else replace(sign, expansion=line.name.definition).equation()

    def _alignment(self, line: Calculation, ending: str, number: str) -> Block:
        setter = self._narrator.setter
        rows = [Continuation(setter.continuation(link.formula), self.resolved(link.text)) for link in line.links]
        return Alignment(setter.formula(line.links[0].formula.lhs), rows, ending, number)


def _continues(words: str) -> bool:
    return words[:1].islower() or words.startswith((",", ";", ":"))


def _ends(line: Line) -> bool:
    return isinstance(line, Remark) and line.text.endswith(".")


def _joint(following: str, told: _Told) -> str:
    """The punctuation before the rest of a sentence."""
    plain_and = re.fullmatch(r"(and|or)( that| the( \w+){1,2})?|such that|for .*", following) and not told.besides
    return "" if plain_and or not following[0].isalpha() else ","


def _opening(before: Line | None) -> str:
    """For a chain to which the author gives no words."""
    if isinstance(before, Remark) and not _ends(before):
        return ""
    return "Then" if isinstance(before, Defined | Supposed) else "We have"


def _is_line_among(source: Source, indices: set[int]) -> bool:
    """Or it is a hypothesis, which is always at hand."""
    return source.index in indices if isinstance(source, EarlierLine) else not isinstance(source, Citation)


def _roman(number: int) -> str:
    """Such numbers hold within one proof, and cannot be taken for the paper's."""
    return next((letters + _roman(number - value) for letters, value in _NUMERALS if number >= value), "")
