"""Theorem 1: QVI's sample complexity. It is true, though its printed proof inherits the gaps of Lemma 7.

Here a bound with one term takes the place of Lemma 7 (budget.py). The printed arithmetic is checked apart, in
theorem_1_arithmetic.py. With too small a constant c the theorem fails (theorem_1_loop.py).
"""

from proofs.prelude import *
from proofs.definitions.theorem_1 import budget_suffices
from proofs.definitions.upper_bounds import theorem_1_constants
from proofs.instances.sharper import computed_at_budget
from proofs.upper_bound import budget, theorem_1_loop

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
            best_refuted=Setting("theorem-1-with-0.25"),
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
    finding=r"It holds with $c = 68$ and $c_0 = 12$ if $Q_0$ lies in $[0, \beta]$, by a route that avoids Lemmas 3 "
    r"and 6. Even $c = 9\pi/50$ and $c_0 = 2$ are enough, and $c = 1/4$ is not.",
    example=small_instance,
    search_budget=10,
)


@claim.statement
def statement(c: Expr, c0: Expr) -> Statement:
    return budget_suffices(c, c0)


@claim.derivation
def derivation(proof: Proof, c: Expr, c0: Expr) -> Facts:
    r"""The budget makes the sampling error at most $5\varepsilon/6$, and the iteration adds at most $\varepsilon/6$."""
    return budget.from_one_term(proof, c, c0)


claim.refutation(theorem_1_loop.too_few_samples)
claim.control(theorem_1_loop.a_quarter)


@claim.check
def at_the_printed_budget() -> Computed:
    return computed_at_budget(68, 12, claim.settings)


claim.search(with_accuracy)
