"""The audit's results, written out once for both the note and the page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.resources import files

from qvi_audit.render.documents.blocks import Block, Entry, Figure
from qvi_audit.render.exposition.accounts import Account
from qvi_audit.render.exposition.articles import Article, with_foundations
from qvi_audit.reporting.plots import Plot
from qvi_audit.verdicts.constant_table import Constant
from qvi_audit.verdicts.verdict import Verdict

ASSETS = files(__package__) / "assets"


class Contents:
    def __init__(self, verdicts: Iterable[Verdict], constants: Sequence[Constant]) -> None:
        self.verdicts = {verdict.id: verdict for verdict in verdicts}
        self.constants = constants
        self.sections = list(dict.fromkeys(verdict.claim.section for verdict in self.verdicts.values()))

        claims = [Account(verdict).general for section in self.sections for verdict in self.chosen(section=section)]
        self.results = {result.id: replace(result, notes=()) for result in with_foundations(claims)}  # and the facts
        self.article = Article(list(self.results.values()), complete=True)
        self.notation = self.article.notation()
        self.definitions: dict[str, list[Block]] = {}  # those that each result is the first to need
        self.entries: dict[str, Entry] = {}
        for result in self.results.values():
            *self.definitions[result.id], entry = self.article.entry(result)
            self.entries |= {result.id: entry} if isinstance(entry, Entry) else {}

    def chosen(self, **fields: object) -> list[Verdict]:
        """The verdicts whose claims have these values, such as `kind="printed"`."""
        return [
            verdict
            for verdict in self.verdicts.values()
            if all(getattr(verdict.claim, name) == value for name, value in fields.items())
        ]

    @property
    def theorems(self) -> list[Verdict]:
        return [verdict for verdict in self.chosen(kind="printed", main=True) if verdict.id.startswith("theorem")]

    @property
    def errata(self) -> list[Verdict]:
        return [verdict for verdict in self.chosen(kind="printed") if verdict.statement == "refuted"]

    def axioms_of(self, identifier: str) -> list[str]:
        derivation = self.results[identifier].derivation
        return sorted(derivation.theorem.axioms) if derivation else self.verdicts[identifier].axioms


def figures_on(subject: str, plots: Iterable[Plot]) -> list[Figure]:
    return [Figure(plot.name, plot.caption) for plot in plots if plot.subject == subject]
