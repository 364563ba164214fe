"""Explicit proofs of propositional consequences. Coq's `tauto` can take hours on a step with many cases."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from qvi_audit.coq.translation.syntax import call, identifiers
from qvi_engine.kernel.terms import Term
from qvi_engine.provers.limits import remembered

Signed = tuple[Term, bool]  # a proposition, and whether it holds

_DE_MORGAN = {"or": "not_or_and", "implies": "imply_to_and"}


class _Known(NamedTuple):
    claim: Term
    holds: bool
    proof: str  # of the claim, or of its negation


@remembered
def tautology(goal: Term, *facts: Term) -> str | None:
    """A proof of the goal from facts named h0, h1 and so on, or None if it does not follow."""
    pending = [_Known(fact, True, f"h{place}") for place, fact in enumerate(facts)]
    absurd = _contradiction([*pending, _Known(goal, False, "denied")], {}, [], 0)
    return absurd and f"(NNPP _ (fun denied => {absurd}))"


def _without_not(claim: Term, holds: bool) -> Signed:
    return _without_not(claim.args[0], not holds) if claim.op == "not" else (claim, holds)


def _parts(entry: _Known) -> list[Signed]:
    claim, holds, _ = entry
    if claim.op == "implies":
        return [(claim.args[0], not holds), (claim.args[1], holds)]
    return [(part, holds) for part in claim.args]


def _contradiction(pending: list[_Known], known: dict[Term, _Known], choices: list[_Known], depth: int) -> str | None:
    """A proof of False. `choices` are the entries of which only some part need hold."""
    while pending:
        entry = claim, holds, proof = pending.pop()
        if claim.op == "not":
            pending.append(_Known(claim.args[0], not holds, proof if holds else call("NNPP", "_", proof)))
        elif (earlier := known.setdefault(claim, entry)).holds != holds:
            return call(earlier.proof, proof) if holds else call(proof, earlier.proof)
        elif earlier is entry and claim.op in ("and", "or", "implies"):
            if holds == (claim.op == "and"):
                pending += _every_part(entry)
            else:
                choices = [*choices, entry]

    def verdicts(choice: _Known) -> list[bool | None]:
        parts = (_without_not(*part) for part in _parts(choice))
        return [known[claim].holds == holds if claim in known else None for claim, holds in parts]

    unsettled = sorted((c for c in choices if True not in verdicts(c)), key=lambda c: verdicts(c).count(None))
    if not unsettled:
        return None
    choice, *others = unsettled
    case, refutations = f"case{depth}", []
    for part in _parts(choice):
        absurd = _contradiction([_Known(*part, case)], dict(known), others, depth + 1)
        if absurd is None or case not in identifiers(absurd):
            return absurd
        refutations.append(f"(fun {case} => {absurd})")
    return _no_part(choice, refutations)


def _every_part(entry: _Known) -> list[_Known]:
    """Of a true conjunction, a false disjunction or a false implication."""
    parts, rest = _parts(entry), entry.proof
    proofs = []
    for _ in parts[:-1]:
        both = rest if entry.holds else call(_DE_MORGAN[entry.claim.op], "_", "_", rest)
        proofs.append(call("proj1", both))
        rest = call("proj2", both)
    return [_Known(*part, proof) for part, proof in zip(parts, [*proofs, rest], strict=False)]


def _no_part(choice: _Known, refutations: Sequence[str]) -> str:
    """False, from a true disjunction or implication or a false conjunction, and the refutation of each part."""
    if choice.claim.op == "implies":
        return call(refutations[1], call(choice.proof, call("NNPP", "_", refutations[0])))
    if choice.claim.op == "or":
        return call(_nested("or_ind", refutations), choice.proof) if refutations else choice.proof
    return call(choice.proof, _nested("conj", [call("NNPP", "_", proof) for proof in refutations] or ["I"]))


def _nested(join: str, proofs: Sequence[str]) -> str:
    return reduce(lambda rest, proof: call(join, proof, rest), reversed(proofs))
