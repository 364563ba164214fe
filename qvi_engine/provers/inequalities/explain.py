"""A proof's main steps as an outline. The routine ones, such as the signs of factors, are left out."""

from collections.abc import Callable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

from qvi_engine.kernel.terms import FALSE, Term, make
from qvi_engine.provers.inequalities.formulas.shapes import ZERO, atoms, parts
from qvi_engine.provers.inequalities.search.engine import Demonstration, Plan, Reason, listed
from qvi_engine.provers.limits import remembered

MAX_LINES = 40
MAX_DEPTH = 6
LONG = 70  # subterms of a formula that is not worth showing
SHORT = 9  # subterms of a sign that a reader sees at once


class OutlineLine(NamedTuple):
    depth: int
    words: Reason


@remembered
def _is_routine(plan: Plan) -> bool:
    claim, step = plan.claim, plan.step
    if claim is FALSE:
        return False
    if not claim.free or claim.op not in ("le", "lt", "eq") or step.factored is ZERO:
        return True
    plain = not plan.children or not any(atom.args for side in claim.args for atom in atoms(side))
    quiet = not step.reason or (plain and len(parts(claim)) <= SHORT)
    return quiet and all(_is_routine(child.plan) and child.plan.claim is not claim for child in plan.children)


def _main(plan: Plan) -> list[tuple[str, Demonstration]]:
    """The subproofs that a reader should see, with their labels."""
    labelled = zip(chain(plan.step.labels, repeat("")), plan.children, strict=False)
    return [
        (label, c) for label, c in labelled if label or c.plan.claim in (plan.claim, FALSE) or not _is_routine(c.plan)
    ]


def _lines(
    proof: Demonstration, label: str, known: Term | None, alone: bool, depth: int, limit: int
) -> Iterator[OutlineLine]:
    """`known` is the claim that the reader has in mind. A step that is `alone` is continued on its own level."""
    plan = proof.plan
    supposed = listed(proof.scope.assumed, "and")
    words: Reason = (label,) if label else ("If", *supposed, ":") if supposed else ()
    while len(main := _main(plan)) == 1 and not plan.step.reason:  # pass over steps that only restate
        plan = main[0][1].plan
    if plan.claim is FALSE:
        words += ("This cannot happen.",)
    elif plan.step.factored is ZERO:
        words += ("The two sides are equal.",)
    elif plan.step.factored is not None:
        words += (
            "It comes to",
            make(plan.claim.op, 0, plan.step.factored),
            "." if main else ", and each factor has its sign.",
        )
    elif plan.claim is not known:
        words += ("It comes to", plan.claim, "." if plan.step.reason or main else ", which is known.")
    words += plan.step.reason
    if main and depth >= limit:
        words, main = (*words, "(The details are in the certificate.)"), []
    yield OutlineLine(
        depth,
        tuple(
            w if isinstance(w, str) or len(parts(w)) <= LONG else "(a long formula)"
            for w in words or ("This is assumed.",)
        ),
    )
    deeper = depth if alone and len(main) <= 1 else depth + 1
    for name, child in main:
        yield from _lines(child, name, plan.claim, len(main) == 1, deeper, limit)


def outline(proof: Demonstration) -> list[OutlineLine]:
    """As deep as fits in MAX_LINES."""
    whole = proof._replace(scope=proof.scope._replace(assumed=()))
    for limit in range(MAX_DEPTH, 0, -1):
        if len(lines := list(_lines(whole, "", None, True, 0, limit))) <= MAX_LINES:
            break
    return lines


def sentence(words: Reason, formula: Callable[[Term], str], text: Callable[[str], str] = str) -> str:
    def spaced(word: str | Term) -> str:
        if isinstance(word, Term):
            return f" {formula(word)}"
        return text(word) if word[0] in ".,:" else f" {text(word)}"

    return "".join(map(spaced, words)).strip()
