"""Lemma 7, equation (13). It is true, though its printed proof inherits the gaps of Lemmas 4 and 6."""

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
    finding="The statement is true, and its first term alone is 34 times larger under the root than it needs to be.",
    example=small_instance,
    search_budget=15,
)


@claim.statement
def statement(**constants: Expr) -> Statement:
    return error_bound.error_below(define("epsilon_prime", r"\varepsilon'", lambda: lemma_7_error(**constants)))


@claim.derivation
def derivation(proof: Proof, **constants: Expr) -> Facts:
    bound, events = lemma_7_error(**constants), constants["c7_root_log"]
    sharp = float(constants["c7_root"]) >= 1 / 2
    known, error = (error_bound.claim, sharp_error()) if sharp else (error_limit.claim, limit_error())
    factor = Rational(1, 2) if sharp else PI / 8
    parts = [proof.use(level_parts, at={a: count}) for count in (2, events)]
    proof.note(parts[0][1], proof.step(level(events) > 0, parts[1]))
    levels = proof.step(
        factor * level(2) <= constants["c7_root"] * level(events),
        factor * parts[0][0],
        parts[1],
        why="the constants under the root",
    )
    first = proof.step(
        error <= sqrt(constants["c7_root"] * beta**3 * level(events) / n),
        gamma * beta**3 / n * levels,
        beta**3 / n * level(events) * proof.hypotheses[0][1],
        why="the first term is enough",
    )
    wider = widened(proof, draws, norm(Q_star - Q_hat), error, bound, first)
    return proof.step(proof.statement.then[0], proof.use(known), wider, why="the one-term bound")


@claim.control
def small_constants() -> dict[str, Expr]:
    return {"c7_root": Rational(1, 100), "c7_power": Rational(1, 100), "c7_linear": Rational(1, 100)}


@claim.check
def exact_failure_probability() -> None:
    rate = mp.log(240) / LEAKY_SAMPLES
    bound = mp.sqrt(17 * 8 * mp.log(80) / LEAKY_SAMPLES) + 2 * (6 * rate) ** 0.75 + 20 * rate
    require_rare(lambda model: leaky_error(model) > bound)


claim.search(with_sampling)
