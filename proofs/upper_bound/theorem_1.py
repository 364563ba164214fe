"""Theorem 1: QVI's sample complexity. It is true, though its printed proof inherits the gaps of Lemma 7."""

from proofs.prelude import *
from proofs.arguments import error_bound, error_limit
from proofs.definitions.upper_bounds import (
    limit_error,
    limit_theorem_1_constants,
    sharp_error,
    sharp_theorem_1_constants,
    theorem_1_constants,
)
from proofs.upper_bound import budget
from qvi_engine.evaluation.semantics import Evaluator

claim = Claim(
    "theorem-1",
    "The sample complexity of QVI",
    theorem_1_constants,
    place="Section 3, Theorem 1",
    section="upper bound",
    main=True,
    tunable=[
        Tunable(
            "c",
            "c",
            earned_in="theorem-1-arithmetic",
            threshold=44.39914,
            best_proved=Setting("limit-theorem-1"),
            main=True,
        ),
        Tunable(
            "c0",
            "c_0",
            earned_in="theorem-1-arithmetic",
            threshold=3.19285,
            best_proved=Setting("limit-theorem-1"),
            main=True,
        ),
    ],
    rests_on=["lemma-1", "lemma-7", "choice-of-k", "rounding", "theorem-1-arithmetic"],
    expected=("proved", "gap"),
    expected_axioms=frozenset(
        {
            "bellman-optimality",
            "exp-log",
            "expectation",
            "finite-sums",
            "first-step",
            "greedy-action",
            "hoeffding-lemma",
            "independence",
            "integers",
            "real-numbers",
        }
    ),
    reading=r"The paper leaves out that $Q_0$ lies in $[0, \beta]$, which Lemma 1 needs, and that $T/N$ may not be "
    r"an integer; the audit takes $n = \lfloor T/N \rfloor$.",
    finding="The theorem is true with $c = 68$ and $c_0 = 12$, by a route that avoids Lemmas 3 and 6.",
    example=small_instance,
    search_budget=10,
)


@claim.statement
def statement(c: Expr, c0: Expr) -> Statement:
    return budget.budget_suffices(c, c0)


@claim.derivation
def derivation(proof: Proof, c: Expr, c0: Expr) -> Facts:
    least = sharp_theorem_1_constants()["c"]
    if Evaluator(Instance())(budget.large_enough(least, c, c0)):
        return budget.from_error(proof, c, c0, least, error_bound.claim, sharp_error())
    return budget.from_error(proof, c, c0, limit_theorem_1_constants()["c"], error_limit.claim, limit_error())


claim.refutation(budget.too_few_samples)
claim.control(budget.far_too_small)


@claim.check
def the_printed_constants_on_an_example() -> None:
    require(claim.settings() == {"c": 68, "c0": 12}, "the constants are the printed ones")
    budget.check_exactly(68, 12)


claim.search(with_accuracy)
