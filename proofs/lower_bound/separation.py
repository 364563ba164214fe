"""The paper's alpha separates the values of M_0 and M_1 by more than 2 epsilon, and the least gap that does."""

from typing import Any

import sympy

from proofs.prelude import *
from numeric.exact.hard_class import shared_hard_mdp
from numeric.exact.values import optimal_q
from proofs.arguments.chains import note_probability
from proofs.definitions.hard_class import alpha, entry, one_chain, p, stay, two_models, values_of
from proofs.instances.hard_class import HALF, Draw, any_test, any_two_models, on_class, paper_models, small_test
from proofs.lower_bound import closed_form

claim = Claim(
    "separation",
    r"The two models' values differ by more than $2\varepsilon$",
    place="Section 4.2, proof of Lemma 8",
    section="lower bound",
    rests_on=["closed-form"],
    expected=("proved", "valid"),
    example=small_test,
)


def _difference(gap: Expr) -> Expr:
    return at(values_of(p + gap), entry) - at(values_of(p), entry)


def _closed_difference(proof: Proof, gap: Expr) -> tuple[Expr, Fact]:
    """A positive denominator, and Q_1* - Q_0* as a quotient by it."""
    proof.note(proof.step(gamma * (p + gap) < 1, gamma * proof.hypotheses[-1]))
    proof.note(proof.step(gamma * p < 1, proof.step(gamma * gap > 0)))
    closed = [proof.use(closed_form.claim, at={stay: staying}) for staying in (p, p + gap)]
    below = (1 - gamma * p) * (1 - gamma * (p + gap))
    return below, proof.step(Eq(_difference(gap), gamma**2 * gap / below), closed, why="the closed form, twice")


@claim.statement
def statement() -> Statement:
    return Statement(two_models(), [_difference(alpha) > 2 * epsilon])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    note_probability(proof)
    below, quotient = _closed_difference(proof, alpha)
    room = proof.step(epsilon * gamma * alpha * (1 - gamma * p) / below > 0)
    why = r"$\gamma^2\alpha = 2\varepsilon(1-\gamma p)^2$, and $1 - \gamma(p+\alpha) < 1 - \gamma p$"
    wide = proof.step(gamma**2 * alpha / below > 2 * epsilon, room, why=why)
    return proof.step(proof.statement.then[0], quotient, wide, by=by_adding)


@claim.control
def slightly_more() -> Statement:
    return Statement(two_models(), [_difference(alpha) > sympy.Rational(21, 10) * epsilon])


def _start_values(discount: Fraction, *staying: Fraction) -> list[Fraction]:
    return [optimal_q(shared_hard_mdp(discount, chance, 2, 2))[0] for chance in staying]


@claim.check
def exact_example() -> None:
    discount, accuracy = Fraction(9, 10), Fraction(1, 1000)
    low, high = _start_values(discount, *paper_models(discount, accuracy))
    require(2 * accuracy < high - low < Fraction(2001, 1000) * accuracy, "the gap is just above 2 epsilon")


claim.search(lambda: drawn(any_test))

least = Claim(
    "least-separation",
    r"The least $\alpha$ that separates the two models",
    place="Section 4.2, proof of Lemma 8",
    section="lower bound",
    kind="sharper",
    replaces=["separation"],
    expected=("proved", None),
    finding=r"The paper's $\alpha$ is the first-order term in $\varepsilon$ of the least gap $d$ that separates.",
    example=lambda: on_class(HALF, {p: HALF, d: Fraction(1, 4), epsilon: Fraction(1, 32)}),
)


def _slope() -> Expr:
    return gamma**2 + 2 * epsilon * gamma * (1 - gamma * p)


def _separates_exactly_above(least_gap: Expr) -> Statement:
    wide, apart = d > least_gap, _difference(d) > 2 * epsilon
    return Statement(
        [*one_chain(), epsilon > 0, p > 0, d > 0, p + d <= 1], [implies(wide, apart), implies(apart, wide)]
    )


@least.statement
def least_statement() -> Statement:
    return _separates_exactly_above(2 * epsilon * (1 - gamma * p) ** 2 / _slope())


@least.derivation
def least_derivation(proof: Proof) -> Facts:
    below, quotient = _closed_difference(proof, d)
    excess, rate = d - 2 * epsilon * (1 - gamma * p) ** 2 / _slope(), _slope() / below
    proof.note(proof.step(_slope() > 0))
    factored = proof.step(Eq(_difference(d) - 2 * epsilon, rate * excess), quotient, why="factorising")
    return both_ways(proof, factored, rate)


def both_ways(proof: Proof, factored: Fact, rate: Expr) -> list[Fact]:
    """The two implications of the statement, where the gap of one relation is a positive `rate` times the other's."""
    directions = []
    for direction, factor, scale in zip(proof.statement.then, (rate, 1 / rate), (1, 1 / rate), strict=True):
        with proof.suppose(direction.args[0]) as supposed:
            follows = proof.step(direction.args[1], factor * supposed, scale * factored, by=by_adding)
        directions.append(proof.discharge(supposed, follows))
    return directions


@least.control
def alpha_is_least() -> Statement:
    return _separates_exactly_above(alpha)


@least.check
def solved_for_the_gap() -> None:
    discount, low, gap, accuracy = sympy.symbols("gamma p d epsilon")
    (root,) = sympy.solve(discount / (1 - discount * (low + gap)) - discount / (1 - discount * low) - 2 * accuracy, gap)
    printed = 2 * (1 - discount * low) ** 2 * accuracy / discount**2
    require(sympy.cancel(root.diff(accuracy).subs(accuracy, 0) * accuracy - printed) == 0, "alpha is its linear term")
    value = root.subs({discount: sympy.Rational(1, 2), low: sympy.Rational(1, 2), accuracy: sympy.Rational(1, 32)})
    ends = _start_values(HALF, HALF, HALF + Fraction(value.p, value.q))
    require(ends[1] - ends[0] == Fraction(1, 16), "at that gap the values differ by exactly 2 epsilon")


@least.search
def gaps() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, high, values = any_two_models(draw, some)
        return on_class(discount, values | {d: (high - values[p]) * draw(some.open_unit(3))})

    return drawn(build)
