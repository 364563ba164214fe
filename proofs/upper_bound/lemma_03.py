"""Lemma 3, equations (3) and (4). It is false, and the paper omits its proof.

The counterexample is the fork of lemma_03_fork.py, with q = 1/(5 beta) and n = beta^5. The empirical variance is then
often too small by 0.012, at every horizon from 100 on (lemma_03_shortfall.py), while b_v tends to 0 whatever its
constants. So the witness is the first horizon 10^2, 10^3, ... at which b_v is below 0.012.
"""

from math import isqrt
from typing import Any

from proofs.prelude import *
from numeric.exact.generative import from_counts
from proofs.definitions.upper_bounds import lemma_3_constants, lemma_3_remainder, level
from proofs.upper_bound import lemma_03_fork as fork
from proofs.upper_bound.lemma_03_shortfall import GAP, defeats, often_too_small

claim = Claim(
    "lemma-3",
    "The true variance is close to the empirical one",
    lemma_3_constants,
    place="Section 4.1, Lemma 3, (3) and (4)",
    section="upper bound",
    main=True,
    tunable=[
        Tunable("bv_root", "a_1", earned_in="lemma-3", threshold=None),
        Tunable("bv_linear", "a_2", earned_in="lemma-3", threshold=None),
        Tunable("bv_log", "a_3", earned_in="lemma-3", threshold=None),
    ],
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"The paper's (3) is the inequality with $\widehat{\sigma}^{\pi^*}$, and its (4) is that with "
    r"$\widehat{\sigma}^*$. They are taken to hold jointly, and the root in $b_v$ to cover its first term. The symbol "
    r"$\widehat{\sigma}^*$ is undefined in the paper. The counterexample has one action in each state, so every choice "
    r"of policy in $\widehat{\sigma}^*$ gives the same number.",
    finding=r"The empirical variance can fluctuate by the order $\beta^{5/2}/\sqrt{n}$, while $b_v$ has the order "
    r"$\beta^2/\sqrt{n}$ for large $n$, so no constants make the lemma true. Lemma 4, its only use, is true "
    "without it.",
    example=small_instance,
)

_FAILURE = Fraction(1, 10)  # delta
_HORIZON_DIGITS = range(2, 70)
_STORY = (
    r"The MDP has $N = 3$ pairs: a fork $z_0$ between a paying state, which leaks at the rate $q$, and an absorbing "
    r"one. Other constants in $b_v$ would not help, for with $q = 1/(5\beta)$ and $n = \beta^5$ it tends to $0$ as "
    r"$\beta$ grows, like $\beta^{-1/2}$."
)
_PRINTED_REMAINDER = (
    r" At the point below, $\beta^4/n = 10^{-6}$ and $\log(3N/\delta) = \log(90) < 5$, so the two terms of $b_v$ are "
    r"below $0.0095$ and $0.00002$. If the root is read to cover both terms, it is below "
    r"$\sqrt{22 \cdot 5 \cdot 10^{-6}}$, and so below $0.0105$."
)


def _named(remainder: Expr, means: str = "the remainder of Lemma 3") -> Expr:
    return define("b_v", "b_v", lambda: remainder, means=means)


def _close(b_v: Expr, empirical: Sequence[Expr]) -> Expr:
    """(3) and (4), or one of them."""
    events = [v_star <= one + b_v for one in empirical]
    return all_of(*events) if len(events) > 1 else events[0]


def _stated(b_v: Expr, empirical: Sequence[Expr]) -> Statement:
    return Statement(sampling(), [Pr(_close(b_v, empirical)) >= 1 - delta])


_BOTH = sigma_hat_pi, sigma_hat_star


@claim.statement
def statement(**constants: Expr) -> Statement:
    return _stated(_named(lemma_3_remainder(**constants)), _BOTH)


def _disproof(b_v: Expr, empirical: Sequence[Expr]) -> Lemma:
    close, first = _close(b_v, empirical), _close(b_v, empirical[:1])

    @lemma("Lemma 3 fails at a fork")
    def lemma_3_fails(proof: Proof) -> Facts:
        """The sample overstates $q$ too often."""
        proof.assume(*sampling(), *defeats(b_v), delta < Rational(1, 8))
        proof.show(negation(Pr(close) >= 1 - delta))

        moves = []
        if len(empirical) > 1:
            with proof.suppose(close) as both:
                one = proof.step(first, both)
            moves.append(at_most(Pr(first), likely(proof, draws, first, one, both)))
        rare = proof.use(often_too_small, at={b: b_v})
        moves += [at_most(Rational(7, 8), rare, why=f"by {often_too_small}"), less_than(1 - delta)]
        too_rare = proof.calc(Pr(close), *moves, why="Under these conditions,")
        return proof.say("So the event is less likely than the lemma says.", too_rare)

    return lemma_3_fails


