"""With fewer than (N/6) s samples in all, at least half of the N/3 loops get at most s."""

from itertools import product
from typing import Any

from proofs.prelude import *
from proofs.definitions.hard_class import loop
from proofs.instances.hard_class import HALF, Draw, on_class

counts = variable("t_z", on=PAIR)

claim = Claim(
    "pigeonhole",
    "Half of the loops are sampled seldom",
    place="Section 4.2, proof of Lemma 11",
    section="lower bound",
    expected=("proved", "valid"),
    reading=r"$s$ stands for $\xi(\varepsilon, \delta)$.",
    example=lambda: on_class(HALF, {counts: tuple(map(Fraction, (0, 0, 0, 5, 1, 0, 0, 1, 0))), s: 5}, chains=3),
)


def _seldom() -> Expr:
    return indicator(all_of(loop, counts <= s))


def _at_least(number: Expr) -> Statement:
    given = [Eq(3 * total(indicator(loop)), N), counts >= 0, s > 0, total(counts) < N / 6 * s]
    return Statement(given, [total(_seldom()) >= number])


@claim.statement
def statement() -> Statement:
    return _at_least(N / 6)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    with proof.suppose(counts > s, here=True) as often:
        above = proof.step(counts >= s, often)
    each = proof.step(
        s * (indicator(loop) - _seldom()) <= counts,
        proof.discharge(often, above, here=True),
        by=by_indicators,
        why="every other loop is sampled more than $s$ times",
    )
    added = proof.step(
        s * (N / 3 - total(_seldom())) < N / 6 * s,
        each.summed_over(z),
        s * proof.hypotheses[0],
        proof.hypotheses[3],
        why="summing",
    )
    return 1 / s * added


@claim.control
def every_loop() -> Statement:
    return _at_least(N / 3)


@claim.check
def every_allocation() -> None:
    for allocation in product(range(6), repeat=4):
        require(sum(allocation) >= 2 * 3 or sum(count <= 3 for count in allocation) >= 2, f"it holds for {allocation}")


@claim.search
def allocations() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        chains = draw(some.counts(1, 6))
        drawn_counts = draw(some.functions(chains, Fraction(0), Fraction(9)))
        threshold = 2 * sum(drawn_counts) / chains + draw(some.small_fractions(2))
        unsampled = (Fraction(0),) * chains
        return on_class(HALF, {counts: (*unsampled, *drawn_counts, *unsampled), s: threshold}, chains)

    return drawn(build)
