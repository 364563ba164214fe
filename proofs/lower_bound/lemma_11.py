"""Lemma 11, equation (17). It fails on the printed class, and holds once each loop has its own probability."""

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.definitions.hard_class import T, paper_alpha, paper_p, too_few
from proofs.instances.hard_class import (
    paper_models,
)
from proofs.lower_bound import pooling
from qvi_engine.evaluation import values
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import as_written

claim = Claim(
    "lemma-11",
    "Too few samples in all, on the printed class",
    place="Section 4.2, Lemma 11, (17)",
    section="lower bound",
    main=True,
    rests_on=["eq-16", "pigeonhole", "conditional-independence", "some-pair-errs"],
    expected=("refuted", "gap"),
    reading=r"Read literally, its assumption (16) never holds. The conclusion (17) is audited as the paper uses it, "
    r"with $\delta$ written for $\delta'$. At the witness, the assumption holds as the paper uses it: on so few "
    r"draws every test errs more often than $12\delta/N$.",
    finding="All loops share one $p_M$, so the draws from one loop serve for all and the factor $N$ is lost. "
    + pooling.CREDIT,
    example=lambda: pooling.eighty_draws().instance,
)


def _threshold() -> Expr:
    return N / 6 * too_few(12 * delta / N)


@claim.statement
def statement() -> Statement:
    return pooling.errs_on_shared_class([epsilon <= 3, 2 * delta < 1, _threshold() > T])


claim.refutation(pooling.eighty_draws)


@claim.reading_too(r"$\alpha \le (1 - p)/2$ and $\delta < 1/N$")
def narrow_ranges() -> tuple[Statement, Witness]:
    conditions = [paper_alpha <= (1 - paper_p) / 2, delta < 1 / N, _threshold() > T]
    return pooling.errs_on_shared_class(conditions), pooling.eighty_draws()


@claim.check
def the_assumption_holds_and_the_conclusion_fails() -> None:
    pooling.exact_errors()
    point = pooling.eighty_draws().instance
    value = Evaluator(point)
    with as_written():
        chance = value(12 * delta / N)
        draws = int(values.rounded_down(value(too_few(12 * delta / N))))
    least_error = two_point_error(draws, *paper_models(value(gamma), value(epsilon)))
    require(least_error > chance, "at one pair, every test on that many draws errs more often than 12 delta/N")


claim.search(pooling.pooled_tests)
