"""Lemma 11: from the assumption (16) for one pair to (17), an error somewhere among the N pairs.

All loops of the printed class share one probability, so the draws from one loop serve for all and (17) fails. The
assumption holds at the counterexample, in the one form in which it is ever true.
"""

from dataclasses import replace

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances import pooling
from proofs.instances.trials import DRAWS, FAILURE, HIGH, LOW, PAIRS, TRIAL, in_printed_ranges, paper_xi
from proofs.lower_bound import equation_16, per_pair_bound


def _per_pair() -> Expr:
    """The chance of an error at one pair that the proof aims at."""
    return 12 * delta / N


@lemma("The assumption of Lemma 11 holds")
def assumption_of_lemma_11(proof: Proof) -> Facts:
    """This is the repaired form of (16), which holds for every chain, algorithm and estimate."""
    proof.assume(*chains(), *per_pair_bound.where_both_exist(), between(_per_pair(), 0, Rational(1, 6)))
    proof.show(assumption_16(_per_pair()))
    with proof.suppose(all_of(leads_to_loop, few_draws(_per_pair()))) as supposed:
        follows = proof.use(equation_16.repair, supposed, at={delta: _per_pair()})
    one_case = proof.discharge(supposed, follows)
    every_case = one_case.for_every(estimate).for_every(A).for_every(chain).for_every(entry)
    return proof.say(f"Apply {equation_16.repair} to each.", every_case)


def _with_assumption(point: Instance) -> Instance:
    """The assumption ranges over all algorithms, so it cannot be evaluated. The kernel proves it at the point."""
    return replace(point, theorems=(assumption_of_lemma_11.derived(),))


claim = Claim(
    "lemma-11",
    "Too few samples in all, on the printed class",
    place="Section 4.2, Lemma 11, (17)",
    section="lower bound",
    main=True,
    rests_on=["eq-16", "pigeonhole", "conditional-independence", "some-pair-errs"],
    expected=("refuted", "gap"),
    reading=r"The lemma assumes (16). As printed, with no limit on $t_z$, that never holds, and the lemma says "
    r"nothing. Here it is assumed in the form that Lemma 8 supplies: for a number of draws that is fixed, or "
    r"bounded in the mean, and at most the paper's threshold. Draws from all the loops count, since they share "
    r"$p_M$. In that form the assumption is true, and (17) does not follow. The paper's $\delta'$ is written $\delta$.",
    finding="All loops share one $p_M$, so the draws from one loop serve for all and the factor $N$ is lost. "
    + pooling.CREDIT,
    example=lambda: _with_assumption(pooling.one_loop_for_all()),
)


@claim.statement
def statement() -> Statement:
    ranges = [*printed_ranges(), between(delta, 0, Rational(1, 2))]
    budget = [N / 6 * too_few(_per_pair()) > T, *map(within_hard_budget, both_models())]
    often = [chance_on(staying, error(staying) > epsilon) > delta for staying in both_models()]
    return Statement([*hard_class(), *ranges, assumption_16(_per_pair()), *budget], [any_of(*often)])


@claim.refutation
def one_loop_for_all() -> Witness:
    return Witness(_with_assumption(pooling.one_loop_for_all()), pooling.STORY)


@claim.reading_too(r"$p_\gamma > 1/2$, $\alpha_\gamma < (1 - p_\gamma)/2$ and $\delta < 1/N$")
def narrow_ranges() -> tuple[Statement, Witness]:
    printed = statement()
    conditions = [paper_p > Rational(1, 2), paper_alpha < (1 - paper_p) / 2, delta < 1 / N]
    witness = replace(one_loop_for_all(), story="The same point meets these conditions too.")
    return Statement([*printed.given, *conditions], printed.then), witness


@claim.check
def one_test() -> Computed:
    least_error = two_point_error(20, Fraction(2, 3), Fraction(4, 5))
    require(least_error > Fraction(1, 750), "at the counterexample, the best test on xi = 20.3 draws errs as (16) says")
    per_pair = 12 * FAILURE / PAIRS
    return TRIAL.computed(
        Sides(PAIRS, "==", PAIRS),
        *in_printed_ranges(),
        Sides(FAILURE, "<", Fraction(1, 2)),
        Sides(TRIAL.mean_draws(HIGH), "<=", paper_xi(per_pair)),
        *TRIAL.errs_on_either(per_pair),
        Sides(PAIRS * paper_xi(per_pair) / 6, ">", DRAWS),
        *TRIAL.within_budget(),
        *(TRIAL.error_in_norm(staying) for staying in (LOW, HIGH)),
        *(Sides(TRIAL.wrong(staying), ">", FAILURE) for staying in (LOW, HIGH)),
    )


claim.search(lambda: drawn(pooling.any_pooled_test).map(_with_assumption))
