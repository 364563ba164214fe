"""Lemma 4, equations (5) and (6). It is true, though its printed proof rests on the false Lemma 3.

The argument is in lemma_04_repaired.py, which has smaller constants. This module compares the two bounds.
"""

from proofs.prelude import *
from proofs.definitions.upper_bounds import lemma_4_constants, lemma_4_terms, level, noise_event
from proofs.upper_bound import lemma_04_repaired as repaired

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
    finding="The statement is true, by an argument with standard deviations that does without Lemma 3.",
    example=small_instance,
    search_budget=15,
)


def _named_terms(**constants: Expr) -> tuple[Expr, Expr]:
    factor, remainder = lemma_4_terms(**constants)
    return (
        define("c_pv", "c_{pv}", lambda: factor, means="the factor of the variance in Lemma 4"),
        define("b_pv", "b_{pv}", lambda: remainder, means="the remainder of Lemma 4"),
    )


@claim.statement
def statement(**constants: Expr) -> Statement:
    return Statement(sampling(), [Pr(noise_event(*_named_terms(**constants))) >= 1 - delta])


@claim.derivation
def derivation(proof: Proof, **constants: Expr) -> Facts:
    """The repaired lemma has a bound that is no larger, term by term."""
    factor, remainder = _named_terms(**constants)
    power, rate = constants["bpv_power"], level(constants["bpv_log"]) / n
    factor_level = proof.step(level(2) <= level(constants["cpv_log"]))
    remainder_level = proof.step(level(6) <= level(constants["bpv_log"]))

    powers = proof.step((level(6) / n) ** Rational(3, 4) <= (power * rate) ** Rational(3, 4), 1 / n * remainder_level)
    larger = proof.step(
        repaired.remainder <= remainder,
        gamma * beta * powers,
        proof.use(three_quarters, at={a: gamma * beta, b: rate, c: power}),
        gamma * beta**2 / n * remainder_level,
        why=r"Take the factor $\gamma\beta$ out of the power in $b_{pv}$. Comparing each of the two terms then gives",
    )
    roots = [
        proof.step(sqrt(2 * level(2) * empirical / n) <= sqrt(factor * empirical / n), empirical / n * factor_level)
        for empirical in (sigma_hat_pi, sigma_hat_star)
    ]
    with proof.suppose(noise_event(2 * level(2), repaired.remainder)) as supposed:
        follows = proof.step(noise_event(factor, remainder), supposed, roots, larger)
    return proof.say(
        rf"Also $c_{{pv}}$ is at least $2\log(2N/\delta)$. So the event of {repaired.claim} implies that of the claim.",
        proof.use(repaired.claim),
        likely(proof, draws, noise_event(factor, remainder), follows, supposed),
    )


@claim.control
def tiny_remainder() -> dict[str, Expr]:
    return {"bpv_power": Rational(1, 100), "bpv_linear": Rational(1, 100)}


@claim.check
def both_sides_of_the_noise() -> Computed:
    def event(sample: Sample) -> list[Sides]:
        rate = sample.level(6) / sample.n
        power = (6 * mp.cbrt(sample.gamma * sample.beta) ** 4 * rate) ** 0.75
        return sample.noise_within(2 * sample.level(2), power + 5 * sample.gamma * sample.beta**2 * rate)

    return computed_as_likely(event)


claim.search(with_sampling)
