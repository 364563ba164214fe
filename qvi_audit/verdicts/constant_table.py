"""Every constant of the paper, beside what its argument needs and the best value proved here.

The claims' own estimates only say where to look. Each end of an enclosure, and each best value, is checked when the
table is built: the step of the printed argument is refuted at one end and proved at the other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cache

from sympy import Eq, Rational, preorder_traversal

from qvi_audit.bounds.enclosures import decimal
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import is_proved, is_refuted
from qvi_engine.claims.claim import Claim
from qvi_engine.claims.constants import Setting, Tunable
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.notation import Expr, Name, define, to_term
from qvi_engine.tactics.reading_back import parts_of

_DIGITS = 5
_FAR = 10**6  # a constant that cannot help is shown to fail at this multiple of its printed value


@dataclass(frozen=True)
class Constant:
    name: str  # what `--set` takes
    symbol: Name
    formula: Expr  # the part of the printed statement that has the symbol
    main: bool
    claim: str
    place: str
    printed: Expr
    step: str
    needed: tuple[Fraction, Fraction] | None = None  # encloses that step's threshold, the other constants as printed
    note: str = ""  # where `needed` is None, why
    slack: Fraction | None = None  # how many times safer the printed value is than the proved end
    best_proved: Expr | None = None
    best_claim: str | None = None
    conditions: Sequence[Expr] = ()  # the hypotheses under which the best value is proved
    best_refuted: Expr | None = None
    refuted_claim: str | None = None

    def changed_in(self, identifier: str) -> dict[str, Expr]:
        """The other constants of its statement to which that claim gives values of its own."""
        printed = registry.claim(self.claim).settings()
        own = registry.claim(identifier).settings()
        return {name: value for name, value in own.items() if name != self.name and value != printed.get(name, value)}


def rounded_value(value: Expr, rounding: str, digits: int) -> float:
    """Towards the side on which the verdict stays, so that the number can be typed back."""
    exact = Fraction(value.p, value.q) if value.is_Rational else Fraction(str(value.evalf(40)))
    return float(decimal(exact, rounding, digits))


def constants(main_only: bool = False) -> list[Constant]:
    """The table: the main constants and then the others, each in the order of the paper."""
    entries = [(claim, entry) for claim in registry.claims().values() for entry in claim.tunable]
    main = [constant(claim, entry) for claim, entry in entries if entry.main]
    return main if main_only else main + [constant(claim, entry) for claim, entry in entries if not entry.main]


def gap_between_bounds() -> tuple[Expr, Expr]:
    """The ratio c c1 of the upper bound to the lower one, logarithms apart: the paper's, and the best proved."""
    upper, lower = (row for row in constants(main_only=True) if row.name in ("c", "c1"))
    return upper.printed * lower.printed, (upper.best_proved or 0) * (lower.best_proved or 0)


@cache
def constant(claim: Claim, entry: Tunable) -> Constant:
    step = registry.claim(entry.earned_in)
    printed = claim.settings()[entry.name].doit()
    symbol = define(entry.name, entry.latex, lambda: printed)
    row = Constant(entry.name, symbol, _formula(claim, symbol), entry.main, claim.id, claim.place, printed, step.id)
    if entry.threshold is None:
        hopeless = is_refuted(step, {entry.name: _FAR * printed})
        return replace(row, note="false at a million times this, too" if hopeless else "not known")

    def is_proved_at(value: Fraction) -> bool:
        return is_proved(step, {entry.name: Rational(value)})

    def is_refuted_at(value: Fraction) -> bool:
        return value != holds and is_refuted(step, {entry.name: Rational(value)})

    safe = 1 if entry.larger_is_safe else -1
    holds = _nearest(entry.threshold, safe, is_proved_at)
    fails = _nearest(entry.threshold, -safe, is_refuted_at)
    row = replace(row, needed=(min(holds, fails), max(holds, fails)), slack=(Fraction(float(printed)) / holds) ** safe)

    best, value = _checked(entry.name, entry.best_proved or Setting(step.id, Rational(holds)), is_proved)
    conditions = best.stated({entry.name: value}).given
    row = replace(row, best_proved=value.doit(), best_claim=best.id, conditions=conditions)
    if entry.best_refuted is None:
        return row
    false, value = _checked(entry.name, entry.best_refuted, is_refuted)
    return replace(row, best_refuted=value.doit(), refuted_claim=false.id)


def _checked(name: str, setting: Setting, test: Callable[[Claim, dict[str, Expr]], bool]) -> tuple[Claim, Expr]:
    claim = registry.claim(setting.claim)
    changes = {} if setting.value is None else {name: setting.value}
    if not test(claim, changes):
        raise RuntimeError(f"{claim.id} does not have the verdict that the table claims for its {name}")
    return claim, claim.settings(changes)[name]


def _formula(claim: Claim, symbol: Name) -> Expr:
    """The shortest definition or comparison in which the constant stands."""
    statement = claim.stated({symbol.name: symbol})
    candidates = []
    for part in parts_of([*statement.given, *statement.then]):
        if part.is_Relational:
            candidates.append(part)
        elif isinstance(part, Name) and part is not symbol and part.variable is None and to_term(part).type == REAL:
            candidates.append(Eq(part, part.definition, evaluate=False))
    return min((formula for formula in candidates if formula.has(symbol)), key=_length)


def _length(formula: Expr) -> int:
    return len(list(preorder_traversal(formula)))


def _nearest(estimate: float, direction: int, accepted: Callable[[Fraction], bool]) -> Fraction:
    """The first short decimal that is accepted, in ever longer strides from the estimate."""
    strides = (0, 1e-9, 1e-4, 1e-3, 1e-2, 0.03, 0.1, 0.3, 1)
    rounding = ROUND_CEILING if direction > 0 else ROUND_FLOOR
    candidates = (decimal(Fraction(estimate * (1 + stride) ** direction), rounding, _DIGITS) for stride in strides)
    for candidate in map(Fraction, dict.fromkeys(candidates)):
        if accepted(candidate):
            return candidate
    raise RuntimeError(f"no end of an enclosure was found near {estimate}")
