"""Lemma 5: the variance of the return satisfies a Bellman equation."""

from sympy import Eq

from numeric.exact import variances
from proofs.definitions.symbols import P, Q_pi, gamma, mdp, pi, r, return_variance, sigma
from proofs.instances.mdps import SMALL, SMALL_POLICY, small_instance, with_policy
from proofs.theory.dynamic import moments
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.refutation import require
from qvi_engine.statements.operators import ahead, is_policy
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.proof import Proof

claim = Claim(
    "lemma-5",
    "The return's variance satisfies a Bellman equation",
    place="Section 4.1, Lemma 5",
    expected=("proved", "valid"),
    example=small_instance,
)


@claim.statement
def statement() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [Eq(return_variance, sigma + gamma**2 * ahead(P, pi, return_variance))])


@claim.derivation
def derivation(proof: Proof) -> object:
    first, second = moments(proof, P, pi, gamma, r)
    following = r + gamma * ahead(P, pi, Q_pi)
    squared = proof.step(Eq(Q_pi**2, following**2), (Q_pi + following) * first, why="the first step of the mean")
    return proof.step(proof.statement.then[0], second, squared, why="the first step of the second moment")


@claim.control
def discounted_once() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [Eq(return_variance, sigma + gamma * ahead(P, pi, return_variance))])


@claim.check
def exact_example() -> None:
    whole = variances.return_variance(SMALL, SMALL_POLICY)
    parts = zip(variances.step_variance(SMALL, SMALL_POLICY), SMALL.step(SMALL_POLICY, whole), strict=True)
    require(whole == tuple(now + SMALL.gamma**2 * later for now, later in parts), "the two sides are equal")


claim.search(with_policy)
