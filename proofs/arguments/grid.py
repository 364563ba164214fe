"""The nearly tight lower bound: each loop takes one of G probabilities, whose values are just over epsilon apart.

On a cube a loop's two values must be 2 epsilon apart, which loses a factor 4. On a grid they need only be epsilon
apart, since a loop at neither end has a rival on each side.

1. At such a loop, a correct algorithm either draws often, or gives the rivals a fair chance of an only miss: an
   estimate that is wrong at that loop and right at all others (`inner_loop`, from rivals.py).
2. Draw the levels uniformly. A step along the grid keeps their law, so the chances on the rivals become the chance
   of an only miss on the model itself (`one_loop_on_average`).
3. Those chances add up to at most delta over the loops, and the draws to at most T (`all_loops_on_average`).
4. Choose the two free numbers, the score a and the scale t (`grid_bound`).
"""

from proofs.prelude import *
from proofs.arguments.levels import *
from proofs.arguments.misses import *
from proofs.arguments.places import place_on_scale
from proofs.arguments.rivals import *
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import J


def _steps_are_fine() -> Expr:
    return for_all(y, implies(within(y, y_0, y_0 + (G - 2) * h), apart(staying_at(y), staying_at(y + h), epsilon, J)))


fine_grid = define(
    "fine_grid",
    r"\text{the grid is } J\text{-fine}",
    lambda: all_of(*grid_shape(), epsilon > 0, J > 0, _steps_are_fine()),
    title="A fine grid",
)


def _setting() -> list[Expr]:
    return [*chains(), fine_grid]


def _here() -> Expr:
    return at_levels(level)


def _lowered() -> Expr:
    return at_levels(level - unit(i))


def _raised() -> Expr:
    return at_levels(level + unit(i))


def _is_model(proof: Proof, heights: Expr, *facts: Facts) -> Fact:
    """Levels from 0 to G - 1 give probabilities strictly between 0 and 1."""
    inside = proof.step(between(y_0 + h * heights, 0, 1), [h * fact for fact in facts], proof.given(grid_shape()[-1]))
    return proof.use(place_on_scale, inside, at={y: y_0 + h * heights})[0]


@lemma("A loop at neither end of the grid")
def inner_loop(proof: Proof) -> Facts:
    """The rivals are the models with the loop one level lower and one level higher."""
    proof.assume(*_setting(), is_loop(i), a >= 0, t > 0)
    placed = proof.assume(on_grid())
    inner = proof.assume(can_fall(), can_rise())
    proof.assume(error_chance(_here()) <= delta)
    leaks = high_chance(_lowered()) + low_chance(_raised())
    proof.show(net_gain() <= price_of_draw() * mean_on(_here(), visits(i)) + exp(a) * leaks)

    with proof.suppose(Eq(z, i), here=True) as is_i:
        also = proof.apply(rewritten(proof, z, all_of(level >= 1, level <= G - 2), is_i.reversed()), inner)
    at_i = proof.discharge(is_i, also, here=True)
    models = [_is_model(proof, level, placed)]
    for heights in (level - unit(i), level + unit(i)):
        still_placed = proof.step(within(heights, 0, G - 1), at_i, placed, by=by_indicators)
        with proof.suppose(Ne(z, i), here=True) as elsewhere:
            same = proof.step(Eq(_here(), at_levels(heights)), elsewhere, by=by_indicators)
        models += [_is_model(proof, heights, still_placed), proof.discharge(elsewhere, same, here=True).for_every(z)]

    itself = proof.apply(proof.axiom("indicator", Eq(i, i))[0], proof.axiom("reflexive", i))
    place = y_0 + h * at(level, i)
    steps = []
    for start, low, high in ((place - h, place - h * s, place), (place, place, place + h * s)):
        step = proof.apply(proof.given(_steps_are_fine()).of(start), h * inner)
        moved = rewritten(proof, s, apart(staying_at(low), staying_at(high), epsilon, J), itself.reversed())
        steps.append(proof.apply(moved, step))
    where = {stay: _here(), below: _lowered(), above: _raised()}
    return proof.say(
        f"Both are on the grid, so by {place_on_scale} they are models, and {between_two_rivals} applies.",
        proof.use(between_two_rivals, models, steps, at=where),
    )


