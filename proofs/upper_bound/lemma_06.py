"""Lemma 6, equations (9) and (10). The statement is true; the printed proof gives a larger constant.

(9) is proved as printed. For (10) the paper cuts the series after t terms, which reaches 1.567 and not 2 log 2 = 1.386
(lemma_06_choice_of_t.py). Here (10) comes from a sharper bound instead: that of arguments/lemma_6_half.py, or that of
arguments/lemma_6_limit.py if the constant is set below 1/2.
"""

from proofs.prelude import *
from proofs.arguments import lemma_6_example, lemma_6_half, lemma_6_limit
from proofs.definitions.upper_bounds import summed_deviations
from proofs.upper_bound import equation_09

claim = Claim(
    "lemma-6",
    r"The accumulated deviation has order $\beta^{3/2}$",
    lambda: {"kappa": 2 * log(2)},
    place="Section 4.1, Lemma 6, (9) and (10)",
    section="upper bound",
    main=True,
    tunable=[
        Tunable(
            "kappa",
            r"\kappa",
            earned_in="lemma-6-choice-of-t",
            threshold=1.566974,
            best_proved=Setting("limit-lemma-6"),
            best_refuted=Setting("lemma-6", Rational(4417, 10000)),
            main=True,
        )
    ],
    rests_on=["eq-9", "eq-11", "eq-12", "lemma-6-choice-of-t"],
    expected=("proved", "gap"),
    finding=r"The bound is true, but no choice of $t$ in the printed proof gives the constant $2 \log 2$.",
    example=small_instance,
)


@claim.statement
def statement(kappa: Expr) -> Statement:
    deviation = norm(summed_deviations()) <= kappa * beta ** Rational(3, 2)
    return Statement([*mdp(), is_policy(pi)], [equation_09.accumulated_below(beta**2), deviation])


@claim.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    """Only the second bound needs a new argument, which gives a smaller constant."""
    first = proof.say(f"The first claim is {equation_09.claim}.", proof.use(equation_09.claim))

    sharper = lemma_6_half.claim if holds_at(Instance(), 2 * kappa >= 1) else lemma_6_limit.claim
    least, scale = sharper.settings()["kappa"], beta ** Rational(3, 2)
    root = proof.step(sqrt(gamma) <= 1, by=by_squares)
    constant = proof.step(least * sqrt(gamma) <= kappa, least * root, proof.step(kappa - least >= 0))
    second = proof.calc(
        norm(summed_deviations()),
        at_most(least * sqrt(gamma) * scale, proof.use(sharper), why=f"by {sharper}"),
        at_most(kappa * scale, scale * constant, why=r"as $\gamma$ is below $1$"),
        why="For the second,",
    )
    return first, second


claim.refutation(lemma_6_example.needs_more_than)


@claim.control
def too_small() -> dict[str, Expr]:
    return {"kappa": Rational(1, 6)}


@claim.check
def both_sums() -> Computed:
    return computed_at(
        small_instance(),
        Sides(accumulated_variance(SMALL, SMALL_POLICY), "<=", SMALL.beta**2),
        Sides(accumulated_deviation(SMALL, SMALL_POLICY), "<=", 2 * mp.log(2) * real(SMALL.beta) ** 1.5),
    )


claim.search(with_policy)
