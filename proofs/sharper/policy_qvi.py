"""The loss of the policy that a user acts with: the one that is greedy for QVI's last table.

That table is near the empirical solution, so its greedy policy is nearly greedy for that too. Then
policy_error.py applies.
"""

from proofs.prelude import *
from proofs.definitions.policies import V_mu, each_loses_at_most, eta, is_greedy, mu, nearly_greedy
from proofs.definitions.upper_bounds import iteration_error, policy_iteration_loss, policy_loss
from proofs.instances.sharper import computed_for_greedy_policy, with_choices
from proofs.sharper import policy_error
from proofs.upper_bound import lemma_01

claim = Claim(
    "policy-qvi",
    "The loss of QVI's greedy policy",
    place="Section 3, Theorem 1",
    section="upper bound",
    main=True,
    kind="sharper",
    expected=("proved", None),
    reading="Ties between actions may be broken in any way.",
    finding=r"For a loss of $\varepsilon$, about $(\pi/2) \gamma \beta^3 \log(2N/\delta)/\varepsilon^2$ samples a pair "
    r"are enough, whatever $\varepsilon$ is.",
    example=small_instance,
    search_budget=15,
)


def _loses_at_most(loss: Expr) -> Statement:
    given = [*sampling(), within(Q_0, 0, beta), is_natural(k)]
    return Statement(given, [Pr(each_loses_at_most(is_greedy(Q_after(k)), loss)) >= 1 - delta])


@claim.statement
def statement() -> Statement:
    return _loses_at_most(policy_loss() + policy_iteration_loss(k))


@lemma("Greedy for one table, nearly greedy for a close one")
def greedy_nearby(proof: Proof) -> Facts:
    """Pass to $Q$ and back."""
    close = proof.assume(norm(Q - f) <= b)
    policy, chosen = proof.assume(is_greedy(Q))
    proof.show(nearly_greedy(f, 2 * b))

    tables = proof.step(within(Q - f, -b, b), close, proof.use(within_norm, at={f: Q - f}))
    return policy, proof.calc(
        best(f),
        at_most(best(Q) + b, proof.use(best_lipschitz, tables, at={f: Q, g: f})),
        at_most(under(mu, Q) + b, chosen, why=r"as $\mu$ is greedy for $Q$"),
        at_most(under(mu, f) + 2 * b, tables.at(mu)),
        why="At every state,",
    )


def from_convergence(proof: Proof, distance: Expr, converged: Fact, loss: Expr) -> Facts:
    """Greedy policies are likely to lose at most `loss`, if Q_k is within the distance of the empirical solution."""
    shortfall = 2 * distance
    known = each_loses_at_most(nearly_greedy(Q_hat, shortfall), loss)
    result = each_loses_at_most(is_greedy(Q_after(k)), loss)
    with proof.suppose(known) as event:
        with proof.suppose(is_greedy(Q_after(k))) as chosen:
            nearly = proof.step(
                nearly_greedy(Q_hat, shortfall),
                proof.use(greedy_nearby, converged, chosen, at={Q: Q_after(k), f: Q_hat, b: distance}),
                why=rf"So by {greedy_nearby}, if $\mu$ is greedy for $Q_k$, then",
            )
            small = proof.step(V_star - V_mu <= loss, proof.apply(event.of(function_of(x, mu)), nearly))
        for_each = proof.discharge(chosen, small).for_every(mu)
    often = proof.step(
        Pr(known) >= 1 - delta, proof.use(policy_error.claim, at={eta: shortfall}), why=f"And by {policy_error.claim},"
    )
    return often, likely(proof, draws, result, for_each, event)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""A policy that is greedy for $Q_k$ is nearly greedy for $\widehat{Q}^*$."""
    converged = proof.step(
        norm(Q_after(k) - Q_hat) <= iteration_error(k),
        proof.use(lemma_01.claim),
        why=f"By {lemma_01.claim}, for every sample,",
    )
    return from_convergence(proof, iteration_error(k), converged, policy_loss() + policy_iteration_loss(k))


@claim.control
def a_third_of_the_last_term() -> tuple[Statement, Witness]:
    """With no iteration, a bad start can make the worse of two loops greedy. It loses beta, and no less."""
    two_loops = MDP.of([0, 0], [[1], [1]], [1, 0], "1/10")
    point = {n: 10**6, delta: Fraction(1, 10), k: 0, Q_0: (Fraction(0), Fraction(1))}
    return _loses_at_most(policy_loss() + policy_iteration_loss(k) / 3), Witness(Instance(point, two_loops))


claim.check(lambda: computed_for_greedy_policy(small_instance(), 1))
claim.search(with_choices)
