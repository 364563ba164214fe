"""The last step of Lemma 6's printed proof. Lemma 6 is true, but this step does not reach its constant.

Putting (12) into (11) bounds the left side of (10) by beta sqrt(t)/(1 - gamma^t), for any t. The paper says that the
best t makes this 2 log(2) beta^(3/2). The best constant that it gives for every gamma is 1.56697..., where 2 log 2 is
1.386. Both halves of that are in theory/cutting.py.
"""

import math
from typing import Any

from proofs.prelude import *
from proofs.theory import cutting

PLACE = "Section 4.1, proof of Lemma 6, after (12)"
DISCOUNTS = (Fraction(3, 4), *(1 - Fraction(1, 10**digits) for digits in range(1, 15)))  # tried as witnesses

# Values of rho for `every_cut`, each with its curvature rounded down: one to check by hand, and the best.
_PARABOLAS = (Rational(1, 3), Rational(9, 4)), (cutting.BEST_REST, Rational("2.455407482283"))


def a_discount() -> Instance:
    return Instance({gamma: DISCOUNTS[0]})


claim = Claim(
    "lemma-6-choice-of-t",
    "One step of the proof of Lemma 6: that some $t$ gives the printed constant",
    lambda: {"kappa": 2 * log(2)},
    place=PLACE,
    section="upper bound",
    expected=("refuted", "gap"),
    reading=r"The left side is the bound that (11) and (12) give. In it $t$ is any whole number from 1 on, and may "
    r"depend on $\gamma$.",
    finding=r"Lemma 6 itself is true; only this step to its constant fails. The best $t$ gives $1.4629$ at "
    r"$\gamma = 3/4$, and $1.56697\ldots$ as $\gamma \to 1$, while $2 \log 2$ is $1.3863$.",
    example=a_discount,
)

repair = Claim(
    "lemma-6-choice-of-t-repaired",
    r"Some $t$ turns (11) and (12) into (10) with the constant $1.567$",
    lambda: {"kappa": Rational(1567, 1000)},
    place=PLACE,
    section="upper bound",
    kind="repair",
    replaces=[claim.id],
    expected=("proved", None),
    example=a_discount,
)


def _bound() -> Expr:
    return beta * sqrt(t) / (1 - gamma**t)


def _suffices(kappa: Expr) -> Expr:
    return all_of(is_counting(t), _bound() <= kappa * beta ** Rational(3, 2))


@claim.statement
@repair.statement
def statement(kappa: Expr) -> Statement:
    return Statement([between(gamma, 0, 1)], [for_some(t, _suffices(kappa))])


def _too_small(kappa: Expr, curvature: Expr) -> Expr:
    return kappa**2 * log(1 / gamma) < curvature * (1 - gamma)


def _disproof(kappa: Expr, rho: Expr, curvature: Expr) -> Lemma:
    @lemma("No $t$ gives the constant")
    def no_cut_suffices(proof: Proof) -> Facts:
        r"""Whatever $t$ is, the square of $1 - \gamma^t$ is at most a fixed multiple of $t$."""
        proof.assume(between(gamma, 0, 1))
        too_small = proof.assume(_too_small(kappa, curvature))
        proof.show(negation(for_some(t, _suffices(kappa))))

        inverse, needed = Rational(1 / Fraction(rho)), Rational((1 - Fraction(rho)) / (2 * Fraction(rho)))
        touches = proof.step(
            needed <= log(inverse), why=rf"The hypothesis of {cutting.every_cut} holds for $\rho = {rho}$, as"
        )
        with proof.suppose(_suffices(kappa), why="Suppose that some $t$ has") as some:
            proof.note(proof.use(power_below_one, at={c: gamma}))
            target, rest = kappa * beta ** Rational(3, 2), (1 - gamma**t) ** 2
            proof.note(proof.step(_bound() + target >= 0, some, proof.step(_bound() >= 0)))
            squared = proof.step(
                t * (1 - gamma) <= kappa**2 * rest,
                (1 - gamma) ** 3 * rest * (_bound() + target) * some[1],
                why="Squaring this and clearing the denominators gives",
            )
            parabola = proof.step(
                curvature * rest <= t * log(1 / gamma),
                proof.use(cutting.every_cut, touches, at={cutting.rho: rho}),
                why=f"By {cutting.every_cut},",
            )
            together = proof.step(
                curvature * (1 - gamma) <= kappa**2 * log(1 / gamma),
                curvature / t * squared,
                kappa**2 / t * parabola,
                why=f"Put {parabola} into {squared}, and divide by $t$:",
            )
            clash = proof.absurd(proof.say(f"This contradicts {too_small}.", together, too_small), by=by_adding)
        never = proof.step(negation(_suffices(kappa)), proof.discharge(some, clash), by=by_logic)
        return proof.step(proof.goal, never.for_every(t), by=by_logic)

    return no_cut_suffices


