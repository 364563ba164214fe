"""The shape of Theorem 1, and the route to it from a one-term bound on the error. Its variants share both."""

from sympy import Le

from proofs.prelude import *
from numeric.exact.mdp import subtract, sup_norm
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from proofs.arguments.confidence import level_parts
from proofs.definitions import symbols
from proofs.definitions.upper_bounds import iteration_error, level, samples_per_pair, total_samples
from proofs.upper_bound import choice_of_k, lemma_01, rounding
from qvi_engine.statements.notation import substituted


@shorthand(r"\mathbb{P}_{#1}(#2)")
def Pr_with(samples: Expr, event: Expr) -> Expr:
    """Over the empirical model from that many draws a pair."""
    return chance(sampled(P, samples), event)


def named_samples(c: Expr, c0: Expr) -> Expr:
    budget = define("T", "T", lambda: total_samples(c, c0))
    return define("n", "n", lambda: samples_per_pair(budget))


def budget_suffices(c: Expr, c0: Expr) -> Statement:
    accurate = norm(Q_star - Q_after(choice_of_k.named_iterations())) <= epsilon
    given = [*mdp(), between(epsilon, 0, 1), between(delta, 0, 1), within(Q_0, 0, beta)]
    return Statement(given, [Pr_with(named_samples(c, c0), accurate) >= 1 - delta])


_LEAST = Rational(14, 25)  # a constant c at which the loss from rounding is still covered


@lemma(
    "the budget of one pair is at least $1 - 1/N$",
    lambda: Statement([between(delta, 0, 1)], [_LEAST * level(2) >= 1 - 1 / N]),
)
def _budget_exceeds_rounding(proof: Proof) -> Facts:
    # The tangent of log at 9/5 gives log N >= log(9/5) + 1 - 9/(5N), which is enough for every N >= 1.
    point = Rational(9, 5)
    tangent = log_tangent(proof, point / N), proof.step(Eq(log(point / N * (2 * N)), log(2 * point)))
    logs = log_product(proof, point / N, 2 * N), proof.step(log(2 * N) <= level(2), N * proof.hypotheses[0])
    return tangent, logs, proof.step(1 / N <= 1)


def large_enough(least: Expr, c_value: Expr, c0: Expr) -> Expr:
    """The constants ask for at least as many samples as c = least and c0 = 2."""
    return all_of(Le(least, c_value), least * log(2) <= c_value * log(c0))


@lemma(
    "larger constants ask for more samples",
    lambda: Statement([large_enough(a, c, b), a > 0, b > 0, between(delta, 0, 1)], [a * level(2) <= c * level(b)]),
)
def larger_budget(proof: Proof) -> Facts:
    (two, positive), (other, _) = (proof.use(level_parts, at={a: events}) for events in (2, b))
    proof.note(positive)
    return a * two, c * other, level(1) * proof.hypotheses[0][0], proof.hypotheses[0][1]


def enough_samples(proof: Proof, c_value: Expr, c0: Expr, levels: Fact) -> tuple[Expr, Fact]:
    """n, and that it is a count of at least c (beta^3 - 1) log(c0 N/delta)/epsilon^2; `levels` is `larger_budget`."""
    samples, unit = named_samples(c_value, c0), c_value * level(c0) / epsilon**2
    least = proof.step(_LEAST * level(2) <= c_value * level(c0), levels)
    proof.note(proof.step(level(c0) > 0, least, proof.step(level(2) > 0)))
    rounded = proof.use(rounding.claim, at={s: beta**3 * unit})
    loss = proof.use(_budget_exceeds_rounding), least
    scale = proof.step(epsilon**2 <= 1, epsilon * proof.hypotheses[2][1])
    lower = proof.step(
        samples >= (beta**3 - 1) * unit, rounded, loss, unit * scale, why="rounding costs less than one sample"
    )
    cubes = proof.step(beta**3 > 1, (beta**2 + beta + 1) * proof.step(beta > 1))
    positive = proof.step(samples > 0, lower, unit * cubes)
    proof.note(cubes, proof.step(is_counting(samples), proof.apply(proof.axiom("integer_gap", 0, samples), positive)))
    return samples, lower


