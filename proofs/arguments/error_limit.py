"""The one-term bound with the factor pi/8.

The sample's rows are no better and no worse, for two fixed functions, than the extreme rows within a divergence L/n.
In a model with such rows, the mean of the reward that comes t steps on moves by at most sqrt(t L/(2n)).
"""

from proofs.prelude import *
from proofs.arguments.error_bound import error_below
from proofs.definitions.upper_bounds import level, limit_error
from proofs.theory.entropy_balls import (
    ball_chernoff,
    ball_event,
    extremal,
    iteration_settles,
    models_compared,
    optimal_moves_little,
    rho,
    robust_iterate,
)
from proofs.theory.root_series import long_enough, root_sum, some_horizon, under_one_root

claim = Claim(
    "limit-error",
    r"The one-term bound with the factor $\pi/8$",
    place="Section 4.1, Lemma 7",
    section="upper bound",
    main=True,
    kind="sharper",
    replaces=["lemma-7"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)


@claim.statement
def statement() -> Statement:
    return error_below(limit_error())


@claim.derivation
def derivation(proof: Proof) -> Facts:
    L = proof.let("L", "L", level(2))
    radius = proof.let("radius", r"\rho", L / n)
    unit, bound = sqrt(radius / 2), limit_error()
    limit = proof.use(under_one_root, at={a: radius / 2, b: PI * gamma, c: beta})

    def extreme(sign: int, mark: str) -> tuple[Expr, Expr, Expr, Fact, Fact]:
        """The iterate for the best or the worst rows, its aim, the model that attains it, and what is known of them."""
        table = proof.let(f"Q_{mark}", f"Q^{mark}", robust_iterate(t, sign, radius))
        aim = best(table) if sign > 0 else -best(table)
        model = proof.let(f"P_{mark}", f"P^{mark}", extremal(P, aim, radius))
        settled = proof.step(
            within(r + gamma * model(best(table)) - table, -(gamma**t), gamma**t),
            proof.use(iteration_settles, at={s: sign, rho: radius}),
            why="the operator contracts",
        )
        gap = unit * root_sum(t) + gamma**t * beta
        near = proof.step(
            within(optimal(model, r, gamma) - Q_star, -gap, gap),
            proof.use(optimal_moves_little, at={W: aim, rho: radius}),
            why="the inequality of Donsker and Varadhan at each step, then Hoeffding's lemma",
        )
        return table, aim, model, settled, near

    why = "such a $t$ exists, by Wallis's product and the binomial series"
    with proof.suppose(long_enough(3 / unit), why=why) as long:
        high, up, best_model, high_settled, high_near = extreme(1, "+")
        low, down, worst_model, low_settled, low_near = extreme(-1, "-")
        why = r"an event of probability at least $1 - \delta/2$, by Chernoff's bound; no sample enters $Q^+$"
        with (
            proof.suppose(ball_event(up, L), why=why) as below,
            proof.suppose(ball_event(down, L), why="likewise") as above,
        ):
            where = {P: P_hat, P_hat: best_model, Q: high, b: gamma**t}
            upper = proof.use(models_compared, high_settled, gamma * below, at=where)
            proof.step(Q_hat <= optimal(best_model, r, gamma) + 2 * beta * gamma**t, upper, why="the maximum principle")
            lower = proof.use(models_compared, low_settled, gamma * above, at={P: worst_model, Q: low, b: gamma**t})
            proof.step(optimal(worst_model, r, gamma) <= Q_hat + 2 * beta * gamma**t, lower, why="likewise")
            room = proof.step(
                unit * root_sum(t) + 3 * beta * gamma**t <= bound, unit * long[1], limit, proof.step(gamma**t * t >= 0)
            )
            facts = upper, lower, high_near, low_near, room
            close = close_in_norm(proof, Q_star - Q_hat, bound, facts, why="the choice of $t$")
        tails = [
            tail_at_all_pairs(proof, ball_chernoff, ball_event(aim, L), 2 * N / delta, {V: aim}) for aim in (up, down)
        ]
        both = likely(proof, draws, norm(Q_star - Q_hat) <= bound, close, below, above)
        chance = proof.step(proof.statement.then[0], both, tails, why="the union bound")
    return whichever(proof, t, long, chance, proof.use(some_horizon, at={d: 3 / unit}))


@claim.control
def a_quarter_of_it() -> Statement:
    return error_below(limit_error() / 4)


@claim.check
def exact_failure_probability() -> None:
    bound = mp.sqrt(mp.pi / 2 * 8 * mp.log(2 * 2 * 10) / (8 * LEAKY_SAMPLES))
    require_rare(lambda model: leaky_error(model) > bound)


claim.search(with_sampling)
