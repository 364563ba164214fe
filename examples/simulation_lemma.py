"""The simulation lemma: models whose rows are close in l1 give a policy nearly the same values."""

from proofs.prelude import *

claim = Claim("simulation-lemma", r"The simulation lemma, in its $\ell_1$ form")

Q_prime = define("Q_prime", "Q'", lambda: resolvent(P_prime, pi, gamma, r), means=r"the value of $\pi$ under $P'$")


def differ_by_at_most(bound: Expr) -> Statement:
    return Statement([*mdp(), is_policy(pi), l1_distance(P, P_prime) <= epsilon], [norm(Q_pi - Q_prime) <= bound])


@claim.statement
def statement() -> Statement:
    return differ_by_at_most(gamma * beta**2 * epsilon / 2)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The values under one model nearly solve the equation of the other."""
    close = proof.given(l1_distance(P, P_prime) <= epsilon)
    V_pi = proof.let("V_pi", r"V^\pi", under(pi, Q_pi))
    holder = proof.use(means_differ_little, proof.use(policy_range).at(pi), at={V: V_pi, a: 0, b: beta})
    one_step = proof.step(
        within(difference(P, P_prime, V_pi), -beta * epsilon / 2, beta * epsilon / 2),
        holder,
        beta * close,
        why=rf"Values lie between $0$ and $\beta$, so by {means_differ_little},",
    )
    slack = proof.let("slack", "s", gamma * beta**2 * epsilon / 2)
    equation = unfolded(proof, P, pi, gamma, r)
    upper, lower = Q_pi + slack, Q_pi - slack
    supersolution = proof.step(
        r + gamma * ahead(P_prime, pi, upper) <= upper,
        equation,
        gamma * one_step,
        why=rf"With the equation of $Q^\pi$, {one_step} gives",
    )
    subsolution = proof.step(lower <= r + gamma * ahead(P_prime, pi, lower), equation, gamma * one_step, why="and")
    where = {P: P_prime, c: gamma, f: r}
    above = proof.use(resolvent_below, supersolution, at={**where, g: upper})
    below = proof.use(resolvent_above, subsolution, at={**where, g: lower})
    return close_in_norm(proof, Q_pi - Q_prime, slack, above, below, why="These two enclose $Q'$, that is,")


@claim.control
def one_horizon_fewer() -> tuple[Statement, Witness]:
    """A paying state that the other model sometimes leaves for good."""
    stays = MDP.of([0, 1], [[1, 0], [0, 1]], [1, 0], "9/10")
    leaks = (((Fraction(99, 100), 0), (Fraction(1, 100), 1)), ((1, 1),))
    values = {P_prime: leaks, pi: (0, 1), epsilon: Fraction(2, 100)}
    return differ_by_at_most(gamma * beta * epsilon / 2), Witness(Instance(values, stays))
