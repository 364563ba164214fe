"""Every constant of the paper, beside what its argument needs and the best value proved here.

The estimates below only say where to look. Each end of an enclosure, and each best value, is checked when the
table is built: the step of the printed argument is refuted at one end and proved at the other.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from sympy import Rational

from qvi_audit.bounds.enclosures import decimal
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import is_proved, is_refuted
from qvi_engine.statements.notation import Expr

_DIGITS = 5
_FAR = 10**6  # a constant that cannot help is shown to fail at this multiple of its printed value


class _Entry(NamedTuple):
    name: str
    claim: str  # where the constant is printed
    step: str  # the claim in which the printed argument earns it
    estimate: float | None  # of the threshold; None if no value suffices
    best_claim: str | None = None  # by default, the step at the proved end of the enclosure
    best_value: Expr = None  # by default, that claim's own constant
    larger_is_safe: bool = True


_ENTRIES = [
    _Entry("bv_root", "lemma-3", "lemma-3", None),
    _Entry("bv_linear", "lemma-3", "lemma-3", None),
    _Entry("bv_log", "lemma-3", "lemma-3", None),
    _Entry("cpv_prime", "eq-7", "eq-7-8-arithmetic", 2, "eq-7"),
    _Entry("bpv_prime", "eq-7", "eq-7-8-arithmetic", 1 / 3, "eq-7", Rational(1, 3)),
    _Entry("cpv", "lemma-4", "lemma-4-arithmetic", 2, "lemma-4"),
    _Entry("cpv_log", "lemma-4", "lemma-4-arithmetic", 2, "lemma-4"),
    _Entry("bpv_power", "lemma-4", "lemma-4-arithmetic", 72 ** (1 / 3), "lemma-4", Rational(1)),
    _Entry("bpv_linear", "lemma-4", "lemma-4-arithmetic", 8**0.5 + 2 / 3, "lemma-4", Rational(3)),
    _Entry("bpv_log", "lemma-4", "lemma-4-arithmetic", 6 ** (72 / 169), "lemma-4"),
    _Entry("kappa", "lemma-6", "lemma-6-choice-of-t", 1.566974, "limit-lemma-6"),
    _Entry("c7_root", "lemma-7", "lemma-7-arithmetic", 8 * math.log(2) ** 2, "lemma-7", Rational(3927, 10000)),
    _Entry(
        "c7_root_log", "lemma-7", "lemma-7-arithmetic", 2 ** (8 * math.log(2) ** 2 / 17), "lemma-7", Rational("1.021")
    ),
    _Entry("c7_power", "lemma-7", "lemma-7-arithmetic", 6, "lemma-7", Rational(0)),
    _Entry("c7_linear", "lemma-7", "lemma-7-arithmetic", 5, "lemma-7", Rational(0)),
    _Entry("c7_log", "lemma-7", "lemma-7-arithmetic", 6, "lemma-7", Rational(1)),
    _Entry("ck", "choice-of-k", "choice-of-k", 6),
    _Entry("c", "theorem-1", "theorem-1-arithmetic", 44.39914, "limit-theorem-1"),
    _Entry("c0", "theorem-1", "theorem-1-arithmetic", 3.19285, "limit-theorem-1"),
    _Entry("c2_prime", "choice-of-c2-prime", "choice-of-c2-prime", 6),
    _Entry("epsilon_max", "epsilon-range", "epsilon-range", 1 / 16, larger_is_safe=False),
    _Entry("gamma0", "choice-of-p", "choice-of-p", 0.38913999),
    _Entry("divisor", "some-pair-errs", "some-pair-errs", 6 / (1 - 1 / math.e)),
    _Entry("c1", "theorem-2", "choice-of-p", 64000 / 9, "theorem-2-226"),
    _Entry("c2", "theorem-2", "choice-of-c2", 72, "theorem-2-226"),
]


@dataclass(frozen=True)
class Constant:
    name: str  # what `--set` takes
    claim: str
    place: str
    printed: Expr
    step: str
    needed: tuple[Fraction, Fraction] | None  # encloses the printed argument's threshold, the others as printed
    note: str  # where `needed` is None, why
    slack: Fraction | None  # how many times safer the printed value is than the proved end; below 1, it falls short
    best_proved: Expr | None
    best_claim: str | None


@cache
def constants() -> list[Constant]:
    """The table, in the order of the paper."""
    return [_row(entry) for entry in _ENTRIES]


def gap_between_bounds() -> tuple[Expr, Expr]:
    """The ratio c c1 of the upper bound to the lower one, logarithms apart: the paper's, and the best proved."""
    upper, lower = (row for row in constants() if row.name in ("c", "c1"))
    return upper.printed * lower.printed, (upper.best_proved or 0) * (lower.best_proved or 0)


def _row(entry: _Entry) -> Constant:
    claim, step = registry.claim(entry.claim), registry.claim(entry.step)
    printed = claim.settings()[entry.name].doit()
    row = partial(Constant, entry.name, entry.claim, claim.place, printed, entry.step)
    if entry.estimate is None:
        hopeless = is_refuted(step, {entry.name: _FAR * printed})
        return row(None, "false at a million times this, too" if hopeless else "not known", None, None, None)

    safe = 1 if entry.larger_is_safe else -1
    holds = _nearest(entry.estimate, safe, lambda value: is_proved(step, {entry.name: Rational(value)}))
    fails = _nearest(
        entry.estimate, -safe, lambda value: value != holds and is_refuted(step, {entry.name: Rational(value)})
    )
    slack = (Fraction(float(printed)) / holds) ** safe
    best, best_claim = Rational(holds), step
    if entry.best_claim is not None:
        best_claim = registry.claim(entry.best_claim)
        changes = {} if entry.best_value is None else {entry.name: entry.best_value}
        if not is_proved(best_claim, changes):
            raise RuntimeError(f"{best_claim.id} is not proved with its best {entry.name}")
        best = best_claim.settings(changes)[entry.name].doit()
    return row((min(holds, fails), max(holds, fails)), "", slack, best, best_claim.id)


def _nearest(estimate: float, direction: int, accepted: Callable[[Fraction], bool]) -> Fraction:
    """The first short decimal that is accepted, in ever longer strides from the estimate."""
    strides = (0, 1e-9, 1e-4, 1e-3, 1e-2, 0.03, 0.1, 0.3, 1)
    rounding = ROUND_CEILING if direction > 0 else ROUND_FLOOR
    candidates = (decimal(Fraction(estimate * (1 + stride) ** direction), rounding, _DIGITS) for stride in strides)
    for candidate in map(Fraction, dict.fromkeys(candidates)):
        if accepted(candidate):
            return candidate
    raise RuntimeError(f"no end of an enclosure was found near {estimate}")
