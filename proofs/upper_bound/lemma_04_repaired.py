"""Lemma 4 without Lemma 3, and with smaller constants.

The paper puts Lemma 3 into Bernstein's inequality, to replace the true variance by an empirical one. Here the same is
done with standard deviations. All errors are measured in powers of u = (log(6N/delta)/n)^(1/4): the main term has the
order u^2, and the remainder is gamma beta (u^3 + 3 beta u^4).

The main term has log(2N/delta) under its root, so Bernstein's two tails would need all of delta. They get the share
1/(1 + u) of it, which costs only a term in u^3; the bound on the spread gets the rest.

1. `radii`: the three radii of these bounds, in powers of u.
2. `noise_on_good_samples`: where both bounds hold, so do (5) and (6). No probability enters.
3. The claim: those bounds are likely; and if u is large, the remainder alone exceeds the noise.
"""

from proofs.prelude import *
from proofs.arguments.confidence import level_above
from proofs.definitions.upper_bounds import level, noise_event
from proofs.theory.perturbation import mean_error, spread_transfers, value_range

claim = Claim(
    "lemma-4-repaired",
    "Lemma 4 without Lemma 3, with smaller constants",
    place="Section 4.1, Lemma 4",
    section="upper bound",
    kind="repair",
    replaces=["lemma-4"],
    expected=("proved", None),
    finding="Working with standard deviations avoids Lemma 3, and gives a smaller remainder than the printed one.",
    example=small_instance,
    search_budget=15,
)

remainder = define(
    "b_xi",
    r"b_{\xi}",
    lambda: gamma * beta * (level(6) / n) ** Rational(3, 4) + 3 * gamma * beta**2 * level(6) / n,
    means="the remainder in the bound on the noise",
)


@claim.statement
def statement() -> Statement:
    return Statement(sampling(), [Pr(noise_event(2 * level(2), remainder)) >= 1 - delta])


u = define("u", "u", lambda: (level(6) / n) ** Rational(1, 4), means="the scale of the errors")
mean_level = define("ell_1", r"\ell_1", lambda: log(2 * N * (1 + u) / delta), means="the level for the means")
spread_level = define("ell_2", r"\ell_2", lambda: log(N * (1 + u) / (u * delta)), means="the level for the spread")
main_radius = define("rho_0", r"\rho_0", lambda: sqrt(2 * level(2) / n), means="the radius in the claim")
mean_radius = define("rho_1", r"\rho_1", lambda: sqrt(2 * mean_level / n), means="the radius for the means")
spread_radius = define("rho_2", r"\rho_2", lambda: sqrt(spread_level / n), means="the radius for the spread")

_FEW = Rational(7, 10)  # from this u on, there are too few samples to say anything
_ROOT_2 = Rational(17, 12)  # just above the root of 2


def _accurate() -> Expr:
    return Abs(difference(P, P_hat, V_star)) <= bernstein_radius(V_star, beta, mean_level)


def _revealing() -> Expr:
    return spread_event(V_star, beta, spread_level)


def _note_positive_levels(proof: Proof) -> None:
    odds = proof.step(N / delta > 1)
    proof.note(proof.step(2 * N * (1 + u) / delta > 1, odds, u * odds))
    proof.note(proof.step(N * (1 + u) / (u * delta) > 1, odds, 1 / u * odds))


def _remainder_in_u(proof: Proof, why: str) -> Fact:
    cube = proof.use(power_power, at={a: level(6) / n, b: Rational(1, 4), c: 3})
    fourth = proof.step(Eq(u**4, level(6) / n))
    in_u = gamma * beta * (u**3 + 3 * beta * u**4)
    return proof.step(Eq(remainder, in_u), gamma * beta * cube, 3 * gamma * beta**2 * fourth, why=why)


