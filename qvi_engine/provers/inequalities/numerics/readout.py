"""The values of a comparison's sides at a point, for people to read."""

from decimal import Decimal
from fractions import Fraction

from qvi_engine.kernel.terms import Term
from qvi_engine.provers.inequalities.numerics.balls import Valuation, own_precision
from qvi_engine.provers.inequalities.numerics.rounding import recognised
from qvi_engine.provers.inequalities.numerics.witnesses import FINE_PRECISION, Values

DIGITS = 8


def exact_text(value: Fraction | str) -> str:
    if isinstance(value, str):
        return value
    top, bottom = (f"{Decimal(whole):f}" for whole in value.as_integer_ratio())  # str() refuses very long integers
    return top if bottom == "1" else f"{top}/{bottom}"


def sides(comparison: Term, values: Values) -> tuple[str, str] | None:
    """Each as a fraction if it is a short one, and otherwise to enough digits to tell the two apart."""
    relation = comparison.args[0] if comparison.op == "not" else comparison
    if len(relation.args) != 2:
        return None
    with own_precision(2 * FINE_PRECISION):
        point = Valuation({name: Valuation()[value] for name, value in values.items()})
        pair = [point[side] for side in relation.args]
        shared = (abs(pair[0]) / abs(pair[1] - pair[0])).log_base(10)
        digits = max(DIGITS, min(200, int(float(shared)) + 3)) if shared.is_finite() and abs(shared) < 10**4 else DIGITS
        texts = []
        for value in pair:
            exact = recognised(value)
            short = (
                exact is not None
                and abs(exact.numerator) * exact.denominator < 10**12
                and bool(exact or value.contains(0))
            )
            texts.append(str(exact) if short else f"about {value.str(digits, radius=False)}")
    return texts[0], texts[1]
