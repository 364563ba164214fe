"""Theorem 1 fails if c is small: a loop whose chance of staying is overestimated.

One pair pays 1 and returns to its own state with probability p. It is worth 1/(1 - gamma p), and we take p so that this
is 3 beta/4. For gamma near 1 the empirical value then has the variance (27/256) beta^3/n. A start at Q_0 = beta adds
nearly epsilon/6, so a sampling error of 5 epsilon/6 is too much. That has a probability of about delta^(c/0.304), which
exceeds delta once delta is small, if c is below (36/25)(27/128) = 0.304.

The kernel proves the failure from conditions on numbers (`theorem_1_fails`), which `too_few_samples` then meets.
"""

from functools import cache

from proofs.prelude import *
from proofs.definitions.theorem_1 import Pr_with, named_iterations, named_samples, qvi_setting, qvi_succeeds
from proofs.instances.overestimated_loop import overestimated_loop
from proofs.theory.large_deviations import is_binary, lambda_, p, tail_at_least, tail_lower_bound, window_holds_half
from proofs.theory.other_rows import z_0
from qvi_engine.statements.notation import substituted

pays = define(
    "pays", "V", lambda: best(r), means="the best reward of a state: $1$ at the state of $z_0$, and $0$ elsewhere"
)


@shorthand(
    r"z_0 \text{ is a paying loop with chance } #1",
    means="to say that $z_0$ alone pays, that it returns to its own state with probability $#1$, and that no other "
    "pair leads there",
    title="A paying loop",
    parameters=lambda: [p],
)
def paying_loop(stay: Expr) -> Expr:
    return all_of(Eq(r, indicator(Eq(z, z_0))), Eq(P(pays), stay * r))


def _loop_value(stay: Expr, count: Expr) -> Expr:
    """What the loop collects in that many steps."""
    return (1 - (gamma * stay) ** count) / (1 - gamma * stay)


@lemma("A power of a discount is at most one", routine=True)
def power_at_most_one(proof: Proof) -> Facts:
    """Each factor only lowers it."""
    proof.assume(between(c, 0, 1), is_natural(t))
    proof.show(c**t <= 1)
    with proof.suppose_inductively(lambda count: c**count <= 1) as known:
        step = next_power(proof, c), c * known
    return proof.induction(lambda count: c**count <= 1, t, [], step)


@lemma("The true value of a paying loop")
def loop_value_below(proof: Proof) -> Facts:
    """The right side is a supersolution of Bellman's equation."""
    proof.assume(between(gamma, 0, 1), within(p, 0, 1))
    _, stays = proof.assume(paying_loop(p))
    proof.show(Q_star <= r / (1 - gamma * p))
    proof.note(proof.step(1 - gamma * p > 0, gamma * proof.step(p <= 1)))

    value = 1 / (1 - gamma * p)
    supersolution = proof.calc(
        r + gamma * ahead(P, pi_star, r) * value,
        at_most(r + gamma * P(pays) * value, gamma * value * below_best(proof, r, Q_star).averaged(P)),
        equals(r * value, gamma * value * stays),
        why="Indeed,",
    )
    return proof.say(f"Now apply {optimal_below}.", proof.use(optimal_below, supersolution, at={g: r * value}))


@lemma("QVI on a loop that often stayed")
def loop_iterates_above(proof: Proof) -> Facts:
    """The start decays geometrically, and the loop collects its rewards on top of that."""

    def above(count: Expr) -> Expr:
        return Q_after(count) >= gamma**count * beta + _loop_value(a, count) * r

    proof.assume(between(gamma, 0, 1), between(a, 0, 1), is_natural(k))
    rewards = proof.assume(Eq(r, indicator(Eq(z, z_0))))
    start = proof.assume(Eq(Q_0, beta))
    often = proof.assume(at(P_hat(pays), z_0) >= a)
    proof.show(above(k))
    proof.note(proof.step(1 - gamma * a > 0, gamma * proof.step(a < 1)))

    with proof.suppose(Eq(z, z_0), here=True) as same_pair:
        is_paid = a * rewards, a * indicator_value(Eq(z, z_0), holds=True)
        at_the_loop = proof.step(P_hat(pays) >= a * r, often, rewritten(proof, z, P_hat(pays), same_pair), is_paid)
    with proof.suppose(Ne(z, z_0), here=True):
        is_unpaid = a * rewards, a * indicator_value(Eq(z, z_0), holds=False)
        nonnegative = proof.step(r >= 0, rewards).at(greedy(r)).averaged(P_hat)
        elsewhere = proof.step(P_hat(pays) >= a * r, nonnegative, is_unpaid)
    stays = proof.cases(P_hat(pays) >= a * r, at_the_loop, elsewhere, why="Only $z_0$ pays, so at every pair")

    with proof.suppose_inductively(above, why="The claim holds with no iteration. Suppose that") as known:
        collected = _loop_value(a, j)
        proof.note(proof.use(power_at_most_one, at={c: gamma * a, t: j}))
        values = proof.step(
            best(Q_after(j)) >= gamma**j * beta + collected * pays,
            known.at(greedy(r)),
            below_best(proof, Q_after(j), r),
            why="At each state, the action with the best reward shows that",
        )
        step = proof.calc(
            Q_after(j + 1),
            at_least(
                r + gamma ** (j + 1) * beta + gamma * collected * P_hat(pays),
                one_more(proof, Q_after(j)),
                gamma * values.averaged(P_hat),
                beta * next_power(proof, gamma),
                why=f"by {values}",
            ),
            at_least(
                gamma ** (j + 1) * beta + _loop_value(a, j + 1) * r,
                gamma * collected * stays,
                r / (1 - gamma * a) * next_power(proof, gamma * a),
                why=f"by {stays}",
            ),
            why="Hence",
        )
    always = proof.induction(above, k, (initially(proof, Q_after(k)), start), step)
    return proof.say("The claim follows by induction.", always)


