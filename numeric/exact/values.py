"""Exact values: resolvents, Q^π, greedy policies and Q*."""

from collections.abc import Sequence
from fractions import Fraction

from numeric.exact.mdp import MDP, Policy, Vector, under


def resolvent(mdp: MDP, policy: Policy, factor: Fraction, f: Sequence[Fraction]) -> Vector:
    """(I − cP^π)⁻¹f, for c = `factor` in [0, 1) and a function f of the pair."""
    if not 0 <= factor < 1:
        raise ValueError(f"a resolvent needs a factor in [0, 1), not {factor}")
    system = [[Fraction(0)] * mdp.states + [f[pair]] for pair in policy]
    for x, pair in enumerate(policy):
        system[x][x] += 1
        for y, probability in mdp.support[pair]:
            system[x][y] -= factor * probability
    future = mdp.expect(_solve_dominant(system))
    return tuple(now + factor * later for now, later in zip(f, future, strict=True))


def policy_q(mdp: MDP, policy: Policy) -> Vector:
    """Q^π."""
    return resolvent(mdp, policy, mdp.gamma, mdp.rewards)


def greedy(mdp: MDP, q: Sequence[Fraction]) -> Policy:
    """In each state, the first pair at which q is largest."""
    return tuple(max(pairs, key=q.__getitem__) for pairs in mdp.actions)


def optimal_q(mdp: MDP, guess: Policy | None = None) -> Vector:
    """Q*, by policy iteration from `guess`. It stops on the Bellman equation itself, so ties cannot make it cycle."""
    policy = greedy(mdp, mdp.rewards) if guess is None else guess
    while True:
        q = policy_q(mdp, policy)
        if under(policy, q) == mdp.maximum(q):
            return q
        policy = greedy(mdp, q)


def optimal_v(mdp: MDP) -> Vector:
    """V*."""
    return mdp.maximum(optimal_q(mdp))


def optimal_policy(mdp: MDP) -> Policy:
    """π*."""
    return greedy(mdp, optimal_q(mdp))


def _solve_dominant(system: list[list[Fraction]]) -> Vector:
    """Gaussian elimination on an augmented matrix. Strict diagonal dominance keeps every pivot non-zero."""
    for column, pivot_row in enumerate(system):
        pivot = pivot_row[column]
        entries = [(j, entry / pivot) for j, entry in enumerate(pivot_row) if entry]
        for row in system[column + 1 :]:
            if multiple := row[column]:
                for j, entry in entries:
                    row[j] -= multiple * entry
    solution = [Fraction(0)] * len(system)
    for i, row in reversed(list(enumerate(system))):
        solution[i] = (row[-1] - sum(row[j] * solution[j] for j in range(i + 1, len(system)) if row[j])) / row[i]
    return tuple(solution)
