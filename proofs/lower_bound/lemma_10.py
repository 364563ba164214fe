"""Lemma 10: an estimate that is accurate on M_0 cannot avoid Q_0* on M_1.

The paper omits the proof, and leads up to it with Lemma 9. Here it comes from change of measure alone: an event that
is rare on one model and almost sure on the other takes many draws, and t draws are too few.
"""

from sympy import Ge

from proofs.prelude import *
from proofs.arguments.chains import change_of_measure, event, note_probability, rival
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances.hard_class import any_test
from proofs.instances.trials import DRAWS, HIGH, LOW, TRIAL, Trial, paper_theta, two_models_exist

claim = Claim(
    "lemma-10",
    "An estimate accurate on $M_0$ stays near $Q_0^*$ on $M_1$",
    lambda: {"c1_prime": Integer(1), "c2_prime": Integer(6)},
    place="Section 4.2, Lemma 10, under (15)",
    section="lower bound",
    main=True,
    rests_on=OMITTED,
    expected=("proved", "omitted"),
    reading=r"The lemma stands inside the proof of Lemma 8, so (15) is assumed. Only its half for $M_0$ is needed, "
    r"since both halves together never hold. The printed condition on $\varepsilon$ is not needed either, and $t$ may "
    r"bound the mean number of draws of an adaptive algorithm.",
    example=Trial(most_low=DRAWS, least_high=DRAWS + 1).instance,  # it always answers M_0
)


def _accurate_on_first(rare: Expr) -> Expr:
    return chance_on(p, error_at(p) > epsilon) <= rare


@claim.statement
def statement(c1_prime: Expr, c2_prime: Expr) -> Statement:
    rare = theta_for(c1_prime) / c2_prime
    return Statement(
        [*two_models(), t > 0, loop_draws(p + alpha) <= t, _accurate_on_first(rare)],
        [chance_on(p + alpha, error_at(p) <= epsilon) > rare],
    )


def _divergence(gap: Expr) -> Expr:
    return gap**2 * t / (p * (1 - p))


@lemma("The cost of a small error")
def _small_error_cost(proof: Proof) -> Facts:
    r"""The function $\delta \log(1/\delta)$ is never above $1/e$."""
    proof.assume(delta > 0)
    small = proof.assume(delta <= Rational(1, 3))
    proof.show(2 * delta * log(1 / delta) + delta < log(3))

    tangent = proof.step(
        log(1 / delta) <= exp(-1) / delta,
        log_tangent(proof, exp(-1) * (1 / delta)),
        log_product(proof, exp(-1), 1 / delta),
        log_exp(proof, -1),
        why="The logarithm lies below its tangent at $e$:",
    )
    return proof.calc(
        2 * delta * log(1 / delta) + delta,
        at_most(2 * exp(-1) + Rational(1, 3), delta * tangent, small, why=f"by {tangent}"),
        less_than(Rational(108, 100)),
        less_than(log(3)),
        why="Therefore",
    )


@lemma("Telling two models apart takes many draws")
def two_models_need_draws(proof: Proof) -> Facts:
    r"""One draw from a loop adds at most $d^2/(p(1-p))$ to the divergence between the runs on the two models. An event
    that tells them apart shows that this divergence is large."""
    proof.assume(chained, p > 0, d > 0, p + d <= 1, delta > 0, delta <= Rational(1, 3))
    budget = proof.assume(loop_draws(p + d) <= t)
    rare = proof.assume(chance_on(p, event) <= delta)
    usual = proof.assume(chance_on(p + d, event) >= 1 - delta)
    proof.show(_divergence(d) > log(1 / (3 * delta)))

    level = proof.let("L", "L", log(1 / delta))
    proof.note(proof.step(p < 1), proof.step(delta < 1))
    proof.note(
        proof.step(
            level >= 0, proof.step(log(1) <= level, 1 / delta * proof.step(delta <= 1)), proof.step(Eq(log(1), 0))
        )
    )
    up, down = d / p, -d / (1 - p)
    stays = proof.step(
        p + d <= exp(up) * p, p * exp_tangent(proof, up), why="The exponential lies above its tangent at $0$, so"
    )
    leaves = proof.step(1 - (p + d) <= exp(down) * (1 - p), (1 - p) * exp_tangent(proof, down), why="and")
    proof.step(
        Eq((p + d) * up + (1 - (p + d)) * down, d**2 / (p * (1 - p))),
        why=f"So these two exponents serve as $f$ and $g$ in {change_of_measure}. Their mean over one draw is",
    )
    where = {stay: p + d, rival: p, f: up, g: down, a: level, b: -level}
    changed = proof.use(change_of_measure, stays, leaves, at=where)
    second, first = chance_on(p + d, event), chance_on(p, event)
    scores = first * exp_log(proof, 1 / delta), (1 - first) * proof.use(exp_minus_log, at={a: 1 / delta})
    weight = 1 / delta - delta
    proof.note(proof.step(weight >= 0, proof.step((1 - delta) * (1 + delta) / delta >= 0)))
    return proof.calc(
        _divergence(d),
        at_least(d**2 / (p * (1 - p)) * loop_draws(p + d), d**2 / (p * (1 - p)) * budget, why="by the budget"),
        at_least((2 * second - 1) * level + 1 - delta - weight * first, changed, scores, why=f"by {change_of_measure}"),
        at_least((1 - 2 * delta) * level - delta + delta**2, level * usual, weight * rare, why="by the chances of $E$"),
        greater_than(level - log(3), proof.use(_small_error_cost), square(proof, delta), why=f"by {_small_error_cost}"),
        equals(log(1 / (3 * delta)), _log_of_a_third(proof, delta)),
        why="With the scores $L$ and $-L$ for $a$ and $b$,",
    )


