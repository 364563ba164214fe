"""The formulas of the lower bounds. The theorems are stated with these, and sample budgets evaluate them.

Arguments are SymPy expressions. N counts the pairs that the hard class uses, a multiple of 3.
"""

from sympy import Rational, log

from qvi_engine.statements.notation import Expr


def lower_bound(N: Expr, gamma: Expr, epsilon: Expr, delta: Expr, c1: Expr, c2: Expr) -> Expr:
    """The bound of Theorem 2, before rounding up."""
    return N * log(N / (c2 * delta)) / (c1 * (1 - gamma) ** 3 * epsilon**2)


def general_constant(gamma: Expr, y: Expr, e0: Expr) -> Expr:
    """c1 as a function of gamma. `y` places the class, and `e0` limits the accuracy that it covers."""
    return 6 / (gamma**2 * y * (1 - y) * (1 - gamma + gamma * (y - 2 * e0)) ** 2)


def general_bound(N: Expr, gamma: Expr, epsilon: Expr, delta: Expr, y: Expr, e0: Expr) -> Expr:
    """No algorithm that draws fewer samples is (epsilon, delta)-correct, wherever `general_range` holds."""
    return lower_bound(N, gamma, epsilon, delta, general_constant(gamma, y, e0), 9)


def general_range(N: Expr, gamma: Expr, epsilon: Expr, delta: Expr, y: Expr, e0: Expr) -> list[Expr]:
    """The conditions of `general_bound` on its numbers."""
    return [
        gamma > 0,
        gamma < 1,
        y < 1,
        e0 > 0,
        e0 <= y - Rational(1, 2),
        epsilon > 0,
        epsilon < e0 * gamma / (1 - gamma),
        delta > 0,
        delta <= 1 / N,
    ]