@claim.refutation
def refutation(kappa: Expr) -> Witness | None:
    for discount in DISCOUNTS:
        instance = Instance({gamma: discount})
        for rho, curvature in _PARABOLAS:
            if holds_at(instance, _too_small(kappa, curvature)):
                return Witness(instance, _story(discount), _disproof(kappa, rho, curvature).derived())
    return None


def _story(discount: Fraction) -> str:
    if discount != Fraction(3, 4):
        return ""
    return (
        r"The right side is then $8$ times the constant, so $11.09$ for $2 \log 2$. For $t = 1, \dots, 6$ "
        r"the left side is $16$, $12.93$, $11.98$, $11.70$, $11.73$ and $11.92$, and it grows from there."
    )


@claim.derivation
@repair.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    r"""Cut the series near the time $1.26\beta$, which is the best as $\gamma$ tends to $1$."""
    large = proof.step(cutting.limit <= kappa**2, why="The constant is large enough:")
    with proof.suppose(cutting.good_cut(t), why=f"By {cutting.some_cut}, we can choose $t$ so that") as good:
        proof.note(proof.use(power_below_one, at={c: gamma}))
        enough = proof.step(
            _bound() <= kappa * beta ** Rational(3, 2),
            beta**3 / (1 - gamma**t) ** 2 * good[1],
            beta**3 * large,
            by=by_squares,
            why=r"Multiply by $\beta^3/(1 - \gamma^t)^2$, and take roots:",
        )
        found = exhibit(proof, proof.goal, t, enough)
    return whichever(proof, t, good, found, proof.use(cutting.some_cut))


@repair.control
def just_below_the_limit() -> dict[str, Expr]:
    return {"kappa": Rational(15669, 10000)}


def _least_constant(discount: Any) -> Any:
    """Over every t that could give less than 2: the constant exceeds sqrt(t (1 - gamma))."""
    cuts = range(1, int(4 / (1 - discount)) + 2)
    return min(mp.sqrt(cut * (1 - discount)) / (1 - discount**cut) for cut in cuts)


def _at_five_terms(kappa: Any) -> Computed:
    discount = Fraction(7, 10)
    horizon = real(1 / (1 - discount))
    bound = Sides(horizon * mp.sqrt(5) / (1 - real(discount) ** 5), "<=", kappa * horizon**1.5)
    return computed_at(Instance({gamma: discount, t: 5}), Sides(5, ">=", 1), bound)


@claim.check
def every_t_at_three_quarters() -> Computed:
    discount = mp.mpf(3) / 4
    least = _least_constant(discount)
    require(least > 2 * mp.log(2) and mp.nstr(least, 5) == "1.4629", "the best t gives 1.4629, above 2 log 2")
    for cut in range(2, 7):
        bound = 4 * mp.sqrt(cut) / (1 - discount**cut)
        require(f"${float(bound):.2f}$" in _story(DISCOUNTS[0]), f"the story has the bound at t = {cut}")
    return _at_five_terms(2 * mp.log(2))


@repair.check
def the_constant_rises_to_its_limit() -> Computed:
    time = mp.findroot(lambda w: mp.exp(w) - 1 - 2 * w, 1)
    limit = mp.sqrt(time) / (1 - mp.exp(-time))
    _, below = _PARABOLAS[-1]
    require(float(below) < limit**2 < float(cutting.LIMIT_ABOVE), "the two decimals enclose the limit")
    require(all(_least_constant(mp.mpf(share) / 50) < limit for share in range(1, 50)), "the best t stays below it")
    return _at_five_terms(mp.mpf("1.567"))


@claim.search
@repair.search
def discounts() -> Instances:
    """The constant falls and then rises with t, so the whole numbers around its turn are the ones to try."""

    def build(draw: Any, some: Any) -> Instance:
        discount = draw(some.discounts())
        turn = math.floor(float(cutting.BEST_TIME) / -math.log1p(discount - 1))
        return Instance({gamma: discount}, candidates=tuple(map(Fraction, range(max(turn - 1, 1), turn + 3))))

    return drawn(build)
