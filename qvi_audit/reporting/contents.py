"""What the note and the page say. Every verdict, formula and count in them comes from the audit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from qvi_audit.render.documents.blocks import (
    Block,
    Bullets,
    Figure,
    Heading,
    Paragraph,
    References,
    Table,
)
from qvi_audit.render.documents.constants import constants_table
from qvi_audit.render.documents.overview import verdict_table
from qvi_audit.render.documents.prose import KINDS, links, listed, printed_name, sentence
from qvi_audit.render.exposition.accounts import Account, replacements, status
from qvi_audit.render.exposition.articles import Article, with_foundations
from qvi_audit.reporting.figures import Plot
from qvi_audit.reporting.sources import LEAN, PAPER, bibliography, cited
from qvi_audit.results.auditing import Audit
from qvi_audit.verdicts.constant_table import Constant
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.kernel.axioms.registry import FACTS

TITLE = "An audit of Azar, Munos and Kappen’s sample-complexity bounds"
THEOREMS = ("theorem-1", "theorem-2")
HALVES = {"upper_bound": "The upper bound", "lower_bound": "The lower bound"}

_SCOPE = (
    f"This audit covers the ICML 2012 version of the paper {PAPER}, read from extracted text, and not the later "
    "journal version. Where the text is uncertain, a claim says which reading is taken."
)
_LEAN_NAME = "LeanMachineLearning/LMLExplore"
_TRUSTED = (
    "A claim is **proved** when a small kernel accepts a derivation of it from the textbook facts "
    "below, and an example shows that its hypotheses can hold. The provers that find the derivations are not trusted. "
    "A claim is **refuted** when its hypotheses hold and its conclusion fails at a given point, in exact or interval "
    "arithmetic. What must be trusted is therefore the kernel, these facts as it states them, the evaluation of "
    "counterexamples, the transcription of the paper's statements and of what each printed proof rests on, and the "
    "typesetter. The figures illustrate; no verdict depends on them."
)


def _erratum(verdict: Verdict) -> str:
    claim = verdict.claim
    place = "" if printed_name(claim.id) else f" ({claim.place})"
    finding = claim.finding.replace(_LEAN_NAME, f"`{_LEAN_NAME}` {LEAN}")
    return f"[[{claim.id}]]{place}. {finding} {replacements(verdict)}"


class Contents:
    def __init__(self, audit: Audit, plots: list[Plot], constants: list[Constant]) -> None:
        self.verdicts = {verdict.id: verdict for verdict in audit}
        self.accounts = {verdict.id: Account(verdict) for verdict in audit}
        self.plots = plots
        self._table = constants_table(constants)
        self.theorems = [self.verdicts[identifier] for identifier in THEOREMS]
        self.printed = self._of_kind("printed")
        self.false = [verdict for verdict in self.printed if verdict.statement == "refuted"]

    def _of_kind(self, kind: str) -> list[Verdict]:
        return [verdict for verdict in self.verdicts.values() if verdict.claim.kind == kind]

    def half(self, verdict: Verdict) -> str:
        """The half of the paper to which a claim belongs, or whose claims it replaces or uses."""
        package = verdict.claim.module.split("/")[1]
        related = [*verdict.claim.replaces, *verdict.uses]
        if package in HALVES:
            return package
        return self.half(self.verdicts[related[0]]) if related else next(iter(HALVES))

    def note(self) -> list[Block]:
        """The errata and the sharper theorems in full, and the other claims in a table."""
        found = [shown for verdict in self.false for shown in (verdict, *self._repairs(verdict))]
        found += self._of_kind("repair")
        errata = {verdict.id: verdict for verdict in found if verdict.id not in THEOREMS}
        sharper = [verdict for verdict in self._of_kind("sharper") if verdict.id not in errata]
        shown = [*self.theorems, *errata.values(), *sharper]
        self._article = Article([self.accounts[verdict.id].general for verdict in shown], complete=True)
        return [
            *self._findings(),
            Heading("Notation", "notation"),
            *self._article.notation(),
            Paragraph("The kernel also proves the general facts that proofs name. The web page states each of them."),
            Heading("The paper's theorems", "theorems"),
            *self._entries(self.theorems),
            *self._figures(None),
            Heading("Errata and repairs", "errata"),
            *self._entries(errata.values()),
            Heading(KINDS["sharper"], "sharper"),
            *self._entries(sharper),
            *self._constants(),
            *self._trust(),
            self._references(),
            Heading("Every verdict", "verdicts", appendix=True),
            verdict_table(self.printed, "The verdicts on each statement of the paper and on its printed proof."),
        ]

    def page(self) -> list[Block]:
        results = with_foundations(account.general for account in self.accounts.values())
        facts = [result for result in results if result.id not in self.accounts]
        self._article = Article(results, complete=True)
        graphs = [
            block
            for half, title in HALVES.items()
            for block in (
                Heading(title, f"graph-{half}", 2),
                Figure(half, "Each claim links to its section. Results that nothing here rests on are left out."),
            )
        ]
        return [
            *self._findings(),
            Heading("What rests on what", "graph"),
            Paragraph(
                "Red arrows follow a failure through the printed proofs. Blue arrows are the routes round it. "
                "The kernel proves each amber claim without the failure, and directly where no blue "
                "arrow leads to it."
            ),
            Figure("legend", ""),
            *graphs,
            Heading("The bounds and the measured error", "measured"),
            *self._figures(None),
            *self._constants(),
            Heading("Every verdict", "verdicts"),
            verdict_table(self.verdicts.values()),
            Heading("Notation", "notation"),
            *self._article.notation(),
            *(b for kind, title in KINDS.items() for b in (Heading(title, kind), *self._entries(self._of_kind(kind)))),
            *self._trust(),
            Heading("General facts", "facts"),
            Paragraph("The kernel proves these from the axioms, and the proofs above cite them."),
            *(block for fact in facts for block in self._article.entry(fact)),
            self._references(),
        ]

    def _repairs(self, verdict: Verdict) -> list[Verdict]:
        return [self.verdicts[other] for other in verdict.replacements if self.verdicts[other].claim.kind == "repair"]

    def _entries(self, verdicts: Iterable[Verdict]) -> Iterator[Block]:
        for verdict in verdicts:
            yield from self._article.entry(self.accounts[verdict.id].general)
            yield from self._figures(verdict.id)

    def _figures(self, subject: str | None) -> list[Figure]:
        return [Figure(plot.name, plot.caption) for plot in self.plots if plot.subject == subject]

    def _findings(self) -> list[Block]:
        counts = Counter(verdict.statement for verdict in self.printed)
        tally = listed(f"{number} {'is' if number == 1 else 'are'} **{word}**" for word, number in counts.most_common())
        gaps = defaultdict(list)
        for verdict in self.printed:
            if status(verdict) == "gap":
                gaps[tuple(step.id for step in verdict.failed_steps)].append(verdict.id)
        groups = {
            "The theorems.": (f"[[{v.id}]] is **{v.statement}**. {v.claim.finding}" for v in self.theorems),
            "False as printed.": map(_erratum, self.false),
            "True, but the printed proof rests on a step that fails.": (
                f"{links(claims)}, through {links(causes)}." for causes, claims in gaps.items()
            ),
            "Not settled.": (f"[[{v.id}]]." for v in self.verdicts.values() if status(v) == "unsettled"),
            "Sharper than the paper.": (
                f"[[{v.id}]]{'' if v.statement == 'proved' else f' is **{v.statement}**'}: {sentence(v.claim.title)}"
                for v in self._of_kind("sharper")
            ),
        }
        opening = f"{_SCOPE} Of the {len(self.printed)} claims and steps taken from it, {tally}."
        blocks: list[Block] = [Heading("Findings", "findings"), Paragraph(opening)]
        for title, items in groups.items():
            if written := list(items):
                blocks += [Paragraph(f"**{title}**"), Bullets(written)]
        return blocks

    def _constants(self) -> list[Block]:
        return [Heading("The constants", "constants"), self._table, *self._figures("constants")]

    @cached_property
    def _axioms(self) -> Counter[str]:
        return Counter(axiom for verdict in self.verdicts.values() for axiom in verdict.axioms)

    def _trust(self) -> list[Block]:
        rows = [
            [f"`{name}`", FACTS[name].summary, cited(FACTS[name].source), str(uses)]
            for name, uses in sorted(self._axioms.items(), key=lambda item: (-item[1], item[0]))
        ]
        caption = "The facts taken as axioms, and how many verdicts use each."
        table = Table(["axiom", "says", "source", "uses"], rows, [0, 0.32, 0.33, 0], caption, "axioms-table")
        return [Heading("What is trusted", "trusted"), Paragraph(_TRUSTED), table]

    def _references(self) -> References:
        return References(bibliography([FACTS[name].source for name in self._axioms]))
