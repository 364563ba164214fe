"""The deduction in Lemma 7's printed proof: bounds of the form (5) and (6) put into Lemmas 2 and 6."""

from typing import Any

from proofs.prelude import *
from proofs.definitions.upper_bounds import deduced_error, noise_event
from proofs.upper_bound import lemma_02, lemma_06

c_pv = variable("c", "c_{pv}", means="the factor of the variance in (5) and (6)")
b_pv = variable("b", "b_{pv}", means="the remainder in (5) and (6)")

claim = Claim(
    "lemma-7-deduction",
    "Lemmas 2 and 6 turn a bound on the noise into one on the error",
    place="Section 4.1, proof of Lemma 7",
    section="upper bound",
    rests_on=["lemma-2", "lemma-6"],
    expected=("proved", "gap"),
    reading="$c_{pv}$ and $b_{pv}$ may be any numbers for which the bounds on the noise hold.",
    finding="The deduction is sound. Its only gap is that of the printed proof of Lemma 6, which it cites.",
    example=lambda: _just_enough(SMALL, SMALL_SAMPLE),
)


def _error_below(bound: Expr) -> Statement:
    return Statement([*mdp(), is_counting(n), c_pv >= 0, noise_event(c_pv, b_pv)], [norm(Q_star - Q_hat) <= bound])


@claim.statement
def statement() -> Statement:
    return _error_below(deduced_error(c_pv, b_pv))


def _accumulated(proof: Proof, sign: int, table: Expr, policy: Expr, empirical: Expr, why: str) -> Fact:
    """The resolvent of the noise under the policy, which is greedy for the table: from above, or with -1 from below."""
    rate = sqrt(c_pv / n)
    deviations = resolvent(P_hat, policy, gamma, sqrt(empirical))
    where = {P: P_hat, pi: policy}
    root = proof.step(sqrt(c_pv * empirical / n) <= rate * sqrt(empirical), by=by_squares)
    facts = proof.given(noise_event(c_pv, b_pv)), root, rate * unfolded(proof, P_hat, policy, gamma, sqrt(empirical))
    _, lemma_6 = proof.use(lemma_06.claim, proof.use(greedy_policy, at={Q: table}), at=where)
    in_norm = rate * lemma_6, rate * proof.use(within_norm, at={f: deviations})

    noise, middle = resolvent(P_hat, policy, gamma, xi), rate * deviations + beta * b_pv
    comparison = resolvent_below if sign > 0 else resolvent_above
    compared = proof.use(comparison, facts, at={**where, c: gamma, f: xi, g: middle if sign > 0 else -middle})
    return proof.calc(
        noise if sign > 0 else -noise,
        at_most(middle, compared, why=f"by {comparison}"),
        at_most(deduced_error(c_pv, b_pv), in_norm, why=f"by {lemma_06.claim}"),
        why=why,
    )


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""A resolvent is monotone and linear, and it multiplies a constant by $\beta$. Apply one to each bound on the
    noise, and then Lemma 6 in the empirical model."""
    above = _accumulated(proof, 1, Q_star, pi_star, sigma_hat_pi, why=r"The upper bound on $\xi$ gives")
    below = _accumulated(proof, -1, Q_hat, pi_hat, sigma_hat_star, why="and the lower bound gives")
    between_them = list(proof.use(lemma_02.claim))
    return proof.say(
        f"By {lemma_02.claim}, the error lies between these two resolvents of the noise.",
        close_in_norm(proof, Q_star - Q_hat, deduced_error(c_pv, b_pv), between_them, above, below),
    )


@claim.control
def without_the_horizon() -> Statement:
    return _error_below(deduced_error(c_pv, b_pv) / beta)


def _just_enough(true: MDP, empirical: MDP) -> Instance:
    """With c_pv = 0, the least b_pv that the hypothesis allows."""
    noise = max(map(abs, exact_noise(true, empirical)))
    return Instance({n: 1, c_pv: 0, b_pv: noise}, true, empirical)


@claim.check
def on_a_small_sample() -> Computed:
    sample, factor, remainder = SMALL_DRAWS, Fraction(7, 3), Fraction(5, 7)
    bound = 2 * mp.log(2) * sample.beta**1.5 * mp.sqrt(real(factor) / sample.n) + sample.beta * real(remainder)
    return computed_at(
        Instance({n: sample.n, c_pv: factor, b_pv: remainder}, SMALL, SMALL_SAMPLE),
        Sides(factor, ">=", 0),
        *sample.noise_within(real(factor), real(remainder)),
        Sides(sample.error, "<=", bound),
    )


@claim.search
def samples() -> Instances:
    def build(draw: Any, some: Any) -> Instance:
        true = draw(some.mdps())
        return _just_enough(true, draw(some.empirical_models(true)))

    return drawn(build)
