"""The proof of Lemma 11 takes the errors at two pairs to be independent, given how often each was sampled."""

from typing import Any

from proofs.prelude import *
from numeric.exact.algorithms import Round, Run, Sequential
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances.hard_class import HALF, Draw, on_class, paper_models, paper_range
from proofs.instances.trials import ACCURACY, BIAS, DISCOUNT, HIGH, LOW, in_printed_ranges, start_value

_FIRST, _SECOND = 2, 3  # the two loops when N = 6; each is the one pair of the state with its number


def _two_loops(discount: Fraction, accuracy: Fraction, again: Sequence[int], values: dict[Name, Any]) -> Instance:
    """Draw once from each loop, and from the first again if the number of stays is among `again`.

    A loop's estimate moves from the value in M_0 to that in M_1 with the share of its draws that stay.
    """

    def choose(run: Run) -> list[tuple[Fraction, int | None]]:
        plan = [_FIRST, _SECOND]
        if len(run) == 2 and sum(step.state == step.pair for step in run) in again:
            plan.append(_FIRST)
        return [(Fraction(1), plan[len(run)] if len(run) < len(plan) else None)]

    low, high = (discount / (1 - discount * staying) for staying in paper_models(discount, accuracy))
    algorithm = {A: Sequential(choose), rule: lambda stays: lambda count: low + (high - low) * stays / count}
    where = {chain: _FIRST, other_chain: _SECOND, first_count: 1, second_count: 1, epsilon: accuracy}
    return on_class(discount, algorithm | where | values, chains=2)


def _again_if_they_agree() -> Instance:
    return _two_loops(HALF, Fraction(3, 80), (0, 2), {})


claim = Claim(
    "conditional-independence",
    "Errors at two pairs are independent, given the numbers of draws",
    place="Section 4.2, proof of Lemma 11",
    section="lower bound",
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"As in the paper, each estimate is a function of its own loop's draws, and $T_z$ may be random. The "
    r"algorithm may choose where to draw from all that it has seen, as the footnote to Definition 1 allows. Nothing is "
    r"said here of algorithms in which each $T_z$ too depends on its own loop's draws alone. Independence is asked "
    r"for on one of the two models only.",
    finding="How often one pair is sampled can depend on the draws from another, so conditioning couples the errors.",
    example=_again_if_they_agree,
)


@claim.statement
def statement() -> Statement:
    two_loops = [is_loop(chain), is_loop(other_chain), Ne(chain, other_chain)]
    possible = [chance_on(staying, counts_are) > 0 for staying in both_models()]
    return Statement(
        [*hard_class(), *printed_ranges(), *two_loops, *possible], [any_of(*map(errors_independent, both_models()))]
    )


@claim.refutation
def again_if_they_agree() -> Witness:
    story = (
        "There are two loops. Draw once from each, and from the first again if both stayed or both left. "
        "The rule is $h(k, T) = 3/4 + k/(12T)$: after one draw, the value in $M_1$ if it stayed and that in $M_0$ if "
        "not. Given one draw from each loop, exactly one stayed. So on either model each estimate errs with chance "
        "$1/2$, and never both."
    )
    return Witness(_again_if_they_agree(), story)


@claim.check
def again_if_they_differ() -> Computed:
    """Events are evaluated at a run in which the first draw stayed and the second left."""
    run = Round(_FIRST, 1, 0, _FIRST), Round(_SECOND, 1, 0, _SECOND + 2)
    found = [Sides(6, "==", 6), Sides(1, "==", 1), *in_printed_ranges()]
    for staying in (LOW, HIGH):
        stops = staying**2 + (1 - staying) ** 2
        misleading = staying if staying == LOW else 1 - staying
        both_err = misleading**2 / stops  # the draws agree, so one estimate errs just when both do
        found += [Sides(stops, ">", 0), Sides(both_err, "==", both_err**2)]
        found += [
            Sides(abs(start_value(staying) - start_value(answer) - BIAS), ">", ACCURACY) for answer in (LOW, HIGH)
        ]
    biased = {rule: lambda stays: lambda _: start_value(HIGH if stays else LOW) + BIAS}
    return computed_at(_two_loops(DISCOUNT, ACCURACY, (1,), {omega: run, **biased}), *found)


@claim.search
def stopping_rules() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        again = [stays for stays in range(3) if draw(some.counts(0, 1))]
        return _two_loops(*paper_range(draw, some, Fraction(1, 2)), again, {})

    return drawn(build)
