"""QVI from a table outside [0, beta]. A start at 0 is one, once rewards in a range without 0 are scaled to [0, 1].

Only Lemma 1 changes: its bound grows by the factor d by which the start can be further from the solution.
"""

from proofs.prelude import *
from proofs.arguments import error_limit
from proofs.definitions.policies import each_loses_at_most, is_greedy
from proofs.definitions.upper_bounds import limit_error, policy_loss
from proofs.instances.sharper import computed_for_greedy_policy, limit_radius, qvi_error, with_choices, with_values
from proofs.sharper.policy_qvi import from_convergence
from proofs.upper_bound.budget import likely_close

_FAR = {d: Fraction(7, 3), Q_0: (Fraction(-13), Fraction(2), Fraction(23))}

claim = Claim(
    "any-start",
    "The error of QVI and the loss of its policy, from any start",
    place="Section 4.1, Lemma 1",
    section="upper bound",
    kind="sharper",
    expected=("proved", None),
    example=lambda: with_values(small_instance(), _FAR),
    search_budget=15,
)


def _distance(count: Expr) -> Expr:
    return d * gamma**count * beta


def _loss() -> Expr:
    return policy_loss() + 2 * d * gamma**k * beta**2


def _from_afar(distance: Expr) -> Statement:
    given = [*sampling(), d >= 1, within(Q_0, (1 - d) * beta, d * beta), is_natural(k)]
    close = norm(Q_star - Q_after(k)) <= limit_error() + distance
    good = each_loses_at_most(is_greedy(Q_after(k)), _loss())
    return Statement(given, [Pr(close) >= 1 - delta, Pr(good) >= 1 - delta])


@claim.statement
def statement() -> Statement:
    return _from_afar(_distance(k))


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""The start is within $d\beta$ of the empirical solution, and each iteration multiplies that by $\gamma$."""

    def close(count: Expr) -> Expr:
        return within(Q_after(count) - Q_hat, -_distance(count), _distance(count))

    in_range = proof.given(within(Q_0, (1 - d) * beta, d * beta)), proof.use(optimal_range, at={P: P_hat})
    with proof.suppose_inductively(close) as known:
        values = proof.use(best_lipschitz, known, at={f: Q_after(j), g: Q_hat, b: _distance(j)})
        equations = one_more(proof, Q_after(j)), bellman(proof, P_hat)
        step = equations, gamma * values.averaged(P_hat), d * beta * next_power(proof, gamma)
    each_pair = proof.induction(close, k, (initially(proof, Q_after(k)), in_range), step)
    converged = close_in_norm(
        proof, Q_after(k) - Q_hat, _distance(k), each_pair, why="As in the proof of [[lemma-1]], for every sample,"
    )
    good = from_convergence(proof, _distance(k), converged, _loss())

    often = proof.step(
        Pr(norm(Q_star - Q_hat) <= limit_error()) >= 1 - delta,
        proof.use(error_limit.claim),
        why=f"That is the claim for the policy. For the table, {error_limit.claim} gives",
    )
    return good, often, likely_close(proof, limit_error(), limit_error() + _distance(k), converged)


@claim.control
def as_if_from_nearby() -> tuple[Statement, Witness]:
    one_loop = MDP.of([0], [[1]], [0], "1/2")
    point = {n: 10**6, delta: Fraction(1, 10), k: 3, d: 2, Q_0: (Fraction(4),)}
    return _from_afar(_distance(k + 1)), Witness(Instance(point, one_loop))


@claim.check
def both_events() -> Computed:
    factor, start = Fraction(7, 3), (Fraction(-13), Fraction(2), Fraction(23))
    iteration = real(factor * SMALL.gamma**5 * SMALL.beta)
    return computed_for_greedy_policy(
        with_values(small_instance(), {d: factor, Q_0: start}),
        factor,
        Sides(qvi_error(SMALL, SMALL_SAMPLE, 5, start), "<=", limit_radius(SMALL_DRAWS) + iteration),
        Sides(factor, ">=", 1),
        Sides((1 - factor) * SMALL.beta, "<=", start),
        Sides(start, "<=", factor * SMALL.beta),
    )


def _spread_out(instance: Instance) -> Instance:
    horizon = instance.mdp.beta if instance.mdp else 1
    return with_values(instance, {d: 2, Q_0: tuple(3 * value - horizon for value in instance.values[Q_0])})


claim.search(lambda: with_choices().map(_spread_out))
