"""The concave change of scale x -> log(1 + (e^theta - 1) x), under which a Chernoff bound commutes with a mean."""

from proofs.theory.vocabulary import *
from proofs.theory.concentration import chernoff, chernoff_event, consequence, tail
from proofs.theory.scalars import exp_convex, exp_log, exp_tangent, log_exp
from qvi_engine.kernel.rules import generalise
from qvi_engine.kernel.terms import FALSE, TRUE, lam
from qvi_engine.statements.notation import embed, to_term


@shorthand(r"H(#1)")
def tilted(value: Expr) -> Expr:
    return log(_affine(value))


def _affine(value: Expr) -> Expr:
    return 1 + (exp(theta) - 1) * value


def note_rate(proof: Proof) -> None:
    proof.note(proof.step(exp(theta) > 1, exp_tangent(proof, theta)))


@lemma(
    "Hoeffding's lemma for a coin",
    lambda: Statement([theta > 0, within(a, 0, 1)], [tilted(a) <= theta * a + theta**2 / 8]),
)
def tilt_above(proof: Proof) -> Facts:
    note_rate(proof)
    heads = variable("heads", kind=PROP)
    gain, law = lam(to_term(heads), to_term(theta * indicator(heads))), to_term(coin(a, embed(TRUE), embed(FALSE)))
    bounded = proof.step(within(theta * indicator(heads), 0, theta), theta * indicator_range(heads))
    bounded = Fact(generalise(to_term(heads), bounded.theorem))
    bound = proof.apply(proof.axiom("hoeffding_lemma", law, gain, 0, theta), bounded)
    moment = bound.theorem.conclusion.args[0].args[0]
    mean, exp_mean = (proof.apply(proof.axiom("coin", *law.args, function)) for function in (gain, moment.args[1]))
    sure, never = (proof.apply(proof.axiom("indicator", event)[place]) for place, event in enumerate((TRUE, FALSE)))
    ends = [
        proof.step(Eq(exp(theta * indicator(embed(event))), exp(value)), theta * known)
        for event, value, known in ((TRUE, theta, sure), (FALSE, 0, never))
    ]
    same = proof.step(
        log(_affine(a)) <= log(embed(moment)),
        exp_mean,
        a * ends[0],
        (1 - a) * ends[1],
        (1 - a) * proof.step(Eq(exp(0), 1)),
    )
    return same, bound, mean, a * theta * sure, (1 - a) * theta * never


@lemma(
    "the scale is concave, and lies above the identity",
    lambda: Statement(
        [theta > 0, within(a, 0, 1), b >= 0, within(c, 0, 1)],
        [(1 - c) * theta * a + c * tilted(b) <= tilted((1 - c) * a + c * b)],
    ),
)
def tilt_concave(proof: Proof) -> Facts:
    note_rate(proof)
    chord = proof.step(
        exp(theta * a) <= _affine(a),
        proof.use(exp_convex, at={a: theta, b: 0, c: a}),
        (1 - a) * proof.step(Eq(exp(0), 1)),
    )
    left = c * tilted(b) + (1 - c) * theta * a
    mixture = proof.use(exp_convex, at={a: tilted(b), b: theta * a}), (1 - c) * chord, c * exp_log(proof, _affine(b))
    return proof.step(log(exp(left)) <= log(_affine((1 - c) * a + c * b)), mixture), log_exp(proof, left)


def tilted_event(value: Expr, level: Expr) -> Expr:
    return P_hat(tilted(value)) <= tilted(P(value)) + level / n


@lemma("the Chernoff bound on the concave scale", lambda: tail([theta > 0, V >= 0], tilted_event(V, L)))
def tilted_chernoff(proof: Proof) -> Facts:
    note_rate(proof)
    moment = proof.step(Eq(log(P(exp(tilted(V)))), log(_affine(P(V)))), exp_log(proof, _affine(V)).averaged(P))
    with proof.suppose(chernoff_event(tilted(V)), here=True) as event:
        bound = proof.step(tilted_event(V, L), event, moment)
    return consequence(proof, tilted_event(V, L), bound, event), proof.use(chernoff, at={V: tilted(V)})
