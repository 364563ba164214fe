"""The paper's alpha separates the values of M_0 and M_1 by more than 2 epsilon. A slightly smaller gap does too.

Both claims come from the difference of the two closed forms.
"""

from typing import Any

from proofs.prelude import *
from proofs.arguments.chains import note_probability
from proofs.definitions.hard_class import *
from proofs.instances.hard_class import Draw, any_test, any_two_models, on_class
from proofs.instances.trials import ACCURACY, DISCOUNT, HIGH, LOW, TRIAL, start_value, two_models_exist
from proofs.lower_bound import closed_form

gap = variable("d", means="a gap between two probabilities of staying")


def _values_differ_by(width: Expr) -> Expr:
    return at(values_of(p + width), entry) - at(values_of(p), entry)


def _denominator(width: Expr) -> Expr:
    return (1 - gamma * p) * (1 - gamma * (p + width))


def _closed_difference(proof: Proof, width: Expr) -> Fact:
    proof.note(proof.step(gamma * (p + width) < 1, gamma * proof.given(p + width <= 1)))
    proof.note(proof.step(gamma * p < 1, proof.step(gamma * width > 0)))
    closed = [proof.use(closed_form.claim, at={stay: staying}) for staying in (p, p + width)]
    return proof.calc(
        _values_differ_by(width),
        equals(gamma / (1 - gamma * (p + width)) - gamma / (1 - gamma * p), closed, why=f"by {closed_form.claim}"),
        equals(gamma**2 * width / _denominator(width)),
        why="The difference is",
    )


claim = Claim(
    "separation",
    r"The two models' values differ by more than $2\varepsilon$",
    place="Section 4.2, proof of Lemma 8",
    section="lower bound",
    rests_on=["closed-form"],
    expected=("proved", "valid"),
    example=TRIAL.instance,
)


@claim.statement
def statement() -> Statement:
    return Statement(two_models(), [_values_differ_by(alpha) > 2 * epsilon])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""The value is convex in $p$, and $\alpha$ is the gap at which its tangent rises by $2\varepsilon$."""
    note_probability(proof)
    quotient = _closed_difference(proof, alpha)
    room = proof.step(epsilon * gamma * alpha * (1 - gamma * p) / _denominator(alpha) > 0)
    wide = proof.calc(
        gamma**2 * alpha / _denominator(alpha),
        greater_than(gamma**2 * alpha / (1 - gamma * p) ** 2, room, why=r"as $\alpha$ is positive"),
        equals(2 * epsilon, why=r"by the definition of $\alpha$"),
        why="Here",
    )
    return proof.step(proof.goal, quotient, wide, by=by_adding)


@claim.control
def slightly_more() -> Statement:
    return Statement(two_models(), [_values_differ_by(alpha) > Rational(21, 10) * epsilon])


@claim.check
def by_policy_iteration() -> Computed:
    return TRIAL.computed(*two_models_exist(), Sides(start_value(HIGH) - start_value(LOW), ">", 2 * ACCURACY))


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
    example=lambda: TRIAL.instance({gap: Fraction(1, 11)}),
)


def _slope() -> Expr:
    return gamma**2 + 2 * epsilon * gamma * (1 - gamma * p)


def _least_gap() -> Expr:
    return 2 * epsilon * (1 - gamma * p) ** 2 / _slope()


def _separates_exactly_above(least_gap: Expr) -> Statement:
    wide = gap > least_gap
    apart = _values_differ_by(gap) > 2 * epsilon
    given = [*one_chain(), epsilon > 0, p > 0, gap > 0, p + gap <= 1]
    return Statement(given, [implies(wide, apart), implies(apart, wide)])


@least.statement
def least_statement() -> Statement:
    return _separates_exactly_above(_least_gap())


@least.derivation
def least_derivation(proof: Proof) -> Facts:
    r"""Cleared of its denominator, the condition on the values is linear in $d$."""
    quotient = _closed_difference(proof, gap)
    rate = _slope() / _denominator(gap)
    proof.note(proof.step(_slope() > 0))
    factored = proof.step(
        Eq(_values_differ_by(gap) - 2 * epsilon, rate * (gap - _least_gap())),
        quotient,
        why=r"Subtracting $2\varepsilon$ and collecting the terms in $d$ gives",
    )
    return same_sign(proof, gap > _least_gap(), _values_differ_by(gap) > 2 * epsilon, factored, rate)


def same_sign(proof: Proof, first: Expr, second: Expr, factored: Fact, rate: Expr) -> Facts:
    """Each relation implies the other, as `factored` says that the room in the second is `rate` times the first's."""
    with proof.suppose(first) as supposed:
        follows = proof.step(second, rate * supposed, factored, by=by_adding)
    forwards = proof.discharge(supposed, follows)
    with proof.suppose(second) as supposed:
        follows = proof.step(first, 1 / rate * supposed, 1 / rate * factored, by=by_adding)
    backwards = proof.discharge(supposed, follows)
    words = "The right side is a positive multiple of the room in one condition, and the left is the room in the other."
    return proof.say(f"{words} So each condition implies the other.", forwards, backwards)


@least.control
def alpha_is_least() -> Statement:
    return _separates_exactly_above(alpha)


@least.check
def by_inverting_the_value() -> Computed:
    tried = Fraction(1, 11)
    least_gap = 1 / DISCOUNT - 1 / (start_value(LOW) + 2 * ACCURACY) - LOW
    require(start_value(LOW + least_gap) - start_value(LOW) == 2 * ACCURACY, "at that gap the values differ by 2 eps")
    return computed_at(
        TRIAL.instance({gap: tried}),
        Sides(LOW, ">", 0),
        Sides(tried, ">", 0),
        Sides(LOW + tried, "<=", 1),
        Sides(tried, ">", least_gap),
        Sides(start_value(LOW + tried) - start_value(LOW), ">", 2 * ACCURACY),
    )


@least.search
def gaps() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, high, values = any_two_models(draw, some)
        return on_class(discount, values | {gap: (high - values[p]) * draw(some.open_unit(3))})

    return drawn(build)
