"""The one-term bound on the error, with the factor pi/8.

Call a sample typical if, at each pair, its mean of the empirical optimal value is one that some law near the true row
could give: near means within the divergence rho = log(2N/delta)/n. By self_consistent.py that is likely. On a typical
sample the empirical solution is at most the value of a policy in one model of that ball, and at least the value of
another policy in another. And by theory/entropy_balls.py, no policy's value moves by more than e(rho) in the ball.
"""

from proofs.prelude import *
from proofs.arguments import self_consistent
from proofs.arguments.error_bound import error_below
from proofs.definitions.entropy_balls import extremal, largest_mean, rho
from proofs.definitions.policies import Q_mu, eta, mu
from proofs.definitions.upper_bounds import level, limit_error
from proofs.instances.sharper import limit_radius, loop_that_may_never_leave
from proofs.theory.entropy_balls import ball_error, policy_gains_little, policy_loses_little, value_in

claim = Claim(
    "limit-error",
    "The sharper one-term bound on the error",
    place="Section 4.1, Lemma 7",
    section="upper bound",
    main=True,
    kind="sharper",
    replaces=["lemma-7"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)


@claim.statement
def statement() -> Statement:
    return error_below(limit_error())


def _not_high(radius: Expr) -> Expr:
    return P_hat(V_hat) <= largest_mean(V_hat, radius)


def _not_low(radius: Expr) -> Expr:
    return P_hat(-V_hat) <= largest_mean(-V_hat, radius)


@shorthand(r"\widehat{P} \text{ is } #[1]\text{-typical at } z", title="Typical samples", parameters=lambda: [rho])
def is_typical(radius: Expr) -> Expr:
    return all_of(_not_high(radius), _not_low(radius))


@lemma("The sample is likely to be typical")
def typical_is_likely(proof: Proof) -> Facts:
    r"""Share $\delta$ equally among the two tails of the $N$ pairs."""
    radius = level(2) / n
    proof.assume(*sampling())
    proof.show(Pr(is_typical(radius)) >= 1 - delta)

    def likely_for(event: Expr, sign: int, why: str) -> Fact:
        each = tail_at_all_pairs(proof, self_consistent.claim, event, 2 * N / delta, {s: sign})
        return proof.step(Pr(event) >= 1 - delta / 2, each, why=why)

    tails = (
        likely_for(_not_high(radius), 1, f"By {self_consistent.claim} and the union bound over the pairs,"),
        likely_for(_not_low(radius), -1, f"and likewise, by {self_consistent.claim},"),
    )
    with proof.suppose(_not_high(radius)) as not_high, proof.suppose(_not_low(radius)) as not_low:
        both = proof.step(is_typical(radius), not_high, not_low)
    return proof.say(
        "A sample is typical at every pair where both events occur.",
        likely(proof, draws, is_typical(radius), both, not_high, not_low),
        tails,
    )


@lemma("A typical sample does not flatter a nearly greedy policy")
def typical_not_high(proof: Proof) -> Facts:
    r"""$\widehat{Q}^*$ is nearly a subsolution of the policy's equation, in a model of the ball."""
    proof.assume(*mdp(), rho >= 0)
    not_high, _ = proof.assume(is_typical(rho))
    greedy_enough = proof.assume(V_hat <= under(mu, Q_hat) + eta)
    proof.show(Q_hat <= Q_mu + ball_error(rho) + gamma * beta * eta)

    model = proof.let("M", "M", extremal(P, V_hat, rho), why=r"Write $M$ for $M_W$ with $W = \widehat{V}^*$:")
    subsolution = proof.calc(
        Q_hat,
        equals(r + gamma * P_hat(V_hat), bellman(proof, P_hat), why="by Bellman's equation"),
        at_most(r + gamma * model(V_hat), gamma * not_high, why=r"as the sample is typical, and $M$ attains $U_\rho$"),
        at_most(
            r + gamma * ahead(model, mu, Q_hat) + gamma * eta,
            gamma * greedy_enough.averaged(model),
            why=r"by the hypothesis on $\mu$",
        ),
        why="Then",
    )
    lowered = Q_hat - gamma * beta * eta
    is_subsolution = proof.calc(
        lowered,
        at_most(r + gamma * ahead(model, mu, Q_hat) + gamma * (1 - beta) * eta, subsolution, why=f"by {subsolution}"),
        equals(r + gamma * ahead(model, mu, lowered), why=r"as $1 - \beta$ is $-\gamma \beta$"),
        why=r"So $\widehat{Q}^*$ less the constant $\gamma \beta \eta$ is a subsolution for $\mu$ in $M$:",
    )
    return proof.calc(
        lowered,
        at_most(
            value_in(model, mu),
            proof.use(resolvent_above, is_subsolution, at={P: model, pi: mu, c: gamma, f: r, g: lowered}),
            why=f"by {resolvent_above}",
        ),
        at_most(Q_mu + ball_error(rho), proof.use(policy_gains_little, at={W: V_hat}), why=f"by {policy_gains_little}"),
        why=r"The facts about $M_W$ hold for every $W$ and $\mu$, and involve no chance, so both may depend on the "
        "sample. Therefore",
    )


@lemma("A typical sample does not hide the optimal value")
def typical_not_low(proof: Proof) -> Facts:
    r"""$\widehat{Q}^*$ is a supersolution of the optimal policy's equation, in a model of the ball."""
    proof.assume(*mdp(), rho >= 0)
    _, not_low = proof.assume(is_typical(rho))
    proof.show(Q_star <= Q_hat + ball_error(rho))

    model = proof.let("M", "M", extremal(P, -V_hat, rho), why=r"Write $M$ for $M_W$ with $W = -\widehat{V}^*$:")
    supersolution = proof.calc(
        Q_hat,
        equals(r + gamma * P_hat(V_hat), bellman(proof, P_hat), why="by Bellman's equation"),
        at_least(r + gamma * model(V_hat), gamma * not_low, why=r"as the sample is typical, and $M$ attains $U_\rho$"),
        at_least(
            r + gamma * ahead(model, pi_star, Q_hat),
            gamma * below_best(proof, Q_hat, Q_star).averaged(model),
            why="as no action beats the greedy one",
        ),
        why="Then",
    )
    return proof.calc(
        Q_star,
        equals(value_in(P, pi_star), proof.use(optimal_is_attained), why=r"as $\pi^*$ is optimal"),
        at_most(
            value_in(model, pi_star) + ball_error(rho),
            proof.use(policy_loses_little, at={W: -V_hat, mu: pi_star}),
            why=f"by {policy_loses_little}",
        ),
        at_most(
            Q_hat + ball_error(rho),
            proof.use(resolvent_below, supersolution, at={P: model, pi: pi_star, c: gamma, f: r, g: Q_hat}),
            why=f"by {supersolution} and {resolvent_below}",
        ),
        why="Therefore",
    )


def likely_typical(proof: Proof) -> tuple[Expr, Fact]:
    """The radius rho for the confidence 1 - delta, and the fact that the sample is then likely to be typical."""
    radius = proof.let("radius", r"\rho", level(2) / n)
    proof.step(Eq(ball_error(radius), limit_error()), why="Then")
    return radius, proof.step(
        Pr(is_typical(radius)) >= 1 - delta, proof.use(typical_is_likely), why=f"By {typical_is_likely},"
    )


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The sample is likely to be typical, and a typical sample errs little in either direction."""
    radius, often = likely_typical(proof)
    with proof.suppose(is_typical(radius), why="So suppose that") as event:
        greedy_is_a_policy = proof.use(greedy_policy, at={Q: Q_hat})
        not_high = proof.calc(
            Q_hat,
            at_most(
                value_in(P, pi_hat) + ball_error(radius),
                proof.use(typical_not_high, event, at={rho: radius, mu: pi_hat, eta: 0}),
                why=f"by {typical_not_high}",
            ),
            at_most(
                Q_star + ball_error(radius),
                proof.use(policy_below_optimal, greedy_is_a_policy, at={pi: pi_hat}),
                why="as no policy beats $Q^*$",
            ),
            why=r"The policy $\widehat{\pi}^*$ is exactly greedy for $\widehat{Q}^*$, so",
        )
        not_low = proof.step(
            Q_star <= Q_hat + ball_error(radius),
            proof.use(typical_not_low, event, at={rho: radius}),
            why=f"In the other direction, by {typical_not_low},",
        )
        close = close_in_norm(proof, Q_star - Q_hat, limit_error(), not_high, not_low)
    return often, likely(proof, draws, norm(Q_star - Q_hat) <= limit_error(), close, event)


@claim.control
def three_quarters_of_it() -> tuple[Statement, Witness]:
    return error_below(3 * limit_error() / 4), Witness(loop_that_may_never_leave())


@claim.check
def one_term() -> Computed:
    return computed_as_likely(lambda sample: [Sides(sample.error, "<=", limit_radius(sample))])


claim.search(with_sampling)
