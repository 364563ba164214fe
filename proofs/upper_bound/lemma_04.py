"""Lemma 4, equations (5) and (6). It is true, though its printed proof rests on the false Lemma 3."""

from proofs.prelude import *
from numeric.exact.variances import optimal_step_variance
from proofs.definitions.upper_bounds import lemma_4_constants, lemma_4_terms, level
from proofs.upper_bound import lemma_04_repaired
from proofs.upper_bound.lemma_04_repaired import noise_event

claim = Claim(
    "lemma-4",
    "The sampling noise, in terms of the empirical variance",
    lemma_4_constants,
    place="Section 4.1, Lemma 4, (5) and (6)",
    section="upper bound",
    main=True,
    tunable=[
        Tunable("cpv", "a_6", earned_in="lemma-4-arithmetic", threshold=2, best_proved=Setting("lemma-4")),
        Tunable("cpv_log", "a_7", earned_in="lemma-4-arithmetic", threshold=2, best_proved=Setting("lemma-4")),
        Tunable(
            "bpv_power",
            "a_8",
            earned_in="lemma-4-arithmetic",
            threshold=4.1601676461,
            best_proved=Setting("lemma-4", Rational(1)),
        ),
        Tunable(
            "bpv_linear",
            "a_9",
            earned_in="lemma-4-arithmetic",
            threshold=3.49509379141,
            best_proved=Setting("lemma-4", Rational(3)),
        ),
        Tunable(
            "bpv_log", "a_{10}", earned_in="lemma-4-arithmetic", threshold=2.14545820865, best_proved=Setting("lemma-4")
        ),
    ],
    rests_on=["eq-7", "eq-8", "lemma-3", "lemma-4-arithmetic"],
    expected=("proved", "gap"),
    reading=r"(5) and (6) are proved jointly, the stronger reading. The undefined $\widehat{\sigma}^*$ is taken to "
    r"be $\widehat{\sigma}^{\widehat{\pi}^*}$.",
    finding="The statement is true, but its printed proof rests on the false Lemma 3.",
    example=small_instance,
    search_budget=15,
)


def named_terms(**constants: Expr) -> tuple[Expr, Expr]:
    factor, remainder = lemma_4_terms(**constants)
    return define("c_pv", "c_{pv}", lambda: factor), define("b_pv", "b_{pv}", lambda: remainder)


@claim.statement
def statement(**constants: Expr) -> Statement:
    return Statement(sampling(), [Pr(noise_event(*named_terms(**constants))) >= 1 - delta])


@claim.derivation
def derivation(proof: Proof, **constants: Expr) -> Facts:
    factor, remainder = lemma_4_terms(**constants)
    power, rate = constants["bpv_power"], level(constants["bpv_log"]) / n
    levels = [proof.step(level(least) <= level(constants[name])) for least, name in ((2, "cpv_log"), (6, "bpv_log"))]
    roots = [
        proof.step(sqrt(2 * level(2) * empirical / n) <= sqrt(factor * empirical / n), empirical / n * levels[0])
        for empirical in (sigma_hat_pi, sigma_hat_star)
    ]
    powers = proof.step((level(6) / n) ** Rational(3, 4) <= (power * rate) ** Rational(3, 4), 1 / n * levels[1])
    facts = (
        gamma * beta * powers,
        proof.use(three_quarters, at={a: gamma * beta, b: rate, c: power}),
        gamma * beta**2 / n * levels[1],
    )
    larger = proof.step(lemma_04_repaired.remainder <= remainder, facts, why="term by term")
    with proof.suppose(noise_event(2 * level(2), lemma_04_repaired.remainder)) as repaired:
        event = proof.step(noise_event(factor, remainder), repaired, roots, larger)
    chance = likely(proof, draws, noise_event(factor, remainder), event, repaired)
    return proof.step(proof.statement.then[0], chance, proof.use(lemma_04_repaired.claim), why="the repaired lemma")


@claim.control
def tiny_remainder() -> dict[str, Expr]:
    return {"bpv_power": Rational(1, 100), "bpv_linear": Rational(1, 100)}


@claim.check
def exact_failure_probability() -> None:
    rate = mp.log(120) / LEAKY_SAMPLES

    def fails(model: MDP) -> bool:
        root = mp.sqrt(2 * mp.log(40) * real(optimal_step_variance(model)[0]) / LEAKY_SAMPLES)
        return bool(abs(leaky_noise(model)) > root + (6 * rate) ** 0.75 + 10 * rate)

    require_rare(fails)


claim.search(with_sampling)
