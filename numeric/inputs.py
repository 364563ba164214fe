"""Numbers as users type them, and the error for input that is refused."""

import re
from fractions import Fraction

MAX_DIGITS = 1000  # of a typed number, and the largest decimal exponent

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # they move the cursor or reorder text

Number = int | float | str | Fraction


class InputError(ValueError):
    """Input that is refused; the message names the cause."""

    def __str__(self) -> str:
        return "\n".join(map(printable, super().__str__().split("\n")))


def printable(text: str) -> str:
    """A user's text with its control characters spelled out, so that a terminal shows them and does not obey them."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def read_number(value: Number, name: str) -> Fraction:
    """Read `0.99`, `99/100` or `1e20` exactly. A float counts as the decimal that it prints as."""
    if isinstance(value, Fraction):
        return value
    if type(value) is int:
        return Fraction(value)
    text = str(value).strip().replace("−", "-")
    exponent = re.search(r"[eE][-+]?([\d_]+)$", text)
    if len(text) > MAX_DIGITS or (exponent and int(exponent[1].replace("_", "") or 0) > MAX_DIGITS):
        raise InputError(f"{name} is too long or too large: the limit is {MAX_DIGITS} digits")
    try:
        return Fraction(re.sub(r"\s*/\s*", "/", text))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a number such as 0.99, 99/100 or 1e20, not {text!r}") from None


def read_integer(value: Number, name: str, least: int) -> int:
    number = read_number(value, name)
    if number.denominator != 1 or number < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value}")
    return int(number)


def read_unit(value: Number, name: str) -> Fraction:
    """Read a number of the open interval (0, 1)."""
    number = read_number(value, name)
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return number
