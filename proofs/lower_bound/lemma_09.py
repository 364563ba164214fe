"""Lemma 9 bounds a binomial's heavy tail as if it were the light one. Bernstein's extra term repairs it."""

import math
from dataclasses import replace
from typing import Any

import mpmath

from proofs.prelude import *
from numeric.exact import binomial
from proofs.arguments.chains import moves_on, note_probability, row_mean, two_outcomes
from proofs.definitions.hard_class import alpha, chain, log_theta, model, one_chain, p, stay, theta_for, two_models
from proofs.instances.hard_class import Draw, any_two_models, exact, on_class, small_test

MAX_DRAWS = 1000

leaves = define("leaves", r"\mathbf{1}\{x \ne x(z_1)\}", lambda: 1 - indicator(Eq(state_of(chain), x)))
k = define("k", "k", lambda: t * (1 - at(P_hat(leaves), chain)))
draws = define("draws_0", "0", lambda: sampled(model(p), t))


def level(c1_prime: Expr, c2_prime: Expr) -> Expr:
    return log(c2_prime / (2 * theta_for(c1_prime)))


def typical(c1_prime: Expr, c2_prime: Expr) -> Expr:
    """The paper's event E_2."""
    return p * t - k <= sqrt(2 * p * (1 - p) * t * level(c1_prime, c2_prime))


def setting() -> list[Expr]:
    return [*two_models(), is_counting(t)]


claim = Claim(
    "lemma-9",
    "The count of stays is seldom far below its mean",
    lambda: {"c1_prime": Integer(1), "c2_prime": Integer(6)},
    place="Section 4.2, Lemma 9",
    section="lower bound",
    main=True,
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"$k$ counts the $t$ draws from $y(z)$ that stay there. The paper gives no $c_1'$; the value $1$ is the "
    r"one with which Lemma 8 is proved here.",
    finding=r"For $p > 1/2$ the lower tail of $k$ is the heavy one, and it exceeds the Gaussian bound of the lemma.",
    example=small_test,
)


@claim.statement
def statement(c1_prime: Expr, c2_prime: Expr) -> Statement:
    likely_enough = row_chance(draws, typical(c1_prime, c2_prime)) > 1 - 2 * theta_for(c1_prime) / c2_prime
    return Statement([*setting(), p > Rational(1, 2)], [likely_enough])


def _heavy_tail(c1_prime: float, c2_prime: float, accuracy: Fraction) -> Witness | None:
    """At gamma = 9/10, the first t at which one term of the tail is too large, going by floating point."""
    rate, leave = c1_prime * float(32 * accuracy / 27) ** 2 / 26, 1 / 27
    for count in range(1, MAX_DRAWS):
        height = max(math.log(c2_prime / 2) + rate * count, 0)
        exits = int(count * leave + (2 * leave * (1 - leave) * count * height) ** 0.5) + 1
        if math.comb(count, exits) * leave**exits * (1 - leave) ** (count - exits) > math.exp(-height):
            point = on_class(Fraction(9, 10), {p: Fraction(26, 27), epsilon: accuracy, t: count})
            return Witness(replace(point, max_outcomes=MAX_DRAWS), r"The paper's own $p$, with the exact binomial law.")
    return None


@claim.refutation
def heavy_tail(c1_prime: Expr, c2_prime: Expr) -> Witness | None:
    first, second = float(exact(c1_prime)), float(exact(c2_prime))
    return _heavy_tail(first, second, Fraction(27, 32) / math.ceil(first**0.5)) if first > 0 and second >= 2 else None


@claim.reading_too(r"$c_1' = 8$ and $\alpha < (1 - p)/2$")
def larger_constant() -> tuple[Statement, Witness | None]:
    return statement(8, 6), _heavy_tail(8, 6, Fraction(2, 5))


def _tail_and_bound(count: int, extra: Fraction) -> tuple[Any, Any]:
    """At gamma = 9/10 and epsilon = 2/5: P(pt - k > the root + `extra` times the log), and theta/3."""
    with mpmath.workdps(40):
        chance, gap = mpmath.mpf(26) / 27, mpmath.mpf(64) / 3645
        height = mpmath.log(3) + gap**2 * count / (chance * (1 - chance))
        most = chance * count - mpmath.sqrt(2 * chance * (1 - chance) * count * height) - float(extra) * height
        tail = binomial.chance_at_most(count, Fraction(26, 27), int(mpmath.ceil(most)) - 1)
        return mpmath.mpf(tail.numerator) / tail.denominator, mpmath.exp(-height)


@claim.check
def narrow_gap() -> None:
    tail, bound = _tail_and_bound(1494, Fraction(0))
    require(bool(tail > bound), "it also fails at t = 1494 with alpha below (1 - p)/2")