def _at_a_correct_point() -> Expr:
    return all_of(on_grid(), correct_on(_here()))


@lemma("One loop, averaged over the grid")
def one_loop_on_average(proof: Proof) -> Facts:
    """A step along the grid turns the chances on the two rivals into chances on the model itself."""
    proof.assume(*_setting(), is_loop(i), a >= 0, t > 0)
    correct = proof.assume(correct_on_grid(y_0, h, G))
    drawn = mean_on(_here(), visits(i))
    proof.show(
        (1 - 2 / G) * net_gain()
        <= price_of_draw() * grid_mean(drawn) + exp(a) * grid_mean(only_miss_chance(_here(), i))
    )

    falls, rises = indicator(can_fall()), indicator(can_rise())
    on_lower, on_upper = high_chance(_lowered()), low_chance(_raised())
    each = (falls + rises - 1) * net_gain() <= price_of_draw() * drawn + exp(a) * (falls * on_lower + rises * on_upper)
    with proof.suppose(_at_a_correct_point()) as supposed:
        with proof.suppose(all_of(can_fall(), can_rise())) as inner:
            bound = proof.discharge(inner, proof.use(inner_loop, supposed))
        with proof.suppose(at(level, i) < 1) as lowest:
            one_way = proof.discharge(lowest, proof.step(can_rise(), lowest, proof.given(G >= 3)))
        signs = [
            proof.step(
                price_of_draw() * drawn >= 0, price_of_draw() * proof.use(draws_add_up, at={stay: _here()})[0].at(i)
            ),
            proof.step(exp(a) * on_lower >= 0, exp(a) * chance_nonnegative(_lowered(), too_high(_lowered(), i))),
            proof.step(exp(a) * on_upper >= 0, exp(a) * chance_nonnegative(_raised(), too_low(_raised(), i))),
        ]
        pointwise = proof.step(
            each,
            bound,
            one_way,
            signs,
            by=by_indicators,
            why=f"By {inner_loop} if the level of $i$ is at neither end, and because the left side is $0$ if it is at "
            "one, every $u$ on the grid has",
        )
    averaged = averaged_over_grid(proof, correct, supposed, pointwise, each)

    too_high_here, too_low_here = high_chance(_here()), low_chance(_here())
    _, may_fall = proof.use(step_on_grid)
    share = proof.step(
        Eq(grid_mean(falls + rises - 1), 1 - 2 / G),
        may_fall,
        proof.use(step_on_grid, at={quantity: Integer(1)})[0],
        why=f"Take the mean over $u$. By {step_on_grid}, on the left",
    )
    sides = indicator(too_high(_here(), i)) + indicator(too_low(_here(), i))
    split = proof.step(Eq(sides, indicator(only_miss(_here(), i))), by=by_indicators).averaged(runs(_here()))
    dropped = proof.step(
        rises * too_high_here + falls * too_low_here <= only_miss_chance(_here(), i),
        split,
        chance_nonnegative(_here(), too_high(_here(), i)),
        chance_nonnegative(_here(), too_low(_here(), i)),
        by=by_indicators,
    )
    leaks = proof.calc(
        grid_mean(falls * on_lower + rises * on_upper),
        equals(
            grid_mean(rises * too_high_here + falls * too_low_here),
            [proof.use(step_on_grid, at={quantity: leak})[0] for leak in (on_lower, too_low_here)],
        ),
        at_most(grid_mean(only_miss_chance(_here(), i)), dropped.averaged(prior()), why="as a miss has one side"),
        why="and on the right",
    )
    return averaged, net_gain() * share, exp(a) * leaks


