"""Comparing levels: the logarithms log(c N/delta), which let c events at each pair share the probability delta."""

import math

from proofs.prelude import *
from proofs.definitions.upper_bounds import level, split_level

_RATIO_SCALE = 10**6  # a ratio of levels is rounded up to six decimals


@lemma("A level splits", routine=True)
def level_parts(proof: Proof) -> Facts:
    r"""The logarithm of a product is a sum, and $N/\delta$ exceeds $1$."""
    proof.assume(a > 0, between(delta, 0, 1))
    proof.show(Eq(level(a), log(a) + log(N / delta)), log(N / delta) > 0)
    return log_product(proof, a, N / delta)


def level_above(proof: Proof, events: Expr, least: Expr, why: str = "") -> Fact:
    """level(events) >= least, for numbers with log(events) >= least."""
    facts = proof.use(level_parts, at={a: events}), proof.step(log(events) >= least)
    return proof.step(level(events) >= least, facts, why=why)


def level_ratio(proof: Proof, events: Expr, other: Expr) -> tuple[Expr, Fact]:
    """A rational ratio, near the least, with split_level(events) <= ratio split_level(other) for every L > 0.

    The comparison is printed unless the ratio is 1, where it says only that the logarithm increases.
    """
    if not 1 < float(other) < float(events):
        return Rational(1), proof.step(split_level(events) <= split_level(other))
    ratio = Rational(int(math.log(events, other) * _RATIO_SCALE) + 1, _RATIO_SCALE)
    return ratio, proof.step(split_level(events) <= ratio * split_level(other), why="As $L$ is positive,")