@lemma("The radii of Lemma 4, in powers of $u$")
def radii(proof: Proof) -> Facts:
    r"""Both levels are near $\log(2N/\delta)$, and $u^4$ is a larger level divided by $n$."""
    proof.assume(is_counting(n), between(delta, 0, 1), u <= 1)
    proof.show(
        mean_level / n <= u**4,
        main_radius <= _ROOT_2 * u**2,
        mean_radius <= _ROOT_2 * u**2,
        mean_radius <= main_radius + Rational(17, 16) * u**3,
        spread_radius <= u**2 + u / 7,
    )
    _note_positive_levels(proof)

    fourth = proof.step(Eq(u**4, level(6) / n))
    ordered = proof.step(
        all_of(level(2) <= mean_level, mean_level <= level(6)),
        proof.step(level(2) <= mean_level, N / delta * proof.step(u >= 0)),
        proof.step(mean_level <= level(6), N / delta * proof.step(u <= 2)),
        why="As $u$ lies in $(0, 1]$,",
    )
    first = proof.step(mean_level / n <= u**4, 1 / n * ordered[1], fourth, why="Dividing by $n$ gives")
    main, mean = (
        proof.step(radius <= _ROOT_2 * u**2, 1 / n * ordered, fourth, by=by_squares)
        for radius in (main_radius, mean_radius)
    )
    small = proof.step(
        all_of(main_radius <= _ROOT_2 * u**2, mean_radius <= _ROOT_2 * u**2),
        main,
        mean,
        why=r"and, since $17/12$ exceeds $\sqrt{2}$,",
    )

    two_thirds = level_above(proof, 2, Rational(2, 3))
    near = proof.calc(
        mean_level,
        equals(level(2) + log(1 + u), log_product(proof, 2 * N / delta, 1 + u)),
        at_most(level(2) + u, log_tangent(proof, 1 + u)),
        at_most(level(2) * (1 + 3 * u / 4) ** 2, u * two_thirds, why=r"as $\log 2$ exceeds $2/3$"),
        why="Next,",
    )
    relative = proof.calc(
        mean_radius,
        at_most(main_radius * (1 + 3 * u / 4), 1 / n * near, by=by_squares, why=f"by {near}"),
        at_most(main_radius + Rational(17, 16) * u**3, u * small[0], why=f"by {small}"),
        why="so that",
    )

    odds = (1 + u) / (2 * u)
    seven_quarters = level_above(proof, 6, Rational(7, 4))
    squared = proof.calc(
        spread_level / n,
        equals((level(2) + log(odds)) / n, 1 / n * log_product(proof, 2 * N / delta, odds)),
        at_most(
            u**4 + 1 / (2 * u * n),
            1 / n * log_tangent(proof, odds),
            1 / n * ordered,
            fourth,
            why=r"as $\log y$ is at most $y - 1$",
        ),
        at_most(u**4 + 2 * u**3 / 7, 1 / (u * n) * seven_quarters, 1 / u * fourth, why="as $nu^4$ exceeds $7/4$"),
        at_most((u**2 + u / 7) ** 2),
        why=r"Finally, $nu^4$ is $\log(6N/\delta)$, so",
    )
    last = proof.step(spread_radius <= u**2 + u / 7, squared, by=by_squares, why="and its root is")
    return first, small, relative, last


