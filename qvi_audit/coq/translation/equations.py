"""Proofs that two terms with one normal form are equal: the rule `restate`, and the leaves of `combine`."""

from qvi_audit.coq.translation.algebra import by_algebra
from qvi_audit.coq.translation.expansion import LeafEquation, is_ring_operation
from qvi_audit.coq.translation.script import Outline, Script
from qvi_audit.coq.translation.spelling import monomial_term, polynomial_term
from qvi_audit.coq.translation.syntax import Untranslatable, call, coq_type, listed, operation
from qvi_engine.kernel.polynomials import normal, whole_exponent
from qvi_engine.kernel.signature import REAL
from qvi_engine.kernel.terms import Term, domain, eq, fresh, lam, make, num


class Equations:
    """All terms here are paired."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self._equal: dict[tuple[Term, Term], str] = {}
        self._congruent: dict[tuple[Term, Term], str] = {}
        self._unfolded: dict[Term, LeafEquation | None] = {}

    def _by(self, lemma: str, *arguments: Term | str) -> str:
        return call(lemma, *(self.script(given) if isinstance(given, Term) else given for given in arguments))

    def cast(self, proof: str, proved: Term, wanted: Term) -> str:
        """A proof of one proposition, as a proof of another with the same normal form."""
        return proof if proved is wanted else self._by("cast", proved, wanted, self.equal(proved, wanted), proof)

    def equal(self, left: Term, right: Term) -> str:
        if left is right:
            return self._by("eq_refl", left)
        if (left, right) not in self._equal:
            self._equal[left, right] = self.script.shortened(self._by_type(left, right), left, right)
        return self._equal[left, right]

    def _by_type(self, left: Term, right: Term) -> str:
        if left.type == REAL:
            return by_algebra(self.script, self.rewrite, eq(left, right))
        if left.type[0] == "fn":
            point = fresh(domain(left), left, right)
            everywhere = self.script.function(point, self.equal(left(point), right(point)))
            return self._by("pointwise", coq_type(point.type), coq_type(left(point).type), left, right, everywhere)
        if left.op == right.op and left.op in ("le", "lt"):
            gaps = (large - small for small, large in (left.args, right.args))
            return self._by(f"{left.op}_by_gaps", *left.args, *right.args, self.equal(*gaps))
        return self.congruent(left, right)

    def congruent(self, left: Term, right: Term) -> str:
        """The same symbol, applied to equal arguments."""
        if (left, right) in self._congruent:
            return self._congruent[left, right]
        if left.op != right.op or len(left.args) != len(right.args) or not left.args:
            raise Untranslatable(f"{left} and {right} have different normal forms")
        outline = Outline(lambda _: False)
        for place, (a, b) in enumerate(zip(left.args, right.args, strict=True)):
            if a is not b:
                is_head = left.op == "app" and place == 0
                outline.suppose(f"({outline(a)} = {outline(b)})", self.congruent(a, b) if is_head else self.equal(a, b))
        before, after = (operation(side, list(map(outline, side.args))) for side in (left, right))
        conclusion = f"({before} = {after})"
        proof = self.script.by_outline("congruence", outline, conclusion, "subst; reflexivity")
        self._congruent[left, right] = self.script.shortened(proof, left, right)
        return self._congruent[left, right]

    def rewrite(self, leaf: Term, representatives: dict[Term, Term]) -> LeafEquation | None:
        """A step towards the leaf's normal form or, if it has that shape, to the first leaf with the same one."""
        if (step := self._unfold(leaf)) is not None:
            return step
        (((serial,), coefficient),) = normal(leaf).items()
        first = representatives.setdefault(serial.atom, leaf)
        if first is leaf:
            return None
        if leaf.op != "div":
            return LeafEquation(first, self.congruent(leaf, first))
        ratio = coefficient / normal(first)[serial,]
        factor, inverse, own, other = num(ratio), num(1 / ratio), leaf.args[1], first.args[1]
        if ratio == 1:
            return LeafEquation(first, self._by("inverse_of_equal", own, other, self.equal(own, other)))
        premises = self.equal(factor * inverse, num(1)), self.equal(own, inverse * other)
        return LeafEquation(factor * first, self._by("inverse_of_multiple", own, other, factor, inverse, *premises))

    def _unfold(self, leaf: Term) -> LeafEquation | None:
        """These are the cases of the kernel's `normal`."""
        if leaf not in self._unfolded:
            if leaf.op == "pow":
                self._unfolded[leaf] = self._power(*leaf.args)
            elif leaf.op == "div":
                self._unfolded[leaf] = self._quotient(*leaf.args)
            else:
                self._unfolded[leaf] = self._linear(leaf) if leaf.op in ("mean", "total") else None
        return self._unfolded[leaf]

    def _power(self, base: Term, exponent: Term) -> LeafEquation | None:
        if (whole := whole_exponent(exponent)) is None:
            return None
        if whole > 0:
            return LeafEquation(base**whole, self.congruent(base**exponent, base**whole))
        is_whole = self.equal(exponent, num(whole))
        if whole == 0:
            return LeafEquation(num(1), self._by("zeroth_power", base, exponent, is_whole))
        return LeafEquation((1 / base) ** -whole, self._by("negative_power", base, exponent, str(-whole), is_whole))

    def _quotient(self, top: Term, bottom: Term) -> LeafEquation | None:
        if top is not num(1):
            return LeafEquation(top * (1 / bottom), self._by("quotient", top, bottom))
        if bottom.op == "mul":
            return LeafEquation(1 / bottom.args[0] * (1 / bottom.args[1]), self._by("inverse_of_product", *bottom.args))
        if bottom.op == "div":
            return LeafEquation(1 / bottom.args[0] * bottom.args[1], self._by("inverse_of_quotient", *bottom.args))
        if bottom.op == "pow" and is_ring_operation(bottom):
            base, exponent = bottom.args
            return LeafEquation((1 / base) ** exponent, self._by("inverse_of_power", base, str(exponent.data)))
        if bottom.op == "pow" and (power := self._unfold(bottom)) is not None:
            return LeafEquation(1 / power.value, self._by("inverse_of_equal", bottom, power.value, power.proof))
        polynomial = normal(bottom)
        if not polynomial:
            return LeafEquation(num(0), self._by("inverse_of_zero", bottom, self.equal(bottom, num(0))))
        if len(polynomial) > 1 or (not is_ring_operation(bottom) and self._unfold(bottom) is None):
            return None
        monomial = polynomial_term(polynomial)
        return LeafEquation(1 / monomial, self._by("inverse_of_equal", bottom, monomial, self.equal(bottom, monomial)))

    def _linear(self, leaf: Term) -> LeafEquation | None:
        """Move sums, and the factors that do not depend on the point, out of a mean or a total."""
        *law, function = leaf.args
        point = fresh(domain(function), leaf)
        outcomes = coq_type(point.type)
        if law and function(point) is num(1):
            return LeafEquation(num(1), self._by("mean_of_one", outcomes, *law))
        pieces = []
        for monomial, coefficient in normal(function(point)).items():
            inside = tuple(serial for serial in monomial if point in serial.atom.free)
            outside = tuple(serial for serial in monomial if serial not in inside)
            pieces.append((monomial_term(outside, coefficient), lam(point, monomial_term(inside))))
        if len(pieces) == 1 and pieces[0][0] is num(1) and (point in pieces[0][1](point).free or not law):
            return None
        integrand = value = num(0)
        for factor, piece in reversed(pieces):
            integrand = factor * piece(point) + integrand
            value = factor * make(leaf.op, *law, piece) + value
        summands = listed(f"({self.script(factor)}, {self.script(piece)})" for factor, piece in pieces)
        everywhere = self.script.function(point, self.equal(function(point), integrand))
        proof = self._by(f"linear_{leaf.op}", outcomes, *leaf.args, summands, everywhere)
        return LeafEquation(value, self.script.shortened(proof, leaf, value))
