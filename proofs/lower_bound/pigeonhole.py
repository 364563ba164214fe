"""With fewer than (N/6) s samples in all, at least half of the N/3 loops get at most s."""

from typing import Any

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.instances.hard_class import HALF, Draw, on_class

counts = variable("t_z", on=PAIR, means="the number of draws from the pair $z$")

_EXAMPLE = (0, 0, 0, 6, 1, 0, 0, 0, 0)

claim = Claim(
    "pigeonhole",
    "Half of the loops are sampled seldom",
    place="Section 4.2, proof of Lemma 11",
    section="lower bound",
    expected=("proved", "valid"),
    reading=r"$s$ stands for $\xi(\varepsilon, \delta)$.",
    example=lambda: on_class(HALF, {counts: _EXAMPLE, s: 5}, chains=3),
)


def _seldom() -> Expr:
    return indicator(all_of(loop, counts <= s))


def _at_least(number: Expr) -> Statement:
    given = [Eq(3 * loop_count, N), counts >= 0, s > 0, total(counts) < N / 6 * s]
    return Statement(given, [total(_seldom()) >= number])


@claim.statement
def statement() -> Statement:
    return _at_least(N / 6)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """Each of the other loops takes more than $s$ draws, so there are few of them."""
    with proof.suppose(counts > s, here=True) as often:
        above = proof.step(counts >= s, often)
    each = proof.step(
        s * (indicator(loop) - _seldom()) <= counts,
        proof.discharge(often, above, here=True),
        by=by_indicators,
        why="At every pair,",
    )
    added = proof.calc(
        s * (N / 3 - total(_seldom())),
        at_most(total(counts), each.summed_over(z), s * proof.given(Eq(3 * loop_count, N)), why=f"by {each}"),
        less_than(N / 6 * s, proof.given(total(counts) < N / 6 * s), why="by hypothesis"),
        why="There are $N/3$ loops, so summing over the pairs gives",
    )
    return proof.say("Now divide by $s$.", 1 / s * added)


@claim.control
def every_loop() -> Statement:
    return _at_least(N / 3)


@claim.check
def one_allocation() -> Computed:
    return computed_at(
        on_class(HALF, {counts: _EXAMPLE, s: 5}, chains=3),
        Sides(9, "==", 9),
        Sides(_EXAMPLE, ">=", 0),
        Sides(5, ">", 0),
        Sides(sum(_EXAMPLE), "<", Fraction(9 * 5, 6)),
        Sides(_EXAMPLE, "<=", 5),
        Sides(sum(count <= 5 for count in _EXAMPLE[3:6]), ">=", Fraction(9, 6)),
    )


@claim.search
def allocations() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        loops = draw(some.counts(1, 6))
        at_loops = draw(some.functions(loops, Fraction(0), Fraction(9)))
        threshold = 2 * sum(at_loops) / loops + draw(some.small_fractions(2))
        unsampled = (Fraction(0),) * loops
        return on_class(HALF, {counts: (*unsampled, *at_loops, *unsampled), s: threshold}, loops)

    return drawn(build)