def _conditions() -> list[Expr]:
    """On the model and the start; then on the numbers, for n samples and k iterations."""
    overshoots = gamma**k * beta + _loop_value(a, k) - 1 / (1 - gamma * p) > epsilon
    ranges = [within(p, 0, 1), between(a, 0, 1), theta > 0, lambda_ > 0, is_counting(n), is_natural(k)]
    return [paying_loop(p), Eq(Q_0, beta), *ranges, overshoots, window_holds_half(), tail_at_least() > delta]


@lemma("QVI overshoots on a paying loop")
def qvi_overshoots(proof: Proof) -> Facts:
    r"""If the loop stays in a share $a$ of its draws, QVI errs by more than $\varepsilon$. That is likelier than
    $\delta$."""
    accurate = norm(Q_star - Q_after(k)) <= epsilon
    proof.assume(between(gamma, 0, 1))
    loop, start, *_, overshoots, window, rare_enough = proof.assume(*_conditions())
    proof.show(Pr(accurate) < 1 - delta)

    rewards, stays = loop
    paid = proof.step(Eq(at(r, z_0), 1), rewards.at(z_0), proof.apply(proof.axiom("indicator", Eq(z_0, z_0))[0]))
    often = at(P_hat(pays), z_0) >= a
    outcomes = []
    for holds in (True, False):
        with proof.suppose(Eq(z, z_0) if holds else Ne(z, z_0), here=True):
            reward = proof.step(Eq(r, 1 if holds else 0), rewards, indicator_value(Eq(z, z_0), holds))
            outcomes.append(proof.step(is_binary(r), reward))
    coin_tosses = proof.cases(is_binary(r), *outcomes).at(greedy(r)), stays.at(z_0), p * paid
    chance = proof.calc(
        Pr(often),
        at_least(
            tail_at_least(),
            proof.use(tail_lower_bound, coin_tosses, window, at={V: pays}),
            why=f"by {tail_lower_bound}",
        ),
        greater_than(delta, rare_enough),
        why="The frequency with which the loop stays has",
    )
    with proof.suppose(often, why="Suppose that") as event:
        too_far = proof.calc(
            at(Q_after(k), z_0) - at(Q_star, z_0),
            at_least(
                gamma**k * beta + _loop_value(a, k) - 1 / (1 - gamma * p),
                proof.use(loop_iterates_above, rewards, start, event).at(z_0),
                proof.use(loop_value_below, loop).at(z_0),
                (_loop_value(a, k) - 1 / (1 - gamma * p)) * paid,
                why=f"by {loop_iterates_above} and {loop_value_below}",
            ),
            greater_than(epsilon, overshoots),
            why="Then",
        )
        fails = proof.step(negation(accurate), too_far, proof.use(within_norm, at={f: Q_star - Q_after(k)}).at(z_0))
    exclusive_events = proof.discharge(event, fails)
    at_most_one = proof.step(indicator(often) + indicator(accurate) <= 1, exclusive_events, by=by_indicators)
    return proof.say(f"So the event of the claim excludes that of {chance}.", at_most_one.averaged(draws), chance)


@cache
def _disproof(c: Expr, c0: Expr) -> Lemma:
    @lemma("Theorem 1 fails on a paying loop")
    def theorem_1_fails(proof: Proof) -> Facts:
        """Take the theorem's own numbers of samples and of iterations."""
        budget = {n: named_samples(c, c0), k: named_iterations()}
        conditions = proof.assume(*qvi_setting(), *(substituted(condition, budget) for condition in _conditions()))
        proof.show(negation(qvi_succeeds(c, c0)))
        accurate = norm(Q_star - Q_after(budget[k])) <= epsilon
        return proof.step(
            Pr_with(budget[n], accurate) < 1 - delta,
            proof.use(qvi_overshoots, conditions, at=budget),
            why=f"By {qvi_overshoots},",
        )

    return theorem_1_fails


def too_few_samples(c: Expr, c0: Expr) -> Witness | None:
    instance = overestimated_loop(c, c0)
    if instance is None:
        return None
    story = (
        "There are two states, each with one action. The first pays $1$, and stays with probability $299/300$. "
        r"The second pays nothing, and is absorbing. QVI starts at $Q_0 = \beta$."
    )
    return Witness(instance, story, _disproof(c, c0).derived())


def a_quarter() -> tuple[dict[str, Expr], Witness | None]:
    """The control of every form of Theorem 1."""
    changes = {"c": Rational(1, 4), "c0": Rational(2)}
    return changes, too_few_samples(**changes)
