"""Lemma 7, equation (13). It is true, though its printed proof inherits the gaps of Lemmas 4 and 6.

Here it comes from a bound with one term, which is below the first term of (13): that of arguments/error_bound.py, or
that of arguments/error_limit.py if the constant under the root is set below 1/2. The printed route is checked apart, in
lemma_07_deduction.py and lemma_07_arithmetic.py.
"""

from proofs.prelude import *
from proofs.arguments import error_bound, error_limit
from proofs.arguments.confidence import level_parts
from proofs.definitions.upper_bounds import lemma_7_constants, lemma_7_error, level, limit_error, sharp_error

claim = Claim(
    "lemma-7",
    "The error of the empirical solution",
    lemma_7_constants,
    place="Section 4.1, Lemma 7, (13)",
    section="upper bound",
    main=True,
    tunable=[
        Tunable(
            "c7_root",
            "a_{11}",
            earned_in="lemma-7-arithmetic",
            threshold=3.84362411135,
            best_proved=Setting("lemma-7", Rational(3927, 10000)),
        ),
        Tunable(
            "c7_root_log",
            "a_{12}",
            earned_in="lemma-7-arithmetic",
            threshold=1.16966511728,
            best_proved=Setting("lemma-7", Rational("1.021")),
        ),
        Tunable(
            "c7_power",
            "a_{13}",
            earned_in="lemma-7-arithmetic",
            threshold=6,
            best_proved=Setting("lemma-7", Rational(0)),
        ),
        Tunable(
            "c7_linear",
            "a_{14}",
            earned_in="lemma-7-arithmetic",
            threshold=5,
            best_proved=Setting("lemma-7", Rational(0)),
        ),
        Tunable(
            "c7_log", "a_{15}", earned_in="lemma-7-arithmetic", threshold=6, best_proved=Setting("lemma-7", Rational(1))
        ),
    ],
    rests_on=["lemma-4", "lemma-7-deduction", "lemma-7-arithmetic"],
    expected=("proved", "gap"),
    finding="The statement is true. Its first term alone is a bound, even with $1/2$ in the place of $17$.",
    example=small_instance,
    search_budget=15,
)


def _named_error(**constants: Expr) -> Expr:
    return define("epsilon_prime", r"\varepsilon'", lambda: lemma_7_error(**constants), means="the bound of Lemma 7")


@claim.statement
def statement(**constants: Expr) -> Statement:
    return error_bound.error_below(_named_error(**constants))


@claim.derivation
def derivation(proof: Proof, **constants: Expr) -> Facts:
    """The first term of the bound is enough alone."""
    root_factor, events = constants["c7_root"], constants["c7_root_log"]
    if holds_at(Instance(), 2 * root_factor >= 1):
        known, smaller, factor = error_bound.claim, sharp_error(), Rational(1, 2)
    else:
        known, smaller, factor = error_limit.claim, limit_error(), PI / 8
    error, bound = norm(Q_star - Q_hat), _named_error(**constants)
    often = proof.step(Pr(error <= smaller) >= 1 - delta, proof.use(known), why=f"By {known},")

    two_splits, positive = proof.use(level_parts, at={a: 2})
    splits, _ = proof.use(level_parts, at={a: events})
    proof.note(positive, proof.step(level(events) > 0, splits, positive))
    levels = proof.step(factor * level(2) <= root_factor * level(events), factor * two_splits, splits)
    _, below_one = proof.given(between(gamma, 0, 1))
    larger = proof.calc(
        smaller,
        at_most(
            sqrt(root_factor * beta**3 * level(events) / n),
            gamma * beta**3 / n * levels,
            beta**3 / n * level(events) * below_one,
            why=r"as $\gamma$ is below $1$",
        ),
        at_most(bound, why="as no term is negative"),
        why="Comparing the constants under the root shows that this bound is the smaller one:",
    )
    return often, widened(proof, draws, error, smaller, bound, larger)


@claim.control
def small_constants() -> dict[str, Expr]:
    return {"c7_root": Rational(1, 100), "c7_power": Rational(1, 100), "c7_linear": Rational(1, 100)}


@claim.check
def three_terms() -> Computed:
    def event(sample: Sample) -> list[Sides]:
        root = mp.sqrt(17 * sample.beta**3 * sample.level(4) / sample.n)
        rate = sample.level(12) / sample.n
        lower_order = sample.gamma * sample.beta**2 * ((6 * rate) ** 0.75 + 5 * sample.beta * rate)
        return [Sides(sample.error, "<=", root + lower_order)]

    return computed_as_likely(event)


claim.search(with_sampling)
