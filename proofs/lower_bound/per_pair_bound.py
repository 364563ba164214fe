"""The bound for one pair that follows Lemma 8. It holds wherever M_1 exists, but not on all of the printed range."""

from typing import Any

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances.hard_class import HALF, LEAST_GAMMA, Draw, Test, halfway_test, on_class, paper_models, paper_range
from proofs.instances.trials import ACCURACY, DISCOUNT, DRAWS, HIGH, HORIZON, LOW, TRIAL, in_printed_ranges
from proofs.lower_bound import choice_of_p, epsilon_range, lemma_08


def _tested(discount: Fraction, accuracy: Fraction, count: int) -> Instance:
    low, high = paper_models(discount, accuracy)
    algorithm = halfway_test(low, min(high, Fraction(1)), count).algorithm(discount)
    return on_class(discount, algorithm | {epsilon: accuracy, t: count})


claim = Claim(
    "per-pair-bound",
    r"The chance of an error at one pair, for $\varepsilon$ up to 3",
    place="Section 4.2, after Lemma 8",
    section="lower bound",
    rests_on=["lemma-8", "choice-of-p", "epsilon-range"],
    expected=("refuted", "gap"),
    reading=r"The algorithm draws a fixed number $t$ of times from the loop. The paper says that $M_0$ or $M_1$ has "
    r"this property for every $\varepsilon \le 3$; $M_1$ counts where it exists.",
    finding=r"Only the range of $\varepsilon$ is at fault: the bound holds wherever $M_1$ exists. At $\gamma = 1/2$ "
    r"every value of the class is within $1/4$ of $3/4$, so that constant never errs by $1/2$.",
    example=lambda: _tested(DISCOUNT, ACCURACY, DRAWS),
)


def rare(c1: Expr, count: Expr = t) -> Expr:
    return exp(-c1 * count * epsilon**2 / (6 * beta**3)) / 6


def _printed(errs_on_second: Expr) -> Statement:
    fixed = Eq(chance_on(paper_p, all_of(Eq(visits(chain), t), Eq(all_draws, t))), 1)
    given = [*one_chain(), gamma >= GAMMA_0, epsilon > 0, epsilon <= 3, is_counting(t), fixed]
    return Statement(given, [any_of(errs(paper_p, rare(8100)), errs_on_second)])


@claim.statement
def statement() -> Statement:
    _, high = both_models()
    return _printed(all_of(high <= 1, errs(high, rare(8100))))


@claim.refutation
def constant_estimate() -> Witness:
    low, _ = paper_models(HALF, HALF)
    algorithm = Test(low, low, draws=1, most_low=1, least_high=2).algorithm(HALF)
    story = "Draw once, ignore the result, and answer $3/4$. That is the value in $M_0$, and there is no $M_1$."
    return Witness(on_class(HALF, algorithm | {epsilon: HALF, t: 1}), story)


@claim.reading_too(r"$M_1$ stays with probability $1$ where $p + \alpha$ would be larger")
def capped() -> tuple[Statement, Witness]:
    story = "The same answer is then within $1/4$ of the value $1$ in $M_1$."
    return _printed(errs(Min(1, paper_p + paper_alpha), rare(8100))), Witness(constant_estimate().instance, story)


def _errs_on_either() -> list[Sides]:
    return TRIAL.errs_on_either(mp.exp(-real(8100 * DRAWS * ACCURACY**2 / (6 * HORIZON**3))) / 6)


@claim.check
def one_test() -> Computed:
    fixed = Sides(DRAWS, ">=", 1), Sides(DRAWS, "==", DRAWS), Sides(TRIAL.stops_at_once(LOW), "==", 1)
    return TRIAL.computed(*in_printed_ranges(), *fixed, *_errs_on_either())


@claim.search
def printed_range() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        return _tested(draw(some.discounts(LEAST_GAMMA)), 3 * draw(some.open_unit(3)), draw(some.counts(1, 30)))

    return drawn(build)


repair = Claim(
    "per-pair-bound-repaired",
    r"The chance of an error at one pair, for $\varepsilon \le 3\gamma\beta/32$",
    lambda: {"c1": Integer(8100)},
    place="Section 4.2, after Lemma 8",
    section="lower bound",
    kind="repair",
    replaces=["per-pair-bound"],
    expected=("proved", None),
    reading=r"A random $T_z$ enters through its mean, and is not conditioned on.",
    example=lambda: _tested(DISCOUNT, ACCURACY, DRAWS),
)


def where_both_exist() -> list[Expr]:
    return [gamma >= GAMMA_0, epsilon > 0, epsilon <= 3 * gamma * beta / 32]


@repair.statement
def repaired(c1: Expr) -> Statement:
    budget = [t > 0, loop_draws(paper_p + paper_alpha) <= t]
    return Statement([*one_chain(), *where_both_exist(), *budget], [errs_on_either(rare(c1))])


def errs_more_often(proof: Proof, either: Fact, larger: Expr, smaller: Expr, *order: Facts) -> Fact:
    """`errs_on_either(smaller)`, from the same with a larger chance."""
    branches = []
    for staying in both_models():
        with proof.suppose(errs(staying, larger)) as often:
            branches.append(proof.step(errs(staying, smaller), often, order))
    return proof.cases(errs_on_either(smaller), *branches, because=either)


@repair.derivation
def repair_derivation(proof: Proof, c1: Expr) -> Facts:
    """This is Lemma 8, at the paper's choice of $p$."""
    in_lemma_8 = exp(-choice_of_p.exponent() * t) / 6
    exists = proof.step(
        paper_p + paper_alpha <= 1,
        proof.apply(proof.use(epsilon_range.repair)[0]),
        why=f"By {epsilon_range.repair}, the model $M_1$ exists:",
    )
    inside, exponent = proof.use(choice_of_p.claim, c1=c1)
    proof.note(inside)
    either = proof.step(
        errs_on_either(in_lemma_8),
        proof.use(lemma_08.claim, exists, at={p: paper_p}),
        why=f"So by {lemma_08.claim},",
    )
    powers = proof.step(exp(-c1 * t * epsilon**2 / (6 * beta**3)) <= exp(-choice_of_p.exponent() * t), t * exponent)
    smaller = proof.step(rare(c1) <= in_lemma_8, powers, why=f"and by {choice_of_p.claim},")
    return errs_more_often(proof, either, in_lemma_8, rare(c1), smaller)


repair.control(lambda: {"c1": Integer(100)})


def in_repaired_ranges() -> list[Sides]:
    return [Sides(DISCOUNT, ">=", Fraction(2, 5)), Sides(ACCURACY, "<=", 3 * DISCOUNT * HORIZON / 32)]


@repair.check
def one_adaptive_test() -> Computed:
    budget = Sides(DRAWS, ">", 0), Sides(TRIAL.mean_draws(HIGH), "<=", DRAWS)
    return TRIAL.computed(*in_repaired_ranges(), *budget, *_errs_on_either())


repair.search(lambda: drawn(lambda draw, some: _tested(*paper_range(draw, some), draw(some.counts(1, 60)))))
