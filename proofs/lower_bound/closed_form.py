"""The closed form of Q* on the hard class: a pair that leads to a loop is worth gamma times as much as the loop."""

from typing import Any

from proofs.prelude import *
from numeric.exact.hard_class import hard_mdp
from numeric.exact.values import optimal_q
from proofs.arguments.chains import loop_value, passing_value
from proofs.definitions.hard_class import *
from proofs.instances.hard_class import Draw, on_class

claim = Claim(
    "closed-form",
    "The optimal values of the hard class",
    place="Section 4.2, the class of MDPs",
    section="lower bound",
    expected=("proved", "valid"),
    reading="It is proved with a separate $p_M$ for each loop, which includes the paper's shared one.",
    example=lambda: on_class(Fraction(9, 10), {stay: (Fraction(2, 3),) * 12}, chains=4, actions=2),
)


@claim.statement
def statement() -> Statement:
    value = gamma / (1 - gamma * at(stay, chain))
    return Statement([*one_chain(), within(stay, 0, 1)], [Eq(at(values_of(stay), entry), value)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The pair $z_0$ pays nothing, and leads to the state of the loop $z_1$, whose value is known."""
    pays, unpaid, leads = proof.given(leads_to_loop)
    v = state_values(stay)
    _, looping = proof.apply(proof.use(loop_value).at(chain), pays)
    return proof.calc(
        at(values_of(stay), entry),
        equals(gamma * at(v, at(onward, entry)), passing_value(proof, entry, unpaid), why="by Bellman's equation"),
        equals(gamma * at(v, state_of(chain)), gamma * rewritten(proof, x, v, leads), why="as $z_0$ leads to $z_1$"),
        equals(gamma / (1 - gamma * at(stay, chain)), gamma * looping, why=f"by {loop_value}"),
        why="Hence",
    )


@claim.control
def undiscounted_start() -> Statement:
    return Statement(statement().given, [Eq(at(values_of(stay), entry), 1 / (1 - gamma * at(stay, chain)))])


@claim.check
def by_policy_iteration() -> Computed:
    discount = Fraction(7, 10)
    staying = [Fraction(place, 9) for place in (2, 3, 5, 7)]
    solved = optimal_q(hard_mdp(discount, staying, actions=2))
    return computed_at(
        on_class(discount, {stay: tuple(staying * 3), entry: 2, chain: 6}, chains=4, actions=2),
        Sides(0, "<=", staying * 3),
        Sides(staying * 3, "<=", 1),
        Sides(solved[2], "==", discount / (1 - discount * staying[2])),
    )


@claim.search
def classes() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        actions = draw(some.counts(1, 3))
        loops = actions * draw(some.counts(1, 2))
        which = draw(some.counts(0, loops - 1))
        values = {stay: draw(some.functions(3 * loops)), entry: which, chain: loops + which}
        return on_class(draw(some.discounts()), values, loops, actions)

    return drawn(build)
