"""The lower bound for every discount factor, and its constants 512 and 226 for gamma >= 0.4."""

from dataclasses import replace
from typing import Any

from sympy import Ge

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.arguments.families import NARROW, READING, WIDE, Family, chances, e0, lower_chance, upper_chance, y
from proofs.arguments.hypercube import (
    HYPERCUBE,
    apart,
    errs_somewhere,
    hypercube_bound,
    p_0,
    p_1,
    price,
    values_apart,
    within_budget,
)
from proofs.definitions.hard_class import GAMMA_0, T, loop, padded_class, used
from proofs.definitions.lower_bounds import general_bound, general_constant, general_range, lower_bound
from proofs.instances.hard_class import LEAST_GAMMA, Draw, budget_below, each_loop, exact, halfway_test, some_size


def _placed(point: Instance, place: Fraction = Fraction(3, 4), width: Fraction = Fraction(1, 4)) -> Instance:
    return replace(point, values=point.values | {y: place, e0: width, used: 3 * sum(point.values[loop])})


general = Claim(
    "theorem-2-general",
    r"The lower bound, with $c_1$ as a function of $\gamma$",
    place="Section 3, Theorem 2",
    section="lower bound",
    main=True,
    kind="sharper",
    replaces=["theorem-2", "theorem-2-printed-class"],
    expected=("proved", None),
    reading=READING + r" With $N' = 3 \lfloor N/3 \rfloor$ and idle pairs for the rest, it covers every $N \ge 3$.",
    example=lambda: _placed(WIDE.example()),
    search_budget=15,
)


def _models() -> tuple[Expr, Expr]:
    return lower_chance(y, e0), upper_chance(y)


def _below(bound: Expr) -> Statement:
    given = [*padded_class(), *general_range(used, gamma, epsilon, delta, y, e0), within_budget(*_models()), bound > T]
    return Statement(given, [errs_somewhere(*_models())])


@general.statement
def statement() -> Statement:
    return _below(general_bound(used, gamma, epsilon, delta, y, e0))


def _rate() -> Expr:
    return general_constant(gamma, y, e0) * epsilon**2 * (1 - gamma) ** 3 / 3


@lemma(
    "the two probabilities give distant values, at a known price",
    lambda: Statement(
        general_range(N, gamma, epsilon, delta, y, e0)[:-2], [*apart(*_models()), Eq(price(*_models()), _rate())]
    ),
)
def _spacing(proof: Proof) -> Facts:
    (low, high), far = _models(), y - 2 * e0
    top, bottom = 1 - gamma + gamma * y, 1 - gamma + gamma * far
    proof.note(proof.step(gamma * y > 0), proof.step(gamma * far > 0))
    gap = 2 * epsilon * (1 - gamma) ** 2 / (gamma * top * bottom)
    spaced = proof.step(Eq(high - low, gap))
    room = proof.step(epsilon * (1 - gamma) < e0 * gamma, (1 - gamma) * proof.hypotheses[-1])
    below_one = proof.step(high < 1, proof.step((1 - y) * (1 - gamma) / top > 0))
    ordered = proof.step(low < high, spaced, proof.step(gap > 0))
    above = [proof.step(place * (1 - place) * gamma / scale >= 0) for place, scale in ((y, top), (far, bottom))]
    centred = proof.step(low + high >= 1, above, proof.hypotheses[4], (1 - gamma) / (gamma * top * bottom) * room)
    slack = epsilon * (1 - gamma) ** 2 / (top**2 * bottom) * room
    values = proof.use(values_apart, slack, ordered, below_one, at={p_0: low, p_1: high})
    cost = proof.use(_price, spaced, at={p_0: low, p_1: high, a: top, b: bottom})
    return ordered, below_one, centred, values, cost


