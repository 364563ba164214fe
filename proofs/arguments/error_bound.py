"""A one-term bound on the error of the empirical solution, for every n. It replaces Lemmas 2 to 7."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import level, sharp_error
from proofs.theory.tilting import note_rate, tilt_above, tilt_concave, tilted, tilted_chernoff, tilted_event
from qvi_engine.statements.notation import substituted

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


def error_below(bound: Expr) -> Statement:
    return Statement(sampling(), [Pr(norm(Q_star - Q_hat) <= bound) >= 1 - delta])


@claim.statement
def statement() -> Statement:
    return error_below(sharp_error())


@claim.derivation
def derivation(proof: Proof) -> Facts:
    L = proof.let("L", "L", level(2))
    q, v = proof.let("q", "q", (1 - gamma) * Q_star), proof.let("v", "v", (1 - gamma) * V_star)
    in_range = proof.step(within(q, 0, 1), (1 - gamma) * proof.use(optimal_range))
    proof.note(in_range, in_range.at(pi_star), in_range.at(pi_hat), in_range.at(pi_star).averaged(P))
    equation = proof.step(Eq(q, (1 - gamma) * r + gamma * P(v)), (1 - gamma) * bellman(proof, P), why="Bellman")
    radius, shift = beta * theta / 8 + gamma * beta**2 * L / (n * theta), gamma * beta * L / n

    with proof.suppose(theta > 0, why="a rate, chosen at the end") as rate:
        note_rate(proof)
        proof.step(Eq(tilted(a), log(1 + (exp(theta) - 1) * a)), why="the definition of $H$")

        def drift(table: Expr, value: Expr, reward: Expr, event: Fact) -> Fact:
            mixed = (1 - gamma) * reward + gamma * P(value)
            concave = proof.use(tilt_concave, at={a: reward, b: P(value), c: gamma})
            goal = (1 - gamma) * theta * reward + gamma * P_hat(tilted(value)) <= tilted(table) + gamma * L / n
            same = proof.step(Eq(tilted(mixed), tilted(table)), (exp(theta) - 1) * equation)
            return proof.step(goal, gamma * event, concave, same, why=r"$H$ is concave, and $H(r) \ge \theta r$")

        with (
            proof.suppose(
                tilted_event(v, L), why="an event of probability at least $1 - \\delta/2$, by Chernoff's bound"
            ) as high,
            proof.suppose(tilted_event(1 - v, L), why="likewise") as low,
        ):
            above, below = beta * (tilted(q) + shift) / theta, beta - beta * (tilted(1 - q) + shift) / theta
            greedy = (exp(theta) - 1) * (1 - gamma) * below_best(proof, Q_star, Q_hat)
            monotone = proof.step(tilted(under(pi_hat, q)) <= tilted(v), greedy).averaged(P_hat)
            facts = beta / theta * drift(q, v, r, high), gamma * beta / theta * monotone
            upper = proof.use(optimal_below, facts, at={P: P_hat, g: above})
            proof.step(Q_hat <= above, upper, why="a supersolution of the empirical Bellman equation")
            facts = beta / theta * drift(1 - q, 1 - v, 1 - r, low), proof.use(greedy_policy, at={Q: Q_star})
            lower = proof.use(optimal_above, facts, at={P: P_hat, g: below, pi: pi_star})
            proof.step(Q_hat >= below, lower, why="a subsolution")
            gaps = [beta / theta * proof.use(tilt_above, at={a: table}) for table in (q, 1 - q)]
            why = r"Hoeffding's lemma: $H(a) \le \theta a + \theta^2/8$"
            close = close_in_norm(proof, Q_star - Q_hat, radius, upper, lower, gaps, why=why)
        tails = [
            tail_at_all_pairs(proof, tilted_chernoff, tilted_event(u, L), 2 * N / delta, {V: u}) for u in (v, 1 - v)
        ]
        event = norm(Q_star - Q_hat) <= radius
        chance = proof.step(
            Pr(event) >= 1 - delta, likely(proof, draws, event, close, high, low), tails, why="the union bound"
        )

    best_rate = sqrt(8 * gamma * beta * L / n)
    tuned = proof.apply(proof.discharge(rate, chance).where({theta: best_rate}))
    tuned_radius = substituted(radius, {theta: best_rate})
    halves = proof.step(tuned_radius <= beta * best_rate / 4)
    small = proof.step(beta * best_rate / 4 <= sharp_error(), by=by_squares)
    looser = widened(proof, draws, norm(Q_star - Q_hat), tuned_radius, sharp_error(), halves, small)
    return proof.step(proof.statement.then[0], tuned, looser, why=r"$\theta = \sqrt{8 \gamma \beta L / n}$")


@claim.control
def a_quarter_of_it() -> Statement:
    return error_below(sharp_error() / 4)


@claim.check
def exact_failure_probability() -> None:
    bound = mp.sqrt(mp.mpf(1) / 2 * 8 * mp.log(2 * 2 * 10) / (2 * LEAKY_SAMPLES))
    require_rare(lambda model: leaky_error(model) > bound)


claim.search(with_sampling)
