"""Lemma 4 without Lemma 3, and with smaller constants."""

from proofs.prelude import *
from numeric.exact.variances import optimal_step_variance
from proofs.arguments.confidence import level_above, surely
from proofs.definitions.upper_bounds import level
from proofs.theory.perturbation import both_tails, spread_transfers, value_range

claim = Claim(
    "lemma-4-repaired",
    "Lemma 4 without Lemma 3, with smaller constants",
    place="Section 4.1, Lemma 4",
    section="upper bound",
    kind="repair",
    replaces=["lemma-4"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)


def noise_event(factor: Expr, remainder: Expr) -> Expr:
    """(5) and (6) together."""
    return all_of(
        xi <= sqrt(factor * sigma_hat_pi / n) + remainder, xi >= -sqrt(factor * sigma_hat_star / n) - remainder
    )


remainder = define(
    "b", "b", lambda: gamma * beta * (level(6) / n) ** Rational(3, 4) + 3 * gamma * beta**2 * level(6) / n
)


@claim.statement
def statement() -> Statement:
    return Statement(sampling(), [Pr(noise_event(2 * level(2), remainder)) >= 1 - delta])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    v = proof.let("v", "v", (level(6) / n) ** Rational(1, 4))
    event, goal = noise_event(2 * level(2), remainder), proof.statement.then[0]
    fourth = proof.step(Eq(v**4, level(6) / n))
    third = proof.use(power_power, at={a: level(6) / n, b: Rational(1, 4), c: 3})
    rest = proof.step(
        Eq(remainder, gamma * beta * (v**3 + 3 * beta * v**4)),
        gamma * beta * third,
        3 * gamma * beta**2 * fourth,
        why="in terms of $v$",
    )
    values = proof.use(value_range)

    with proof.suppose(v >= _FEW, why="few samples"):
        powers = [proof.step(v**k >= Rational(7**k, 10**k), by=by_intervals) for k in (3, 4)]
        large = proof.step(
            remainder >= gamma * beta,
            rest,
            gamma * beta * powers[0],
            3 * gamma * beta**2 * powers[1],
            gamma * beta * proof.step(beta >= 1),
        )
        always = proof.step(
            event, large, gamma * values.averaged(P), gamma * values.averaged(P_hat), why=r"$|\xi| \le \gamma \beta$"
        )
        first = proof.step(goal, likely(proof, draws, event, always))
    with proof.suppose(v < _FEW, why="many samples"):
        second = _many_samples(proof, v, event, fourth, rest, values)
    return proof.cases(goal, first, second, why="both cases")


def _many_samples(proof: Proof, v: Expr, event: Expr, fourth: Fact, rest: Fact, values: Fact) -> Fact:
    """Bernstein's inequality takes all but a share v/(1+v) of delta; the bound on the spread takes that share."""
    mean_odds, spread_odds = 2 * N / delta * (1 + v), 2 * N / delta * ((1 + v) / (2 * v))
    proof.note(proof.step((1 + v) / (2 * v) >= 1), proof.step(2 * N / delta > 1))
    proof.note(
        proof.step(mean_odds > 1, v * proof.step(2 * N / delta > 0)),
        proof.step(spread_odds > 1, 2 * N / delta * proof.step((1 + v) / (2 * v) >= 1)),
    )
    ell, ell_prime = proof.let("ell", r"\ell", log(mean_odds)), proof.let("ell_prime", r"\ell'", log(spread_odds))
    levels = [
        proof.step(ell <= level(2) + v, log_product(proof, 2 * N / delta, 1 + v), log_tangent(proof, 1 + v)),
        proof.step(
            ell_prime <= level(2) + 1 / v,
            log_product(proof, 2 * N / delta, (1 + v) / (2 * v)),
            log_tangent(proof, (1 + v) / (2 * v)),
        ),
        proof.step(ell <= level(6), N / delta * proof.step(v <= 2)),
        proof.step(level(2) <= level(6)),
        level_above(proof, 2, Rational(2, 3)),
        level_above(proof, 6, Rational(7, 4)),
    ]
    rate, main, margin = sqrt(2 * ell / n), sqrt(2 * level(2) / n), sqrt(ell_prime / n)
    sizes = proof.use(_radii, levels, fourth, at={a: ell, b: ell_prime, c: level(2), L: level(6), _v: v})
    small_main, small_rate, near_main, linear, cross = sizes
    s, noise = proof.let("s", "s", deviation(P, V_star)), difference(P, P_hat, V_star)
    half = proof.step(s <= beta / 2, proof.use(variance_bound, values, at={V: V_star, a: 0, b: beta}), by=by_squares)
    roots = [proof.step(sqrt(2 * variance(P, u) * ell / n) <= s * rate, by=by_squares) for u in (V_star, -V_star)]

    with (
        proof.suppose(bernstein_event(V_star, beta, ell), why="Bernstein's inequality") as high,
        proof.suppose(bernstein_event(-V_star, beta, ell), why="and its mirror image") as low,
        proof.suppose(spread_event(V_star, beta, ell_prime), why="the lower tail of a non-negative variable") as seen,
    ):
        radius, crude = proof.let("rho", r"\rho", s * rate + beta * v**4 / 3), 7 * beta * v**2 / 8
        close = proof.step(within(noise, -radius, radius), high, low, roots, beta * linear, why=r"$\ell \le n v^4$")
        square_small = proof.step(v**2 <= Rational(1, 2), proof.step(v > 0), by=by_intervals)
        roughly = proof.step(
            within(noise, -crude, crude),
            close,
            rate * half,
            beta * small_rate,
            beta * v**2 * square_small,
            why=r"$V^* \in [0, \beta]$",
        )
        transfers = proof.use(spread_transfers, roughly, at={d: crude})
        sides = []
        for empirical, transfer in zip((sigma_hat_pi, sigma_hat_star), transfers, strict=True):
            spreads = proof.step(
                gamma * s <= sqrt(empirical) + gamma * beta * (crude + margin),
                gamma * seen,
                transfer,
                why="a deviation is a seminorm",
            )
            joined = proof.step(main * sqrt(empirical) <= sqrt(2 * level(2) * empirical / n), by=by_squares)
            facts = [
                gamma * s * near_main,
                gamma * v**3 * half,
                main * spreads,
                joined,
                gamma * beta * crude * small_main,
                gamma * beta * cross,
                gamma * beta * v**4 * proof.step(beta >= 1),
                rest,
            ]
            sides.append(
                proof.step(
                    gamma * radius <= sqrt(2 * level(2) * empirical / n) + remainder,
                    facts,
                    why="collecting powers of $v$",
                )
            )
        holds = proof.step(event, gamma * close, sides)
    tails = both_tails(proof, bernstein, bernstein_event, mean_odds)
    tails.append(
        surely(proof, spread, spread_event(V_star, beta, ell_prime), spread_odds, {V: V_star, b: beta}, values)
    )
    together = likely(proof, draws, event, holds, high, low, seen)
    return proof.step(proof.statement.then[0], together, tails, why="the union bound")


_FEW = Rational(7, 10)
_v = variable("v")


def _radii_statement() -> Statement:
    rate, main, margin = sqrt(2 * a / n), sqrt(2 * c / n), sqrt(b / n)
    levels = [a > 0, b > 0, a <= c + _v, b <= c + 1 / _v, a <= L, c <= L, c >= Rational(2, 3), Rational(7, 4) <= L]
    return Statement(
        [n > 0, _v > 0, Eq(_v**4, L / n), *levels],
        [
            main <= 17 * _v**2 / 12,
            rate <= 17 * _v**2 / 12,
            rate <= main + 17 * _v**3 / 16,
            a / n <= _v**4,
            main * margin <= 17 * (2 * _v**4 + 4 * _v**3 / 7) / 24,
        ],
    )


@lemma("the radii of Lemma 4, in powers of $v$", _radii_statement)
def _radii(proof: Proof) -> Facts:
    rate, main, margin = sqrt(2 * a / n), sqrt(2 * c / n), sqrt(b / n)
    fourth, levels = proof.hypotheses[2], [1 / n * fact for fact in proof.hypotheses[5:]]
    small = [proof.step(bound, fourth, levels, by=by_squares) for bound in proof.statement.then[:2]]
    relative = proof.step(rate <= main * (1 + 3 * _v / 4), levels[0], _v * levels[4], by=by_squares)
    squared = proof.step(margin**2 <= _v**4 + 4 * _v**3 / 7, levels, fourth, 1 / _v * fourth, 1 / _v * levels[5])
    cross = proof.step(proof.statement.then[4], margin * small[0], square(proof, margin - _v**2), squared)
    return (
        small,
        proof.step(proof.statement.then[2], relative, _v * small[0]),
        proof.step(a / n <= _v**4, levels, fourth),
        cross,
    )


@claim.control
def a_fiftieth_of_the_remainder() -> Statement:
    return Statement(sampling(), [Pr(noise_event(2 * level(2), remainder / 50)) >= 1 - delta])


@claim.check
def exact_failure_probability() -> None:
    rate = mp.log(120) / LEAKY_SAMPLES

    def fails(model: MDP) -> bool:
        root = mp.sqrt(2 * mp.log(40) * real(optimal_step_variance(model)[0]) / LEAKY_SAMPLES)
        return bool(abs(leaky_noise(model)) > root + rate**0.75 + 6 * rate)

    require_rare(fails)


claim.search(with_sampling)
