"""The types and the symbols of the logic, with their meanings.

Every type is a non-empty set. States and pairs are finite sets of any size; a law has finite support.
An algorithm has a bounded number of rounds. In each it makes one of finitely many random choices, whose chances
depend only on the run so far, and then stops or draws a next state of some pair. A run lists the choices and draws.
Every function is total: x/0, the log of x <= 0, a fractional power of x < 0 and a negative power of 0 are 0,
and 0**0 is 1.
"""

from functools import cache
from typing import TypeAlias

Type: TypeAlias = str | tuple[str, "Type"] | tuple[str, "Type", "Type"]


class KernelError(Exception):
    """The kernel refuses a term or a step."""


def fn(domain: Type, result: Type) -> Type:
    return ("fn", domain, result)


def law(outcome: Type) -> Type:
    return ("law", outcome)


REAL, PROP, STATE, PAIR = "real", "prop", "state", "pair"
ALGORITHM, RUN = "algorithm", "run"
SORTS = (REAL, PROP, STATE, PAIR, ALGORITHM, RUN)
FINITE = (STATE, PAIR, fn(PAIR, PROP))  # the types that can be summed and maximised over

MODEL = fn(PAIR, law(STATE))  # transition probabilities
POLICY = fn(STATE, PAIR)
TABLE = fn(PAIR, REAL)

ANY, INDEX = "?any", "?finite"  # type variables

# symbol: (argument types..., result type)
SIGNATURE: dict[str, tuple[Type, ...]] = {
    **dict.fromkeys(("add", "sub", "mul", "div", "pow", "max", "min"), (REAL, REAL, REAL)),
    **dict.fromkeys(("neg", "abs", "exp", "log", "floor", "ceiling"), (REAL, REAL)),
    "pi": (REAL,),
    "le": (REAL, REAL, PROP),
    "lt": (REAL, REAL, PROP),
    "eq": (ANY, ANY, PROP),
    "integer": (REAL, PROP),
    "not": (PROP, PROP),
    "implies": (PROP, PROP, PROP),
    "forall": (fn(ANY, PROP), PROP),
    "indicator": (PROP, REAL),  # 1 if the proposition holds, else 0
    "total": (fn(INDEX, REAL), REAL),  # the sum over a finite type
    "argmax": (fn(INDEX, REAL), INDEX),  # a point where the function is largest
    "series": (fn(REAL, REAL), REAL, REAL),  # (f, k): f(0) + ... + f(k-1)
    "iterate": (TABLE, fn(TABLE, TABLE), REAL, PAIR, REAL),  # (f, F, k, z): F applied k times to f, at z
    "mean": (law(ANY), fn(ANY, REAL), REAL),  # the expectation of a function
    "coin": (REAL, ANY, ANY, law(ANY)),  # (p, a, b): a with probability p, else b
    "sampled": (MODEL, REAL, law(MODEL)),  # (P, n): the empirical model of n independent draws from each row
    "uniform": (TABLE, law(TABLE)),  # (sizes): independent whole numbers u(z), uniform with 0 <= u(z) < sizes(z)
    "extremal": (law(STATE), fn(STATE, REAL), REAL, law(STATE)),  # (p, f, rho): see axioms/entropy.py
    "interact": (ALGORITHM, MODEL, law(RUN)),  # (A, P): the law of A's run, when each draw comes afresh from P
    "visits": (RUN, PAIR, REAL),  # how many of a run's draws are from the pair
    "transitions": (RUN, PAIR, STATE, REAL),  # how many of those led to the state
    "state": (PAIR, STATE),  # the state x of the pair (x, a); every state has at least one pair
    "greedy": (TABLE, STATE, PAIR),  # (Q, x): a pair of the state x at which Q is largest
    "optimal": (MODEL, TABLE, REAL, PAIR, REAL),  # (P, r, gamma, z): Q*(z)
    "discounted": (MODEL, POLICY, TABLE, REAL, PAIR, REAL),  # (P, pi, f, c, z): the mean of sum_t c^t f(Z_t), Z_0 = z
    "second_moment": (MODEL, POLICY, TABLE, REAL, PAIR, REAL),  # the mean of the square of that sum
}

# Symbols with any number of arguments, all of the result's type. `sum` and `product` forget their order.
VARIADIC = {"and": PROP, "or": PROP, "sum": REAL, "product": REAL}


def check_type(candidate: Type) -> None:
    if type(candidate) is tuple and (candidate[:1], len(candidate)) in ((("fn",), 3), (("law",), 2)):
        for part in candidate[1:]:
            check_type(part)
    elif type(candidate) is not str or candidate not in SORTS:
        raise KernelError(f"{candidate!r} is not a type")


@cache
def result_type(symbol: str, arguments: tuple[Type, ...]) -> Type:
    """The type of a symbol applied to arguments of these types."""
    if symbol in VARIADIC:
        pattern: tuple[Type, ...] = (VARIADIC[symbol],) * (len(arguments) + 1)
    elif symbol in SIGNATURE:
        pattern = SIGNATURE[symbol]
    else:
        raise KernelError(f"unknown symbol {symbol!r}")
    chosen: dict[Type, Type] = {}

    def matches(expected: Type, actual: Type) -> bool:
        if expected in (ANY, INDEX):
            return chosen.setdefault(expected, actual) == actual and (expected == ANY or actual in FINITE)
        if isinstance(expected, str) or isinstance(actual, str):
            return expected == actual
        return len(expected) == len(actual) and all(map(matches, expected, actual))

    def filled(shape: Type) -> Type:
        if isinstance(shape, str):
            return chosen.get(shape, shape)
        return law(filled(shape[1])) if len(shape) == 2 else fn(filled(shape[1]), filled(shape[2]))

    if len(arguments) != len(pattern) - 1 or not all(map(matches, pattern, arguments)):
        raise KernelError(f"{symbol} does not take arguments of types {arguments}")
    return filled(pattern[-1])
