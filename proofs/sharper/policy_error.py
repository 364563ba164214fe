"""How much a policy loses by being greedy, or nearly so, for the empirical solution.

The paper bounds Q, and the usual step from Q to the greedy policy costs a factor 2 gamma beta. Here it costs only a
factor 2: on a typical sample the empirical solution flatters no policy that is greedy for it, and does not hide the
optimal value (arguments/error_limit.py). There is no union bound over policies, and the rewards are not perturbed.
"""

from dataclasses import replace

from proofs.prelude import *
from numeric.exact.generative import all_empirical_models
from numeric.exact.values import greedy as greedy_for
from numeric.exact.values import optimal_q
from proofs.arguments.error_limit import is_typical, likely_typical, typical_not_high, typical_not_low
from proofs.definitions.entropy_balls import rho
from proofs.definitions.policies import V_mu, each_loses_at_most, eta, mu, nearly_greedy
from proofs.definitions.upper_bounds import policy_loss
from proofs.instances.sharper import GAMBLE, limit_radius, losses, with_choices, with_values
from proofs.theory.entropy_balls import ball_error

claim = Claim(
    "policy-error",
    "The loss of a policy that is nearly greedy for the empirical solution",
    place="Section 4.1, Lemma 7",
    section="upper bound",
    main=True,
    kind="sharper",
    expected=("proved", None),
    reading="One event serves all the policies at once, so the policy may depend on the sample.",
    finding="The paper bounds the error in $Q$. The greedy policy loses at most twice our bound on that error.",
    example=lambda: with_values(small_instance(), {eta: Fraction(1, 7)}),
    search_budget=15,
)


def _loses_at_most(loss: Expr) -> Statement:
    return Statement([*sampling(), eta >= 0], [Pr(each_loses_at_most(nearly_greedy(Q_hat, eta), loss)) >= 1 - delta])


@claim.statement
def statement() -> Statement:
    return _loses_at_most(policy_loss() + beta * eta)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """On a typical sample, the empirical optimal value is not far below the true one, and not far above the true value
    of any nearly greedy policy."""
    radius, often = likely_typical(proof)
    error = ball_error(radius)
    with proof.suppose(is_typical(radius), why="So suppose that") as event:
        with proof.suppose(nearly_greedy(Q_hat, eta), why=r"Take any $\mu$ such that") as chosen:
            _, greedy_enough = chosen
            not_low = proof.use(typical_not_low, event, at={rho: radius})
            not_high = proof.use(typical_not_high, event, greedy_enough, at={rho: radius})
            chain = proof.calc(
                V_star,
                at_most(
                    V_hat + error, not_low.at(pi_star), below_best(proof, Q_hat, Q_star), why=f"by {typical_not_low}"
                ),
                at_most(under(mu, Q_hat) + eta + error, greedy_enough, why=f"by {chosen}"),
                at_most(V_mu + gamma * beta * eta + eta + 2 * error, not_high.at(mu), why=f"by {typical_not_high}"),
                equals(
                    V_mu + policy_loss() + beta * eta,
                    proof.step(Eq(2 * error, policy_loss()), by=by_squares),
                    why=r"as $1 + \gamma\beta$ is $\beta$",
                ),
                why="Then at every state",
            )
            loss = proof.step(V_star - V_mu <= policy_loss() + beta * eta, chain)
        for_each = proof.discharge(chosen, loss).for_every(mu)
    result = each_loses_at_most(nearly_greedy(Q_hat, eta), policy_loss() + beta * eta)
    return often, likely(proof, draws, result, for_each, event)


@claim.control
def the_shortfall_only_once() -> tuple[Statement, Witness]:
    """A policy that falls short by eta at every step loses beta eta."""
    two_loops = MDP.of([0, 0], [[1], [1]], [1, "9/10"], "1/2")
    point = {n: 10**6, delta: Fraction(1, 10), eta: Fraction(1, 10)}
    return _loses_at_most(policy_loss() + Rational(9, 10) * beta * eta), Witness(Instance(point, two_loops))


@claim.check
def a_gamble_and_an_example() -> Computed:
    bound = 2 * limit_radius(Sample(GAMBLE, GAMBLE, 500))
    require(bool(bound < 0.25), "on the gamble, the bound excludes the sure action")
    failure = sum(
        weight
        for weight, sample in all_empirical_models(GAMBLE, 500)
        if real(max(losses(GAMBLE, greedy_for(GAMBLE, optimal_q(sample))))) > bound
    )
    require(0 < failure <= Fraction(1, 10), "the greedy policy can lose more, but rarely enough")

    shortfall, policy = Fraction(1, 7), (0, 2)
    table = optimal_q(SMALL_SAMPLE)
    computed = computed_on_sample(
        lambda sample: [Sides(losses(SMALL, policy), "<=", 2 * limit_radius(sample) + sample.beta * real(shortfall))],
        Sides(SMALL_SAMPLE.maximum(table), "<=", [table[pair] + shortfall for pair in policy]),
        Sides(shortfall, ">=", 0),
    )
    return replace(computed, instance=with_values(computed.instance, {mu: policy, eta: shortfall}))


claim.search(with_choices)
