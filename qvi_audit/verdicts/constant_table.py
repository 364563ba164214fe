"""Every constant of the paper, beside what its argument needs and the best value proved here.

The estimates below only say where to look. Each end of an enclosure, and each best value, is checked when the
table is built: the step of the printed argument is refuted at one end and proved at the other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cache, partial

from sympy import Rational

from qvi_audit.bounds.enclosures import decimal
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import is_proved, is_refuted
from qvi_engine.claims.claim import Claim
from qvi_engine.claims.constants import Tunable
from qvi_engine.statements.notation import Expr

_DIGITS = 5
_FAR = 10**6  # a constant that cannot help is shown to fail at this multiple of its printed value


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
    return [_row(claim, entry) for claim in registry.claims().values() for entry in claim.tunable]


def gap_between_bounds() -> tuple[Expr, Expr]:
    """The ratio c c1 of the upper bound to the lower one, logarithms apart: the paper's, and the best proved."""
    upper, lower = (row for row in constants() if row.name in ("c", "c1"))
    return upper.printed * lower.printed, (upper.best_proved or 0) * (lower.best_proved or 0)


def _row(claim: Claim, entry: Tunable) -> Constant:
    step = registry.claim(entry.earned_in)
    printed = claim.settings()[entry.name].doit()
    row = partial(Constant, entry.name, claim.id, claim.place, printed, step.id)
    if entry.threshold is None:
        hopeless = is_refuted(step, {entry.name: _FAR * printed})
        return row(None, "false at a million times this, too" if hopeless else "not known", None, None, None)

    safe = 1 if entry.larger_is_safe else -1
    holds = _nearest(entry.threshold, safe, lambda value: is_proved(step, {entry.name: Rational(value)}))
    fails = _nearest(
        entry.threshold, -safe, lambda value: value != holds and is_refuted(step, {entry.name: Rational(value)})
    )
    slack = (Fraction(float(printed)) / holds) ** safe
    best, best_claim = Rational(holds), step
    if entry.best_proved is not None:
        best_claim = registry.claim(entry.best_proved.claim)
        changes = {} if entry.best_proved.value is None else {entry.name: entry.best_proved.value}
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
