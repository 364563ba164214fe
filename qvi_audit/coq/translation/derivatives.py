"""The schemas `nondecreasing` and `increasing`, whose statements hold a derivative that the kernel computed."""

from qvi_audit.coq.translation.equations import Equations
from qvi_audit.coq.translation.logic import by_logic
from qvi_audit.coq.translation.script import Proved
from qvi_audit.coq.translation.spelling import TermWriter
from qvi_audit.coq.translation.syntax import call, whole_number
from qvi_engine.kernel.polynomials import whole_exponent
from qvi_engine.kernel.signature import REAL
from qvi_engine.kernel.terms import Term, eq, fresh, lam, log, make, num


def by_derivative(equations: Equations, schema: str, function: Term, instance: Term) -> str:
    script, point = equations.script, fresh(REAL, instance, function)
    order, closed, opened = instance.args[0].args
    continuity = closed.args[0](point).args[1]
    differentiability, sign = opened.args[0](point).args[1].args
    slope, body = sign.args[1], function(point)

    continuous = _Differentiation(equations, "Continuous", point, continuity)
    differentiable = _Differentiation(equations, "Differentiable", point, differentiability)
    proofs = continuous(body)[1], differentiable.with_slope(body, slope)
    return call(
        f"{schema}_by_slopes",
        *(script(lam(point, term)) for term in (body, slope, continuity, differentiability)),
        *map(script, order.args),
        *(script.function(point, f"(fun conditions => {proof})") for proof in proofs),
    )


class _Differentiation:
    """Calling it on a term gives a slope, and the proof that the term is smooth at the point with that slope."""

    def __init__(self, equations: Equations, smoothness: str, point: Term, conditions: Term) -> None:
        self.equations, self.script = equations, equations.script
        self.smoothness, self.point, self.conditions = smoothness, point, conditions

    def _rule(self, name: str, *arguments: Term | str) -> str:
        texts = (self.script(given) if isinstance(given, Term) else given for given in arguments)
        return call(f"slope_{name}", self.smoothness, self.script(self.point), *texts)

    def _condition(self, needed: Term) -> str:
        return by_logic(self.script, needed, [Proved(self.conditions, "conditions")])

    def with_slope(self, term: Term, wanted: Term) -> str:
        """The proof, for another form of the slope."""
        return self._restated(term, term, wanted)

    def _restated(self, known: Term, term: Term, wanted: Term) -> str:
        slope, proof = self(known)
        functions = lam(self.point, known), lam(self.point, term)
        premises = self.equations.equal(*functions), self.equations.equal(slope, wanted)
        return self._rule("equal", *functions, slope, wanted, *premises, proof)

    def __call__(self, term: Term) -> tuple[Term, str]:
        if self.point not in term.free:
            return num(0), self._rule("of_constant", term)
        if term is self.point:
            return num(1), self._rule("of_variable")
        if term.op == "pow":
            return self._power(term)
        if term.op == "div" and self.point not in term.args[1].free:
            (top, bottom), (slope, proof) = term.args, self(term.args[0])
            return slope / bottom, self._rule("of_div_by_constant", lam(self.point, top), bottom, slope, proof)
        return self._by_operands(term)

    def _by_operands(self, term: Term) -> tuple[Term, str]:
        slopes, proofs = zip(*map(self, term.args), strict=True)
        f, g, df, dg = term.args[0], term.args[-1], slopes[0], slopes[-1]
        needed = []
        match term.op:
            case "mul":
                slope = df * g + f * dg
            case "div":
                slope, needed = df / g + f * (-dg / (g * g)), [~eq(g, 0)]
            case "pow":
                slope, needed = term * (dg * log(f) + g * (df / f)), [f > 0]
            case "exp":
                slope = term * df
            case "log":
                slope, needed = df / f, [f > 0]
            case _:
                slope = make(term.op, *slopes)
        functions = (lam(self.point, operand) for operand in term.args)
        return slope, self._rule(f"of_{term.op}", *functions, *slopes, *proofs, *map(self._condition, needed))

    def _power(self, term: Term) -> tuple[Term, str]:
        base, exponent = term.args
        whole = whole_exponent(exponent)
        if whole is None:
            is_root = self.smoothness == "Continuous" and exponent.op == "num" and exponent.data > 0
            return self._root(base, exponent) if is_root else self._by_operands(term)
        inner, proof = self(base)
        slope = whole * base ** (whole - 1) * inner
        if exponent is not num(whole):
            return slope, self._restated(base**whole, term, slope)
        arguments = lam(self.point, base), whole_number(whole), inner, proof
        if whole >= 0:
            return slope, self._rule("of_whole_power", *arguments, "eq_refl")
        return slope, self._rule("of_negative_power", *arguments, self._condition(~eq(base, 0)), "eq_refl")

    def _root(self, base: Term, exponent: Term) -> tuple[Term, str]:
        inner, proof = self(base)
        positive = self.script.by_tactic("algebra", [], TermWriter()(exponent > 0), "lra")
        terms = map(self.script, (self.point, lam(self.point, base), exponent, inner))
        return num(0), call("continuous_root", *terms, proof, self._condition(base >= 0), positive)
