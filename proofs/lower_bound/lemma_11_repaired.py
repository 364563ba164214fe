"""Lemma 11 holds with the paper's two probabilities, once each loop may have either of them."""

from dataclasses import replace
from typing import Any

from proofs.prelude import *
from proofs.arguments.hypercube import all_corners_bound
from proofs.arguments.misses import *
from proofs.arguments.places import centred_apart
from proofs.arguments.theorem_2_general import ALGORITHMS
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.instances.estimators import Estimator, on_two
from proofs.instances.hard_class import LEAST_GAMMA, paper_models, paper_range
from proofs.lower_bound import choice_of_p
from proofs.theory.divergence import J, any_error, even_scores, m

claim = Claim(
    "lemma-11-repaired",
    "Too few samples in all, when each loop has its own $p$",
    place="Section 4.2, Lemma 11, (17)",
    section="lower bound",
    kind="repair",
    replaces=["lemma-11", "conditional-independence"],
    expected=("proved", None),
    reading=r"Each loop stays with the paper's $p$ or $p + \alpha$, whatever the other loops do. The lemma is stated "
    r"forwards: an algorithm with fewer draws errs too often on some model. " + ALGORITHMS,
    example=lambda: _estimator(LEAST_GAMMA, Fraction(1, 32)).reliable(2).point(),
    search_budget=15,
)


def _threshold() -> Expr:
    return N / 6 * too_few(12 * delta / N)


def _small() -> Expr:
    return epsilon <= 3 * gamma * beta / 64


def _at_least(threshold: Expr) -> Statement:
    ranges = [gamma >= GAMMA_0, epsilon > 0, _small(), delta > 0, 2 * delta <= 1]
    return Statement([*hard_class(), *ranges, correct_on_cube(paper_p, paper_p + paper_alpha)], [T >= threshold])


@claim.statement
def statement() -> Statement:
    return _at_least(_threshold())


def _price() -> Expr:
    return 2700 * epsilon**2 / beta**3


@lemma("The paper's two probabilities are close, and their values distant")
def _paper_pair(proof: Proof) -> Facts:
    r"""The gap $\alpha$ takes at most half of the room above $p$, so the variance at $p + \alpha$ is at least half of
    that at $p$."""
    low, gap = paper_p, paper_alpha
    high = low + gap
    large = proof.assume(gamma >= GAMMA_0)
    proof.assume(gamma < 1, epsilon > 0)
    small = proof.assume(_small())
    proof.show(apart(low, high, 2 * epsilon, _price()))

    inside, exponent = proof.use(choice_of_p.claim)
    proof.note(inside, proof.step(1 - gamma * low > 0))
    proof.note(proof.step(gap > 0))
    centred = proof.step(2 * low >= 1, 1 / gamma * large, why=f"By {large},")
    narrow = proof.step(2 * gap <= 1 - low, (1 - gamma) ** 2 / gamma**2 * small, why=f"and by {small},")
    proof.note(narrow, proof.step(high < 1, narrow, inside))
    half = proof.step(low * (1 - low - 2 * gap) + 2 * gap * (1 - high) >= 0)
    cheap = proof.calc(
        gap**2,
        at_most(_price() / 2 * low * (1 - low), low * (1 - low) * exponent, why=f"by {choice_of_p.claim}"),
        at_most(_price() * high * (1 - high), _price() * half, why=f"by {narrow}"),
        why="So the coins are close:",
    )
    wide = proof.calc(
        2 * epsilon * (1 - gamma * low) * (1 - gamma * high),
        less_than(2 * epsilon * (1 - gamma * low) ** 2, proof.step(epsilon * (1 - gamma * low) * gamma * gap > 0)),
        equals(gamma**2 * gap, why="by definition"),
        less_than(gamma * gap, proof.step(gamma * (1 - gamma) * gap > 0)),
        why="The gap is wide enough for the values, as",
    )
    where = {p_0: low, p_1: high, value_gap: 2 * epsilon, J: _price()}
    return proof.say(f"Now apply {centred_apart}.", proof.use(centred_apart, centred, cheap, wide, at=where))


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""Use the bound from all corners of the cube, with scores that suit every $\delta$ up to $1/2$."""
    low, high = paper_p, paper_p + paper_alpha
    thirds = proof.given(Eq(3 * loop_count, N))
    proof.note(proof.use(at_least_one, thirds, at={marked: loop}))
    price = proof.let("price", "J", _price())
    separated = proof.step(apart(low, high, 2 * epsilon, price), proof.use(_paper_pair), why=f"By {_paper_pair},")
    ordered, enough = proof.use(any_error, at={m: loop_count})
    scores = dict(zip((a, b), even_scores(loop_count), strict=True))
    corners = proof.use(all_corners_bound, separated, ordered, at={p_0: low, p_1: high, J: price, **scores})
    needed = proof.calc(
        price * T / 2,
        at_least(loop_count / 2 * log(loop_count / (4 * delta)), corners, enough),
        equals(N / 6 * log(N / (12 * delta)), rewritten(proof, s, s / 6 * log(s / (12 * delta)), thirds)),
        at_least(N / 6 * log(N / (72 * delta)), N * proof.step(log(N / (72 * delta)) <= log(N / (12 * delta)))),
        why=f"So {all_corners_bound}, with the scores of {any_error}, gives",
    )
    return proof.say("Divide by $J/2$.", proof.step(proof.goal, 1 / price * needed, by=by_adding))


def _estimator(discount: Fraction, accuracy: Fraction, loops: int = 1) -> Estimator:
    return on_two(discount, accuracy, paper_models(discount, accuracy), loops)


@claim.control
def twenty_times_more() -> tuple[Statement, Witness]:
    return _at_least(20 * _threshold()), Witness(_estimator(LEAST_GAMMA, Fraction(1, 1000)).reliable(300).point())


@claim.check
def both_sides() -> Computed:
    discount, accuracy = Fraction(7, 9), Fraction(3, 71)
    estimator = replace(_estimator(discount, accuracy, loops=2), draws=7, risk=Fraction(1, 97))
    point, correctness = estimator.measured([0, 1])
    return computed_at(
        point,
        Sides(6, "==", 6),
        Sides(discount, ">=", Fraction(2, 5)),
        Sides(accuracy, "<=", 3 * discount / (64 * (1 - discount))),
        Sides(2 * estimator.risk, "<=", 1),
        *correctness,
        Sides(point.values[T], ">=", estimator.printed_bound(6, 8100, 72)),
    )


@claim.search
def correct_algorithms() -> Instances:
    def build(draw: Callable[..., Any], some: Any) -> Instance:
        discount, accuracy = paper_range(draw, some, Fraction(1, 2))
        return _estimator(discount, accuracy, draw(some.counts(1, 2))).reliable(draw(some.counts(2, 300))).point()

    return drawn(build)
