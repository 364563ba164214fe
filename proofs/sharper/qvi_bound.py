"""The error of QVI itself, for any number of samples and iterations."""

import math
from dataclasses import replace

from proofs.prelude import *
from numeric.exact.mdp import subtract, sup_norm
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from proofs.arguments import error_bound, error_limit
from proofs.definitions.upper_bounds import iteration_error, limit_error, sharp_error
from proofs.upper_bound.budget import _close, _given, errors_add

claim = Claim(
    "sharp-qvi",
    "The error of QVI, for every $n$ and $k$",
    place="Section 3, Theorem 1",
    section="upper bound",
    kind="sharper",
    replaces=["theorem-1"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)

limit = replace(claim, id="limit-qvi", title=r"The error of QVI, with the factor $\pi/8$")


def _register(qvi_claim: Claim, error: Claim, bound: Callable[[], Expr], factor: float) -> None:
    """`error` bounds the sampling error by `bound()`, which is the root of `factor` gamma beta^3 L/n."""

    @qvi_claim.statement
    def statement() -> Statement:
        return Statement(_given(), [_close(bound() + iteration_error(k))])

    @qvi_claim.derivation
    def derivation(proof: Proof) -> Facts:
        both = proof.use(errors_add, proof.use(error), at={b: bound(), c: bound() + iteration_error(k)})
        return proof.step(proof.statement.then[0], both, why="the one-term bound, Lemma 1 and the triangle inequality")

    @qvi_claim.control
    def one_iteration_early() -> Statement:
        return Statement(_given(), [_close(bound() + iteration_error(k + 1))])

    @qvi_claim.check
    def exact_failure_probability() -> None:
        radius = mp.sqrt(factor * 4 * mp.log(40) / LEAKY_SAMPLES) + mp.mpf(2) / 2**6
        require_rare(lambda model: real(sup_norm(subtract(optimal_q(LEAKY), qvi(model, 6)))) > radius)

    qvi_claim.search(lambda: with_sampling().map(_from_zero))


def _from_zero(instance: Instance) -> Instance:
    pairs = instance.mdp.pairs if instance.mdp else 1
    return replace(instance, values={**instance.values, Q_0: (Fraction(0),) * pairs, k: 8})


_register(claim, error_bound.claim, sharp_error, 1 / 2)
_register(limit, error_limit.claim, limit_error, math.pi / 8)
