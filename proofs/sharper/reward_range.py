"""Rewards in any range: an affine change of the rewards changes Q*, every iterate and every policy's value alike.

So each bound for rewards in [0, 1] holds for any range, multiplied by its width.
"""

from dataclasses import replace
from functools import partial

from proofs.prelude import *
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q, policy_q
from proofs.instances.sharper import with_values

_RANGE = {a: Fraction(-7, 3), b: 5}

claim = Claim(
    "reward-range",
    "Every bound scales with the range of the rewards",
    place="Section 2, Assumption 1",
    section="upper bound",
    kind="sharper",
    expected=("proved", None),
    example=lambda: with_values(small_instance(), _RANGE),
)


@shorthand(r"Q^*[#1]", means="the optimal action-value function for the rewards $#1$", parameters=lambda: [f])
def solution(reward: Expr) -> Expr:
    return optimal(P, reward, gamma)


@shorthand(r"Q^{\pi}[#1]", means=r"the action-value function of $\pi$ for the rewards $#1$", parameters=lambda: [f])
def policy_value_for(reward: Expr) -> Expr:
    return resolvent(P, pi, gamma, reward)


@shorthand(
    r"Q_{#1}[#2, #3]",
    means="the table after $#1$ iterations of QVI for the rewards $#2$, from the table $#3$",
    parameters=lambda: [k, f, g],
)
def iterate_from(count: Expr, reward: Expr, start: Expr) -> Expr:
    return iterate(Q, reward + gamma * P_hat(best(Q)), count, start)


def _iterates_scale(count: Expr, shift: Expr) -> Expr:
    return Eq(iterate_from(count, a + b * r, shift + b * Q_0), shift + b * Q_after(count))


def _scales(shift: Expr) -> Statement:
    optimal_values = Eq(solution(a + b * r), shift + b * Q_star)
    policy_values = Eq(policy_value_for(a + b * r), shift + b * Q_pi)
    return Statement(
        [between(gamma, 0, 1), b > 0, is_natural(k)], [optimal_values, _iterates_scale(k, shift), policy_values]
    )


@claim.statement
def statement() -> Statement:
    return _scales(a * beta)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The changed values solve the equations for the changed rewards, since a maximum and a mean both commute with an
    increasing affine map."""
    rewards, shift = a + b * r, a * beta

    moved = shift + b * Q_star
    equation = proof.step(
        Eq(moved, rewards + gamma * P(shift + b * V_star)),
        b * bellman(proof, P),
        why=r"Multiply Bellman's equation by $b$, and add $a\beta$:",
    )
    no_better = b * gamma * below_best(proof, Q_star, solution(rewards)).averaged(P)
    greedy_is_a_policy = proof.use(greedy_policy, at={Q: Q_star})
    solved = proof.step(
        Eq(solution(rewards), moved),
        proof.use(optimal_below, equation, no_better, at={r: rewards, g: moved}),
        proof.use(optimal_above, equation, greedy_is_a_policy, at={r: rewards, g: moved, pi: pi_star}),
        why=f"This is Bellman's equation for the changed rewards. So by {optimal_below} and {optimal_above},",
    )
    candidate = {c: gamma, f: rewards, g: shift + b * Q_pi}
    own_equation = b * unfolded(proof, P, pi, gamma, r)
    evaluated = proof.step(
        Eq(policy_value_for(rewards), shift + b * Q_pi),
        [proof.use(side, own_equation, at=candidate) for side in (resolvent_below, resolvent_above)],
        why="In the same way, the equation of a policy gives",
    )

    new, old = iterate_from(j, rewards, shift + b * Q_0), Q_after(j)
    scaled = partial(_iterates_scale, shift=shift)
    base = initially(proof, new), b * initially(proof, old)
    with proof.suppose_inductively(scaled, why="For the iterates, suppose that") as known:
        above = proof.use(best_monotone, known, at={f: new, g: old, a: shift})
        below = proof.use(best_monotone, 1 / b * known, at={f: old, g: new, a: -shift / b, b: 1 / b})
        maxima = proof.step(Eq(best(new), shift + b * best(old)), above, b * below, why="As $b$ is positive,")
        updates = one_more(proof, new), b * one_more(proof, old)
        step = proof.step(scaled(j + 1), updates, gamma * maxima.averaged(P_hat), why="and the update of QVI gives")
    always = proof.induction(scaled, k, base, step)
    return proof.say("Induction gives the claim for the iterates.", solved, evaluated, always)


@claim.control
def shifted_once() -> Statement:
    return _scales(a)


@claim.check
def both_sides() -> Computed:
    offset, width, start = Fraction(-7, 3), 5, (Fraction(1), Fraction(7, 2), Fraction(9))
    rewards = tuple(offset + width * reward for reward in SMALL.rewards)
    true, empirical = replace(SMALL, rewards=rewards), replace(SMALL_SAMPLE, rewards=rewards)

    def changed(values: Sequence[Fraction]) -> list[Fraction]:
        return [offset * SMALL.beta + width * value for value in values]

    return computed_at(
        with_values(small_instance(), {a: offset, b: width, Q_0: start, k: 4}),
        Sides(width, ">", 0),
        Sides(optimal_q(true), "==", changed(optimal_q(SMALL))),
        Sides(qvi(empirical, 4, changed(start)), "==", changed(qvi(SMALL_SAMPLE, 4, start))),
        Sides(policy_q(true, SMALL_POLICY), "==", changed(policy_q(SMALL, SMALL_POLICY))),
    )


def _with_range_and_policy(instance: Instance) -> Instance:
    last_actions = tuple(pairs[-1] for pairs in instance.mdp.actions) if instance.mdp else (0,)
    return with_values(instance, {**_RANGE, pi: last_actions})


claim.search(lambda: with_sample().map(_with_range_and_policy))