@lemma(
    "the price of a draw",
    lambda: Statement(
        [
            between(gamma, 0, 1),
            between(y, 0, 1),
            a > 0,
            b > 0,
            Eq(p_1, y / a),
            Eq(1 - p_1, (1 - y) * (1 - gamma) / a),
            Eq(p_1 - p_0, 2 * epsilon * (1 - gamma) ** 2 / (gamma * a * b)),
        ],
        [Eq(price(p_0, p_1), 2 * epsilon**2 * (1 - gamma) ** 3 / (gamma**2 * y * (1 - y) * b**2))],
    ),
)
def _price(proof: Proof) -> Facts:
    def quotient(*parts: Expr) -> Expr:
        stay, leave, gap = parts
        return gap**2 / (2 * stay * leave)

    written, known, equal = [p_1, 1 - p_1, p_1 - p_0], [relation.rhs for relation in proof.statement.given[-3:]], []
    for place, equation in enumerate(proof.hypotheses[-3:]):
        equal.append(rewritten(proof, s, quotient(*known[:place], s, *written[place + 1 :]), equation))
    return equal


@general.derivation
def derivation(proof: Proof) -> Facts:
    low, high = _models()
    *separate, cost = proof.use(_spacing)
    proof.step(apart(low, high)[-1], separate[-1], why=r"a loop's value is strictly convex in its probability")
    proof.step(Eq(price(low, high), _rate()), cost, why="this bounds the divergence of one draw, either way")
    proof.note(proof.step(gamma * (y - 2 * e0) > 0))
    needed = used / 3 * log(used / (9 * delta))
    budget = proof.step(_rate() * T < needed, _rate() * proof.hypotheses[-1], by=by_adding)
    spent = proof.step(price(low, high) * T < needed, T * cost, budget, why="the budget")
    erring = proof.use(hypercube_bound, separate, spent, at={p_0: low, p_1: high})
    return proof.step(proof.statement.then[0], erring, why=HYPERCUBE)


@general.control
def thirty_times_more() -> tuple[Statement, Witness]:
    bound = general_bound(used, gamma, epsilon, delta, y, e0)
    return _below(30 * bound), Witness(_placed(WIDE.correct_algorithm().instance))


@general.check
def best_test_on_one_loop() -> None:
    discount, accuracy, chance, place, width = (Fraction(text) for text in ("9/10", "3/10", "1/50", "3/4", "1/25"))
    draws = budget_below(general_bound, 1, discount, accuracy, chance, place, width, most=2000)
    best = two_point_error(draws, *chances(discount, accuracy, place, width))
    require(100 < draws < 2000 and best > chance, "for N = 3 the best test within the budget errs too often")


@general.search
def tests_within_budget() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, place = draw(some.open_unit(3)), (1 + draw(some.open_unit(2))) / 2
        width = (place - Fraction(1, 2)) * (draw(some.closed_unit(2)) or 1)
        accuracy = width * discount / (1 - discount) * draw(some.open_unit(2))
        chains, chance = some_size(draw, some), draw(some.open_unit()) / 6
        draws = budget_below(general_bound, chains, discount, accuracy, chance, place, width) // chains
        test = halfway_test(*chances(discount, accuracy, place, width), draws)
        return _placed(each_loop(discount, accuracy, chance, test, chains), place, width)

    return drawn(build)


_c1, _c2 = variable("c1", "c_1"), variable("c2", "c_2")


@lemma(
    "larger constants give a smaller bound",
    lambda: Statement(
        [
            between(gamma, 0, 1),
            epsilon > 0,
            delta > 0,
            c > 0,
            c <= _c1,
            _c2 >= 9,
            is_natural(T),
            ceiling(lower_bound(N, gamma, epsilon, delta, _c1, _c2)) > T,
        ],
        [lower_bound(N, gamma, epsilon, delta, c, 9) > T],
    ),
)
def _relaxed(proof: Proof) -> Facts:
    bound, scale = lower_bound(N, gamma, epsilon, delta, _c1, _c2), N / ((1 - gamma) ** 3 * epsilon**2)
    whole, _, rounded = proof.axiom("ceiling", bound)
    unrounded = proof.step(bound > T, proof.apply(proof.axiom("integer_gap", T, ceiling(bound)), whole), rounded)
    logs = proof.step(log(N / (_c2 * delta)) <= log(N / (9 * delta)), N / (_c2 * delta) * proof.hypotheses[5])
    return (
        1 / c * proof.step(c * T < scale * log(N / (9 * delta)), _c1 * unrounded, T * proof.hypotheses[4], scale * logs)
    )


