"""Induction over partial sums and powers of P^pi, and a resolvent unrolled for t steps."""

from collections.abc import Callable

from sympy import Eq, exp, log, sqrt

from proofs.definitions.symbols import P, V, a, b, between, c, f, is_counting, is_natural, pi, s, t, within
from proofs.theory.dynamic import unfolded
from proofs.theory.means import jensen
from proofs.theory.scalars import log_tangent, power_as_exp, power_product, power_sum, square
from qvi_engine.statements.notation import Expr, to_term, variable
from qvi_engine.statements.operators import ahead, resolvent, series, steps_ahead, under
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof

j = variable("j")  # the index of every sum and induction


def inductively(
    proof: Proof, claim: Callable[[Expr], Expr], base: object, step: Callable[[Fact], object], why: str = ""
) -> Fact:
    """claim(t), where `step` takes claim(j) to the facts that give claim(j + 1)."""
    return proof.shown(claim(t), proof.apply(proof.induction(claim(j), j, base, step).where({j: t})), why)


def _recursion(proof: Proof, value: Expr) -> Fact:
    term = to_term(value)
    return proof.axiom(term.op, *term.args)


def initially(proof: Proof, value: Expr) -> Fact:
    """What a partial sum or an iterate is at the count 0."""
    return _recursion(proof, value)[0]


def one_more(proof: Proof, value: Expr) -> Fact:
    """What a partial sum or an iterate becomes when its count goes up by 1."""
    return proof.apply(_recursion(proof, value)[1])


def next_power(proof: Proof, base: Expr, exponent: Expr = j) -> Fact:
    """base**(exponent + 1) = base**exponent base."""
    return proof.use(power_sum, at={a: base, b: exponent, c: 1})


def later(count: Expr, value: Expr) -> Expr:
    return steps_ahead(P, pi, count, value)


def truncated(count: Expr, factor: Expr, value: Expr) -> Expr:
    """The first terms of the resolvent's series."""
    return series(j, count, factor**j * later(j, value))


@lemma("a discount shrinks", lambda: Statement([between(c, 0, 1), t > 0], [c**t < 1]))
def power_below_one(proof: Proof) -> object:
    negative = proof.step(t * log(c) < 0, t * proof.step(log(c) < 0, log_tangent(proof, c), proof.given[0]))
    return power_as_exp(proof, c, t), proof.step(exp(t * log(c)) < exp(0), negative), proof.step(Eq(exp(0), 1))


@lemma("averaging keeps a lower bound", lambda: Statement([is_natural(t), f >= b], [later(t, f) >= b]))
def later_above(proof: Proof) -> object:
    return _stays(proof, lambda value: value >= b)


@lemma(
    "averaging keeps a function within its bounds",
    lambda: Statement([is_natural(t), within(f, a, b)], [within(later(t, f), a, b)]),
)
def later_within(proof: Proof) -> object:
    return _stays(proof, lambda value: within(value, a, b))


def _stays(proof: Proof, bounds: Callable[[Expr], Expr]) -> Fact:
    return inductively(
        proof,
        lambda count: bounds(later(count, f)),
        (initially(proof, later(j, f)), proof.given[1]),
        lambda known: (known.at(pi).averaged(P), one_more(proof, later(j, f))),
    )


def _discounting() -> list[Expr]:
    return [is_natural(t), between(c, 0, 1)]


def _first_step_later(count: Expr) -> Expr:
    whole = resolvent(P, pi, c, f)
    return Eq(later(count, whole), later(count, f) + c * later(count + 1, whole))


@lemma("the first-step equation, $t$ steps on", lambda: Statement(_discounting(), [_first_step_later(t)]))
def unfolded_later(proof: Proof) -> object:
    whole = resolvent(P, pi, c, f)
    start = initially(proof, later(j, whole))
    base = start, initially(proof, later(j, f)), unfolded(proof, P, pi, c, f)
    second = c * one_more(proof, later(0, whole)), c * start.at(pi).averaged(P)

    def step(known: Fact) -> object:
        powers = one_more(proof, later(j, whole)), one_more(proof, later(j, f))
        return known.at(pi).averaged(P), powers, c * one_more(proof, later(j + 1, whole))

    return inductively(proof, _first_step_later, (base, second), step)


def _unrolled(count: Expr) -> Expr:
    whole = resolvent(P, pi, c, f)
    return Eq(whole, truncated(count, c, f) + c**count * later(count, whole))


@lemma("a resolvent, unrolled for $t$ steps", lambda: Statement(_discounting(), [_unrolled(t)]))
def unrolled(proof: Proof) -> object:
    whole = resolvent(P, pi, c, f)

    def step(known: Fact) -> object:
        discount = later(j + 1, whole) * next_power(proof, c)
        return known, one_more(proof, truncated(j, c, f)), c**j * proof.use(unfolded_later, at={t: j}), discount

    base = initially(proof, truncated(j, c, f)), initially(proof, later(j, whole))
    return inductively(proof, _unrolled, base, step)


def _jensen_later(count: Expr) -> Expr:
    return later(count, sqrt(f)) ** 2 <= later(count, f)


@lemma("Jensen's inequality, $t$ steps on", lambda: Statement([is_natural(t), f >= 0], [_jensen_later(t)]))
def jensen_later(proof: Proof) -> object:
    roots = later(j, sqrt(f))

    def step(known: Fact) -> object:
        squared = (later(j + 1, sqrt(f)) + ahead(P, pi, roots)) * one_more(proof, roots)
        once = proof.use(jensen, at={V: under(pi, roots)})
        return squared, once, known.at(pi).averaged(P), one_more(proof, later(j, f))

    base = (later(0, sqrt(f)) + sqrt(f)) * initially(proof, roots), initially(proof, later(j, f))
    return inductively(proof, _jensen_later, base, step)


@lemma(
    "the Cauchy-Schwarz inequality along a trajectory",
    lambda: Statement([is_counting(t), c > 0, f >= 0], [truncated(t, c, sqrt(f)) ** 2 <= t * truncated(t, c**2, f)]),
)
def cauchy_schwarz(proof: Proof) -> object:
    def tangent(count: Expr) -> Expr:
        return 2 * s * truncated(count, c, sqrt(f)) <= count * s**2 + truncated(count, c**2, f)

    sums = truncated(j, c, sqrt(f)), truncated(j, c**2, f)
    squared = proof.step(Eq((c**2) ** j, (c * c) ** j)), proof.use(power_product, at={a: c, b: c, c: j})
    discount = later(j, f) * proof.step(Eq((c**2) ** j, (c**j) ** 2), squared)

    def step(known: Fact) -> object:
        term = square(proof, c**j * later(j, sqrt(f)) - s), (c**j) ** 2 * proof.use(jensen_later, at={t: j})
        return known, s * one_more(proof, sums[0]), one_more(proof, sums[1]), term, discount

    for_any_slope = inductively(proof, tangent, (s * initially(proof, sums[0]), initially(proof, sums[1])), step)
    return t * for_any_slope.where({s: truncated(t, c, sqrt(f)) / t})
