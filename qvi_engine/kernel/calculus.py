"""Where a real term is defined, and its derivative."""

from collections.abc import Iterator
from functools import cache

from .polynomials import normal, whole_exponent
from .signature import KernelError
from .terms import Term, eq, integer, log, make, num


def subterms(root: Term) -> Iterator[Term]:
    """Each distinct subterm, inner ones first."""
    seen: set[Term] = set()

    def visit(node: Term) -> Iterator[Term]:
        if node not in seen:
            seen.add(node)
            for argument in node.args:
                yield from visit(argument)
            yield node

    return visit(root)


def condition(node: Term) -> Term | None:
    """What the outermost operation needs in order to have its ordinary meaning; None if nothing."""
    if node.op == "div":
        return ~eq(node.args[1], 0)
    if node.op == "log":
        return node.args[0] > 0
    if node.op != "pow":
        return None
    base, exponent = node.args
    if not normal(exponent).keys() <= {()}:
        return (base > 0) | (eq(base, 0) & (exponent >= 0)) | (~eq(base, 0) & integer(exponent))
    value = normal(exponent).get((), 0)
    if value.denominator == 1:
        return None if value >= 0 else ~eq(base, 0)
    return base >= 0 if value > 0 else base > 0


def defined(root: Term) -> Term:
    """The proposition that every operation in a binder-free term has its ordinary meaning."""
    return make("and", *(needed for node in subterms(root) if (needed := condition(node)) is not None))


def regular(root: Term, variable: Term, differentiable: bool) -> Term:
    """A condition under which a term that has a `derivative` is continuous, or differentiable, in the variable.

    Continuity is meant relative to a set on which the condition holds throughout.
    """
    needs = []
    for node in subterms(root):
        if variable not in node.free:
            continue
        if node.op in ("sum", "product"):  # their order differs between processes, so a stored proof would not replay
            raise KernelError("write the function with binary sums and products")
        if node.op == "pow" and whole_exponent(node.args[1]) is None:
            base, exponent = node.args
            root_like = not differentiable and exponent.op == "num" and exponent.data > 0
            needs.append(base >= 0 if root_like else base > 0)
        elif (node.op != "div" or variable in node.args[1].free) and (needed := condition(node)) is not None:
            needs.append(needed)
    return make("and", *needs)


@cache
def derivative(node: Term, variable: Term) -> Term:
    if variable not in node.free:
        return num(0)
    if node is variable:
        return num(1)
    op, args = node.op, node.args
    if op not in ("add", "sub", "neg", "sum", "mul", "product", "div", "pow", "exp", "log"):
        raise KernelError(f"{node} cannot be differentiated")
    slopes = [derivative(argument, variable) for argument in args]
    if op in ("add", "sub", "neg", "sum"):
        return make(op, *slopes)
    if op == "exp":
        partials = [node]
    elif op == "log":
        partials = [1 / args[0]]
    elif op == "div":
        partials = [1 / args[1], -args[0] / args[1] ** 2]
    elif op != "pow":
        partials = [make("product", *args[:place], *args[place + 1 :]) for place in range(len(args))]
    elif (whole := whole_exponent(args[1])) is not None:
        partials = [whole * args[0] ** (whole - 1), num(0)]
    else:
        partials = [args[1] * node / args[0], node * log(args[0])]
    return make(
        "sum", *(p * slope for p, slope, arg in zip(partials, slopes, args, strict=True) if variable in arg.free)
    )