@lemma(
    "the constant for large discount factors",
    lambda: Statement(
        [
            gamma >= GAMMA_0,
            gamma < 1,
            y < 1,
            e0 > 0,
            e0 <= y - Rational(1, 2),
            s > 0,
            s <= y - 2 * e0,
            s <= GAMMA_0 * (1 - GAMMA_0 + GAMMA_0 * (y - 2 * e0)),
        ],
        [general_constant(gamma, y, e0) > 0, general_constant(gamma, y, e0) <= 6 / (y * (1 - y) * s**2)],
    ),
)
def _uniform(proof: Proof) -> Facts:
    concave = gamma * (1 - gamma + gamma * (y - 2 * e0))
    proof.note(proof.step(gamma * (y - 2 * e0) > 0))
    chord = proof.step((gamma - GAMMA_0) * (1 - gamma) * (1 - y + 2 * e0) >= 0)
    least = proof.step(
        s <= concave, chord, (gamma - GAMMA_0) * proof.hypotheses[-2], (1 - gamma) * proof.hypotheses[-1]
    )
    return (s + concave) / (y * (1 - y) * s**2 * concave**2) * least


def from_general_bound(proof: Proof, family: Family, c1: Expr, c2: Expr) -> Fact:
    """The derivation of `family.statement`."""
    where, far = {y: family.place, e0: family.width}, exact(family.place - 2 * family.width)
    least = min(far, LEAST_GAMMA * (1 - LEAST_GAMMA + LEAST_GAMMA * far))
    place, width = proof.let("y", "y", family.place), proof.let("e0", "e_0", family.width)
    constant = general_constant(gamma, place, width)
    positive, uniform = proof.use(_uniform, at={**where, s: least})
    small = proof.step(
        constant <= c1,
        uniform,
        by=by_adding,
        why=r"the root of its denominator is concave, so $\gamma = 0.4$ or $1$ is worst",
    )
    covered = proof.step(
        epsilon < width * gamma / (1 - gamma),
        beta * proof.hypotheses[4],
        proof.hypotheses[6],
        why=r"$\gamma\beta \ge 2/3$",
    )
    proof.note(proof.step(Ge(c2, 9), by=by_adding))
    too_few = proof.step(
        general_bound(N, gamma, epsilon, delta, place, width) > T,
        proof.use(_relaxed, positive, small, at={c: constant, _c1: c1, _c2: c2}),
        why=r"$T$ is whole, and $c_2 \ge 9$",
    )
    return proof.step(
        proof.statement.then[0], proof.use(general, covered, too_few, at={**where, used: N}), why="the general bound"
    )


def _with_constant(family: Family, c1: int, title: str, chance: Fraction) -> Claim:
    claim = Claim(
        f"theorem-2-{c1}",
        title,
        lambda: {"c1": Integer(c1), "c2": Integer(9)},
        place="Section 3, Theorem 2",
        section="lower bound",
        kind="sharper",
        replaces=["theorem-2"],
        expected=("proved", None),
        reading=READING,
        example=family.example,
        search_budget=15,
    )
    claim.statement(lambda c1, c2: family.statement(c1, c2))
    claim.derivation(lambda proof, c1, c2: from_general_bound(proof, family, c1, c2))
    claim.control(lambda: ({"c1": Integer(20)}, family.correct_algorithm(Fraction(1, 10))))
    claim.check(lambda: family.check_best_test(c1, 9, chance))
    claim.search(lambda: family.tests_within_budget(c1, 9))
    return claim


wide = _with_constant(WIDE, 512, r"The lower bound with $c_1 = 512$, for $\varepsilon < 1/6$", Fraction(1, 10**6))
narrow = _with_constant(NARROW, 226, r"The lower bound with $c_1 = 226$, for $\varepsilon < 1/150$", Fraction(1, 5))
