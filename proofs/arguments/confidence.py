"""From tail bounds on one row to events of high probability, and the logarithms that count them."""

import math

from proofs.prelude import *
from proofs.definitions.upper_bounds import level, split_level


def surely(proof: Proof, tail: Lemma, event: Expr, odds: Expr, values: dict[Name, Expr], *facts: Facts) -> Fact:
    """The event holds at every pair with probability at least 1 - N/odds, by a tail bound at the level log(odds)."""
    one_row = proof.use(tail, facts, at={**values, L: log(odds)})
    return at_every_pair(proof, draws, event, 1 / odds, one_row, proof.use(exp_minus_log, at={a: odds}))


@lemma(
    "a level splits", lambda: Statement([a > 0, between(delta, 0, 1)], [Eq(level(a), log(a) + level(1)), level(1) > 0])
)
def level_parts(proof: Proof) -> Facts:
    return log_product(proof, a, N / delta)


def level_above(proof: Proof, events: Expr, least: Expr) -> Fact:
    """level(events) >= least, for numbers with log(events) >= least."""
    return proof.step(level(events) >= least, proof.use(level_parts, at={a: events}), proof.step(log(events) >= least))


def level_ratio(proof: Proof, events: Expr, other: Expr) -> tuple[Expr, Fact]:
    """A rational ratio, near the least, with split_level(events) <= ratio split_level(other) for every L > 0."""
    ratio = Rational(1)
    if 1 < float(other) < float(events):
        ratio = Rational(int(math.log(events, other) * 10**6) + 1, 10**6)
    return ratio, proof.step(split_level(events) <= ratio * split_level(other), why="comparing the logarithms")
