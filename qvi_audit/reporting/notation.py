"""The page's notation: an entry for each symbol that results share, and the links that lead to those."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf

from qvi_audit.render.documents.blocks import Aside, Assertion, Block, Entry
from qvi_audit.render.exposition.glossary import Glossary, Sign, rank, walk
from qvi_audit.render.exposition.passages import Narrator, Passage
from qvi_engine.statements.notation import Expr, as_written


class Notation:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        shared = [sign for sign in glossary.needed(sign.use for sign in glossary.signs) if sign in glossary.shared]
        shared.sort(key=lambda sign: rank(sign.use) if sign.is_variable and sign.is_standard else inf)
        self._anchors = {sign: f"symbol-{place}" for place, sign in enumerate(shared, start=1)}
        self._labels = {sign: sign.title or Narrator(glossary, [sign.use]).inline(sign.use) for sign in shared}
        self._looks = Counter(sign.look for sign in shared)

    def entries(self) -> Iterator[Entry]:
        for sign, anchor in self._anchors.items():
            told = self._introduced([sign])
            body = [Assertion("Definition", "", sign.title, told)] if sign.title else told
            yield Entry(anchor, "symbol", [*body, *self.links([sign.expansion], besides=[sign.use])])

    def links(self, formulas: Sequence[Expr], besides: Sequence[Expr] = ()) -> list[Block]:
        links = [f"[[{self._anchors[sign]}|{self._labels[sign]}]]" for sign in self._shown(formulas, besides)]
        return [Aside(f"Symbols: {', '.join(links)}.")] if links else []

    def spelled_out(self, statement: Sequence[Expr]) -> list[Block]:
        """The symbols of a statement that are neither the paper's nor have a definition with a title."""
        shown = self._shown(statement, besides=())
        return self._introduced(
            [sign for sign in self._anchors if sign in shown and not (sign.is_standard or sign.title)]
        )

    def reminders(self, formulas: Sequence[Expr], besides: Sequence[Expr]) -> list[Block]:
        """What is meant here by each symbol that has another meaning elsewhere."""
        shown = self._shown(formulas, besides)
        return self._introduced([sign for sign in shown if self._looks[sign.look] > 1 and not sign.is_standard])

    def _shown(self, formulas: Sequence[Expr], besides: Sequence[Expr]) -> list[Sign]:
        known = set(self._shared_in(besides))
        return [sign for sign in dict.fromkeys(self._shared_in(formulas)) if sign not in known]

    def _shared_in(self, formulas: Sequence[Expr]) -> Iterator[Sign]:
        """An abbreviation of one result's own is spelled out there, so the symbols in it are shown too."""
        for sign in dict.fromkeys(map(self._glossary.sign, walk(formulas))):
            if sign in self._anchors:
                yield sign
            elif sign is not None:
                yield from self._shared_in([sign.expansion])

    def _introduced(self, signs: Sequence[Sign]) -> list[Block]:
        passage = Passage()
        with as_written():
            written = [part for sign in signs for part in (sign.use, sign.expansion)]
            Narrator(self._glossary, written).introduce(passage, signs)
        return passage.blocks()
