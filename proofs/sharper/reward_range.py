"""Rewards in any range: an affine change of the rewards changes Q* and every iterate in the same way."""

from dataclasses import replace

from proofs.prelude import *
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q

claim = Claim(
    "reward-range",
    "Every bound scales with the range of the rewards",
    place="Section 2, Assumption 1",
    section="upper bound",
    kind="sharper",
    expected=("proved", None),
    example=lambda: _with_range(small_instance()),
)


@shorthand(r"Q^*[#1]")
def solution(reward: Expr) -> Expr:
    """Q* for other rewards."""
    return optimal(P, reward, gamma)


@shorthand(r"Q_{#1}[#2, #3]")
def iterate_from(count: Expr, reward: Expr, start: Expr) -> Expr:
    """QVI's iterate for other rewards and another start."""
    return iterate(Q, reward + gamma * P_hat(best(Q)), count, start)


def _scales(shift: Expr) -> Statement:
    iterates = Eq(iterate_from(k, a + b * r, shift + b * Q_0), shift + b * Q_after(k))
    return Statement(
        [between(gamma, 0, 1), b > 0, is_natural(k)], [Eq(solution(a + b * r), shift + b * Q_star), iterates]
    )


@claim.statement
def statement() -> Statement:
    return _scales(a * beta)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    moved, where = a * beta + b * Q_star, {r: a + b * r, g: a * beta + b * Q_star}
    equation = b * bellman(proof, P)
    no_better = b * gamma * below_best(proof, Q_star, solution(a + b * r)).averaged(P)
    sides = [
        proof.use(optimal_below, equation, no_better, at=where),
        proof.use(optimal_above, equation, proof.use(greedy_policy, at={Q: Q_star}), at={**where, pi: pi_star}),
    ]
    solved = proof.step(Eq(solution(a + b * r), moved), sides, why="the right side solves the Bellman equation")

    new, old = iterate_from(j, a + b * r, a * beta + b * Q_0), Q_after(j)

    def scaled(count: Expr) -> Expr:
        return Eq(iterate_from(count, a + b * r, a * beta + b * Q_0), a * beta + b * Q_after(count))

    with proof.suppose_inductively(scaled) as hypothesis:
        above = proof.use(best_monotone, hypothesis, at={f: new, g: old, a: a * beta})
        below = proof.use(best_monotone, 1 / b * hypothesis, at={f: old, g: new, a: -a * beta / b, b: 1 / b})
        maxima = proof.step(
            Eq(best(new), a * beta + b * best(old)), above, b * below, why="the maximum over actions scales too"
        )
        step = one_more(proof, new), b * one_more(proof, old), gamma * maxima.averaged(P_hat)

    always = proof.induction(scaled, k, (initially(proof, new), b * initially(proof, old)), step)
    return solved, proof.step(proof.statement.then[1], always, why="induction")


@claim.control
def shifted_once() -> Statement:
    return _scales(a)


@claim.check
def exact_example() -> None:
    moved = replace(SMALL, rewards=tuple(3 * reward - 2 for reward in SMALL.rewards))
    require(optimal_q(moved) == tuple(3 * value - 20 for value in optimal_q(SMALL)), "Q* scales")
    require(qvi(moved, 4, [Fraction(-20)] * 3) == tuple(3 * value - 20 for value in qvi(SMALL, 4)), "Q_4 scales")


def _with_range(instance: Instance) -> Instance:
    return replace(instance, values={**instance.values, a: Fraction(-7, 3), b: 5})


claim.search(lambda: with_sample().map(_with_range))
