"""The last step of Lemma 6's proof, which puts (12) into (11) and chooses t. No t gives the printed constant."""

import math
from typing import Any

from proofs.prelude import *
from proofs.theory.cutting import BEST_TIME, SQUARE_ABOVE, SQUARE_BELOW, every_cut, good_cut, some_cut
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.kernel.rules import generalise
from qvi_engine.statements.notation import to_term

PLACE = "Section 4.1, proof of Lemma 6, after (12)"
DISCOUNTS = (Fraction(3, 4), *(1 - Fraction(1, 10**digits) for digits in range(1, 15)))  # tried as witnesses
_SHORT_SQUARE = Rational(int(SQUARE_BELOW * 10**12), 10**12)  # rounded down, to be read


def a_discount() -> Instance:
    return Instance({gamma: DISCOUNTS[0]})


claim = Claim(
    "lemma-6-choice-of-t",
    r"Some $t$ turns (11) and (12) into (10)",
    lambda: {"kappa": 2 * log(2)},
    place=PLACE,
    section="upper bound",
    expected=("refuted", "gap"),
    reading=r"$t$ is any whole number from 1 on, and may depend on $\gamma$.",
    finding=r"The best $t$ gives $1.4629$ at $\gamma = 3/4$, and $1.56697\ldots$ as $\gamma \to 1$; "
    r"$2 \log 2$ is $1.3863$.",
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


def suffices(kappa: Expr) -> Expr:
    return all_of(is_counting(t), beta * sqrt(t) / (1 - gamma**t) <= kappa * beta ** Rational(3, 2))


@claim.statement
@repair.statement
def statement(kappa: Expr) -> Statement:
    return Statement([between(gamma, 0, 1)], [for_some(t, suffices(kappa))])


def _too_small(kappa: Expr) -> Expr:
    return -(kappa**2) * log(gamma) < _SHORT_SQUARE * (1 - gamma)


def _none_suffices(kappa: Expr) -> Statement:
    return Statement([between(gamma, 0, 1), _too_small(kappa)], [negation(for_some(t, suffices(kappa)))])


@lemma("below the limit, every t fails", lambda: _none_suffices(c))
def none_suffices(proof: Proof) -> Facts:
    with proof.suppose(suffices(c)) as some:
        proof.note(proof.use(power_below_one, at={c: gamma}))
        left, right = beta * sqrt(t) / (1 - gamma**t), c * beta ** Rational(3, 2)
        proof.note(proof.step(left + right >= 0, some, proof.step(left >= 0)))
        factor = (1 - gamma) ** 3 * (1 - gamma**t) ** 2
        squared = proof.step(t * (1 - gamma) <= c**2 * (1 - gamma**t) ** 2, factor * (left + right) * some[1])
        strict = t * proof.step(-(c**2) * log(gamma) < SQUARE_BELOW * (1 - gamma), proof.hypotheses[1])
        absurd = proof.step(any_of(), SQUARE_BELOW * squared, c**2 * proof.use(every_cut), strict)
    never = proof.step(negation(suffices(c)), proof.discharge(some, absurd), by=by_logic)
    return proof.step(proof.statement.then[0], generalise(to_term(t), never.theorem), by=by_logic)


@claim.refutation
def refutation(kappa: Expr) -> Witness | None:
    for discount in DISCOUNTS:
        instance = Instance({gamma: discount})
        if Evaluator(instance)(_too_small(kappa)):
            story = (
                r"For $0 \le y < 1$, $-\log(1 - y) \ge 1.5669^2 y^2$. With $y = 1 - \gamma^t$, every $t$ gives a "
                r"constant of at least $1.5669 \sqrt{(1 - \gamma)/\log(1/\gamma)}$."
            )
            proof = Proof(claim.id, _none_suffices(kappa))
            return Witness(instance, story, proof.conclude(proof.use(none_suffices, proof.hypotheses, at={c: kappa})))
    return None


@claim.derivation
@repair.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    large = proof.step(kappa**2 >= SQUARE_ABOVE, why=r"$\kappa$ is above the limit $1.56697\ldots$")
    why = r"such a $t$ exists: $1$ if $\gamma \le 7/12$, and else $\lfloor 1.2564 \beta \rfloor$"
    with proof.suppose(good_cut(t), why=why) as good:
        proof.note(proof.use(power_below_one, at={c: gamma}))
        factor = beta**3 / (1 - gamma**t) ** 2
        bound = suffices(kappa).args[1]
        enough = proof.step(bound, factor * good[1], beta**3 * large, by=by_squares, why="take the root")
        found = exhibit(proof, proof.statement.then[0], t, enough)
    return whichever(proof, t, good, found, proof.use(some_cut))


@repair.control
def just_below_the_limit() -> dict[str, Expr]:
    return {"kappa": Rational(15669, 10000)}


def _least_constant(discount: Any) -> Any:
    """Over every t that could give less than 2: the constant exceeds sqrt(t (1 - gamma))."""
    cuts = range(1, int(4 / (1 - discount)) + 2)
    return min(mp.sqrt(cut * (1 - discount)) / (1 - discount**cut) for cut in cuts)


@claim.check
def every_t_at_three_quarters() -> None:
    least = _least_constant(mp.mpf(3) / 4)
    require(least > 2 * mp.log(2) and mp.nstr(least, 5) == "1.4629", "the best t gives 1.4629, above 2 log 2")


@repair.check
def the_constant_rises_to_its_limit() -> None:
    time = mp.findroot(lambda w: mp.exp(w) - 1 - 2 * w, 1)
    limit = mp.sqrt(time) / (1 - mp.exp(-time))
    require(float(SQUARE_BELOW) < limit**2 < float(SQUARE_ABOVE), "the two decimals enclose the limit")
    require(all(_least_constant(mp.mpf(share) / 50) < limit for share in range(1, 50)), "the best t stays below it")


@claim.search
@repair.search
def discounts() -> Instances:
    """The constant falls and then rises with t, so the whole numbers around its turn are the ones to try."""

    def build(draw: Any, some: Any) -> Instance:
        discount = draw(some.discounts())
        turn = math.floor(float(BEST_TIME) / -math.log1p(discount - 1))
        return Instance({gamma: discount}, candidates=tuple(map(Fraction, range(max(turn - 1, 1), turn + 3))))

    return drawn(build)
