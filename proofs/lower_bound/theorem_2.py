"""Theorem 2: the lower bound on the number of draws, on a class in which each loop has its own probability."""

from proofs.prelude import *
from proofs.arguments.families import NARROW, READING, WIDE, Family
from proofs.instances.hard_class import exact
from proofs.sharper.theorem_2 import from_general_bound

claim = Claim(
    "theorem-2",
    "The lower bound, on a repaired class",
    lambda: {"c1": Integer(8100), "c2": Integer(72)},
    place="Section 3, Theorem 2; proved in Section 4.2",
    section="lower bound",
    main=True,
    tunable=[
        Tunable(
            "c1", "c_1", earned_in="choice-of-p", threshold=64000 / 9, best_proved=Setting("theorem-2-226"), main=True
        ),
        Tunable("c2", "c_2", earned_in="choice-of-c2", threshold=72, best_proved=Setting("theorem-2-226"), main=True),
    ],
    rests_on=["lemma-11", "theorem-2-printed-class", "choice-of-p", "choice-of-c2"],
    expected=("proved", "gap"),
    expected_axioms=frozenset(
        {"bellman-optimality", "change-of-measure", "exp-log", "expectation", "finite-sums", "greedy-action"}
        | {"integers", "mean-value", "real-numbers", "reordering"}
    ),
    reading=READING
    + r" The theorem leaves the class, $\varepsilon_0$ and $\delta_0$ to be chosen: here $\delta_0 = 1$, "
    r"and $\varepsilon_0$ is $1/6$ for $c_1 \ge 512$ and $1/150$ below. As in the paper's proof, $\gamma \ge 0.4$.",
    finding="The bound is false on the class that the paper's proof uses, and true once each loop has its own $p$.",
    example=WIDE.example,
    search_budget=15,
)


def _family(c1: Expr) -> Family:
    return WIDE if exact(c1) >= 512 else NARROW


@claim.statement
def statement(c1: Expr, c2: Expr) -> Statement:
    return _family(c1).statement(c1, c2)


@claim.derivation
def derivation(proof: Proof, c1: Expr, c2: Expr) -> Facts:
    return from_general_bound(proof, _family(c1), c1, c2)


@claim.refutation
def fewer_draws_suffice(c1: Expr, c2: Expr) -> Witness | None:
    candidate = _family(c1).correct_algorithm()
    return first_witness(statement(c1, c2), [candidate.instance], candidate.story)


@claim.control
def tiny_constant() -> tuple[dict[str, Expr], Witness]:
    return {"c1": Integer(20)}, NARROW.correct_algorithm()


claim.check(lambda: WIDE.check_best_test(8100, 72, Fraction(1, 10**6)))
claim.search(lambda: WIDE.tests_within_budget(8100, 72) | NARROW.tests_within_budget(8100, 72))
