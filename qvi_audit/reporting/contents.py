"""The audit's results, written out once for both the note and the page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from itertools import chain
from typing import cast

from qvi_audit.render.documents.blocks import Block, Entry, Figure
from qvi_audit.render.exposition.accounts import Account
from qvi_audit.render.exposition.articles import Article, Result, with_foundations
from qvi_audit.reporting.plots import Plot
from qvi_audit.verdicts.verdict import Verdict

ASSETS = files(__package__) / "assets"


def _in_reading_order(verdicts: Iterable[Verdict]) -> list[Result]:
    """The claims of one section after another, each after the claims and the general facts that it cites."""
    by_section = defaultdict(list)
    for verdict in verdicts:
        by_section[verdict.claim.section].append(Account(verdict).general)
    return with_foundations(chain(*by_section.values()))


class Contents:
    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self.verdicts = {verdict.id: verdict for verdict in verdicts}
        self.sections = list(dict.fromkeys(verdict.claim.section for verdict in self.verdicts.values()))
        self.results = {result.id: replace(result, notes=()) for result in _in_reading_order(self.verdicts.values())}

        article = Article(list(self.results.values()), complete=True)
        self.glossary = article.glossary
        self.notation = article.notation()
        self.definitions: dict[str, list[Block]] = {}  # those that each result is the first to need
        self.entries: dict[str, Entry] = {}
        for result in self.results.values():
            *self.definitions[result.id], entry = article.entry(result)
            self.entries[result.id] = cast(Entry, entry)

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
