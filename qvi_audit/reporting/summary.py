"""What both the note and the page say of the audit as a whole. Its values and findings are the claims' own."""

from collections.abc import Iterator

from qvi_audit.render.documents.blocks import Block, Bullets, Paragraph, References, Table
from qvi_audit.render.documents.prose import PAPER, SOURCE, links, sentence
from qvi_audit.render.documents.sources import REFERENCE
from qvi_audit.render.exposition.accounts import status
from qvi_audit.reporting.contents import Contents
from qvi_audit.verdicts.verdict import Verdict

TITLE = "An audit of “On the Sample Complexity of Reinforcement Learning with a Generative Model”"
SUBTITLE = "The paper is by Azar, Munos and Kappen, ICML 2012."

_LEAN = "LeanMachineLearning/LMLExplore"
_OTHER_WORKS = {  # by the name with which a finding or an axiom's source mentions it
    _LEAN: "LMLExplore contributors. A lower bound for planning with a generative model. In the Lean development "
    f"`{_LEAN}`, on GitHub.",
    "Kaufmann": "E. Kaufmann, O. Cappé and A. Garivier. On the complexity of best-arm identification in multi-armed "
    "bandit models. JMLR 17, 2016. arXiv:1407.4443.",
    "Mathlib": "Mathlib, the mathematical library of Lean: `leanprover-community/mathlib4`, on GitHub.",
}
REFERENCES = References({PAPER: REFERENCE} | {SOURCE + name: work for name, work in _OTHER_WORKS.items()})

_CLAIMED = (
    f"**The paper** [[{PAPER}]] "
    r"takes an MDP with $N$ state-action pairs and horizon $\beta = 1/(1 - \gamma)$, whose next states can be sampled. "
    r"[[theorem-1]] says that Q-value iteration (QVI) finds $Q^*$ within $\varepsilon$, with probability $1 - \delta$, "
    r"from $c \beta^3 N \log(c_0 N/\delta)/\varepsilon^2$ samples. [[theorem-2]] says that on some class of MDPs every "
    r"algorithm needs $\beta^3 N \log(N/(c_2 \delta))/(c_1 \varepsilon^2)$."
)
_SCOPE = (
    "**Scope.** The audit covers the ICML 2012 version, read from extracted text, and not the later journal version, "
    "which may have mended some of this. Where the text is uncertain, a result says which reading it takes. Every "
    "verdict comes from [[trusted|a small proof checker]], called the kernel, or from exact arithmetic. No novelty is "
    "claimed for any repair or sharper bound."
)
TRUSTED: list[Block] = [
    Paragraph(
        "A statement is **proved** when a small proof checker, the kernel, accepts a derivation of it for all sizes "
        "and parameters from [[axioms|general textbook facts]], and an example shows that its hypotheses can hold. "
        "(This kernel is a program, and not the transition kernel $P$.) A statement is **refuted** when, at a given "
        "point, its hypotheses hold and its conclusion fails, by exact or interval arithmetic or by a derivation. The "
        "provers that find derivations are not trusted, and no verdict depends on a figure."
    ),
    Paragraph(
        "So a verdict rests on the kernel, those facts as it states them, the evaluation of counterexamples, and the "
        "typesetter. It also rests on the transcription of the paper's statements, and of what each printed proof "
        "uses. A language model made those, and only a reader with the paper in hand can check them."
    ),
    Paragraph(
        "A reader need not trust the kernel or its facts. The command `qvi-audit coq DIR --check` has Coq check the "
        "verdicts again, assuming six axioms of its standard library, and names any verdict that it leaves unchecked. "
        "Coq was not run to write this report."
    ),
]


def credited(prose: str) -> str:
    """With a citation of each other work that it names."""
    cited = [f"[[{SOURCE}{name}]]" for name in _OTHER_WORKS if name in prose]
    if prose.endswith(".") and cited:
        return f"{prose[:-1]} {' '.join(cited)}."
    return " ".join([prose, *cited])


def findings(contents: Contents, gain: str) -> list[Block]:
    """For an audit that gives the verdicts that its claims pin."""
    false_lemmas = [verdict for verdict in contents.errata if verdict.claim.main]
    steps = len(contents.errata) - len(false_lemmas)
    return [
        Paragraph(_CLAIMED),
        Paragraph(
            "**Both theorems stand,** Theorem 2 on a repaired class of MDPs. But "
            f"{links(verdict.id for verdict in false_lemmas)} are **false**, each under the reading stated with it, "
            f"and so are {steps} smaller steps of the proofs. The other lemmas are true."
        ),
        Bullets(
            [
                *(f"[[{one.id}]] is **{one.statement}**. {one.claim.finding}" for one in contents.theorems),
                *map(_failure, false_lemmas),
            ]
        ),
        Paragraph(_gaps(contents)),
        Paragraph(f"**Sharper bounds.** {gain} The audit also bounds [[policy-qvi|the loss of the greedy policy]]."),
        Paragraph(_SCOPE),
    ]


def errata_table(contents: Contents) -> Table:
    rows = [
        [
            f"[[{verdict.id}|{verdict.claim.place.replace('Section ', '§')}]]",
            sentence(verdict.claim.title),
            " ".join(_remedies(verdict, contents)),
        ]
        for verdict in contents.errata
    ]
    header = ["where", "what fails", "what holds instead"]
    return Table(header, rows, [0.2, 0.33, 0.41], "The statements and steps that are false.", "errata-table")


def repairs(verdict: Verdict, contents: Contents) -> list[Verdict]:
    """Those of its replacements that are repairs or, if there are none, the theorem that they sharpen."""
    replacements = [contents.verdicts[identifier] for identifier in verdict.replacements]
    if mended := [other for other in replacements if other.claim.kind == "repair"]:
        return mended
    return [theorem for theorem in contents.theorems if theorem.claim.section == verdict.claim.section]


def _remedies(verdict: Verdict, contents: Contents) -> Iterator[str]:
    for repair in repairs(verdict, contents):
        yield f"[[{repair.id}]]: {sentence(repair.claim.title)}"


def _failure(lemma: Verdict) -> str:
    return f"[[{lemma.id}]] (“{lemma.claim.title}”) is **false**. {credited(lemma.claim.finding)}"


def _gaps(contents: Contents) -> str:
    numbered = contents.chosen(kind="printed", main=True)
    lemmas = [verdict.id for verdict in numbered if status(verdict) == "gap" and verdict not in contents.theorems]
    return (
        f"**Gaps.** {links(lemmas)} are true, but their printed proofs rest on a step that fails, as do those of the "
        "theorems. Each is proved here by another route."
    )
