"""A one-term bound on the error of the empirical solution, for every n. It does the work of Lemmas 2 to 7.

The paper bounds the noise of each row by Bernstein's inequality, and then adds up the deviations. Here Q* is instead
put on the concave scale H of theory/tilting.py. By Chernoff's bound for two fixed functions, that makes it a
supersolution of the empirical Bellman equation, and its mirror image a subsolution. So the empirical solution lies
between the two, and both are near Q* by Hoeffding's lemma.
"""

from proofs.prelude import *
from proofs.definitions.upper_bounds import level, sharp_error
from proofs.instances.sharper import loop_that_may_never_leave, sharp_radius
from proofs.theory.tilting import note_rate, tilt_above, tilt_below, tilt_concave, tilted, tilted_chernoff, tilted_event

claim = Claim(
    "sharp-error",
    "A one-term bound on the error, for every sample size",
    place="Section 4.1, Lemma 7",
    section="upper bound",
    kind="sharper",
    replaces=["lemma-7"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)

q = define("q", "q", lambda: (1 - gamma) * Q_star, means="the optimal action value, scaled to lie in $[0, 1]$")
v = define("v", "v", lambda: (1 - gamma) * V_star, means="the optimal value, scaled to lie in $[0, 1]$")


def error_below(bound: Expr) -> Statement:
    return Statement(sampling(), [Pr(norm(Q_star - Q_hat) <= bound) >= 1 - delta])


@claim.statement
def statement() -> Statement:
    return error_below(sharp_error())


def _note_ranges(proof: Proof) -> None:
    """Keep in the background that q and v lie in [0, 1]."""
    in_range = proof.step(within(q, 0, 1), (1 - gamma) * proof.use(optimal_range))
    proof.note(in_range, in_range.at(pi_star), in_range.at(pi_hat))


def _radius(rate: Expr, tail: Expr) -> Expr:
    return beta * rate / 8 + gamma * beta**2 * tail / (n * rate)


@lemma("A backup on the concave scale")
def tilted_backup(proof: Proof) -> Facts:
    """The table $g$ is a mixture of a reward and a mean, and $H$ is concave."""
    proof.assume(between(gamma, 0, 1), theta > 0, within(f, 0, 1), V >= 0)
    equation = proof.assume(Eq(g, (1 - gamma) * f + gamma * P(V)))
    event = proof.assume(tilted_event(V, L))
    proof.show((1 - gamma) * theta * f + gamma * P_hat(tilted(V)) <= tilted(g) + gamma * L / n)
    return proof.calc(
        (1 - gamma) * theta * f + gamma * P_hat(tilted(V)),
        at_most(
            (1 - gamma) * tilted(f) + gamma * tilted(P(V)) + gamma * L / n,
            (1 - gamma) * proof.use(tilt_below, at={a: f}),
            gamma * event,
            why=f"by {tilt_below} and the bound on the sample",
        ),
        at_most(
            tilted(g) + gamma * L / n,
            proof.use(tilt_concave, at={a: f, b: P(V), c: gamma}),
            rewritten(proof, a, tilted(a), equation),
            why="as $H$ is concave",
        ),
        why="We have",
    )


@lemma("Two Chernoff events bound the error")
def error_on_scale(proof: Proof) -> Facts:
    r"""On the concave scale, $Q^*$ is a supersolution of the empirical Bellman equation. Its mirror image is a
    subsolution."""
    setting = proof.assume(*mdp(), theta > 0)
    high, low = proof.assume(tilted_event(v, L), tilted_event(1 - v, L))
    proof.show(norm(Q_star - Q_hat) <= _radius(theta, L))
    note_rate(proof)
    _note_ranges(proof)

    equation = proof.step(
        Eq(q, (1 - gamma) * r + gamma * P(v)), (1 - gamma) * bellman(proof, P), why="Bellman's equation reads"
    )
    shift = gamma * beta * L / n
    above = proof.let("Q_above", "Q^+", beta * (tilted(q) + shift) / theta)
    greedy_is_higher = (exp(theta) - 1) * (1 - gamma) * below_best(proof, Q_star, Q_hat)
    increasing = proof.step(tilted(under(pi_hat, q)) <= tilted(v), greedy_is_higher)
    supersolution = proof.step(
        r + gamma * ahead(P_hat, pi_hat, above) <= above,
        beta / theta * proof.use(tilted_backup, equation, high, at={f: r, g: q, V: v}),
        gamma * beta / theta * increasing.averaged(P_hat),
        why=rf"Apply {tilted_backup} to {equation}, and multiply by $\beta/\theta$. "
        r"The constant terms match, since $1 + \gamma\beta$ is $\beta$. "
        "As $H$ increases, and no action's $q$ exceeds $v$,",
    )
    below = proof.let("Q_below", "Q^-", beta - beta * (tilted(1 - q) + shift) / theta, why="Likewise let")
    subsolution = proof.step(
        below <= r + gamma * ahead(P_hat, pi_star, below),
        beta / theta * proof.use(tilted_backup, setting, equation, low, at={f: 1 - r, g: 1 - q, V: 1 - v}),
        why=f"Equation {equation} holds for $1 - q$, $1 - r$ and $1 - v$ too, and {tilted_backup} now gives",
    )
    bracketed = proof.step(
        within(Q_hat, below, above),
        proof.use(optimal_below, supersolution, at={P: P_hat, g: above}),
        proof.use(
            optimal_above, subsolution, proof.use(greedy_policy, at={Q: Q_star}), at={P: P_hat, g: below, pi: pi_star}
        ),
        why=f"So by {supersolution}, {subsolution}, {optimal_below} and {optimal_above},",
    )
    radius = _radius(theta, L)
    near = proof.step(
        all_of(above <= Q_star + radius, below >= Q_star - radius),
        [beta / theta * proof.use(tilt_above, at={a: table}) for table in (q, 1 - q)],
        why=f"By {tilt_above},",
    )
    return close_in_norm(proof, Q_star - Q_hat, radius, bracketed, near)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""Two Chernoff events at each pair bound the error in terms of a rate $\theta$, which is chosen at the end."""
    _note_ranges(proof)
    tail = proof.let("L", "L", level(2))
    error = norm(Q_star - Q_hat)

    def likely_for(value: Expr, why: str) -> Fact:
        event = tilted_event(value, tail)
        each = tail_at_all_pairs(proof, tilted_chernoff, event, 2 * N / delta, {V: value})
        return proof.step(Pr(event) >= 1 - delta / 2, each, why=why)

    with proof.suppose(theta > 0) as positive:
        tails = (
            likely_for(v, rf"Take any positive $\theta$. By {tilted_chernoff} and the union bound over the pairs,"),
            likely_for(1 - v, f"and likewise, by {tilted_chernoff},"),
        )
        with proof.suppose(tilted_event(v, tail)) as high, proof.suppose(tilted_event(1 - v, tail)) as low:
            close = proof.use(error_on_scale, high, low, at={L: tail})
        any_rate = proof.step(
            Pr(error <= _radius(theta, tail)) >= 1 - delta,
            likely(proof, draws, error <= _radius(theta, tail), close, high, low),
            tails,
            why=f"Where both events occur, {error_on_scale} applies. So",
        )

    rate = proof.let("theta_0", r"\theta_0", sqrt(8 * gamma * beta * tail / n), why="The best rate is")
    tuned = proof.apply(proof.discharge(positive, any_rate).where({theta: rate}))
    value = proof.calc(
        _radius(rate, tail),
        equals(beta * rate / 4),
        equals(sharp_error(), by=by_squares),
        why=f"With it, the bound in {any_rate} is",
    )
    return tuned, widened(proof, draws, error, _radius(rate, tail), sharp_error(), value)


@claim.control
def two_thirds_of_it() -> tuple[Statement, Witness]:
    return error_below(2 * sharp_error() / 3), Witness(loop_that_may_never_leave())


@claim.check
def one_term() -> Computed:
    return computed_as_likely(lambda sample: [Sides(sample.error, "<=", sharp_radius(sample))])


claim.search(with_sampling)