def counted(draw: Draw, some: Any, most: int = 200) -> Instance:
    """Two models with p > 1/2, in which t draws are expected to leave a few times."""
    count = draw(some.counts(3, most))
    discount, _, values = any_two_models(draw, some, 1 - Fraction(draw(some.counts(1, (count + 3) // 6)), count))
    return replace(on_class(discount, values | {t: count}), max_outcomes=MAX_DRAWS)


claim.search(lambda: drawn(counted))


@lemma(
    "one draw from a loop",
    lambda: Statement(
        [*one_chain(), within(p, 0, 1)],
        [Eq(mean(at(model(p), chain), leaves), 1 - p), Eq(variance(at(model(p), chain), leaves), p * (1 - p))],
    ),
)
def one_draw(proof: Proof) -> Facts:
    known = proof.hypotheses[2][0], moves_on(proof).at(chain), proof.axiom("reflexive", state_of(chain))
    moments = []
    for value in (leaves, leaves**2):
        by_cases = proof.step(Eq(at(two_outcomes(p, value), chain), 1 - p), known, by=by_indicators)
        averaged = proof.use(row_mean, at={stay: p, V: value}).at(chain)
        moments.append(proof.step(Eq(mean(at(model(p), chain), value), 1 - p), by_cases, averaged))
    return moments, (mean(at(model(p), chain), leaves) + 1 - p) * moments[0]


repair = Claim(
    "lemma-9-repaired",
    "The count of stays, with Bernstein's extra term",
    place="Section 4.2, Lemma 9",
    section="lower bound",
    kind="repair",
    replaces=["lemma-9"],
    expected=("proved", None),
    example=small_test,
)


def _within_bernstein(height: Expr) -> Expr:
    return p - k / t <= sqrt(2 * p * (1 - p) * height / t) + height / (3 * t)


def at_any_level(conclusion: Expr) -> Statement:
    return Statement([*one_chain(), between(p, 0, 1), is_counting(t), L > 0], [conclusion])


@lemma("Bernstein's inequality for $k$", lambda: at_any_level(row_chance(draws, _within_bernstein(L)) >= 1 - exp(-L)))
def _bernstein_count(proof: Proof) -> Facts:
    row = at(model(p), chain)
    centre, spread = proof.use(one_draw)
    where = {P: model(p), V: leaves, a: 0, b: 1, n: t}
    tail = proof.use(bernstein, indicator_range(Eq(state_of(chain), x)), at=where).at(chain)
    radius = sqrt(2 * variance(row, leaves) * L / t)
    same = proof.step(radius <= sqrt(2 * p * (1 - p) * L / t), L / t * spread)
    with proof.suppose(at(P_hat(leaves), chain) - mean(row, leaves) <= radius + 1 * L / (3 * t)) as event:
        close = proof.step(_within_bernstein(L), event, same, centre)
    return tail, likely(proof, draws, _within_bernstein(L), close, event)


@lemma("the level is above 1", lambda: Statement([a <= 0], [exp(a) <= 1, log(6 / (2 * exp(a))) > 1]))
def _level_range(proof: Proof) -> Facts:
    small = proof.step(exp(a) <= 1, proof.step(exp(a) <= exp(0)), proof.step(Eq(exp(0), 1)))
    return small, proof.step(log(3) <= log(6 / (2 * exp(a))), 1 / exp(a) * small), proof.step(log(3) > 1)


def level_range(proof: Proof) -> Fact:
    """Theta is at most 1, and the level is above 1."""
    note_probability(proof)
    return proof.use(_level_range, proof.step(alpha**2 * t / (p * (1 - p)) >= 0), at={a: log_theta(1)})


@repair.statement
def repaired() -> Statement:
    return Statement(setting(), [row_chance(draws, _within_bernstein(level(1, 6))) >= 1 - theta_for(1) / 3])


@repair.derivation
def repair_derivation(proof: Proof) -> Facts:
    height = level(1, 6)
    bound = proof.step(
        row_chance(draws, _within_bernstein(height)) >= 1 - exp(-height),
        proof.use(_bernstein_count, level_range(proof), at={L: height}),
        why=r"Bernstein's inequality for draws with variance $p(1-p)$",
    )
    return bound, proof.use(exp_minus_log, at={a: 6 / (2 * theta_for(1))})


@repair.control
def without_the_extra_term() -> tuple[Statement, Witness | None]:
    return Statement(setting(), [row_chance(draws, typical(1, 6)) >= 1 - theta_for(1) / 3]), heavy_tail(1, 6)


@repair.check
def at_the_counterexample() -> None:
    tail, bound = _tail_and_bound(1494, Fraction(1, 3))
    require(bool(tail <= bound), "the extra term covers the tail at t = 1494")


@repair.search
def counts() -> Instances:
    return drawn(lambda draw, some: counted(draw, some, 60))
