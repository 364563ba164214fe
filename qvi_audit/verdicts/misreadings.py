"""Ways in which a user's statement could print as one thing and mean another. Each is refused."""

from sympy import Pow, log, preorder_traversal

from qvi_engine.kernel.polynomials import canonical
from qvi_engine.kernel.signature import STATE, law
from qvi_engine.kernel.terms import Term, fresh, substitute
from qvi_engine.statements.mdp import P_hat, omega, x, z
from qvi_engine.statements.notation import POINTS, Expr, Name, mean, operator_of, to_term, unfolded_once
from qvi_engine.statements.operators import state_of
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.reading_back import parts_of

TOTAL_FUNCTIONS = r"Where they occur, $x/0$, the logarithm of $x \le 0$ and a power that is not real count as $0$."


def require_plain(statement: Statement) -> None:
    """Raises a TypeError that says what to write."""
    formulas = [*statement.given, *statement.then]
    parts = list(parts_of(formulas))
    _require_one_look_each([z, x, P_hat, omega, *parts])
    for part in reversed(parts):  # the innermost first
        _require_unchanged(part)
        _require_no_capture(part)
        _require_mean_of_state(part)
    for formula in formulas:
        _require_one_point(formula)


def may_be_undefined(statement: Statement) -> bool:
    """As it is written, it divides by a variable, or takes a root or a logarithm of one."""
    written = (part for formula in (*statement.given, *statement.then) for part in preorder_traversal(formula))
    partial = (part for part in written if isinstance(part, log) or _is_root_or_inverse(part))
    return any(to_term(part.args[0]).free for part in partial)


def _is_root_or_inverse(part: Expr) -> bool:
    return isinstance(part, Pow) and not (part.exp.is_Integer and part.exp.p >= 0)


def _require_one_look_each(parts: list[Expr]) -> None:
    """Variables are told apart by name and type, and not by how they print."""
    first: dict[Term, Name] = {}
    for name in parts:
        if isinstance(name, Name) and name.variable is not None:
            other = first.setdefault(name.variable, name)
            if other.latex != name.latex:
                raise TypeError(
                    f"{other.latex} and {name.latex} are one variable, {name.name!r}; give each its own name"
                )


def _require_unchanged(part: Expr) -> None:
    """A shorthand's meaning is remembered, while its printed definition is built afresh."""
    if part.is_Function and canonical(to_term(unfolded_once(part))) is not canonical(to_term(part)):
        raise TypeError(f"the shorthand {part.func} has changed since it was first used; declare it again")


def _require_no_capture(part: Expr) -> None:
    """A shorthand may bind the pair, the state or the sample in its argument, and no other variable."""
    declared = operator_of(part)
    if declared is None or declared.shorthand_for is None:
        return
    whole = to_term(part)
    arguments = [to_term(argument) for argument in part.args]
    for used in {variable for argument in arguments for variable in argument.free} - set(POINTS.values()):
        other = fresh(used.type, whole, *arguments)
        renamed = declared.meaning(*(substitute(argument, {used: other}) for argument in arguments))
        if canonical(substitute(renamed, {other: used})) is not canonical(whole):
            raise TypeError(f"the shorthand {part.func} binds {used}, which its argument uses; rename one of the two")


def _require_mean_of_state(part: Expr) -> None:
    """P(Q) would be Q itself, which nobody means."""
    if part.func is mean and to_term(part.args[0]).type == law(STATE):
        value = part.args[1]
        if to_term(z) in to_term(value).free and to_term(x) not in to_term(value).free:
            raise TypeError(
                f"{value} depends on the pair, so it has no mean over the next state; "
                f"write best({value}) or under(pi, {value})"
            )


def _require_one_point(formula: Expr) -> None:
    """Q <= V would compare every pair with every state, and not with its own."""
    if {to_term(z), to_term(x)} <= to_term(formula).free and not formula.has(state_of):
        raise TypeError(
            f"{formula} mixes a function of the pair with one of the state; write at(V, state_of(z)) for V at the "
            "pair's own state, or for_all(x, ...) for every state"
        )
