"""Shapes of step that several methods use."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import ParamSpec

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import FALSE, Term, eq, make, substitute
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities.formulas.ring import expanded
from qvi_engine.provers.inequalities.formulas.shapes import ONE
from qvi_engine.provers.inequalities.laws.equations import Lazy
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Goal, Reduction, Reductions, listed
from qvi_engine.provers.inequalities.search.entering import defining
from qvi_engine.provers.inequalities.search.scope import Scope
from qvi_engine.provers.logic import ProofNotFound, by_cases, cut, detach, instance, part

Arguments = ParamSpec("Arguments")
FEW_SAMPLES = 10


def attempt(steps: Callable[Arguments, Reductions]) -> Callable[Arguments, Reductions]:
    """A failure ends only this attempt, not the method that made it."""

    @wraps(steps)
    def guarded(*arguments: Arguments.args, **named: Arguments.kwargs) -> Reductions:
        try:
            yield from steps(*arguments, **named)
        except (ProofNotFound, KernelError, OverflowError):
            return

    return guarded


def sign(term: Term, strict: bool) -> Term:
    return make("lt" if strict else "le", 0, term)


def here(context: Context, *claims: Term) -> list[Goal]:
    return [(context.here, claim) for claim in claims]


def size_of(context: Context, polynomial: Term) -> Term | None:
    """The polynomial or its negative, whichever seems positive."""
    return next((p for p in (polynomial, expanded(-polynomial)) if context.plausible(p > 0)), None)


def times_divisor(claim: Term, quotient: Theorem, positive: Theorem) -> Theorem:
    """The sign of p, from that of p/d and from 0 < d."""
    cancels = part(detach(basics.inverse(positive.conclusion.args[1]), positive), 0)
    return rules.combine(claim, ((ONE, (quotient, positive)), (claim.args[1], (cancels,))), ())


@attempt
def cases(
    context: Context,
    claim: Term,
    conditions: Sequence[Term],
    exhaustive: Lazy | None = None,
    adjust: Callable[[int, Scope], Scope] = lambda _, scope: scope,
    needs: Sequence[Term] = (),
) -> Reductions:
    """Prove the claim under each condition. They cover everything by logic, `exhaustive` and `needs`."""
    goals = []
    for place, condition in enumerate(conditions):
        scope = adjust(place, context.here.assuming(condition))
        if scope.context is context:
            return
        if len(scope.context.samples) < FEW_SAMPLES and not scope.context.definitions:
            scope.context.samples.extend(s for s in context.samples if condition.op != "eq" and s.allows(condition))
        goals.append((scope, claim if scope.context.samples else FALSE))

    def build(*theorems: Theorem) -> Theorem:
        known = [*theorems[len(conditions) :], *([] if exhaustive is None else [exhaustive()])]
        return by_cases(claim, zip(conditions, theorems, strict=False), *known)

    yield Reduction(("Take cases.",), [*goals, *here(context, *needs)], build)


@attempt
def renaming(
    context: Context,
    claim: Term,
    values: dict[Term, Term],
    hypotheses: Sequence[Term],
    definitions: dict[Term, Term],
    known: Callable[[Term], Theorem] | None = None,
) -> Reductions:
    """Prove the claim in new variables that stand for `values`, meet `hypotheses`, and give `definitions`."""
    scope = context.here.assuming(*hypotheses)
    for name, value in definitions.items():
        scope = scope.then(defining(scope.context, name, value, partial(assume, eq(name, value))))
    sides = [substitute(needed, values) for needed in (*hypotheses, *map(eq, definitions, definitions.values()))]

    def build(main: Theorem, *proofs: Theorem) -> Theorem:
        return cut(instance(main, dict(values)), *(proofs if known is None else map(known, sides)))

    reason = ("Put", *listed(map(eq, values, values.values()), "and"), ".")
    goals = [(scope._replace(assumed=()), claim), *(here(context, *sides) if known is None else ())]
    yield Reduction(reason, goals, build)
