"""The works that the report cites."""

from qvi_audit.render.documents import prose
from qvi_audit.render.documents.prose import SOURCE
from qvi_audit.render.documents.sources import REFERENCE

PAPER, LEAN = f"[[{prose.PAPER}]]", f"[[{SOURCE}lean]]"

_CITED = {
    prose.PAPER.removeprefix(SOURCE): REFERENCE,
    "lean": "LMLExplore contributors. A lower bound for planning with a generative model. In the Lean development "
    "`LeanMachineLearning/LMLExplore`, on GitHub.",
}
# By a name that an axiom's source has.
_AXIOM_SOURCES = {
    "Kaufmann": "E. Kaufmann, O. Cappé and A. Garivier. On the complexity of best-arm identification in multi-armed "
    "bandit models. JMLR 17, 2016. arXiv:1407.4443.",
    "Mathlib": "Mathlib, the mathematical library of Lean: `leanprover-community/mathlib4`, on GitHub.",
}


def cited(source: str) -> str:
    """An axiom's source, with a link to each work that it names."""
    return " ".join([source, *(f"[[{SOURCE}{name}]]" for name in _AXIOM_SOURCES if name in source)])


def bibliography(sources: list[str]) -> dict[str, str]:
    named = {name: work for name, work in _AXIOM_SOURCES.items() if any(name in source for source in sources)}
    return {SOURCE + key: work for key, work in (_CITED | named).items()}
