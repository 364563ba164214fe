"""Lemma 3, equations (3) and (4). It is false, whatever its constants."""

from dataclasses import replace
from math import isqrt

from proofs.prelude import *
from numeric.exact.generative import from_counts
from proofs.definitions.upper_bounds import lemma_3_constants, lemma_3_remainder, level
from proofs.upper_bound import lemma_03_fork as fork
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import as_written

claim = Claim(
    "lemma-3",
    "The true variance is close to the empirical one",
    lemma_3_constants,
    place="Section 4.1, Lemma 3, (3) and (4)",
    section="upper bound",
    main=True,
    tunable=[
        Tunable("bv_root", "a_1", earned_in="lemma-3", threshold=None),
        Tunable("bv_linear", "a_2", earned_in="lemma-3", threshold=None),
        Tunable("bv_log", "a_3", earned_in="lemma-3", threshold=None),
    ],
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"The root in $b_v$ is taken to cover its first term, and (3) and (4) to hold jointly. The witness has one "
    r"action in each state, so every reading of $\widehat{\sigma}^*$ gives the same number.",
    finding=r"The empirical variance fluctuates by the order $\beta^{5/2}/\sqrt{n}$, and $b_v$ has the order "
    r"$\beta^2/\sqrt{n}$, so no constants make the lemma true.",
    example=small_instance,
)


def _named(remainder: Expr) -> Expr:
    return define("b_v", "b_v", lambda: remainder)


@claim.statement
def statement(**constants: Expr) -> Statement:
    b_v = _named(lemma_3_remainder(**constants))
    return Statement(
        sampling(), [Pr(all_of(v_star <= sigma_hat_pi + b_v, v_star <= sigma_hat_star + b_v)) >= 1 - delta]
    )


def _witness(remainder: Expr, empirical: tuple[Expr, ...], horizon: int) -> Witness | None:
    rate = Fraction(1, 5 * horizon)
    model = MDP.of([0, 1, 2], [[0, "1/2", "1/2"], [0, 1 - rate, rate], [0, 0, 1]], [0, 1, 0], 1 - Fraction(1, horizon))
    instance = Instance({n: horizon**5, delta: Fraction(1, 10), fork.q: rate, **fork.POINTS}, model)
    if not Evaluator(instance)(fork.too_small(remainder)):
        return None
    story = (
        r"Three states with one action each. The pair $z_0$ leads to $x_1$ or $x_2$ evenly; $x_1$ pays 1 and moves to "
        r"the absorbing $x_2$ with probability $q$. By the Berry-Esseen theorem the sample often overstates $q$ by "
        r"$7/10$ of a standard deviation, and then the empirical variance at $z_0$ is too small."
    )
    return Witness(instance, story, fork.disproof(remainder, empirical))


def _refuted(remainder: Expr, *empirical: Expr) -> tuple[Statement, Witness | None]:
    b_v = _named(remainder)
    witnesses = (_witness(b_v, empirical, 10**power) for power in range(4, 70, 2))
    return Statement(sampling(), [fork.stays_close(b_v, empirical)]), next(filter(None, witnesses), None)


@claim.refutation
def refutation(**constants: Expr) -> Witness | None:
    return _refuted(lemma_3_remainder(**constants), sigma_hat_pi, sigma_hat_star)[1]


@claim.reading_too("the root covers both terms")
def root_over_both() -> tuple[Statement, Witness | None]:
    remainder = sqrt(18 * gamma**4 * beta**4 * level(3) / n + 4 * gamma**2 * beta**4 * level(3) / n)
    return _refuted(remainder, sigma_hat_pi, sigma_hat_star)


claim.reading_too("(3) stands alone")(lambda: _refuted(lemma_3_remainder(**lemma_3_constants()), sigma_hat_pi))
claim.reading_too("(4) stands alone")(lambda: _refuted(lemma_3_remainder(**lemma_3_constants()), sigma_hat_star))


@claim.check
def the_statement_fails_on_such_samples() -> None:
    """The lemma's own event, evaluated exactly on samples on each side of the threshold."""
    with as_written():
        witness = refutation(**lemma_3_constants())
        event = everywhere(v_star <= sigma_hat_pi + lemma_3_remainder(**lemma_3_constants()))
    if witness is None or (model := witness.instance.mdp) is None:
        raise NotConfirmed("there is no witness")
    samples = witness.instance.values[n]
    expected = int(samples * model.rows[1][2])
    for deviations, holds in ((0, True), (Fraction(71, 100), False), (3, False)):
        exits = expected + int(deviations * isqrt(expected))
        sample = from_counts(model, [[0, 1, 1], [0, samples - exits, exits], [0, 0, 1]])
        require(
            Evaluator(replace(witness.instance, empirical=sample))(event) == holds,
            f"(3) is {holds} at {deviations} deviations",
        )


claim.search(with_sampling)
