"""Lemma 6, equations (9) and (10). The statement is true; the printed proof gives a larger constant."""

from proofs.prelude import *
from proofs.arguments import lemma_6_example, lemma_6_half, lemma_6_limit
from proofs.upper_bound import equation_09
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import to_term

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
    deviation = norm(resolvent(P, pi, gamma, sqrt(sigma))) <= kappa * beta ** Rational(3, 2)
    return Statement([*mdp(), is_policy(pi)], [equation_09.accumulated_below(beta**2), deviation])


@claim.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    variance, deviation = proof.statement.then
    first = proof.step(variance, proof.use(equation_09.claim), why="equation (9)")
    sharp = lemma_6_limit.claim if Evaluator(Instance())(to_term(kappa) < Fraction(1, 2)) else lemma_6_half.claim
    least = sharp.settings()["kappa"]
    root = proof.step(sqrt(gamma) <= 1, by=by_squares)
    constant = proof.step(
        least * sqrt(gamma) <= kappa, least * root, proof.step(kappa - least >= 0), why=r"$\gamma < 1$"
    )
    facts = proof.use(sharp), beta ** Rational(3, 2) * constant
    return first, proof.step(deviation, facts, why="the bound with the smaller constant")


claim.refutation(lemma_6_example.needs_more_than)


@claim.control
def too_small() -> dict[str, Expr]:
    return {"kappa": Rational(1, 6)}


@claim.check
def every_policy_of_an_example() -> None:
    bound = 2 * mp.log(2) * real(SMALL.beta) ** 1.5
    require(all(accumulated_deviation(SMALL, policy) <= bound for policy in SMALL.policies()), "(10) holds")


claim.search(with_policy)
