"""The basic facts of dynamic programming. All of them come from the maximum principle."""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import abs_below, within_abs

_lower = variable("g_low", "g_-", on=PAIR, means="a function of the state-action pair")
_upper = variable("g_high", "g_+", on=PAIR, means="a function of the state-action pair")

# The sup norm, and the maximum over actions


def peak(proof: Proof, value: Expr) -> Fact:
    """A function of the pair is at most its value at `argmax(value)`."""
    return proof.axiom("largest", function_of(z, value), z)


@lemma("The sup norm bounds a function", routine=True)
def within_norm(proof: Proof) -> Facts:
    """The norm is the largest absolute value."""
    proof.show(within(f, -norm(f), norm(f)))
    return peak(proof, Abs(f)), proof.use(within_abs, at={a: f})


@lemma("Bounds on both sides bound the sup norm", routine=True)
def norm_below(proof: Proof) -> Facts:
    """The bounds hold at the pair where the absolute value is largest."""
    bounds = proof.assume(within(f, -b, b))
    proof.show(norm(f) <= b)
    return proof.use(abs_below, bounds, at={a: f}).at(argmax(Abs(f)))


def close_in_norm(proof: Proof, value: Expr, bound: Expr, *facts: Facts, why: str = "") -> Fact:
    """norm(value) <= bound, from facts that bound the value on both sides."""
    return proof.step(norm(value) <= bound, proof.use(norm_below, facts, at={f: value, b: bound}), why=why)


@lemma("A greedy choice is a policy", routine=True)
def greedy_policy(proof: Proof) -> Facts:
    """By definition, it picks one of the state's own pairs."""
    proof.show(is_policy(greedy(Q)))
    return proof.axiom("greedy", function_of(z, Q), x, z)[0]


@lemma("No action beats the greedy one", routine=True)
def greedy_is_best(proof: Proof) -> Facts:
    """The policy picks one of the pairs over which the maximum is taken."""
    policy = proof.assume(is_policy(pi))
    proof.show(under(pi, Q) <= best(Q))
    return proof.apply(proof.axiom("greedy", function_of(z, Q), x, pi)[1], policy)


def below_best(proof: Proof, q: Expr, other: Expr) -> Fact:
    """q at the greedy action of another function is at most q's own maximum."""
    return proof.use(greedy_is_best, proof.use(greedy_policy, at={Q: other}), at={Q: q, pi: greedy(other)})


@lemma("The maximum over actions is monotone", routine=True)
def best_monotone(proof: Proof) -> Facts:
    """Use the hypothesis at the action that is best for $f$."""
    proof.assume(b >= 0)
    below = proof.assume(f <= a + b * g)
    proof.show(best(f) <= a + b * best(g))
    return below.at(greedy(f)), b * below_best(proof, g, f)


@lemma("The maximum over actions is 1-Lipschitz", routine=True)
def best_lipschitz(proof: Proof) -> Facts:
    """Each function is at most the other plus $b$, and so is its maximum."""
    close = proof.assume(within(f - g, -b, b))
    proof.show(within(best(f) - best(g), -b, b))
    return [proof.use(best_monotone, close, at={f: one, g: other, a: b, b: 1}) for one, other in ((f, g), (g, f))]


# Resolvents


@lemma("The first-step equations", source="the Markov property")
def first_step_equations(proof: Proof) -> Facts:
    """A discounted sum is its first term plus $c$ times the sum from the next pair on. Take the mean of this identity,
    and of its square."""
    first = resolvent(P, pi, c, f)
    second = second_moment(P, pi, c, f)
    proof.assume(c >= 0, c < 1)
    proof.show(
        Eq(first, f + c * ahead(P, pi, first)),
        Eq(second, f**2 + 2 * c * f * ahead(P, pi, first) + c**2 * ahead(P, pi, second)),
    )
    return proof.apply(proof.axiom("first_step", function_of(z, P), function_of(x, pi), function_of(z, f), c, z))


