"""The bounds and budgets of the upper-bound claims. The statements and `qvi-audit samples` share these."""

from collections.abc import Callable

from sympy import Rational, ceiling, floor, log, sqrt
from sympy import pi as PI

from proofs.definitions.symbols import *
from qvi_engine.statements.notation import Expr, shorthand
from qvi_engine.statements.operators import *

Level = Callable[[Expr], Expr]


def theorem_1_constants() -> dict[str, Expr]:
    return {"c": Rational(68), "c0": Rational(12)}


def limit_theorem_1_constants() -> dict[str, Expr]:
    return {"c": 9 * PI / 50, "c0": Rational(2)}


def sharp_theorem_1_constants() -> dict[str, Expr]:
    return {"c": Rational(18, 25), "c0": Rational(2)}


def lemma_7_constants() -> dict[str, Expr]:
    printed = {"c7_root": 17, "c7_root_log": 4, "c7_power": 6, "c7_linear": 5, "c7_log": 12}
    return {name: Rational(value) for name, value in printed.items()}


def total_samples(c: Expr, c0: Expr, pairs: Expr = N) -> Expr:
    return ceiling(c * beta**3 * pairs / epsilon**2 * level(c0, pairs))


def samples_per_pair(total: Expr, pairs: Expr = N) -> Expr:
    return floor(total / pairs)


def iterations(ck: Expr = 6) -> Expr:
    return ceiling(log(ck * beta / epsilon) / log(1 / gamma))


def iteration_error(count: Expr) -> Expr:
    return gamma**count * beta


def level(events: Expr, pairs: Expr = N) -> Expr:
    """log(events N/delta): the tail that lets that many events at each pair share the probability delta."""
    return log(pairs / delta) if events == 1 else log(events * pairs / delta)


@shorthand("L_{#1}", means=r"the level $\log(#1 N/\delta)$, with $L$ for $\log(N/\delta)$", parameters=lambda: [c])
def split_level(events: Expr) -> Expr:
    """The same, with a variable for log(N/delta), so that a witness can take it astronomically large."""
    return log(events) + L


def lemma_3_constants() -> dict[str, Expr]:
    return {"bv_root": Rational(18), "bv_linear": Rational(4), "bv_log": Rational(3)}


def lemma_3_remainder(bv_root: Expr, bv_linear: Expr, bv_log: Expr, level: Level = level) -> Expr:
    return sqrt(bv_root * gamma**4 * beta**4 * level(bv_log) / n) + bv_linear * gamma**2 * beta**4 * level(bv_log) / n


def lemma_4_constants() -> dict[str, Expr]:
    printed = {"cpv": 2, "cpv_log": 2, "bpv_power": 6, "bpv_linear": 5, "bpv_log": 6}
    return {name: Rational(value) for name, value in printed.items()}


def lemma_4_terms(
    cpv: Expr, cpv_log: Expr, bpv_power: Expr, bpv_linear: Expr, bpv_log: Expr, level: Level = level
) -> tuple[Expr, Expr]:
    """c_pv and b_pv."""
    power = (bpv_power * (gamma * beta) ** Rational(4, 3) * level(bpv_log) / n) ** Rational(3, 4)
    return cpv * level(cpv_log), power + bpv_linear * gamma * beta**2 * level(bpv_log) / n


def noise_event(factor: Expr, remainder: Expr) -> Expr:
    """(5) and (6) together, for values of c_pv and b_pv."""
    return all_of(
        xi <= sqrt(factor * sigma_hat_pi / n) + remainder, xi >= -sqrt(factor * sigma_hat_star / n) - remainder
    )


def summed_deviations() -> Expr:
    """The function whose norm is the left side of (10)."""
    return resolvent(P, pi, gamma, sqrt(sigma))


def first_deviations() -> Expr:
    """The first t terms of its series."""
    return series(j, t, gamma**j * steps_ahead(P, pi, j, sqrt(sigma)))


def cut_setting() -> list[Expr]:
    """The hypotheses of (11) and (12)."""
    return [*mdp(), is_policy(pi), is_counting(t)]


def deduced_error(factor: Expr, remainder: Expr) -> Expr:
    """What Lemmas 2 and 6 make of (5) and (6), for values of c_pv and b_pv."""
    return 2 * log(2) * beta ** Rational(3, 2) * sqrt(factor / n) + beta * remainder


def lemma_7_error(
    c7_root: Expr, c7_root_log: Expr, c7_power: Expr, c7_linear: Expr, c7_log: Expr, level: Level = level
) -> Expr:
    return (
        sqrt(c7_root * beta**3 * level(c7_root_log) / n)
        + (c7_power * (gamma * beta**2) ** Rational(4, 3) * level(c7_log) / n) ** Rational(3, 4)
        + c7_linear * gamma * beta**3 * level(c7_log) / n
    )


def crude_error(pairs: Expr = N) -> Expr:
    return gamma * beta**2 * sqrt(level(2, pairs) / (2 * n))


def sharp_error(pairs: Expr = N) -> Expr:
    return sqrt(gamma * beta**3 * level(2, pairs) / (2 * n))


def policy_loss(pairs: Expr = N) -> Expr:
    """Twice `limit_error`."""
    return sqrt(PI * gamma * beta**3 * level(2, pairs) / (2 * n))


def policy_iteration_loss(count: Expr) -> Expr:
    """What stopping QVI after that many iterations adds to its greedy policy's loss."""
    return 2 * gamma**count * beta**2


def limit_error(pairs: Expr = N) -> Expr:
    return sqrt(PI * gamma * beta**3 * level(2, pairs) / (8 * n))
