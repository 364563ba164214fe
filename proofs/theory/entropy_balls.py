"""In an extreme model of a Kullback-Leibler ball around P, no policy's value moves by much.

The ball holds the models M with KL(M || P) <= rho at every pair. Its extreme model for a function W of the state is the
one whose rows make the mean of W largest. The argument suits any model of the ball, but it is checked for these alone.
They suffice, since W is arbitrary: error_limit.py takes the empirical optimal value for a gain, and minus it for
a loss.

Let beta = 1/(1 - gamma), and let the rewards r lie in [0, 1]. The main results, `policy_gains_little` and
`policy_loses_little`, say that a policy's values under such an M and under P differ by at most

    e(rho) = sqrt(pi gamma beta^3 rho / 8),   where pi = 3.14... is `PI` in the code.

A value is the sum over t of gamma^t times the mean reward t steps on, so we compare those means, one t at a time.

1. One step. By the inequality of Donsker and Varadhan, M V <= log P exp(V) + rho for every function V of the state.
   Nothing else about the ball is used. The kernel assumes this inequality, and coq/ proves it.
2. t steps (`drift_on_scale`). Measure a mean reward a on the concave scale H(a) = log(1 + (e^theta - 1) a), which is
   `tilted` of tilting.py. We claim theta M^t r <= H(P^t r) + t rho. For t = 0 that is theta a <= H(a). As exp(H) is
   affine, log P exp(H(V)) = H(P V). So step 1 can be repeated, at a cost of rho each time.
3. The best theta (`reward_drift`). By Hoeffding's lemma, H(a) <= theta a + theta^2/8. Hence
   M^t r - P^t r <= sqrt(t rho / 2).
4. The sum (`policy_gains_little`). The sum of gamma^j sqrt(j) over j < t, which is `root_sum(t)`, is at most
   sqrt(pi gamma beta^3)/2, by Wallis's product and the binomial series (root_series.py). That gives e(rho).
5. The other direction (`policy_loses_little`) is the same bound, in the same M, for the rewards 1 - r.

The policy is mu, to keep it apart from the number pi; `pi` in the code is the policy of a cited lemma. M^t r is the
mean reward t steps on. As in the paper, a formula holds at every state-action pair. In the code, P(V) is the mean of V
over the next state; `fact.at(mu).averaged(M)` takes a fact at the next pair and averages it; `initially` and `one_more`
unfold a sum or a power at 0 and at j + 1; `later_within` says that a function in [a, b] has its mean t steps on in
[a, b]; `as_t_grows` drops a term gamma^t beta from a bound that holds for every t; and `at=` gives a cited lemma's
variables their values. `mdp()` is 0 < gamma < 1 and 0 <= r <= 1, and `here=True` supposes something at one fixed pair.
"""

from proofs.theory.vocabulary import *
from proofs.definitions.entropy_balls import extremal, rho
from proofs.definitions.policies import Q_mu, mu
from proofs.theory.dynamic import policy_range, resolvent_above, resolvent_below, unfolded
from proofs.theory.limits import as_t_grows
from proofs.theory.root_series import root_sum, root_sum_below
from proofs.theory.tilting import tilt_above, tilt_below, tilt_commutes, tilted
from proofs.theory.unrolling import later_within, unrolled

# W is any function of the state. Only such extreme models of the ball are ever needed.
M = define(
    "M",
    "M_W",
    lambda: extremal(P, W, rho),
    means=r"the model whose rows make the mean of $W$ largest, each within the divergence $\rho$ of the row of $P$",
    title="An extreme model of the ball",
)


@shorthand(
    "e(#1)",
    means="a bound on how far a value moves in the ball",
    title="The error that a ball allows",
    parameters=lambda: (rho,),
)
def ball_error(radius: Expr) -> Expr:
    return sqrt(PI * gamma * beta**3 * radius / 8)


@shorthand(
    r"Q^{#2}_{#1}",
    means=r"the action value of the policy $#2$ in the model $#1$; without a subscript, the model is $P$",
    parameters=lambda: (M, mu),
)
def value_in(model: Expr, policy: Expr) -> Expr:
    return resolvent(model, policy, gamma, r)


def reward_after(model: Expr, steps: Expr) -> Expr:
    """The mean reward, that many steps on, when the policy mu acts in the model."""
    return steps_ahead(model, mu, steps, r)


