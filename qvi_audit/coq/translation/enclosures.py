"""The rule `enclose`. coq/steps/Enclosures.v repeats the kernel's interval arithmetic on a syntax tree."""

from collections.abc import Sequence
from contextlib import suppress

from qvi_audit.coq.translation.script import Outline, Proved, Script
from qvi_audit.coq.translation.syntax import call, ratio
from qvi_engine.kernel import rules
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term

GUARD_DIGITS = 6  # Coq keeps this many more than the kernel, so its intervals lie inside the kernel's
_ARITHMETIC = {"add", "sub", "mul", "div", "pow", "max", "min", "neg", "abs", "exp", "log", "floor", "ceiling", "pi"}


def by_enclosure(script: Script, goal: Term, digits: int, bounds: Sequence[Proved]) -> str:
    outline = Outline(lambda term: term.op in _ARITHMETIC or term.op in ("num", "le", "lt"))

    def formula(term: Term) -> str:
        if term.op == "num":
            return call("FNumber", *ratio(term.data))
        if term.op in _ARITHMETIC:
            text = call(f"F{term.op.capitalize()}", *map(formula, term.args))
        else:
            text = call("FAtom", outline(term))
        for claim, proof in bounds:
            small, large = claim.args
            marker, limit, bounded = ("FAtLeast", small, large) if small.op == "num" else ("FAtMost", large, small)
            if bounded is term:
                outline.suppose(outline(claim), proof)
                text = call(marker, *ratio(limit.data), text)
        return text

    conclusion, gap = outline(goal), formula(goal.args[1] - goal.args[0])
    precision = _fewest_digits(goal, digits, bounds) + GUARD_DIGITS
    return script.by_outline("enclosure", outline, conclusion, f"by_enclosure {precision}%Z {gap}")


def _fewest_digits(goal: Term, digits: int, bounds: Sequence[Proved]) -> int:
    """Coq's integers are slow, and most steps need far fewer digits than they were given."""
    assumed = [rules.assume(bound.claim) for bound in bounds]
    for fewer in (4, 8, 16, 32):
        if fewer < digits:
            with suppress(KernelError):
                rules.enclose(goal, fewer, *assumed)
                return fewer
    return digits