@lemma("The noise on a good sample")
def noise_on_good_samples(proof: Proof) -> Facts:
    r"""Bernstein's bound has the true deviation of $V^*$. Replace it by an empirical one, and collect the cost in
    powers of $u$."""
    proof.assume(*sampling())
    few = proof.assume(u <= _FEW)
    accurate = proof.assume(_accurate())
    revealing = proof.assume(_revealing())
    proof.show(*(Abs(xi) <= sqrt(2 * level(2) * one / n) + remainder for one in (sigma_hat_pi, sigma_hat_star)))
    _note_positive_levels(proof)

    linear, main_small, mean_small, mean_near, spread_small = proof.use(radii)
    true = proof.let("s", "s", deviation(P, V_star))
    variance_small = proof.use(variance_bound, proof.use(value_range), at={V: V_star, a: 0, b: beta})
    half = proof.step(
        true <= beta / 2,
        variance_small,
        by=by_squares,
        why=rf"The values of $V^*$ lie in $[0, \beta]$, so by {variance_bound},",
    )
    noise = difference(P, P_hat, V_star)
    root = proof.step(sqrt(2 * variance(P, V_star) * mean_level / n) <= true * mean_radius, by=by_squares)
    bernstein_bound = proof.step(
        Abs(noise) <= true * mean_radius + beta * u**4 / 3,
        accurate,
        root,
        beta * linear,
        why=f"By {accurate} and {radii}, at every pair",
    )
    signed = proof.use(within_abs, at={a: noise})
    largest = Rational(17, 24) * beta * u**2 + beta * u**4 / 3
    square_small = proof.step(u**2 <= Rational(1, 2), u * few, few)
    crude = proof.calc(
        mean_error,
        at_most(
            largest,
            close_in_norm(proof, noise, largest, signed, bernstein_bound, mean_radius * half, beta * mean_small),
            why=f"by {half} and {radii}",
        ),
        at_most(7 * beta * u**2 / 8, beta * u**2 * square_small, why="as $u^2$ is below $1/2$"),
        why="In particular,",
    )
    main_term = proof.calc(
        Abs(xi),
        at_most(
            gamma * true * mean_radius + gamma * beta * u**4 / 3,
            proof.use(abs_below, gamma * signed, at={a: xi, b: gamma * Abs(noise)}),
            gamma * bernstein_bound,
            why=f"by {bernstein_bound}",
        ),
        at_most(
            gamma * true * main_radius + gamma * beta * (Rational(17, 32) * u**3 + u**4 / 3),
            gamma * true * mean_near,
            gamma * u**3 * half,
            why=f"by {half} and {radii}",
        ),
        why="For the noise itself,",
    )

    cost = gamma * beta * (7 * beta * u**2 / 8 + u**2 + u / 7)
    transfers = list(proof.use(spread_transfers))
    replaced = proof.calc(
        gamma * true,
        at_most(gamma * seen_spread(V_star) + gamma * beta * spread_radius, gamma * revealing, why=f"by {revealing}"),
        at_most(
            sqrt(sigma_hat_pi) + gamma * beta * (mean_error + spread_radius), transfers[0], why=f"by {spread_transfers}"
        ),
        at_most(
            sqrt(sigma_hat_pi) + cost, gamma * beta * crude, gamma * beta * spread_small, why=f"by {crude} and {radii}"
        ),
        why="It remains to replace $s$:",
    )
    collected = gamma * beta * (Rational(493, 672) * u**3 + (Rational(7, 4) + Rational(119, 96) * beta) * u**4)
    in_u = _remainder_in_u(proof, why="In terms of $u$, the remainder is")
    fits = gamma * beta * u**4 * proof.step(beta >= 1), in_u

    def joined(empirical: Expr) -> Fact:
        return proof.step(main_radius * sqrt(empirical) <= sqrt(2 * level(2) * empirical / n), by=by_squares)

    first = proof.calc(
        Abs(xi),
        at_most(
            main_radius * sqrt(sigma_hat_pi)
            + Rational(17, 12) * u**2 * cost
            + gamma * beta * (Rational(17, 32) * u**3 + u**4 / 3),
            main_term,
            main_radius * replaced,
            cost * main_small,
        ),
        equals(main_radius * sqrt(sigma_hat_pi) + collected),
        at_most(
            sqrt(2 * level(2) * sigma_hat_pi / n) + remainder,
            joined(sigma_hat_pi),
            fits,
            why=r"as $7/4 + 119/96$ is below $3$",
        ),
        why=rf"Put {replaced} into {main_term}, and bound $\rho_0$ by $17u^2/12$ in all terms but the first:",
    )
    replaced_again = proof.step(
        gamma * true <= sqrt(sigma_hat_star) + cost,
        gamma * revealing,
        transfers[1],
        gamma * beta * crude,
        gamma * beta * spread_small,
    )
    second = proof.step(
        Abs(xi) <= sqrt(2 * level(2) * sigma_hat_star / n) + remainder,
        main_term,
        main_radius * replaced_again,
        cost * main_small,
        joined(sigma_hat_star),
        fits,
        why=f"The second part of {spread_transfers} gives in the same way",
    )
    return first, second


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""With few samples the remainder alone bounds the noise. With many, give Bernstein's inequality most of $\delta$,
    and the bound on the spread the rest."""
    event = noise_event(2 * level(2), remainder)
    in_range = proof.use(value_range)
    in_u = _remainder_in_u(proof, why="In terms of $u$, the remainder is")

    with proof.suppose(u >= _FEW, why="Suppose first that") as few:
        square = proof.step(u**2 >= _FEW**2, u * few, few)
        cube = proof.step(u**3 >= _FEW**3, u * square, few)
        fourth = proof.step(u**4 >= _FEW**4, u * cube, few)
        large = proof.step(
            remainder >= gamma * beta,
            in_u,
            gamma * beta * cube,
            gamma * beta**2 * fourth,
            gamma * beta * proof.step(beta >= 1),
            why=r"Then $u^3 + 3u^4$ exceeds $1$, and so does $\beta$. Hence",
        )
        bounded = proof.step(
            within(xi, -gamma * beta, gamma * beta),
            gamma * in_range.averaged(P),
            gamma * in_range.averaged(P_hat),
            why=r"The values of $V^*$ lie in $[0, \beta]$, so every sample has",
        )
        always = likely(proof, draws, event, [large, bounded])
        certain = proof.step(proof.goal, proof.say("The event of the claim is therefore certain.", always))

    with proof.suppose(u < _FEW, why="Now suppose that"):
        _note_positive_levels(proof)
        where = {V: V_star, a: 0, b: beta}
        mean_share, spread_share = delta / (1 + u), u * delta / (1 + u)
        mostly_accurate = proof.step(
            Pr(_accurate()) >= 1 - mean_share,
            proof.use(bernstein_all_pairs, in_range, at={**where, delta: mean_share}),
            why=f"By {bernstein_all_pairs},",
        )
        mostly_revealing = proof.step(
            Pr(_revealing()) >= 1 - spread_share,
            proof.use(spread_all_pairs, in_range, at={**where, delta: spread_share}),
            why=f"and by {spread_all_pairs},",
        )
        with proof.suppose(_accurate()) as accurate, proof.suppose(_revealing()) as revealing:
            follows = proof.use(noise_on_good_samples, accurate, revealing), proof.use(within_abs, at={a: xi})
        both = proof.say(
            rf"The two chances of failure add up to $\delta$. Where both events hold, {noise_on_good_samples} gives "
            "the event of the claim.",
            likely(proof, draws, event, follows, accurate, revealing),
            mostly_accurate,
            mostly_revealing,
        )
        mostly = proof.step(proof.goal, both)
    return proof.cases(proof.goal, certain, mostly)


@claim.control
def a_fiftieth_of_the_remainder() -> Statement:
    return Statement(sampling(), [Pr(noise_event(2 * level(2), remainder / 50)) >= 1 - delta])


@claim.check
def both_sides_of_the_noise() -> Computed:
    def event(sample: Sample) -> list[Sides]:
        rate = sample.level(6) / sample.n
        room = sample.gamma * sample.beta * rate**0.75 + 3 * sample.gamma * sample.beta**2 * rate
        return sample.noise_within(2 * sample.level(2), room)

    return computed_as_likely(event)


claim.search(with_sampling)
