"""Exact variances: of one step, and of the discounted return."""

from collections.abc import Sequence
from fractions import Fraction

from numeric.exact.mdp import MDP, Policy, Vector, under
from numeric.exact.values import optimal_v, policy_q, resolvent


def next_state_variance(mdp: MDP, v: Sequence[Fraction]) -> Vector:
    """Var_P(v) at each pair, for a function v of the state."""
    return tuple(
        sum((p * (value - mean) ** 2 for p, value in zip(row, v, strict=True) if p), Fraction(0))
        for row, mean in zip(mdp.rows, mdp.expect(v), strict=True)
    )


def step_variance(mdp: MDP, policy: Policy) -> Vector:
    """σ^π = γ²Var_{P^π}(Q^π)."""
    return tuple(mdp.gamma**2 * value for value in next_state_variance(mdp, under(policy, policy_q(mdp, policy))))


def optimal_step_variance(mdp: MDP) -> Vector:
    """v* = γ²Var_P(V*)."""
    return tuple(mdp.gamma**2 * value for value in next_state_variance(mdp, optimal_v(mdp)))


def return_second_moment(mdp: MDP, policy: Policy) -> Vector:
    """E[G²] from each pair, where the return is G = r + γG′, so that G² = r² + 2γrG′ + γ²G′²."""
    next_mean = mdp.step(policy, policy_q(mdp, policy))
    first_step = [r * r + 2 * mdp.gamma * r * mean for r, mean in zip(mdp.rewards, next_mean, strict=True)]
    return resolvent(mdp, policy, mdp.gamma**2, first_step)


def return_variance(mdp: MDP, policy: Policy) -> Vector:
    """𝕍^π = E[G²] − E[G]². It does not use σ^π, so it is an independent check of Lemma 5."""
    moments = zip(return_second_moment(mdp, policy), policy_q(mdp, policy), strict=True)
    return tuple(second - first**2 for second, first in moments)
