"""Lemma 3, repaired: the standard deviations are close, though the variances need not be.

Two events are enough. On one the sample's means of V* are accurate, so the empirical values are near the true ones.
On the other the sample shows most of the spread of V*. The remainder has the order beta^2/sqrt(n), as b_v has, but it
stands beside the roots of the variances.
"""

from proofs.prelude import *
from proofs.definitions.upper_bounds import level
from proofs.theory.perturbation import mean_error, spread_transfers, value_range

claim = Claim(
    "lemma-3-repaired",
    "The true deviation is close to the empirical one",
    place="Section 4.1, Lemma 3",
    section="upper bound",
    kind="repair",
    replaces=["lemma-3"],
    expected=("proved", None),
    finding="Lemma 3 holds for the standard deviations, with a remainder of the same order.",
    example=small_instance,
    search_budget=15,
)


def _close(remainder: Expr) -> Expr:
    return all_of(*(sqrt(v_star) <= sqrt(empirical) + remainder for empirical in (sigma_hat_pi, sigma_hat_star)))


def _remainder(horizon: Expr = beta) -> Expr:
    return gamma * beta * (horizon + sqrt(2)) * sqrt(level(3) / (2 * n))


remainder = define("b_sd", r"b_{\mathrm{sd}}", _remainder, means="the remainder for standard deviations")


@claim.statement
def statement() -> Statement:
    return Statement(sampling(), [Pr(_close(remainder)) >= 1 - delta])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""The sample seldom hides the spread of $V^*$. Where its means of $V^*$ are accurate too, the spread that it shows
    is nearly an empirical one-step deviation."""
    radius = proof.let("rho", r"\rho", sqrt(level(3) / (2 * n)))
    accurate = mean_error <= beta * radius
    revealing = spread_event(V_star, beta, level(3))
    in_range, where = proof.use(value_range), {V: V_star, a: 0, b: beta}
    mostly_accurate = proof.step(
        Pr(accurate) >= 1 - 2 * delta / 3,
        proof.use(hoeffding_all_pairs, in_range, at={**where, delta: 2 * delta / 3}),
        why=rf"The values of $V^*$ lie in $[0, \beta]$. So by {hoeffding_all_pairs},",
    )
    mostly_revealing = proof.step(
        Pr(revealing) >= 1 - delta / 3,
        proof.use(spread_all_pairs, in_range, at={**where, delta: delta / 3}),
        why=f"and by {spread_all_pairs},",
    )

    with proof.suppose(accurate) as first, proof.suppose(revealing) as second:
        margin = gamma * beta * sqrt(2) * radius
        same_root = proof.step(sqrt(level(3) / n) <= sqrt(2) * radius, by=by_squares)
        with_true_policy, with_own_policy = proof.use(spread_transfers)
        shown = proof.calc(
            sqrt(v_star),
            equals(gamma * deviation(P, V_star), by=by_squares),
            at_most(gamma * seen_spread(V_star) + margin, gamma * second, gamma * beta * same_root),
            why="Suppose that both events hold. By the second,",
        )
        three = proof.calc(
            sqrt(v_star),
            at_most(
                sqrt(sigma_hat_pi) + gamma * beta * mean_error + margin,
                shown,
                with_true_policy,
                why=f"by {spread_transfers}",
            ),
            at_most(sqrt(sigma_hat_pi) + remainder, gamma * beta * first, why="by the first event"),
            why="Hence",
        )
        four = proof.step(
            sqrt(v_star) <= sqrt(sigma_hat_star) + remainder,
            shown,
            with_own_policy,
            gamma * beta * first,
            why="and in the same way",
        )
    return proof.say(
        r"By the union bound, both events hold with probability at least $1 - \delta$.",
        likely(proof, draws, _close(remainder), [three, four], first, second),
        mostly_accurate,
        mostly_revealing,
    )


@claim.control
def without_the_extra_horizon() -> Statement:
    return Statement(sampling(), [Pr(_close(_remainder(1))) >= 1 - delta])


@claim.check
def both_deviations() -> Computed:
    def event(sample: Sample) -> list[Sides]:
        room = sample.gamma * sample.beta * (sample.beta + mp.sqrt(2)) * mp.sqrt(sample.level(3) / (2 * sample.n))
        true = [mp.sqrt(value) for value in sample.v_star]
        empirical = sample.sigma_hat_pi, sample.sigma_hat_star
        return [Sides(true, "<=", [mp.sqrt(value) + room for value in one]) for one in empirical]

    return computed_as_likely(event)


claim.search(with_sampling)
