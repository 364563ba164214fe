"""Equations (7) and (8): Bernstein's inequality at every pair, for the upper and the lower tail of the noise.

The paper's linear term is twice what the inequality needs. `eq-7-8-arithmetic` compares the two, so that other
constants can be tried.
"""

from proofs.prelude import *
from proofs.definitions.upper_bounds import level
from proofs.theory.perturbation import value_range


def constants() -> dict[str, Expr]:
    return {"cpv_prime": Rational(2), "bpv_prime": Rational(2, 3)}


def radius(cpv_prime: Expr, bpv_prime: Expr) -> Expr:
    return sqrt(cpv_prime * level(1) * v_star / n) + bpv_prime * gamma * beta * level(1) / n


def _equation(number: int, upper: bool) -> Claim:
    claim = Claim(
        f"eq-{number}",
        f"Bernstein's inequality, from {'above' if upper else 'below'}",
        constants,
        place=f"Section 4.1, proof of Lemma 4, ({number})",
        section="upper bound",
        tunable=[
            Tunable("cpv_prime", "a_4", earned_in="eq-7-8-arithmetic", threshold=2, best_proved=Setting("eq-7")),
            Tunable(
                "bpv_prime",
                "a_5",
                earned_in="eq-7-8-arithmetic",
                threshold=1 / 3,
                best_proved=Setting("eq-7", Rational(1, 3)),
            ),
        ]
        if upper
        else [],
        rests_on=["eq-7-8-arithmetic"],
        expected=("proved", "valid"),
        reading=r"Each of (7) and (8) is read alone. For both at once the printed argument gives $1 - 2\delta$.",
        example=small_instance,
        search_budget=15,
    )

    def event(bound: Expr) -> Expr:
        return xi <= bound if upper else xi >= -bound

    @claim.statement
    def statement(**constants: Expr) -> Statement:
        return Statement(sampling(), [Pr(event(radius(**constants))) >= 1 - delta])

    @claim.derivation
    def derivation(proof: Proof, **constants: Expr) -> Facts:
        r"""Bernstein's inequality fails at one pair with probability at most $\delta/N$. Take the union bound."""
        value, least = (-V_star, -beta) if upper else (V_star, 0)
        usual = bernstein_event(value, beta, level(1))
        where = {V: value, a: least, b: beta}
        often = proof.step(
            Pr(usual) >= 1 - delta,
            tail_at_all_pairs(proof, bernstein, usual, N / delta, where, proof.use(value_range)),
            why=rf"The values of $V^*$ lie in $[0, \beta]$ and do not depend on the sample. So by {bernstein},",
        )
        with proof.suppose(usual) as supposed:
            root = sqrt(2 * v_star * level(1) / n)
            scaled = proof.step(gamma * sqrt(2 * variance(P, value) * level(1) / n) <= root, by=by_squares)
            bound = proof.calc(
                xi if upper else -xi,
                at_most(root + gamma * beta * level(1) / (3 * n), gamma * supposed, scaled),
                at_most(
                    radius(**constants),
                    proof.use(arithmetic, at={s: v_star, L: level(1)}, **constants),
                    why=f"by {arithmetic}",
                ),
                why=r"On this event, multiplying by $\gamma$ gives",
            )
        return often, likely(proof, draws, event(radius(**constants)), bound, supposed)

    @claim.control
    def smaller_constants() -> dict[str, Expr]:
        return {"cpv_prime": Rational(1, 10), "bpv_prime": Rational(1, 10)}

    @claim.check
    def one_side_of_the_noise() -> Computed:
        def measured(sample: Sample) -> list[Sides]:
            rate = sample.level(1) / sample.n
            room = [mp.sqrt(2 * value * rate) + 2 * sample.gamma * sample.beta * rate / 3 for value in sample.v_star]
            return [Sides(sample.xi, "<=", room) if upper else Sides(sample.xi, ">=", [-value for value in room])]

        return computed_as_likely(measured)

    claim.search(with_sampling)
    return claim


arithmetic = Claim(
    "eq-7-8-arithmetic",
    "Bernstein's constants fit those of (7) and (8)",
    constants,
    place="Section 4.1, proof of Lemma 4",
    section="upper bound",
    expected=("proved", "valid"),
    reading=r"$L$ stands for $\log(N/\delta)$ and $s$ for $v^*$.",
    example=lambda: next(extreme_levels()),
)


@arithmetic.statement
def comparison(cpv_prime: Expr, bpv_prime: Expr) -> Statement:
    textbook = sqrt(2 * s * L / n) + gamma * beta * L / (3 * n)
    printed = sqrt(cpv_prime * L * s / n) + bpv_prime * gamma * beta * L / n
    return Statement([between(gamma, 0, 1), s >= 0, L > 0, is_counting(n)], [textbook <= printed])


@arithmetic.derivation
def term_by_term(proof: Proof, cpv_prime: Expr, bpv_prime: Expr) -> Facts:
    """Compare the two sides term by term."""
    return proof.say(
        "The factor under the root on the right is at least $2$, and that of the linear term is at least $1/3$.",
        proof.step(sqrt(2 * s * L / n) <= sqrt(cpv_prime * L * s / n)),
        proof.step(gamma * beta * L / (3 * n) <= bpv_prime * gamma * beta * L / n),
    )


@arithmetic.refutation
def either_term_dominates(**constants: Expr) -> Witness | None:
    return first_witness(arithmetic.stated(constants), extreme_levels())


@arithmetic.control
def just_below() -> dict[str, Expr]:
    return {"bpv_prime": Rational(33, 100)}


@arithmetic.check
def both_radii() -> Computed:
    discount, variance, odds, samples = PLAIN_LEVELS
    root, linear = mp.sqrt(2 * variance * odds / samples), real(discount / (1 - discount) * odds / samples)
    return computed_at_levels(Sides(root + linear / 3, "<=", root + 2 * linear / 3), Sides(variance, ">=", 0))


arithmetic.search(with_levels)

upper, lower = _equation(7, upper=True), _equation(8, upper=False)