def _is_a_chance(proof: Proof, steps: Expr) -> Fact:
    """Under P, that mean reward lies in [0, 1]."""
    return proof.use(later_within, at={pi: mu, t: steps, f: r, a: 0, b: 1})


@lemma("One step in the ball", source="the inequality of Donsker and Varadhan")
def donsker_varadhan(proof: Proof) -> Facts:
    r"""For any laws $q$ and $p$, the mean $qV$ is at most $\log(p \exp(V))$ plus the divergence of $q$ from $p$."""
    proof.assume(rho >= 0)
    proof.show(M(V) <= log(P(exp(V))) + rho)
    return proof.apply(proof.axiom("extremal_is_near", P, function_of(x, W), function_of(x, V), rho))


@lemma(r"On the concave scale, each step in the ball costs $\rho$")
def drift_on_scale(proof: Proof) -> Facts:
    """Use induction on $t$, and the inequality of Donsker and Varadhan for the first step of the trajectory."""

    def bound(steps: Expr) -> Expr:
        return theta * reward_after(M, steps) <= tilted(reward_after(P, steps)) + steps * rho

    proof.assume(within(r, 0, 1), is_natural(t), rho >= 0, theta > 0)
    proof.show(bound(t))

    base = proof.say(
        f"With no steps, the claim is {tilt_below}.",
        proof.use(tilt_below, _is_a_chance(proof, 0), at={a: reward_after(P, 0)}),
        theta * initially(proof, reward_after(M, j)),
        theta * initially(proof, reward_after(P, j)),
    )
    with proof.suppose_inductively(bound, why="Suppose that at every pair") as known:
        onward = proof.let(
            "v", "v", under(mu, reward_after(P, j)), why="Write the mean reward from a state, under $P$, as"
        )
        step = proof.calc(
            theta * reward_after(M, j + 1),
            at_most(
                M(tilted(onward)) + j * rho,
                theta * one_more(proof, reward_after(M, j)),
                known.at(mu).averaged(M),
                why=f"by {known} at the next pair",
            ),
            at_most(
                log(P(exp(tilted(onward)))) + (j + 1) * rho,
                proof.use(donsker_varadhan, at={V: tilted(onward)}),
                why=f"by {donsker_varadhan}",
            ),
            equals(
                tilted(P(onward)) + (j + 1) * rho,
                proof.use(tilt_commutes, _is_a_chance(proof, j).at(mu), at={V: onward}),
                why=f"by {tilt_commutes}",
            ),
            equals(
                tilted(reward_after(P, j + 1)) + (j + 1) * rho,
                rewritten(proof, a, tilted(a), one_more(proof, reward_after(P, j))),
            ),
            why="Then",
        )
    return proof.induction(bound, t, base, step)


@lemma("In the ball, the mean reward $t$ steps on rises like the root of $t$ at most")
def reward_drift(proof: Proof) -> Facts:
    r"""Leave the concave scale by Hoeffding's lemma, and choose $\theta$."""
    proof.assume(within(r, 0, 1), is_natural(t), rho >= 0)
    proof.show(reward_after(M, t) - reward_after(P, t) <= sqrt(rho / 2) * sqrt(t))

    rise = proof.let("D", "D", reward_after(M, t) - reward_after(P, t), why="Fix a pair, and write the left side as")
    with proof.suppose(theta > 0) as positive:
        any_rate = proof.step(
            theta * rise <= theta**2 / 8 + t * rho,
            proof.use(drift_on_scale),
            proof.use(tilt_above, _is_a_chance(proof, t), at={a: reward_after(P, t)}),
            why=rf"By {drift_on_scale} and {tilt_above}, for every positive $\theta$,",
        )
    with proof.suppose(rise > 0, here=True):
        best_rate = proof.apply(proof.discharge(positive, any_rate, here=True).where({theta: 4 * rise}))
        squared = proof.step(2 * rise**2 <= t * rho, best_rate, why=r"If $D$ is positive, take $4D$ for $\theta$:")
        rising = proof.step(proof.goal, squared, by=by_squares)
    with proof.suppose(rise <= 0, here=True) as negative:
        falling = proof.step(proof.goal, negative)
    return proof.say(
        "Now take roots. If $D$ is not positive, there is nothing to prove.", proof.cases(proof.goal, rising, falling)
    )