@lemma("All loops, averaged over the grid")
def all_loops_on_average(proof: Proof) -> Facts:
    r"""On every model, the draws from the loops add up to at most $T$, and the chances of an only miss to at most
    $\delta$."""
    proof.assume(*_setting(), a >= 0, t > 0)
    correct = proof.assume(correct_on_grid(y_0, h, G))
    proof.show(inner_loops * net_gain() <= price_of_draw() * T + exp(a) * delta)

    spent = price_of_draw() * mean_on(_here(), visits(i)) + exp(a) * only_miss_chance(_here(), i)
    not_negative, add_up = proof.use(draws_add_up, at={stay: _here()})
    signs = price_of_draw() * not_negative.at(i), exp(a) * chance_nonnegative(_here(), only_miss(_here(), i))
    with proof.suppose(is_loop(i)) as paying:
        one_loop = proof.discharge(paying, proof.use(one_loop_on_average))
    each = proof.step(
        indicator(is_loop(i)) * (1 - 2 / G) * net_gain() <= grid_mean(spent),
        one_loop,
        proof.step(spent >= 0, signs).averaged(prior()),
        by=by_indicators,
    )
    in_all = total_over(i, spent) <= price_of_draw() * T + exp(a) * delta
    with proof.suppose(_at_a_correct_point()) as supposed:
        placed, (within_budget, rarely_errs) = supposed
        rare = proof.use(only_misses_are_rare, _is_model(proof, level, placed), at={stay: _here()})
        bounded = proof.step(
            in_all,
            price_of_draw() * add_up,
            price_of_draw() * within_budget,
            exp(a) * rare,
            exp(a) * rarely_errs,
            why=f"By {only_misses_are_rare}, every $u$ on the grid has",
        )
    exchange = proof.axiom("mean_of_total", prior(), function_of(levels, function_of(i, spent)))
    return proof.calc(
        inner_loops * net_gain(),
        at_most(grid_mean(in_all.lhs), each.summed_over(i), exchange),
        at_most(in_all.rhs, averaged_over_grid(proof, correct, supposed, bounded, in_all), why=f"by {bounded}"),
        why=f"Adding {one_loop_on_average} over the loops gives",
    )


@lemma("The lower bound on a fine grid")
def grid_bound(proof: Proof) -> Facts:
    """Choose the score $a$ and the scale $t$ that make the bound largest."""
    proof.assume(*_setting(), between(delta, 0, 1))
    enough_loops = proof.assume(delta < (1 - delta) * inner_loops)
    proof.assume(correct_on_grid(y_0, h, G))
    root = sqrt(2 * needed_evidence + 1)
    proof.show(inner_loops * (root - 1) ** 2 <= J * T)

    odds = (1 - delta) * inner_loops / delta
    more_than_even = proof.step(odds > 1, 1 / delta * enough_loops)
    proof.note(proof.step(log(odds) > log(1), more_than_even))
    proof.note(proof.step(log(odds) > 0, proof.step(Eq(log(1), 0))))
    proof.note(proof.step(needed_evidence > 0))
    squared = proof.step(Eq(root**2, 2 * needed_evidence + 1))
    with proof.suppose(root <= 1) as small:
        never = proof.absurd(squared, (root + 1) * small, proof.step(needed_evidence > 0))
    proof.note(proof.cases(root > 1, never))

    score = proof.let("score", "a", log(odds), why="Take")
    scale = proof.let("scale", "t", root - 1, why="and")
    exponential = exp_log(proof, odds, more_than_even)
    bound = proof.calc(
        inner_loops * scale * (scale + 1) / 2,
        equals(
            inner_loops * (needed_evidence - scale / 2), inner_loops * squared, why=r"as $(t + 1)^2$ is $2\ell + 1$"
        ),
        equals(
            inner_loops * ((score + 1) * (1 - delta) - scale / 2) - exp(score) * delta,
            delta * exponential,
            why="by the choice of $a$",
        ),
        at_most(
            J / 2 * (1 + 1 / scale) * T,
            proof.use(all_loops_on_average, at={a: score, t: scale}),
            why=f"by {all_loops_on_average}",
        ),
        why="Both are positive, and",
    )
    return proof.say("Multiply by $2t/(t + 1)$.", scale / root * bound)
