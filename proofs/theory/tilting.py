"""The concave change of scale H(a) = log(1 + (e^theta - 1) a), on which a Chernoff bound commutes with a mean.

H(a) is the logarithm of E exp(theta X), for a coin X that is 1 with probability a. As exp(H(a)) is affine in a, the
logarithm of the mean of exp(H(V)) is just H at the mean of V. And H(a) lies between theta a and theta a + theta^2/8.
"""

from proofs.theory.vocabulary import *
from proofs.theory.concentration import chernoff
from proofs.theory.scalars import exp_convex, exp_log, exp_tangent, log_exp


def _affine(value: Expr) -> Expr:
    return 1 + (exp(theta) - 1) * value


@shorthand(
    "H(#1)",
    means=r"the logarithm of the moment generating function, at $\theta$, of a coin that is $1$ with probability $#1$ "
    "and otherwise $0$",
    title="The concave scale",
    parameters=lambda: (a,),
)
def tilted(value: Expr) -> Expr:
    return log(_affine(value))


def note_rate(proof: Proof) -> None:
    """Keep in the background that exp(theta) exceeds 1."""
    proof.note(proof.step(exp(theta) > 1, exp_tangent(proof, theta)))


@lemma("The scale is nearly linear", source="Hoeffding's lemma for a coin")
def tilt_above(proof: Proof) -> Facts:
    r"""Hoeffding's lemma says that if a variable $X$ lies in an interval of length $\theta$, then the logarithm of the
    mean of $\exp(X)$ is at most the mean of $X$ plus $\theta^2/8$. Take the variable that is $\theta$ with probability
    $a$, and otherwise $0$. Its mean is $\theta a$."""
    rate = proof.assume(theta > 0)
    proof.assume(within(a, 0, 1))
    proof.show(tilted(a) <= theta * a + theta**2 / 8)

    side = variable("side", kind=PROP)
    heads, tails = theta > 0, negation(theta > 0)  # the coin's two sides are a true and a false proposition
    toss, gain = coin(a, heads, tails), theta * indicator(side)
    bounded = proof.step(within(gain, 0, theta), theta * indicator_range(side)).for_every(side)
    bound = proof.apply(proof.axiom("hoeffding_lemma", toss, function_of(side, gain), 0, theta), bounded)
    mean_gain, moment = (
        proof.apply(proof.axiom("coin", a, heads, tails, function_of(side, value))) for value in (gain, exp(gain))
    )
    sure = proof.apply(proof.axiom("indicator", heads)[0], rate)
    never = proof.apply(proof.axiom("indicator", tails)[1], rate)
    won, lost = exp(theta * indicator(heads)), exp(theta * indicator(tails))
    outcomes = (
        a * proof.step(Eq(won, exp(theta)), theta * sure),
        (1 - a) * proof.step(Eq(lost, exp(0)), theta * never),
        (1 - a) * proof.step(Eq(exp(0), 1)),
    )
    same = proof.step(Eq(log(a * won + (1 - a) * lost), log(_affine(a))), outcomes)
    return same, rewritten(proof, b, log(b), moment), bound, mean_gain, a * theta * sure, (1 - a) * theta * never


@lemma("The scale lies above its chord")
def tilt_below(proof: Proof) -> Facts:
    """The exponential is convex."""
    proof.assume(theta > 0, within(a, 0, 1))
    proof.show(theta * a <= tilted(a))
    convex = proof.use(exp_convex, at={a: theta, b: 0, c: a}), (1 - a) * proof.step(Eq(exp(0), 1))
    chord = proof.step(exp(theta * a) <= _affine(a), convex, why=r"Between $0$ and $\theta$ it lies below its chord:")
    logs = proof.step(log(exp(theta * a)) <= log(_affine(a)), chord)
    return proof.say("Now take logarithms.", logs, log_exp(proof, theta * a))


@lemma("The scale is concave", routine=True)
def tilt_concave(proof: Proof) -> Facts:
    """It is the logarithm of an affine function."""
    proof.assume(theta > 0, a >= 0, b >= 0, within(c, 0, 1))
    mixed = (1 - c) * tilted(a) + c * tilted(b)
    proof.show(mixed <= tilted((1 - c) * a + c * b))
    note_rate(proof)
    convex = proof.use(exp_convex, at={a: tilted(b), b: tilted(a)})
    ends = (1 - c) * exp_log(proof, _affine(a)), c * exp_log(proof, _affine(b))
    return proof.step(log(exp(mixed)) <= log(_affine((1 - c) * a + c * b)), convex, ends), log_exp(proof, mixed)


@lemma("On the concave scale, an exponential moment is a mean")
def tilt_commutes(proof: Proof) -> Facts:
    """The exponential of $H$ is affine, so it commutes with a mean."""
    proof.assume(theta > 0, V >= 0)
    proof.show(Eq(log(P(exp(tilted(V)))), tilted(P(V))))
    note_rate(proof)
    moment = proof.step(Eq(P(exp(tilted(V))), _affine(P(V))), exp_log(proof, _affine(V)).averaged(P), why="That is,")
    return proof.say("Now take logarithms.", proof.step(proof.goal, moment))


def tilted_event(value: Expr, level: Expr) -> Expr:
    return P_hat(tilted(value)) <= tilted(P(value)) + level / n


@lemma("The Chernoff bound on the concave scale")
def tilted_chernoff(proof: Proof) -> Facts:
    """Apply the Chernoff bound to $H(V)$."""
    proof.assume(is_counting(n), L > 0, theta > 0, V >= 0)
    proof.show(Pr_row(tilted_event(V, L)) >= 1 - exp(-L))

    usual = P_hat(tilted(V)) <= log(P(exp(tilted(V)))) + L / n
    tail = proof.step(Pr_row(usual) >= 1 - exp(-L), proof.use(chernoff, at={V: tilted(V)}), why=f"By {chernoff},")
    with proof.suppose(usual, here=True) as event:
        same = proof.step(tilted_event(V, L), event, proof.use(tilt_commutes))
    return proof.say(
        f"By {tilt_commutes}, this is the event in question.",
        likely(proof, draws, tilted_event(V, L), same, event, here=True),
        tail,
    )
