"""The number of iterations in Theorem 1: it makes the bound of Lemma 1 at most a sixth of epsilon."""

from proofs.prelude import *
from proofs.definitions.theorem_1 import named_iterations
from proofs.definitions.upper_bounds import iteration_error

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


@claim.statement
def statement(ck: Expr) -> Statement:
    count = named_iterations(ck)
    return Statement(
        [between(gamma, 0, 1), between(epsilon, 0, 1)], [iteration_error(count) <= epsilon / 6, count >= 0]
    )


@claim.derivation
def derivation(proof: Proof, ck: Expr) -> Facts:
    """Rounding up only adds iterations."""
    count, odds = named_iterations(ck), ck * beta / epsilon
    proof.note(proof.step(odds > 1, proof.step(beta > 1)))
    unrounded = log(odds) / log(1 / gamma)
    rounded = proof.axiom("ceiling", unrounded)[1]
    exponent = proof.step(
        count * log(gamma) <= -log(odds),
        log(1 / gamma) * rounded,
        count * proof.use(log_inverse, at={a: gamma}),
        why="By the definition of $k$,",
    )
    decay = proof.step(exp(count * log(gamma)) <= exp(-log(odds)), exponent)
    laws = power_as_exp(proof, gamma, count), proof.use(exp_minus_log, at={a: odds})
    power = proof.step(gamma**count <= epsilon / (ck * beta), decay, laws, why="Taking exponentials gives")
    natural = proof.step(count >= 0, rounded, proof.step(unrounded >= 0))
    return proof.say(r"Multiply by $\beta$. Also, $k$ is the ceiling of a positive number.", beta * power, natural)


@claim.refutation
def no_room_from_rounding(ck: Expr) -> Witness | None:
    return first_witness(claim.stated({"ck": ck}), [Instance({gamma: 1 - Fraction(1, 10**9), epsilon: Fraction(1, 2)})])


@claim.control
def just_below() -> tuple[dict[str, Expr], Witness | None]:
    return {"ck": Rational(599, 100)}, no_room_from_rounding(Rational(599, 100))


@claim.check
def the_least_count_that_suffices() -> Computed:
    discount, horizon, accuracy = Fraction(9, 10), 10, Fraction(2, 7)
    count = next(rounds for rounds in range(100) if discount**rounds * horizon <= accuracy / 6)
    instance = Instance({gamma: discount, epsilon: accuracy})
    return computed_at(instance, Sides(discount**count * horizon, "<=", accuracy / 6), Sides(count, ">=", 0))


claim.search(lambda: numbers(lambda some: {gamma: some.discounts(), epsilon: some.open_unit()}))