@lemma("A policy gains little in the ball")
def policy_gains_little(proof: Proof) -> Facts:
    """A value is a discounted sum of mean rewards. Bound the rise of each, and add up."""
    proof.assume(*mdp(), rho >= 0)
    proof.show(value_in(M, mu) <= Q_mu + ball_error(rho))

    first_rise = sqrt(rho / 2)  # the bound on the rise after one step

    def first_terms(model: Expr, steps: Expr) -> Expr:
        return series(j, steps, gamma**j * reward_after(model, j))

    def compared(steps: Expr) -> Expr:
        return first_terms(M, steps) - first_terms(P, steps) <= first_rise * root_sum(steps)

    def unroll(model: Expr) -> Facts:
        """The value is its first t terms, plus gamma^t times a mean of values, which lie in [0, beta]."""
        values = proof.use(policy_range, at={P: model, pi: mu})
        rest = proof.use(later_within, values, at={P: model, pi: mu, f: value_in(model, mu), a: 0, b: beta})
        return proof.use(unrolled, at={P: model, pi: mu, c: gamma, f: r}), gamma**t * rest

    sums = first_terms(M, j), first_terms(P, j)
    base = [initially(proof, partial) for partial in sums], first_rise * initially(proof, root_sum(j))
    with proof.suppose_inductively(compared) as known:
        longer = [one_more(proof, partial) for partial in sums], first_rise * one_more(proof, root_sum(j))
        each = proof.step(
            reward_after(M, j) - reward_after(P, j) <= first_rise * sqrt(j),
            proof.use(reward_drift, at={t: j}),
            why=f"By {reward_drift}, for every $j$,",
        )
        step = known, longer, gamma**j * each
    with proof.suppose(is_natural(t)) as natural:
        bound = proof.calc(
            value_in(M, mu) - Q_mu,
            at_most(first_terms(M, t) - first_terms(P, t) + gamma**t * beta, unroll(M), unroll(P)),
            at_most(
                first_rise * root_sum(t) + gamma**t * beta, proof.induction(compared, t, base, step), why=f"by {each}"
            ),
            at_most(
                ball_error(rho) + gamma**t * beta,
                first_rise * proof.use(root_sum_below),
                proof.step(first_rise * sqrt(PI * gamma * beta**3) / 2 <= ball_error(rho), by=by_squares),
                why=f"by {root_sum_below}",
            ),
            why=r"For any $t$, the rewards from step $t$ on add between $0$ and $\gamma^t \beta$ to a value. So",
        )
    return proof.say("Now let $t$ grow.", as_t_grows(proof, proof.goal, natural, beta, bound))


@lemma("The value of the opposite rewards", routine=True)
def opposite_value(proof: Proof) -> Facts:
    """The right side solves the policy's equation for the rewards $1 - r$."""
    proof.assume(between(gamma, 0, 1))
    proof.show(Eq(resolvent(P, mu, gamma, 1 - r), beta - Q_mu))
    equation = unfolded(proof, P, mu, gamma, r)
    candidate = {pi: mu, c: gamma, f: 1 - r, g: beta - Q_mu}
    return [proof.use(side, equation, at=candidate) for side in (resolvent_below, resolvent_above)]


@lemma("A policy loses little in the ball")
def policy_loses_little(proof: Proof) -> Facts:
    """What a policy loses with the rewards $r$, it gains with the rewards $1 - r$."""
    setting = proof.assume(*mdp(), rho >= 0)
    proof.show(Q_mu <= value_in(M, mu) + ball_error(rho))
    opposite = proof.step(
        all_of(
            Eq(resolvent(M, mu, gamma, 1 - r), beta - value_in(M, mu)), Eq(resolvent(P, mu, gamma, 1 - r), beta - Q_mu)
        ),
        [proof.use(opposite_value, at={P: model}) for model in (M, P)],
        why=r"The constant reward $1$ is worth $\beta$, so the values of the rewards $1 - r$ are",
    )
    return proof.step(
        beta - value_in(M, mu) <= beta - Q_mu + ball_error(rho),
        proof.use(policy_gains_little, setting, at={r: 1 - r}),
        opposite,
        why=f"So by {policy_gains_little},",
    )
