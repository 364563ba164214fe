"""The tests that `pytest proofs/` runs on each claim. Each raises unless its kind of evidence holds up."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from mpmath import mp

from qvi_audit.verdicts.deep_search import described
from qvi_audit.verdicts.own_claims import mistakes_in
from qvi_audit.verdicts.verdict import OWN_SEARCH, verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.claims.comparing import DIGITS, Computed, compare
from qvi_engine.claims.inferring import inferred
from qvi_engine.claims.searching import search
from qvi_engine.evaluation.refutation import NotConfirmed, confirm, require
from qvi_engine.statements.notation import as_written
from qvi_engine.statements.operators import negation
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.failure import StepFailed

REDISCOVERY_BUDGET = 5000  # a search that must find something stops as soon as it does


def tests(claim: Claim, depth: int = 1) -> Iterator[tuple[str, Callable[[], None]]]:
    """`depth` multiplies the number of examples searched."""
    for name, test in _tests(claim, depth):
        yield name, partial(_run, claim, test)


def _run(claim: Claim, test: Callable[[], None]) -> None:
    with mistakes_in(claim):
        test()


def _tests(claim: Claim, depth: int) -> Iterator[tuple[str, Callable[[], None]]]:
    """A claim of the audit must have every kind of evidence; a user's own claim is asked only for what it has."""
    hoped = claim.hoped[0]
    required = claim.kind != "own"
    if hoped != "tested":
        yield "counterexample is confirmed" if hoped == "refuted" else "kernel proves it", partial(_statement, claim)
    if claim.kind == "general":
        yield "its negation is rejected", partial(_negation, claim)
        return
    if claim.kind == "printed":
        yield f"printed proof: {claim.expected[1]}", partial(_printed_proof, claim)
    for reading, refute in claim.other_readings.items():
        yield f"also false if {reading}", partial(_other_reading, refute)
    if claim.false_variant or (required and hoped == "proved"):
        yield "false variant is rejected", partial(_control, claim)
    if claim.numeric_check or required:
        yield "numeric check", partial(_numeric, claim)
    if hoped != "refuted":
        yield "search finds no counterexample", partial(_search, claim, depth)
    elif claim.strategy or required:
        yield "search finds a counterexample", partial(_rediscovery, claim)


def _statement(claim: Claim) -> None:
    result = verdict(claim)
    if result.statement != claim.hoped[0]:
        raise NotConfirmed(f"{claim.id} is {result.statement}, not {claim.hoped[0]}\n{result.failure}")
    require(claim.expected_axioms in (None, set(result.axioms)), f"the pinned axioms are {result.axioms}")


def _printed_proof(claim: Claim) -> None:
    result = verdict(claim)
    require(result.printed_proof == claim.expected[1], f"the printed proof is as expected: {result.printed_proof}")
    if result.printed_proof == "valid":
        require(set(result.uses) <= set(claim.rests_on), f"the kernel follows the printed route: it uses {result.uses}")


def _other_reading(refute: Callable[[], Any]) -> None:
    with as_written():
        confirm(*refute())


def _control(claim: Claim) -> None:
    statement, changes, witness = claim.controlled()
    if witness is not None:
        with as_written():
            confirm(statement, witness)
    else:
        instances = inferred(statement) if claim.strategy is None else claim.strategy()
        found = search(statement, instances, REDISCOVERY_BUDGET)
        require(found.counterexample is not None, "the search catches the planted error")
    if claim.derivable:
        _require_rejected(claim, statement, changes)


def _negation(claim: Claim) -> None:
    statement = claim.stated()
    first, *others = statement.then
    with as_written():
        negated = Statement(statement.given, [first.negated if first.is_Relational else negation(first), *others])
    _require_rejected(claim, negated, {})


def _require_rejected(claim: Claim, statement: Statement, changes: dict[str, Any]) -> None:
    try:
        claim.attempt(statement, changes)
    except StepFailed:
        return
    raise NotConfirmed("the kernel accepted a false statement")


def _numeric(claim: Claim) -> None:
    if claim.numeric_check is None:
        raise NotConfirmed(f"{claim.id} has no numeric check")
    with mp.workdps(DIGITS):
        computed = claim.numeric_check()
        if not isinstance(computed, Computed):
            raise NotConfirmed(f"the check of {claim.id} must return computed_at(instance, Sides(...), ...)")
        compare(claim.stated(), computed)


def _search(claim: Claim, depth: int) -> None:
    examples = claim.search_budget if claim.in_library else OWN_SEARCH
    found = search(claim.stated(), claim.instances(), examples * depth)
    if found.counterexample is not None:
        raise NotConfirmed(f"{claim.id} fails at {described(found.counterexample, claim.stated())}")
    enough = found.tried / 3 if claim.in_library else 1
    require(found.decided >= enough, f"enough examples are decided: {found.decided} of {found.tried}")


def _rediscovery(claim: Claim) -> None:
    found = search(claim.sought(), claim.instances(), REDISCOVERY_BUDGET)
    require(found.counterexample is not None, "the search rediscovers a counterexample")
