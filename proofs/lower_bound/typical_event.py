"""The step after Lemma 9: under (15), P_0(E_1 and E_2) > 1/2. It holds by Cantelli's inequality."""

from dataclasses import replace
from typing import Any

import mpmath

from proofs.prelude import *
from numeric.exact import binomial
from proofs.definitions import symbols
from proofs.definitions.hard_class import chain, model, p, theta_for
from proofs.instances.hard_class import Draw, small_test
from proofs.lower_bound.lemma_09 import (
    at_any_level,
    counted,
    draws,
    k,
    leaves,
    level,
    level_range,
    one_draw,
    setting,
    typical,
)
from proofs.theory.cantelli import cantelli, centred

_theta = symbols.theta

constant = Claim(
    "choice-of-c2-prime",
    "Two events this likely meet with chance 1/2",
    lambda: {"c2_prime": Integer(6)},
    place="Section 4.2, after Lemma 9",
    section="lower bound",
    tunable=[Tunable("c2_prime", "c_2'", earned_in="choice-of-c2-prime", threshold=6)],
    expected=("proved", "valid"),
    example=lambda: Instance({_theta: 1}),
)


@constant.statement
def constant_statement(c2_prime: Expr) -> Statement:
    return Statement([_theta > 0, _theta <= 1], [1 - _theta / c2_prime - 2 * _theta / c2_prime >= Rational(1, 2)])


@constant.derivation
def constant_derivation(proof: Proof, c2_prime: Expr) -> Facts:
    return proof.step(
        3 * _theta / c2_prime <= Rational(1, 2), 1 / c2_prime * proof.hypotheses[1], why=r"$\theta \le 1$"
    )


@constant.refutation
def no_samples(c2_prime: Expr) -> Witness | None:
    return first_witness(
        constant_statement(c2_prime), [constant.example()], r"$\theta$ is near $1$ when $\alpha^2 t$ is small."
    )


constant.control(lambda: {"c2_prime": Rational(59, 10)})
constant.search(lambda: numbers(lambda some: {_theta: some.closed_unit()}))


@constant.check
def least_whole_value() -> None:
    enough = [value for value in range(1, 9) if 1 - Fraction(1, value) - Fraction(2, value) >= Fraction(1, 2)]
    require(enough == [6, 7, 8], "6 is the least whole number that serves")


accurate = variable("phi", r"\varphi", on=MODEL)


def _with_accuracy(point: Instance, chance: Any) -> Instance:
    return replace(point, values=point.values | {accurate: chance})


claim = Claim(
    "typical-event",
    "The estimate is accurate and the count typical with chance above 1/2",
    place="Section 4.2, after Lemma 9, under (15)",
    section="lower bound",
    rests_on=["lemma-9", "choice-of-c2-prime"],
    expected=("proved", "gap"),
    reading=r"$\varphi$ is the chance of $\mathcal{E}_1$ given the counts, so the algorithm may be randomised. "
    r"The cap at $1$ only records that it is a chance. Here $c_1' = 1$ and $c_2' = 6$.",
    finding="The paper takes this from the false Lemma 9, but Cantelli's inequality gives it.",
    example=lambda: _with_accuracy(small_test(), lambda _: Fraction(99, 100)),
)


def _likelier_than(chance: Expr) -> Statement:
    capped = Min(1, accurate)
    given = [*setting(), expected(draws, capped) >= 1 - theta_for(1) / 6]
    return Statement(given, [expected(draws, capped * indicator(typical(1, 6))) > chance])


@claim.statement
def statement() -> Statement:
    return _likelier_than(Rational(1, 2))


@lemma(
    "Cantelli's inequality for $k$",
    lambda: at_any_level(row_chance(draws, p * t - k <= sqrt(2 * p * (1 - p) * t * L)) >= 1 - 1 / (1 + 2 * L)),
)
def _cantelli_count(proof: Proof) -> Facts:
    centre, spread = proof.use(one_draw)
    functions = P.binding(model(p))[1], t, chain, V.binding(leaves)[1]
    unbiased, scaled = proof.apply(proof.axiom("sample_moments", *functions))
    true, seen = mean(at(model(p), chain), leaves), at(P_hat(leaves), chain)
    first = proof.step(Eq(expected(draws, p * t - k), 0), t * unbiased, t * centre)
    shift = t**2 * (2 * expected(draws, seen) - true - 1 + p) * centre
    second = proof.step(Eq(expected(draws, (p * t - k) ** 2), p * (1 - p) * t), t * scaled, t * spread, shift)
    return proof.use(cantelli, first, second, at={any_law: draws, centred: p * t - k, s: p * (1 - p) * t})


@lemma("a third", lambda: Statement([L > 1, a >= 1 - 1 / (1 + 2 * L)], [a > Rational(2, 3)]))
def _two_thirds(proof: Proof) -> Facts:
    return proof.hypotheses[1], 1 / (1 + 2 * L) * proof.hypotheses[0]


@claim.derivation
def derivation(proof: Proof) -> Facts:
    small, high = level_range(proof)
    usual, height = row_chance(draws, typical(1, 6)), level(1, 6)
    tail = proof.step(
        usual >= 1 - 1 / (1 + 2 * height),
        proof.use(_cantelli_count, high, at={L: height}),
        why=r"Cantelli's inequality: $k$ has mean $pt$ and variance $p(1-p)t$",
    )
    mostly = proof.step(
        usual > Rational(2, 3),
        proof.use(_two_thirds, high, tail, at={a: usual, L: height}),
        why=r"$\log(3/\theta) > 1$",
    )
    capped, happens = Min(1, accurate), indicator(typical(1, 6))
    cap = proof.use(min_below, at={a: 1, b: accurate})[0]
    both = proof.step(capped * happens >= capped + happens - 1, cap, by=by_indicators).averaged(draws)
    why = r"the union bound, and $\theta \le 1$"
    return proof.step(proof.statement.then[0], both, mostly, small, proof.hypotheses[-1], why=why)


@claim.control
def nine_tenths() -> Statement:
    return _likelier_than(Rational(9, 10))


@claim.check
def heaviest_tails() -> None:
    for count in range(1, 9):
        for chance in (Fraction(place, 100) for place in range(51, 100)):
            most = float(chance * count) - mpmath.sqrt(2 * float(chance * (1 - chance)) * count * mpmath.log(3))
            tail = binomial.chance_at_most(count, chance, int(mpmath.ceil(most)) - 1)
            require(tail < Fraction(1, 3), f"the tail is below 1/3 at t = {count} and p = {chance}")


@claim.search
def estimates() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        chance = 1 - draw(some.closed_unit()) / 6
        return _with_accuracy(counted(draw, some, 20), lambda _: chance)

    return drawn(build)
