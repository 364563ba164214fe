"""The last step of Lemma 11's proof: one of N/6 independent events of chance delta is likely to happen."""

from typing import Any

from proofs.prelude import *
from proofs.definitions.hard_class import size
from proofs.instances.hard_class import Draw

claim = Claim(
    "some-pair-errs",
    r"$1 - (1 - \delta)^{N/6} \ge \delta N/12$",
    lambda: {"divisor": Integer(12)},
    place="Section 4.2, proof of Lemma 11",
    section="lower bound",
    tunable=[Tunable("divisor", "D", earned_in="some-pair-errs", threshold=9.49186024122)],
    expected=("proved", "valid"),
    reading=r"It holds for every real $N > 0$, and with any divisor from $6/(1 - e^{-1})$ on.",
    example=lambda: Instance({size: 72, delta: Fraction(1, 100)}),
)


@claim.statement
def statement(divisor: Expr) -> Statement:
    given = [size > 0, between(delta, 0, 1), delta * size / 6 <= 1]
    return Statement(given, [1 - (1 - delta) ** (size / 6) >= delta * size / divisor])


@claim.derivation
def derivation(proof: Proof, divisor: Expr) -> Facts:
    """Bound the power by an exponential, and the exponential by its chord."""
    count = proof.let("u", "u", delta * size / 6, why="The mean number of errors is between $0$ and $1$. Call it")
    exponents = proof.step(exp(size / 6 * log(1 - delta)) <= exp(-count), size * log_tangent(proof, 1 - delta))
    power = power_as_exp(proof, 1 - delta, size / 6)
    convex = proof.use(exp_convex, at={a: -1, b: 0, c: count}), (1 - count) * proof.step(Eq(exp(0), 1))
    enough = proof.step(6 / divisor <= 1 - exp(-1))
    return proof.calc(
        1 - (1 - delta) ** (size / 6),
        at_least(1 - exp(-count), power, exponents, why=r"as $1 - \delta$ is at most $e^{-\delta}$"),
        at_least((1 - exp(-1)) * count, convex, why="by the chord over $[0, 1]$"),
        at_least(delta * size / divisor, count * enough, why="as $1 - e^{-1}$ is about $0.632$"),
        why="Then",
    )


@claim.refutation
def many_pairs(divisor: Expr) -> Witness | None:
    point = Instance({size: 6 * 2**64, delta: Fraction(1, 2**64)})
    return first_witness(statement(divisor), [point], r"With $\delta N = 6$ the left side tends to $1 - e^{-1}$.")


claim.control(lambda: {"divisor": Integer(9)})


@claim.check
def eleven_events() -> Computed:
    chance = Fraction(1, 17)
    return computed_at(
        Instance({size: 66, delta: chance}),
        Sides(66, ">", 0),
        Sides(11 * chance, "<=", 1),
        Sides(1 - (1 - chance) ** 11, ">=", 66 * chance / 12),
    )


@claim.search
def sizes() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        pairs = 3 * draw(some.counts(1, 30)) * 2 ** draw(some.counts(0, 40))
        return Instance({size: pairs, delta: draw(some.open_unit()) * min(Fraction(6, pairs), 1)})

    return drawn(build)
