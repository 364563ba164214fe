"""A long search for a counterexample to one claim, and what it found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from numeric.inputs import InputError, Number, read_integer
from proofs.definitions import symbols
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.own_claims import mistakes_in
from qvi_audit.verdicts.settings import read_constants
from qvi_engine.claims import searching
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.statement import Statement

EXAMPLES = 2000


@dataclass(frozen=True)
class Search:
    id: str
    tried: int
    decided: int  # the examples that met the hypotheses and could be evaluated
    tightest: float | None  # the least relative room found: 0 is a tie
    counterexample: dict[str, Any] | None
    exact: bool  # false if the failure rests on an estimated probability, or on trying a quantifier at a few values

    def __str__(self) -> str:
        counts = f"{self.tried} examples, {self.decided} of them decided"
        if self.counterexample is None:
            room = "" if self.tightest is None else f" The least relative room was {self.tightest:.3g}."
            return f"{self.id}: no counterexample in {counts}.{room}"
        kind = (
            "a counterexample, checked exactly" if self.exact else "a likely counterexample (an estimate, not a proof)"
        )
        lines = [f"  {name} = {value}".replace("'", "") for name, value in self.counterexample.items()]
        return "\n".join([f"{self.id}: after {counts}, {kind}:", *lines])


def search(
    identifier: registry.Subject,
    examples: Number = EXAMPLES,
    seed: Number = 0,
    constants: Mapping[str, Number] | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Search:
    """Stops at the first counterexample. The claim's stored witness plays no part."""
    claim = registry.claim(identifier)
    statement = claim.sought(read_constants(constants or {}, [claim]))
    count, start = read_integer(examples, "examples", 1), read_integer(seed, "seed", 0)
    try:
        with mistakes_in(claim):
            found = searching.search(statement, claim.instances(), count, start, progress)
    except NotConfirmed as error:
        raise InputError(f"{claim.id}: {error}") from error
    point = None if found.counterexample is None else described(found.counterexample, statement)
    return Search(claim.id, found.tried, found.decided, found.tightest, point, found.exact)


def described(instance: Instance, statement: Statement) -> dict[str, Any]:
    values = dict(instance.values)
    if (mdp := instance.mdp) is not None:
        values |= {symbols.gamma: mdp.gamma, symbols.r: mdp.rewards, symbols.P: mdp.rows}
    if instance.empirical is not None:
        values[symbols.P_hat] = instance.empirical.rows
    shown = {name.name: _plain(value) for name, value in values.items() if name.variable in statement.term.free}
    return shown if mdp is None else {"state of each pair": list(mdp.state_of), **shown}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(entry) for entry in value]
    return str(value) if isinstance(value, int | Fraction) else "(a function)"
