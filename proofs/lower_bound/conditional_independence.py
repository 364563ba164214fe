"""The proof of Lemma 11 takes the errors at two pairs to be independent, given how often each was sampled."""

from itertools import product
from typing import Any

from proofs.prelude import *
from numeric.exact.algorithms import Run, Sequential
from proofs.definitions.hard_class import A, chains, chance_on, loop, p, values_of, visits
from proofs.instances.hard_class import HALF, LEAST_GAMMA, Draw, on_class
from qvi_engine.kernel.signature import REAL, fn
from qvi_engine.kernel.terms import Term, make
from qvi_engine.statements.notation import POINTS, operator

rule = variable("h", kind=fn(REAL, fn(REAL, REAL)))


@operator(r"#1(k_{#2}, T_{#2})")
def own_estimate(function: Term, pair: Term) -> Term:
    """An estimate from one loop's own draws: how many stayed, and how many there were."""
    run = POINTS[RUN]
    return function(make("transitions", run, pair, make("state", pair)), make("visits", run, pair))


def _two_loops(chance: Fraction, again: Sequence[bool]) -> Instance:
    """Draw once from each loop, and from the first again if `again` says so at the number of stays."""
    pairs = (2, 3)  # each is the one pair of the state with its number

    def choose(run: Run) -> list[tuple[Fraction, int | None]]:
        if len(run) == 2 and again[sum(step.state == step.pair for step in run)]:
            return [(Fraction(1), pairs[0])]
        return [(Fraction(1), pairs[len(run)] if len(run) < 2 else None)]

    def guess(stays: Fraction) -> Any:
        return lambda draws: LEAST_GAMMA / (1 - LEAST_GAMMA * chance * stays / draws)

    values = {A: Sequential(choose), rule: guess, i: pairs[0], i_prime: pairs[1], p: chance, s: 1, t: 1}
    return on_class(LEAST_GAMMA, values | {epsilon: Fraction(1, 32)}, chains=2)


claim = Claim(
    "conditional-independence",
    "Errors at two pairs are independent, given the numbers of draws",
    place="Section 4.2, proof of Lemma 11",
    section="lower bound",
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"As in the paper, each estimate is a function $h$ of its own loop's draws, and $T_z$ may be random.",
    finding="How often one pair is sampled can depend on the draws from another, so conditioning couples the errors.",
    example=lambda: _two_loops(HALF, (True, False, True)),
)


@claim.statement
def statement() -> Statement:
    counts = all_of(Eq(visits(i), s), Eq(visits(i_prime), t))
    first, second = (Abs(gamma * at(values_of(p), pair) - own_estimate(rule, pair)) > epsilon for pair in (i, i_prime))

    def given_counts(*events: Expr) -> Expr:
        return chance_on(p, all_of(*events, counts)) / chance_on(p, counts)

    return Statement(
        [
            *chains(),
            at(loop, i),
            at(loop, i_prime),
            negation(Eq(i, i_prime)),
            between(p, 0, 1),
            epsilon > 0,
            chance_on(p, counts) > 0,
        ],
        [Eq(given_counts(first, second), given_counts(first) * given_counts(second))],
    )


@claim.refutation
def again_if_they_agree() -> Witness:
    story = (
        "Draw once from each of two loops, and from the first again if the draws agree. Given one draw from each, "
        "each estimate errs with chance $1/2$, and never both."
    )
    return Witness(claim.example(), story)


@claim.check
def four_outcomes() -> None:
    stopped = [draws for draws in product((0, 1), repeat=2) if draws[0] != draws[1]]
    wrong = [Fraction(sum(draws[place] == 0 for draws in stopped), len(stopped)) for place in (0, 1)]
    require(wrong == [HALF, HALF] and (0, 0) not in stopped, "each errs half of the time, and never both")


@claim.search
def stopping_rules() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        return _two_loops(draw(some.open_unit(2)), [bool(draw(some.counts(0, 1))) for _ in range(3)])

    return drawn(build)
