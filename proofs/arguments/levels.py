"""Means over a grid: each loop draws its level independently and uniformly from 0, 1, ..., G - 1."""

from proofs.prelude import *
from proofs.definitions.hard_class import is_loop, loop
from proofs.definitions.lower_bounds import *

quantity = variable("of_levels", "X", on=TABLE, means="a function of the levels")


def prior() -> Expr:
    return uniform(grid_sizes(G))


@shorthand(
    r"\mathbb{E}_u[#1]",
    means="the mean of #1 when each loop draws its level $u(z)$ independently and uniformly from $0$ to $G - 1$",
    parameters=lambda: [quantity],
)
def grid_mean(value: Expr) -> Expr:
    return expected(prior(), value)


@shorthand(r"e_{#1}", means="the table that is $1$ at the pair #1 and $0$ elsewhere", parameters=lambda: [i])
def unit(pair: Expr) -> Expr:
    return indicator(Eq(z, pair))


@shorthand(r"p_{#1}", means="the model of the grid that the levels #1 name", parameters=lambda: [level])
def at_levels(heights: Expr) -> Expr:
    return grid_point(heights, y_0, h)


def on_grid() -> Expr:
    return everywhere(within(level, 0, G - 1))


def can_rise() -> Expr:
    return at(level, i) <= G - 2


def can_fall() -> Expr:
    return at(level, i) >= 1


def _about_the_prior(proof: Proof, schema: str, *arguments: Expr) -> Fact:
    """A schema of the uniform law, whose sizes are whole and at least 1."""
    whole = is_integer(indicator(loop))
    outcomes = []
    for case, holds in ((loop, True), (negation(loop), False)):
        with proof.suppose(case, here=True):
            outcomes.append(proof.apply(rewritten(proof, s, is_integer(s), indicator_value(loop, holds).reversed())))
    sizes = grid_sizes(G)
    is_count = proof.step(is_integer(sizes), proof.cases(whole, *outcomes)), proof.step(sizes >= 1, by=by_indicators)
    rule = proof.axiom(schema, function_of(z, sizes), *arguments)
    return proof.apply(rule, is_count)


@lemma("A mean over the grid is monotone", routine=True)
def mean_on_grid(proof: Proof) -> Facts:
    """The levels lie on the grid with probability $1$, and the condition holds with probability $1$."""
    proof.assume(is_integer(G), G >= 1)
    always = proof.assume(for_all_levels(G, property_of_levels))
    each = proof.assume(for_all(levels, implies(all_of(on_grid(), property_of_levels), quantity >= 0)))
    proof.show(grid_mean(quantity) >= 0)

    in_box = everywhere(within(level, 0, grid_sizes(G) - 1))
    with proof.suppose(in_box) as inside:
        fewer = proof.step(grid_sizes(G) <= G, by=by_indicators)
        placed = proof.discharge(inside, proof.step(on_grid(), inside, fewer))
    kept = indicator(property_of_levels) * quantity
    pointwise = proof.step(indicator(in_box) * kept >= 0, each.of(levels), placed, by=by_indicators)

    def restricted(event: Expr, value: Expr, sure: Fact) -> Fact:
        functions = function_of(levels, event), function_of(levels, value)
        return proof.apply(proof.axiom("almost_surely", prior(), *functions), sure)

    return (
        restricted(property_of_levels, quantity, always),
        restricted(in_box, kept, _about_the_prior(proof, "uniform_range")),
        pointwise.averaged(prior()),
    )


@lemma("A step along the grid", source="counting the points of a box")
def step_on_grid(proof: Proof) -> Facts:
    """All tables of levels are equally likely. Raising the level of $i$ by $1$ maps those in which it is not the
    highest onto those in which it is not the lowest, and these are all but one in $G$."""
    proof.assume(is_integer(G), G >= 1)
    paying = proof.assume(is_loop(i))
    raised = at(quantity, as_table(level + unit(i)))
    proof.show(
        Eq(grid_mean(indicator(can_rise()) * raised), grid_mean(indicator(can_fall()) * quantity)),
        Eq(grid_mean(indicator(can_fall())), 1 - 1 / G),
    )

    count = proof.step(Eq(at(grid_sizes(G), i), G), paying, by=by_indicators)
    proof.note(proof.step(at(grid_sizes(G), i) >= 1, count))
    shifted = _about_the_prior(proof, "uniform_shift", i, function_of(levels, quantity))
    lowest = _about_the_prior(proof, "uniform_marginal", i, 1)
    either = proof.step(Eq(indicator(can_fall()), 1 - indicator(at(level, i) < 1)), by=by_indicators)
    return (
        shifted,
        rewritten(proof, s, grid_mean(indicator(at(level, i) <= s - 2) * raised), count),
        lowest,
        rewritten(proof, s, 1 / s, count),
        either.averaged(prior()),
    )


def averaged_over_grid(proof: Proof, correct: Fact, supposed: Fact, bound: Fact, relation: Expr, why: str = "") -> Fact:
    """The mean of a relation `bound`, proved where `supposed` says that u is on the grid and the algorithm correct."""
    each = proof.discharge(supposed, proof.step(relation.rhs - relation.lhs >= 0, bound)).for_every(levels)
    where = {property_of_levels: correct_on(at_levels(level)), quantity: relation.rhs - relation.lhs}
    mean_gap = proof.use(mean_on_grid, correct, each, at=where)
    return proof.step(grid_mean(relation.lhs) <= grid_mean(relation.rhs), mean_gap, why=why)
