"""The Singh-Yee bound on acting greedily, in its form for action values."""

from proofs.prelude import *

claim = Claim(
    "singh-yee", r"A policy that is greedy for $\varepsilon$-accurate values loses at most $2\beta\varepsilon$"
)


def loses_at_most(loss: Expr) -> Statement:
    is_greedy = under(pi, Q) >= best(Q)
    given = [between(gamma, 0, 1), within(Q - Q_star, -epsilon, epsilon), is_policy(pi), is_greedy]
    return Statement(given, [V_star - under(pi, Q_pi) <= loss])


@claim.statement
def statement() -> Statement:
    return loses_at_most(2 * beta * epsilon)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""Each greedy step loses at most $2\varepsilon$, and these losses add up with the discount."""
    accurate = proof.given(within(Q - Q_star, -epsilon, epsilon))
    is_greedy = proof.given(under(pi, Q) >= best(Q))
    one_step = proof.calc(
        V_star,
        at_most(under(pi_star, Q) + epsilon, accurate.at(pi_star), why="as $Q$ is accurate"),
        at_most(under(pi, Q) + epsilon, below_best(proof, Q, Q_star), is_greedy, why=r"as $\pi$ is greedy"),
        at_most(under(pi, Q_star) + 2 * epsilon, accurate.at(pi), why="as $Q$ is accurate"),
        why="At every state,",
    )
    lowered = proof.let("G", "G", Q_star - 2 * gamma * beta * epsilon)
    subsolution = proof.step(
        lowered <= r + gamma * ahead(P, pi, lowered),
        bellman(proof, P),
        gamma * one_step.averaged(P),
        why=f"Bellman's equation and the mean of {one_step} give",
    )
    comparison = proof.use(resolvent_above, subsolution, at={c: gamma, f: r, g: lowered})
    below = proof.step(lowered <= Q_pi, comparison, why=f"So by {resolvent_above},")
    return proof.say(f"Take this at the action of $\\pi$, and add {one_step}.", below.at(pi), one_step)


@claim.control
def half_the_loss() -> tuple[Statement, Witness]:
    """One state, with two actions that Q cannot tell apart."""
    two_actions = MDP.of([0, 0], [[1], [1]], [1, 0], "1/2")
    values = {Q: (Fraction(3, 2), Fraction(3, 2)), pi: (1,), epsilon: Fraction(1, 2)}
    return loses_at_most(beta * epsilon), Witness(Instance(values, two_actions))
