"""Lemma 8, equations (14) and (15): on one of the two models, every estimate errs with a chance above theta/c2'.

The last step is the paper's. But Lemma 10 is proved here without the false Lemma 9, and for adaptive algorithms.
"""

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances.hard_class import any_test
from proofs.instances.trials import DRAWS, HIGH, LOW, TRIAL, paper_theta, two_models_exist
from proofs.lower_bound import lemma_10, separation

claim = Claim(
    "lemma-8",
    "Every estimate errs on one of two models",
    lambda: {"c1_prime": Integer(1), "c2_prime": Integer(6)},
    place="Section 4.2, Lemma 8, (14) and its negation (15)",
    section="lower bound",
    main=True,
    rests_on=["choice-of-c2-prime", "typical-event", "lemma-10", "separation"],
    expected=("proved", "gap"),
    reading=r"The paper gives no $c_1'$. The algorithm may be adaptive and randomised, with $t$ a bound on its mean "
    r"number of draws from the loops.",
    finding=r"The printed proof goes through Lemma 9, which is false with these constants; change of measure gives "
    r"the lemma with $c_1' = 1$.",
    example=lambda: TRIAL.instance({t: DRAWS + 1}),
)


@claim.statement
def statement(c1_prime: Expr, c2_prime: Expr) -> Statement:
    rare = theta_for(c1_prime) / c2_prime
    return Statement([*two_models(), t > 0, loop_draws(p + alpha) <= t], [any_of(errs(p, rare), errs(p + alpha, rare))])


@lemma("No number is near two distant ones", routine=True)
def _near_one_only(proof: Proof) -> Facts:
    """This is the triangle inequality."""
    apart = proof.assume(b - a > 2 * epsilon)
    proof.show(indicator(abs(a - c) <= epsilon) <= indicator(abs(b - c) > epsilon))
    with proof.suppose(abs(a - c) <= epsilon) as near:
        distances = [proof.use(within_abs, at={a: end - c}) for end in (a, b)]
        far = proof.step(abs(b - c) > epsilon, near, apart, distances)
    return proof.step(proof.goal, proof.discharge(near, far), by=by_indicators)


@claim.derivation
def derivation(proof: Proof, c1_prime: Expr, c2_prime: Expr) -> Facts:
    """An estimate that is accurate on $M_0$ is sometimes near the value of $M_0$ on $M_1$ too, and there it errs."""
    rare = theta_for(c1_prime) / c2_prime
    apart = proof.step(
        at(values_of(p + alpha), entry) - at(values_of(p), entry) > 2 * epsilon,
        proof.use(separation.claim),
        why=f"By {separation.claim}, no estimate is accurate for both models, since",
    )
    values = {a: at(values_of(p), entry), b: at(values_of(p + alpha), entry), c: at(estimate, entry)}
    exclusive = proof.use(_near_one_only, apart, at=values).averaged(runs(p + alpha))
    accurate = chance_on(p, error_at(p) > epsilon) <= rare
    with proof.suppose(accurate, why="Suppose that the first alternative fails:") as supposed:
        misled = proof.use(lemma_10.claim, supposed, c1_prime=c1_prime, c2_prime=c2_prime)
        wrong = proof.calc(
            chance_on(p + alpha, error_at(p + alpha) > epsilon),
            at_least(chance_on(p + alpha, error_at(p) <= epsilon), exclusive, why=f"by {apart}"),
            greater_than(rare, misled, why=f"by {lemma_10.claim}"),
            why="Then the second one holds:",
        )
    return proof.cases(proof.goal, wrong)


claim.control(lambda: {"c1_prime": Rational(1, 100)})


@claim.check
def one_test_and_the_best() -> Computed:
    rare = paper_theta() / 6
    require(bool(real(two_point_error(DRAWS, LOW, HIGH)) > rare), "even the best test errs more often")
    budget = Sides(DRAWS, ">", 0), Sides(TRIAL.mean_draws(HIGH), "<=", DRAWS)
    return TRIAL.computed(*two_models_exist(), *budget, *TRIAL.errs_on_either(rare))


claim.search(lambda: drawn(any_test))
