"""Theorems that the search uses again and again, each derived once from the axioms."""

from qvi_engine.provers.inequalities.laws.piecewise import (
    abs_squared,
    branch_bound,
    branch_value,
    branches,
    not_integer,
    rounded_value,
    stepped,
)
from qvi_engine.provers.inequalities.laws.powers import (
    exp_below,
    exp_multiple,
    exp_zero,
    log_below,
    log_one,
    log_power,
    power_power,
    power_product,
    power_sign,
    root_below,
    unfolded,
)
from qvi_engine.provers.inequalities.laws.signs import nonzero, product_sign, quadratic, zero_or_positive
from qvi_engine.provers.inequalities.laws.slopes import concave, monotone, moved

__all__ = [
    "abs_squared",
    "branch_bound",
    "branch_value",
    "branches",
    "concave",
    "exp_below",
    "exp_multiple",
    "exp_zero",
    "log_below",
    "log_one",
    "log_power",
    "monotone",
    "moved",
    "nonzero",
    "not_integer",
    "power_power",
    "power_product",
    "power_sign",
    "product_sign",
    "quadratic",
    "root_below",
    "rounded_value",
    "stepped",
    "unfolded",
    "zero_or_positive",
]
