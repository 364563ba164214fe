"""The tests that `pytest proofs/` runs on each claim. Each raises unless its kind of evidence holds up."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from mpmath import mp

from qvi_audit.verdicts.verdict import verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.claims.comparing import DIGITS, compare
from qvi_engine.claims.searching import SearchResult, search
from qvi_engine.evaluation.refutation import NotConfirmed, confirm, require
from qvi_engine.statements.notation import as_written
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.failure import StepFailed

REDISCOVERY_BUDGET = 5000  # a search that must find something stops as soon as it does


def tests(claim: Claim, depth: int = 1) -> Iterator[tuple[str, Callable[[], None]]]:
    """`depth` multiplies the number of examples searched."""
    false = claim.expected[0] == "refuted"
    yield "counterexample is confirmed" if false else "kernel proves it", partial(_statement, claim)
    if claim.kind == "printed":
        yield f"printed proof: {claim.expected[1]}", partial(_printed_proof, claim)
    for reading, refute in claim.other_readings.items():
        yield f"also false if {reading}", partial(_other_reading, refute)
    if not false:
        yield "false variant is rejected", partial(_control, claim)
    yield "numeric check", partial(_numeric, claim)
    yield "search finds a counterexample" if false else "search finds no counterexample", partial(_search, claim, depth)


def _statement(claim: Claim) -> None:
    result = verdict(claim)
    if result.statement != claim.expected[0]:
        raise NotConfirmed(f"{claim.id} is {result.statement}, not {claim.expected[0]}\n{result.failure}")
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
        found = _run_search(claim, statement, REDISCOVERY_BUDGET)
        require(found.counterexample is not None, "the search catches the planted error")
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
        if computed is not None:
            compare(claim.stated(), computed)


def _search(claim: Claim, depth: int) -> None:
    false = claim.expected[0] == "refuted"
    found = _run_search(claim, claim.stated(), REDISCOVERY_BUDGET if false else claim.search_budget * depth)
    if false:
        require(found.counterexample is not None, "the search rediscovers a counterexample")
    else:
        require(found.counterexample is None, f"the statement holds at {found.counterexample}")
        require(3 * found.decided >= found.tried, f"enough examples are decided: {found.decided} of {found.tried}")


def _run_search(claim: Claim, statement: Statement, examples: int) -> SearchResult:
    if claim.strategy is None:
        raise NotConfirmed(f"{claim.id} has no search")
    return search(statement, claim.strategy(), examples)