def _log_of_a_third(proof: Proof, value: Expr) -> Facts:
    """log(1/(3 value)) = log(1/value) - log(3)."""
    third = 1 / (3 * value)
    return log_product(proof, 3, third), proof.step(Eq(log(3 * third), log(1 / value)))


@claim.derivation
def derivation(proof: Proof, c1_prime: Expr, c2_prime: Expr) -> Facts:
    """Otherwise the event that the estimate misses the value of $M_0$ would tell the two models apart."""
    note_probability(proof)
    theta = theta_for(c1_prime)
    rare = proof.let("rho", r"\rho", theta / c2_prime)
    misses = error_at(p) > epsilon
    cost = _divergence(alpha)
    proof.note(proof.step(c1_prime * cost >= cost, cost * proof.step(Ge(c1_prime, 1))), proof.step(cost >= 0))
    below_one = proof.step(theta <= 1, proof.step(exp(log_theta(c1_prime)) <= exp(0)), proof.step(Eq(exp(0), 1)))
    enough = proof.step(Ge(c2_prime, 3))
    small = proof.step(
        rare <= Rational(1, 3),
        1 / c2_prime * below_one,
        1 / c2_prime * enough,
        why=r"The exponent in $\theta$ is negative, so",
    )
    with proof.suppose(chance_on(p + alpha, error_at(p) <= epsilon) <= rare, why="Suppose instead that") as avoids:
        either = proof.step(1 - indicator(error_at(p) <= epsilon) <= indicator(misses), by=by_indicators)
        usual = proof.step(
            chance_on(p + alpha, misses) >= 1 - rare, avoids, either.averaged(runs(p + alpha)), why="Then"
        )
        where = {d: alpha, event: misses, delta: rare}
        needed = proof.use(two_models_need_draws, small, usual, proof.given(_accurate_on_first(rare)), at=where)
        large = proof.calc(
            cost,
            greater_than(log(1 / (3 * rare)), needed, why=f"by {two_models_need_draws}"),
            at_least(log(1 / theta), 1 / theta * enough, why=r"as $3\rho$ is at most $\theta$"),
            why="while on $M_0$ the same event is rare by hypothesis. So",
        )
        value = proof.use(log_inverse, at={a: theta}), log_exp(proof, log_theta(c1_prime))
        bounded = proof.step(
            log(1 / theta) >= cost,
            value,
            cost * proof.step(Ge(c1_prime, 1)),
            why=r"This is absurd, since by the definition of $\theta$,",
        )
        never = proof.absurd(large, bounded, by=by_adding)
    return proof.cases(proof.goal, never)


claim.control(lambda: {"c1_prime": Rational(1, 100), "c2_prime": Integer(6)})


@claim.check
def one_test() -> Computed:
    rare = paper_theta() / 6
    return TRIAL.computed(
        *two_models_exist(),
        Sides(DRAWS, ">", 0),
        Sides(TRIAL.mean_draws(HIGH), "<=", DRAWS),
        TRIAL.error_at_entry(LOW, ">"),
        Sides(TRIAL.says_high(LOW), "<=", rare),
        TRIAL.error_at_entry(LOW, "<="),
        Sides(1 - TRIAL.says_high(HIGH), ">", rare),
    )


claim.search(lambda: drawn(lambda draw, some: any_test(draw, some, cautious=True)))