def _given() -> list[Expr]:
    return [*sampling(), within(Q_0, 0, beta), is_natural(k)]


def _close(bound: Expr) -> Expr:
    return Pr(norm(Q_star - Q_after(k)) <= bound) >= 1 - delta


@lemma(
    "the sampling error and the iteration error add",
    lambda: Statement(
        [*_given(), Pr(norm(Q_star - Q_hat) <= b) >= 1 - delta, b + iteration_error(k) <= c], [_close(c)]
    ),
)
def errors_add(proof: Proof) -> Facts:
    parts = [proof.use(within_norm, at={f: part}) for part in (Q_star - Q_hat, Q_after(k) - Q_hat)]
    with proof.suppose(norm(Q_star - Q_hat) <= b) as event:
        close = close_in_norm(
            proof, Q_star - Q_after(k), c, event, parts, proof.use(lemma_01.claim), proof.hypotheses[7]
        )
    return likely(proof, draws, norm(Q_star - Q_after(k)) <= c, close, event), proof.hypotheses[6]


def from_error(proof: Proof, c: Expr, c0: Expr, least: Expr, error: Claim, bound: Expr) -> Fact:
    """Theorem 1 for c >= least, from a claim that bounds the error by (5/6) sqrt(least gamma beta^3 L/n)."""
    enough = proof.step(large_enough(least, c, c0), why="the constants are large enough")
    levels = proof.use(larger_budget, enough, at={symbols.a: least, symbols.b: c0, symbols.c: c})
    samples, lower = enough_samples(proof, c, c0, levels)
    horizon = proof.step(gamma * beta**3 <= beta**3 - 1, (beta + 1) * proof.step(beta >= 1), why=r"$\beta \ge 1$")
    facts = epsilon**2 / samples * lower, 1 / samples * product_below(proof, horizon, levels)
    small = proof.step(substituted(bound, {n: samples}) <= 5 * epsilon / 6, facts, why="squares", by=by_squares)
    return finish(proof, samples, error, bound, small)


def far_too_small() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"c": Rational(1, 100), "c0": Rational(2)}
    return changes, too_few_samples(**changes)


def finish(proof: Proof, samples: Expr, error: Lemma, bound: Expr, small: Fact) -> Fact:
    """Theorem 1, from a claim that bounds the error by `bound` and the fact that this is at most 5 epsilon/6."""
    count = choice_of_k.named_iterations()
    truncation, natural = proof.use(choice_of_k.claim)
    proof.step(iteration_error(count) <= epsilon / 6, truncation, why="the choice of $k$")
    facts = proof.use(error, at={n: samples}), small, truncation, natural
    both = proof.use(errors_add, facts, at={n: samples, k: count, b: substituted(bound, {n: samples}), c: epsilon})
    return proof.step(proof.statement.then[0], both, why="Lemma 1 and the triangle inequality")


def too_few_samples(c: Expr, c0: Expr) -> Witness | None:
    """A state that pays until it is left, with a budget so small that the whole law of the sample can be listed."""
    model = MDP.of([0, 1], [["9/10", "1/10"], [0, 1]], [1, 0], "9/10")
    accuracies = [Fraction(count, 100) for count in (99, 70, 50, 30, 20, 10, 5, 2, 1)]
    points = (
        {epsilon: accuracy, delta: Fraction(1, odds), Q_0: (Fraction(0),) * 2}
        for odds in (2, 10)
        for accuracy in accuracies
    )
    story = r"Two states: the first pays 1 and is left with probability $1/10$, the second is absorbing; $Q_0 = 0$."
    return first_witness(budget_suffices(c, c0), (Instance(point, model) for point in points), story)


def check_exactly(c_value: float, c0: int) -> None:
    """The exact failure probability on LEAKY, at the budget for epsilon = 12/25 and delta = 1/10."""
    accuracy = Fraction(12, 25)
    samples = int(mp.ceil(c_value * 8 * 2 / real(accuracy) ** 2 * mp.log(c0 * 20))) // 2
    count = int(mp.ceil(mp.log(12 / real(accuracy)) / mp.log(2)))
    require_rare(lambda model: sup_norm(subtract(optimal_q(LEAKY), qvi(model, count))) > accuracy, samples)