def moments(proof: Proof, model: Expr, policy: Expr, factor: Expr, value: Expr) -> Fact:
    """The first-step equations of the first and the second moment."""
    return proof.use(first_step_equations, at={P: model, pi: policy, c: factor, f: value})


@lemma("The equation of a resolvent", routine=True)
def resolvent_equation(proof: Proof) -> Facts:
    """This is the first of the first-step equations."""
    proof.assume(c >= 0, c < 1)
    proof.show(Eq(resolvent(P, pi, c, f), f + c * ahead(P, pi, resolvent(P, pi, c, f))))
    return proof.use(first_step_equations)[0]


def unfolded(proof: Proof, model: Expr, policy: Expr, factor: Expr, value: Expr) -> Fact:
    """R = f + c P^pi R, for the resolvent R."""
    return proof.use(resolvent_equation, at={P: model, pi: policy, c: factor, f: value})


@lemma("The maximum principle")
def maximum_principle(proof: Proof) -> Facts:
    """A mean is at most a maximum, so the maximum of $f$ is at most $c$ times itself."""
    proof.assume(c >= 0, c < 1)
    shrinks = proof.assume(f <= c * ahead(P, pi, f))
    proof.show(f <= 0)

    top = proof.let("m", "m", at(f, argmax(f)), why="Write the largest value of $f$ as")
    everywhere_below = proof.calc(
        f,
        at_most(c * ahead(P, pi, f), shrinks),
        at_most(c * top, c * peak(proof, f).at(pi).averaged(P)),
        why="At every pair,",
    )
    nonpositive = proof.step(
        top <= 0,
        1 / (1 - c) * everywhere_below.at(argmax(f)),
        why="At the pair where $f$ is largest the left side is $m$, and $c$ is less than $1$. Hence",
    )
    return nonpositive, peak(proof, f)


@lemma("A subsolution lies below a supersolution")
def comparison_principle(proof: Proof) -> Facts:
    """Apply the maximum principle to the difference."""
    proof.assume(c >= 0, c < 1)
    inequalities = proof.assume(_lower <= f + c * ahead(P, pi, _lower), f + c * ahead(P, pi, _upper) <= _upper)
    proof.show(_lower <= _upper)

    excess = proof.let("D", "D", _lower - _upper)
    shrinks = proof.step(excess <= c * ahead(P, pi, excess), inequalities, why="Adding the last two hypotheses gives")
    return proof.step(
        excess <= 0, proof.use(maximum_principle, shrinks, at={f: excess}), why=f"By {maximum_principle},"
    )


@lemma("The resolvent lies below a supersolution")
def resolvent_below(proof: Proof) -> Facts:
    """The resolvent solves the equation, so it is a subsolution."""
    proof.assume(c >= 0, c < 1)
    supersolution = proof.assume(f + c * ahead(P, pi, g) <= g)
    solution = resolvent(P, pi, c, f)
    proof.show(solution <= g)
    compared = proof.use(
        comparison_principle, unfolded(proof, P, pi, c, f), supersolution, at={_lower: solution, _upper: g}
    )
    return proof.say(f"Apply {comparison_principle}.", compared)


@lemma("The resolvent lies above a subsolution")
def resolvent_above(proof: Proof) -> Facts:
    """The resolvent solves the equation, so it is a supersolution."""
    proof.assume(c >= 0, c < 1)
    subsolution = proof.assume(g <= f + c * ahead(P, pi, g))
    solution = resolvent(P, pi, c, f)
    proof.show(g <= solution)
    compared = proof.use(
        comparison_principle, unfolded(proof, P, pi, c, f), subsolution, at={_lower: g, _upper: solution}
    )
    return proof.say(f"Apply {comparison_principle}.", compared)


@lemma(r"A policy's values lie in $[0, \beta]$", routine=True)
def policy_range(proof: Proof) -> Facts:
    r"""The constant $0$ is a subsolution of the policy's equation, and the constant $\beta$ a supersolution."""
    setting = proof.assume(*mdp())
    proof.show(within(Q_pi, 0, beta))
    low = proof.use(resolvent_above, setting, at={c: gamma, f: r, g: 0})
    high = proof.use(resolvent_below, setting, at={c: gamma, f: r, g: beta})
    return low, high