def _model(horizon: int, leak: Fraction) -> MDP:
    return MDP.of([0, 1, 2], [[0, "1/2", "1/2"], [0, 1 - leak, leak], [0, 0, 1]], [0, 1, 0], 1 - Fraction(1, horizon))


def _instance(horizon: int) -> Instance:
    leak = Fraction(1, 5 * horizon)
    points = {fork.z_0: 0, fork.z_1: 1, fork.z_2: 2, fork.x_1: 1, fork.x_2: 2}
    return Instance({n: horizon**5, delta: _FAILURE, fork.q: leak, **points}, _model(horizon, leak))


def _witness(b_v: Expr, empirical: Sequence[Expr], story: str = _STORY + _PRINTED_REMAINDER) -> Witness | None:
    for digits in _HORIZON_DIGITS:
        instance = _instance(10**digits)
        if holds_at(instance, b_v < GAP):
            return Witness(instance, story, _disproof(b_v, empirical).derived())
    return None


@claim.refutation
def refutation(**constants: Expr) -> Witness | None:
    story = _STORY + _PRINTED_REMAINDER if constants == lemma_3_constants() else _STORY
    return _witness(_named(lemma_3_remainder(**constants)), _BOTH, story)


def _refuted(b_v: Expr, empirical: Sequence[Expr]) -> tuple[Statement, Witness | None]:
    return _stated(b_v, empirical), _witness(b_v, empirical)


@claim.reading_too("the root covers both terms")
def root_over_both() -> tuple[Statement, Witness | None]:
    remainder = sqrt(18 * gamma**4 * beta**4 * level(3) / n + 4 * gamma**2 * beta**4 * level(3) / n)
    return _refuted(_named(remainder, "the remainder of Lemma 3 with one root over both terms"), _BOTH)


@claim.reading_too("(3) stands alone")
def three_alone() -> tuple[Statement, Witness | None]:
    return _refuted(_named(lemma_3_remainder(**lemma_3_constants())), [sigma_hat_pi])


@claim.reading_too("(4) stands alone")
def four_alone() -> tuple[Statement, Witness | None]:
    return _refuted(_named(lemma_3_remainder(**lemma_3_constants())), [sigma_hat_star])


def _measured(sample: Sample) -> list[Sides]:
    rate = sample.beta**4 * sample.level(3) / sample.n
    b_v = mp.sqrt(18 * sample.gamma**4 * rate) + 4 * sample.gamma**2 * rate
    empirical = sample.sigma_hat_pi, sample.sigma_hat_star
    return [Sides(sample.v_star, "<=", [variance + b_v for variance in one]) for one in empirical]


@claim.check
def on_samples_of_the_fork() -> Computed:
    """The event holds on a sample with the true frequencies, and fails once the leak is overstated by h."""
    horizon = 10**6
    leak, samples = Fraction(1, 5 * horizon), horizon**5
    true, usual = _model(horizon, leak), int(samples * leak)
    for exits, expected in ((usual, True), (usual + isqrt(usual) // 10, False)):
        empirical = from_counts(true, [[0, 1, 1], [0, samples - exits, exits], [0, 0, 1]])
        holds = all_hold(_measured(Sample(true, empirical, samples)))
        require(holds == expected, f"the event is {expected} after {exits} exits")
    return computed_on_sample(_measured)


@claim.search
def forks() -> Instances:
    """Small MDPs seldom show the failure, which needs a long horizon, a slow leak and very many draws."""

    def build(draw: Any, some: Any) -> Instance:
        horizon = 10 ** draw(some.counts(1, 12))
        model = _model(horizon, Fraction(1, draw(some.counts(1, 50)) * horizon))
        return Instance({n: horizon ** draw(some.counts(1, 7)), delta: Fraction(1, draw(some.counts(2, 20)))}, model)

    return drawn(build)
