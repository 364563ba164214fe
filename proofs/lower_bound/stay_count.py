"""The count k of stays among t draws from one loop is binomial. Two bounds on how far it falls below its mean."""

from proofs.prelude import *
from proofs.arguments.chains import moves_on, note_probability, row_mean, two_outcomes
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.theory.anticoncentration import four_moments
from proofs.theory.cantelli import cantelli, centred


def loop_row() -> Expr:
    """The law of one draw from the loop z_1."""
    return at(model(p), chain)


def stay_range() -> Fact:
    """0 <= S <= 1."""
    return indicator_range(Eq(x, state_of(chain)))


@lemma("One draw from a loop")
def one_draw(proof: Proof) -> Facts:
    """The draw stays with probability $p$, and $S$ is its own square."""
    proof.assume(chained, within(p, 0, 1))
    pays = proof.assume(is_loop(chain))
    proof.show(Eq(expected(loop_row(), stayed), p), Eq(variance(loop_row(), stayed), p * (1 - p)))

    with proof.suppose(Eq(at(onward, chain), state_of(chain))) as same:
        never = proof.absurd(moves_on(proof).at(chain), pays, same.reversed(), by=by_logic)
    outcomes = pays, proof.discharge(same, never), proof.axiom("reflexive", state_of(chain))

    def mean_is_p(value: Expr, why: str) -> Fact:
        written_out = proof.step(Eq(at(two_outcomes(p, value), chain), p), outcomes, by=by_indicators)
        averaged = proof.use(row_mean, at={stay: p, V: value}).at(chain)
        return proof.step(Eq(expected(loop_row(), value), p), written_out, averaged, why=why)

    first = mean_is_p(stayed, "So")
    second = mean_is_p(stayed**2, "and")
    spread = proof.step(
        Eq(variance(loop_row(), stayed), p * (1 - p)),
        second,
        (expected(loop_row(), stayed) + p) * first,
        why="Subtracting the square of the first from the second,",
    )
    return first, spread


def _counted() -> list[Expr]:
    return [chained, is_loop(chain), between(p, 0, 1), is_counting(t), L > 0]


def within_bernstein(level: Expr) -> Expr:
    return p * t - stay_count <= gaussian_radius(level) + level / 3


@lemma("Bernstein's inequality for the count of stays")
def bernstein_for_stays(proof: Proof) -> Facts:
    """Apply Bernstein's inequality to $1 - S$, which marks the draws that leave, and multiply by $t$."""
    proof.assume(*_counted())
    proof.show(chance_of_draws(within_bernstein(L)) >= 1 - exp(-L))

    centre, spread = proof.use(one_draw)
    left = 1 - stayed
    tail = proof.use(bernstein, stay_range(), at={P: model(p), V: left, a: 0, b: 1, n: t}).at(chain)
    radius = sqrt(2 * p * (1 - p) * L / t)
    stated = sqrt(2 * variance(loop_row(), left) * L / t)
    same_radius = proof.step(stated <= radius, L / t * spread)
    close = p - stay_share <= radius + L / (3 * t)
    with proof.suppose(at(P_hat(left), chain) - mean(loop_row(), left) <= stated + L / (3 * t)) as event:
        follows = proof.step(close, event, same_radius, centre)
    shares = proof.step(
        chance_of_draws(close) >= 1 - exp(-L),
        tail,
        likely(proof, fixed_draws(), close, follows, event),
        why=f"With the mean and the variance from {one_draw}, {bernstein} says that",
    )
    with proof.suppose(close) as event:
        scaled = proof.step(within_bernstein(L), t * event, proof.step(t * radius <= gaussian_radius(L), by=by_squares))
    counts = likely(proof, fixed_draws(), within_bernstein(L), scaled, event)
    return proof.say("Multiplied by $t$, this event is that of the claim.", shares, counts)


@lemma("Cantelli's inequality for the count of stays")
def cantelli_for_stays(proof: Proof) -> Facts:
    """The shortfall of $k$ is a sum of $t$ independent centred terms, so its variance is $t$ times that of one."""
    shortfall = p * t - stay_count
    proof.assume(*_counted())
    proof.show(chance_of_draws(shortfall <= gaussian_radius(L)) >= 1 - 1 / (1 + 2 * L))

    centre, spread = proof.use(one_draw)
    unbiased, scaled, _, _ = proof.use(four_moments, at={P: model(p), V: stayed, n: t}).at(chain)
    first = proof.step(
        Eq(mean_of_draws(shortfall), 0), t * unbiased, t * centre, why=f"By {four_moments} and {one_draw},"
    )
    recentred = t**2 * (2 * mean_of_draws(stay_share) - mean(loop_row(), stayed) - p) * centre
    second = proof.step(Eq(mean_of_draws(shortfall**2), p * (1 - p) * t), t * scaled, t * spread, recentred, why="and")
    where = {any_law: fixed_draws(), centred: shortfall, s: p * (1 - p) * t}
    return proof.say(f"Now apply {cantelli}.", proof.use(cantelli, first, second, at=where))


@lemma("The level of the event is above 1", routine=True)
def _level_above_one(proof: Proof) -> Facts:
    """The exponential is at most $1$, and the logarithm of $3$ is above $1$."""
    proof.assume(a <= 0)
    level = log(6 / (2 * exp(a)))
    proof.show(exp(a) <= 1, level > 1)
    small = proof.step(exp(a) <= 1, proof.step(exp(a) <= exp(0)), proof.step(Eq(exp(0), 1)))
    return small, proof.step(log(3) <= level, 1 / exp(a) * small), proof.step(log(3) > 1)


def paper_level(proof: Proof) -> tuple[Name, Fact, Fact]:
    """Names the level L of the event E_2, and shows that theta <= 1 and L > 1."""
    note_probability(proof)
    proof.note(proof.given(leads_to_loop)[0])
    level = proof.let("L", "L", tail_level(1, 6))
    bounds = proof.use(_level_above_one, proof.step(alpha**2 * t / (p * (1 - p)) >= 0), at={a: log_theta(1)})
    small = proof.step(theta_for(1) <= 1, bounds, why=r"The exponent in $\theta_1$ is negative, so")
    return level, small, proof.step(level > 1, bounds, why=r"and $L$ is at least $\log 3$, so")
