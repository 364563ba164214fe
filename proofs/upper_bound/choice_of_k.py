"""The number of iterations in Theorem 1."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import iteration_error, iterations

claim = Claim(
    "choice-of-k",
    r"$k$ iterations leave an error of at most $\varepsilon/6$",
    lambda: {"ck": Rational(6)},
    place="Section 4.1, proof of Theorem 1",
    section="upper bound",
    tunable=[Tunable("ck", "c_k", earned_in="choice-of-k", threshold=6)],
    expected=("proved", "valid"),
    reading=r"The paper does not split $\varepsilon$; its $k$ shows that a sixth is meant for the iteration.",
    example=small_instance,
)


def named_iterations(ck: Expr = 6) -> Expr:
    return define("k", "k", lambda: iterations(ck))


@claim.statement
def statement(ck: Expr) -> Statement:
    count = named_iterations(ck)
    return Statement(
        [between(gamma, 0, 1), between(epsilon, 0, 1)], [iteration_error(count) <= epsilon / 6, is_natural(count)]
    )


@claim.derivation
def derivation(proof: Proof, ck: Expr) -> Facts:
    count, odds = named_iterations(ck), ck * beta / epsilon
    proof.note(proof.step(odds > 1, proof.step(beta > 1)))
    rounded = proof.axiom("ceiling", log(odds) / log(1 / gamma))[1]
    exponent = proof.step(
        count * log(gamma) <= -log(odds),
        log(1 / gamma) * rounded,
        count * proof.use(log_inverse, at={a: gamma}),
        why="the ceiling only adds iterations",
    )
    decay = proof.step(exp(count * log(gamma)) <= exp(-log(odds)), exponent)
    power = proof.step(
        gamma**count <= 1 / odds,
        power_as_exp(proof, gamma, count),
        decay,
        proof.use(exp_minus_log, at={a: odds}),
        why=r"$\exp$ is increasing",
    )
    return beta * power, proof.step(count >= 0, rounded, proof.step(log(odds) / log(1 / gamma) >= 0))


@claim.refutation
def no_room_from_rounding(ck: Expr) -> Witness | None:
    return first_witness(claim.stated({"ck": ck}), [Instance({gamma: 1 - Fraction(1, 10**9), epsilon: Fraction(1, 2)})])


@claim.control
def just_below() -> dict[str, Expr]:
    return {"ck": Rational(599, 100)}


@claim.check
def exact_example() -> None:
    count = int(mp.ceil(mp.log(6 * 10 * 20) / mp.log(mp.mpf(10) / 9)))
    errors = [Fraction(9, 10) ** rounds * 10 for rounds in (count, count - 1)]
    require(errors[0] <= Fraction(1, 120) < errors[1], "k is the least number that suffices")


claim.search(lambda: numbers(lambda some: {gamma: some.discounts(), epsilon: some.open_unit()}))
