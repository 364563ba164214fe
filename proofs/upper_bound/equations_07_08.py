"""Equations (7) and (8): Bernstein's inequality at every pair."""

from proofs.prelude import *
from numeric.exact.variances import optimal_step_variance
from proofs.definitions.upper_bounds import level
from proofs.theory.perturbation import both_tails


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
        goal, value = event(radius(**constants)), -V_star if upper else V_star
        root = sqrt(2 * variance(P, value) * level(1) / n)
        scaled = proof.step(gamma * root <= sqrt(2 * v_star * level(1) / n), by=by_squares)
        compared = proof.use(arithmetic, at={s: v_star, L: level(1)}, **constants)
        with proof.suppose(bernstein_event(value, beta, level(1)), why="Bernstein's inequality") as usual:
            bound = proof.step(goal, gamma * usual, scaled, compared, why=r"times $\gamma$")
        tail = both_tails(proof, bernstein, bernstein_event, 1 * N / delta)[upper]
        return proof.step(
            proof.statement.then[0], likely(proof, draws, goal, bound, usual), tail, why="the union bound"
        )

    @claim.control
    def smaller_constants() -> dict[str, Expr]:
        return {"cpv_prime": Rational(1, 10), "bpv_prime": Rational(1, 10)}

    @claim.check
    def exact_failure_probability() -> None:
        rate = mp.log(20) / LEAKY_SAMPLES
        bound = mp.sqrt(2 * real(optimal_step_variance(LEAKY)[0]) * rate) + 2 * rate / 3
        require_rare(lambda model: leaky_noise(model) * (1 if upper else -1) > bound)

    claim.search(with_sampling)
    return claim


arithmetic = Claim(
    "eq-7-8-arithmetic",
    "Bernstein's constants fit those of (7) and (8)",
    constants,
    place="Section 4.1, proof of Lemma 4",
    section="upper bound",
    expected=("proved", "valid"),
    example=lambda: next(extreme_levels()),
)


@arithmetic.statement
def comparison(cpv_prime: Expr, bpv_prime: Expr) -> Statement:
    textbook = sqrt(2 * s * L / n) + gamma * beta * L / (3 * n)
    printed = sqrt(cpv_prime * L * s / n) + bpv_prime * gamma * beta * L / n
    return Statement([between(gamma, 0, 1), s >= 0, L > 0, is_counting(n)], [textbook <= printed])


@arithmetic.derivation
def term_by_term(proof: Proof, cpv_prime: Expr, bpv_prime: Expr) -> Facts:
    root = proof.step(sqrt(2 * s * L / n) <= sqrt(cpv_prime * L * s / n), why="the roots")
    return root, proof.step(gamma * beta * L / (3 * n) <= bpv_prime * gamma * beta * L / n, why="the linear terms")


@arithmetic.refutation
def either_term_dominates(**constants: Expr) -> Witness | None:
    return first_witness(arithmetic.stated(constants), extreme_levels())


@arithmetic.control
def just_below() -> dict[str, Expr]:
    return {"bpv_prime": Rational(33, 100)}


@arithmetic.check
def solved_from_the_exponential_form() -> None:
    deviation = mp.findroot(lambda u: 50 * u**2 / (2 * (mp.mpf(1) / 4 + u / 3)) - 3, 1)
    require(deviation <= mp.sqrt(2 * 3 / 4 / 50) + 2 * 3 / (3 * 50), "the printed radius covers the classical one")


arithmetic.search(with_levels)

upper, lower = _equation(7, upper=True), _equation(8, upper=False)