# Optimal values


@lemma("Bellman's equation", routine=True, source="Bellman's optimality equation")
def bellman_equation(proof: Proof) -> Facts:
    """This equation defines $Q^*$. Its right side is a contraction in the sup norm, so it has exactly one solution."""
    proof.assume(gamma >= 0, gamma < 1)
    proof.show(Eq(Q_star, r + gamma * P(V_star)))
    return proof.apply(proof.axiom("bellman", function_of(z, P), function_of(z, r), gamma, z))


def bellman(proof: Proof, model: Expr, reward: Expr = r) -> Fact:
    """Q* = r + gamma P V*, for a model."""
    return proof.use(bellman_equation, at={P: model, r: reward})


@lemma("$Q^*$ is the value of its greedy policy", routine=True)
def optimal_is_attained(proof: Proof) -> Facts:
    r"""Bellman's equation for $Q^*$ is the equation of the policy $\pi^*$, which has one solution."""
    proof.assume(*mdp())
    proof.show(Eq(Q_star, resolvent(P, pi_star, gamma, r)))
    where = {c: gamma, f: r, g: Q_star, pi: pi_star}
    return [proof.use(side, bellman(proof, P), at=where) for side in (resolvent_below, resolvent_above)]


@lemma(r"Optimal values lie in $[0, \beta]$", routine=True)
def optimal_range(proof: Proof) -> Facts:
    """They are the values of a policy."""
    proof.assume(*mdp())
    proof.show(within(Q_star, 0, beta))
    return proof.use(optimal_is_attained), proof.use(policy_range, at={pi: pi_star})


@lemma("$Q^*$ lies below a supersolution of Bellman's equation")
def optimal_below(proof: Proof) -> Facts:
    """Apply the maximum principle to the difference."""
    proof.assume(between(gamma, 0, 1))
    supersolution = proof.assume(r + gamma * ahead(P, pi_star, g) <= g)
    proof.show(Q_star <= g)

    excess = proof.let("D", "D", Q_star - g)
    shrinks = proof.step(
        excess <= gamma * ahead(P, pi_star, excess),
        bellman(proof, P),
        supersolution,
        why="Subtracting the hypothesis on $g$ from Bellman's equation gives",
    )
    nonpositive = proof.use(maximum_principle, shrinks, at={f: excess, c: gamma, pi: pi_star})
    return proof.step(excess <= 0, nonpositive, why=f"By {maximum_principle},")


@lemma("$Q^*$ lies above a subsolution for any policy")
def optimal_above(proof: Proof) -> Facts:
    """Apply the maximum principle to the difference."""
    proof.assume(between(gamma, 0, 1), is_policy(pi))
    subsolution = proof.assume(g <= r + gamma * ahead(P, pi, g))
    proof.show(g <= Q_star)

    no_better = proof.step(
        r + gamma * ahead(P, pi, Q_star) <= Q_star,
        bellman(proof, P),
        gamma * proof.use(greedy_is_best, at={Q: Q_star}).averaged(P),
        why=r"The action of $\pi$ is no better than the best one, so Bellman's equation gives",
    )
    excess = proof.let("D", "D", g - Q_star)
    shrinks = proof.step(
        excess <= gamma * ahead(P, pi, excess), no_better, subsolution, why=f"By {no_better} and the hypothesis on $g$,"
    )
    nonpositive = proof.use(maximum_principle, shrinks, at={f: excess, c: gamma})
    return proof.step(excess <= 0, nonpositive, why=f"By {maximum_principle},")


@lemma("No policy beats $Q^*$", routine=True)
def policy_below_optimal(proof: Proof) -> Facts:
    """A policy's value solves the policy's own equation, so it is a subsolution."""
    proof.assume(between(gamma, 0, 1), is_policy(pi))
    proof.show(Q_pi <= Q_star)
    return proof.use(optimal_above, unfolded(proof, P, pi, gamma, r), at={g: Q_pi})
