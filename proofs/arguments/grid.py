"""The nearly tight lower bound: each loop takes one of G probabilities, whose values are just over epsilon apart.

On a cube a loop's two values must be 2 epsilon apart, which loses a factor 4. On a grid a loop has a rival on each
side, only epsilon away, and whichever way the estimate leans, it misses the rival on the other side.

1. For one event and one rival, the likelihood ratio prices the event on the rival (`evidence_on_event`). Its logarithm
   is bounded by a cost that is the same for both rivals, and Wald's identity gives the mean of that cost.
2. Split "the estimate is accurate" by the side on which it falls, and add the two bounds (`between_two_rivals`).
3. Draw the levels uniformly. A step along the grid keeps their law, so the chances on the rivals become the chance
   of an only miss on the model itself (`one_loop_on_average`).
4. Those chances add up to at most delta over the loops, and the draws to at most T (`all_loops_on_average`).
5. Choose the two free numbers (`grid_bound`).
"""

from proofs.prelude import *
from proofs.arguments.chains import event, rival
from proofs.arguments.levels import *
from proofs.arguments.likelihood import likelihood_at_one_loop, log_likelihood, surplus, surplus_variance
from proofs.arguments.misses import *
from proofs.arguments.places import place_on_scale
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import J, close_bound_is_positive, close_divergence, close_odds, kl, log_odds

below = variable("p_below", "p^-", on=PAIR, means="each loop's probability of staying in the rival below")
above = variable("p_above", "p^+", on=PAIR, means="each loop's probability of staying in the rival above")


@shorthand(
    r"C_{#2}(#1)",
    means="a bound on the log-likelihood ratio of the run to any $J$-close rival at the loop #2",
    parameters=lambda: [p, i],
)
def cost(staying: Expr, pair: Expr) -> Expr:
    return J / 2 * visits(pair) + t / 2 + J * surplus(staying, pair) ** 2 / (2 * t * staying * (1 - staying))


@shorthand(r"#2 \text{ alone is too high on } #1", title="The only miss, from above", parameters=lambda: [stay, z])
def too_high(staying: Expr, pair: Expr) -> Expr:
    return all_of(only_miss(staying, pair), at(estimate, pair) > worth(at(staying, pair)))


@shorthand(r"#2 \text{ alone is too low on } #1", title="The only miss, from below", parameters=lambda: [stay, z])
def too_low(staying: Expr, pair: Expr) -> Expr:
    return all_of(only_miss(staying, pair), at(estimate, pair) <= worth(at(staying, pair)))


def _gain() -> Expr:
    return (a + 1) * (1 - delta) - t / 2


def _price() -> Expr:
    return J / 2 * (1 + 1 / t)


@lemma("The evidence that an event needs")
def evidence_on_event(proof: Proof) -> Facts:
    """The exponential lies above its tangent, and the log-likelihood ratio is at most the cost."""
    chance, other = at(stay, i), at(rival, i)
    odds, spread = log_odds(chance, other), chance * (1 - chance)
    proof.assume(chained, between(stay, 0, 1), between(rival, 0, 1), is_loop(i), same_except_at(stay, rival, i), t > 0)
    cheap = proof.assume(kl(chance, other) <= J / 2)
    steady = proof.assume(spread * odds**2 <= J)
    paid = mean_on(stay, indicator(event) * cost(chance, i))
    proof.show((a + 1) * chance_on(stay, event) <= paid + exp(a) * chance_on(rival, event))

    proof.note(proof.given(between(stay, 0, 1)).at(i), proof.axiom("visit_count", omega, i))
    ratio, extra = log_likelihood(chance, other, i), surplus(chance, i)
    bounded = proof.calc(
        ratio,
        at_most(
            J / 2 * visits(i) + t / 2 + (odds * extra) ** 2 / (2 * t),
            visits(i) * cheap,
            1 / t * square(proof, odds * extra - t),
            why=f"by {cheap}, as a square is not negative",
        ),
        at_most(cost(chance, i), extra**2 / (t * spread) * steady, why=f"by {steady}"),
        why="On every run,",
    )
    tangent = proof.step(
        a + 1 <= cost(chance, i) + exp(a) * exp(-ratio),
        bounded,
        exp_tangent(proof, a - ratio),
        exp_sum(proof, a, -ratio),
        why=r"Since $1 + u \le e^u$, at $u$ equal to $a$ less that ratio, this gives",
    )
    weight = indicator(event)
    on_event = proof.step((a + 1) * weight <= weight * (cost(chance, i) + exp(a) * exp(-ratio)), weight * tangent)
    return proof.say(
        f"Take the mean over the runs in $E$, and apply {likelihood_at_one_loop}.",
        on_event.averaged(runs(stay)),
        exp(a) * proof.use(likelihood_at_one_loop),
    )


def _flanked() -> list[Expr]:
    """Three models that differ at the loop i alone, where `stay` lies between the two others."""
    chances = [between(staying, 0, 1) for staying in (stay, below, above)]
    same = [same_except_at(stay, other, i) for other in (below, above)]
    steps = [apart(at(low, i), at(high, i), epsilon, J) for low, high in ((below, stay), (stay, above))]
    return [*chances, *same, *steps]


def _high_chance(staying: Expr) -> Expr:
    return chance_on(staying, too_high(staying, i))


def _low_chance(staying: Expr) -> Expr:
    return chance_on(staying, too_low(staying, i))


@lemma("A loop between two rivals")
def between_two_rivals(proof: Proof) -> Facts:
    """An accurate estimate at or above the loop's value is too high for the rival below. One below it is too low for
    the rival above."""
    proof.assume(*chains(), is_loop(i))
    *_, step_below, step_above = proof.assume(*_flanked())
    positive_accuracy = proof.assume(epsilon > 0)
    proof.assume(a >= 0, t > 0)
    rarely_errs = proof.assume(error_chance(stay) <= delta)
    drawn = mean_on(stay, visits(i))
    proof.show(_gain() <= _price() * drawn + exp(a) * (_high_chance(below) + _low_chance(above)))

    chance = at(stay, i)
    coins = {a: at(below, i), b: chance}, {a: chance, b: at(above, i)}
    close_facts = [
        proof.use(fact, step_below, step_above, at=pair) for fact in (close_divergence, close_odds) for pair in coins
    ]
    proof.note(proof.use(close_bound_is_positive, step_below, at=coins[0]))
    proof.note(proof.given(between(stay, 0, 1)).at(i), proof.axiom("visit_count", omega, i))

    def against(other: Expr, side: Expr, wrong_side: Expr, missed: Expr, step: Fact, which: str) -> tuple[Expr, Fact]:
        happens = all_of(accurate(stay), side)
        with proof.suppose(happens) as supposed:
            with proof.suppose(hit(other, i)) as hits:
                never = proof.discharge(hits, proof.absurd(hits, supposed, step))
            beyond = proof.step(wrong_side, supposed, step, positive_accuracy)
        only = proof.use(only_miss_next_door, at={rival: other})
        shown = proof.discharge(supposed, never, beyond)
        leak = chance_grows(
            proof, other, happens, missed, shown, only, why=f"By {only_miss_next_door}, on the rival {which}"
        )
        bound = proof.step(
            (a + 1) * chance_on(stay, happens)
            <= mean_on(stay, indicator(happens) * cost(chance, i)) + exp(a) * chance_on(other, missed),
            proof.use(evidence_on_event, close_facts, at={rival: other, event: happens}),
            exp(a) * leak,
            why=f"So {evidence_on_event}, whose hypotheses hold by {close_divergence} and {close_odds}, gives",
        )
        return happens, bound

    guess = at(estimate, i)
    high, from_below = against(
        below, guess >= worth(chance), guess > worth(at(below, i)), too_high(below, i), step_below, "below"
    )
    low, from_above = against(
        above, guess < worth(chance), guess <= worth(at(above, i)), too_low(above, i), step_above, "above"
    )

    halves = indicator(high) + indicator(low)
    split = proof.step(Eq(halves, indicator(accurate(stay))), by=by_indicators).averaged(runs(stay))
    usually = proof.step(
        chance_on(stay, high) + chance_on(stay, low) >= 1 - delta,
        split,
        proof.use(accurate_or_not),
        rarely_errs,
        why="The two events are disjoint and make up the event of being accurate, so",
    )
    terms = [
        proof.step(term >= 0) for term in (J * visits(i), J * surplus(chance, i) ** 2 / (t * chance * (1 - chance)))
    ]
    costly = proof.step(cost(chance, i) >= 0, terms)
    at_most_all = proof.step(halves * cost(chance, i) <= cost(chance, i), costly, by=by_indicators)
    paid = proof.calc(
        mean_on(stay, halves * cost(chance, i)),
        at_most(mean_on(stay, cost(chance, i)), at_most_all.averaged(runs(stay))),
        equals(
            _price() * drawn + t / 2,
            J / (t * chance * (1 - chance)) * proof.use(surplus_variance),
            why=f"by {surplus_variance}",
        ),
        why="The cost is not negative, so",
    )
    return proof.say(f"Now add {from_below} and {from_above}.", from_below, from_above, (a + 1) * usually, paid)


# The grid

fine_grid = define(
    "fine_grid",
    r"\text{the steps of the grid are } J\text{-close but } \varepsilon\text{-separated}",
    lambda: for_all(y, implies(within(y, y_0, y_0 + (G - 2) * h), apart(staying_at(y), staying_at(y + h), epsilon, J))),
    title="A fine grid",
)


def _setting() -> list[Expr]:
    return [*chains(), *grid_shape(), epsilon > 0, fine_grid]


def _here() -> Expr:
    return grid_point(level, y_0, h)


def _lowered() -> Expr:
    return grid_point(level - unit(i), y_0, h)


def _raised() -> Expr:
    return grid_point(level + unit(i), y_0, h)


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
    leaks = _high_chance(_lowered()) + _low_chance(_raised())
    proof.show(_gain() <= _price() * mean_on(_here(), visits(i)) + exp(a) * leaks)

    with proof.suppose(Eq(z, i), here=True) as is_i:
        also = proof.apply(rewritten(proof, z, all_of(level >= 1, level <= G - 2), is_i.reversed()), inner)
    at_i = proof.discharge(is_i, also, here=True)
    models = [_is_model(proof, level, placed)]
    for heights in (level - unit(i), level + unit(i)):
        still_placed = proof.step(within(heights, 0, G - 1), at_i, placed, by=by_indicators)
        with proof.suppose(Ne(z, i), here=True) as elsewhere:
            same = proof.step(Eq(_here(), grid_point(heights, y_0, h)), elsewhere, by=by_indicators)
        models += [_is_model(proof, heights, still_placed), proof.discharge(elsewhere, same, here=True).for_every(z)]

    itself = proof.apply(proof.axiom("indicator", Eq(i, i))[0], proof.axiom("reflexive", i))
    place = y_0 + h * at(level, i)
    steps = []
    for start, low, high in ((place - h, place - h * s, place), (place, place, place + h * s)):
        step = proof.apply(proof.given(fine_grid).of(start), h * inner)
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
    proof.assume(*_setting(), is_loop(i), a >= 0, t > 0, J > 0)
    correct = proof.assume(correct_on_grid(y_0, h, G))
    drawn = mean_on(_here(), visits(i))
    proof.show((1 - 2 / G) * _gain() <= _price() * grid_mean(drawn) + exp(a) * grid_mean(miss_chance(_here(), i)))

    falls, rises = indicator(can_fall()), indicator(can_rise())
    on_lower, on_upper = _high_chance(_lowered()), _low_chance(_raised())
    each = (falls + rises - 1) * _gain() <= _price() * drawn + exp(a) * (falls * on_lower + rises * on_upper)
    with proof.suppose(_at_a_correct_point()) as supposed:
        with proof.suppose(all_of(can_fall(), can_rise())) as inner:
            bound = proof.discharge(inner, proof.use(inner_loop, supposed))
        with proof.suppose(at(level, i) < 1) as lowest:
            one_way = proof.discharge(lowest, proof.step(can_rise(), lowest, proof.given(G >= 3)))
        signs = [
            proof.step(_price() * drawn >= 0, _price() * proof.use(draws_add_up, at={stay: _here()})[0].at(i)),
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

    too_high_here, too_low_here = _high_chance(_here()), _low_chance(_here())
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
        rises * too_high_here + falls * too_low_here <= miss_chance(_here(), i),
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
        at_most(grid_mean(miss_chance(_here(), i)), dropped.averaged(prior()), why="as a miss has one side"),
        why="and on the right",
    )
    return averaged, _gain() * share, exp(a) * leaks


@lemma("All loops, averaged over the grid")
def all_loops_on_average(proof: Proof) -> Facts:
    r"""On every model, the draws from the loops add up to at most $T$, and the chances of an only miss to at most
    $\delta$."""
    proof.assume(*_setting(), a >= 0, t > 0, J > 0)
    correct = proof.assume(correct_on_grid(y_0, h, G))
    proof.show(inner_loops * _gain() <= _price() * T + exp(a) * delta)

    spent = _price() * mean_on(_here(), visits(i)) + exp(a) * miss_chance(_here(), i)
    not_negative, add_up = proof.use(draws_add_up, at={stay: _here()})
    signs = _price() * not_negative.at(i), exp(a) * chance_nonnegative(_here(), only_miss(_here(), i))
    with proof.suppose(is_loop(i)) as paying:
        one_loop = proof.discharge(paying, proof.use(one_loop_on_average))
    each = proof.step(
        indicator(is_loop(i)) * (1 - 2 / G) * _gain() <= grid_mean(spent),
        one_loop,
        proof.step(spent >= 0, signs).averaged(prior()),
        by=by_indicators,
    )
    in_all = total_over(i, spent) <= _price() * T + exp(a) * delta
    with proof.suppose(_at_a_correct_point()) as supposed:
        placed, (within_budget, rarely_errs) = supposed
        rare = proof.use(only_misses_are_rare, _is_model(proof, level, placed), at={stay: _here()})
        bounded = proof.step(
            in_all,
            _price() * add_up,
            _price() * within_budget,
            exp(a) * rare,
            exp(a) * rarely_errs,
            why=f"That is, by {only_misses_are_rare}, every $u$ on the grid has",
        )
    exchange = proof.axiom("mean_of_total", prior(), function_of(levels, function_of(i, spent)))
    return proof.calc(
        inner_loops * _gain(),
        at_most(grid_mean(in_all.lhs), each.summed_over(i), exchange),
        at_most(in_all.rhs, averaged_over_grid(proof, correct, supposed, bounded, in_all), why=f"by {bounded}"),
        why=f"Adding {one_loop_on_average} over the loops gives",
    )


@lemma("The lower bound on a fine grid")
def grid_bound(proof: Proof) -> Facts:
    """Choose the score $a$ and the scale $t$ that make the bound largest."""
    proof.assume(*_setting(), J > 0, between(delta, 0, 1))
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
        equals(inner_loops * (needed_evidence - scale / 2), inner_loops * squared),
        equals(inner_loops * ((score + 1) * (1 - delta) - scale / 2) - exp(score) * delta, delta * exponential),
        at_most(
            J / 2 * (1 + 1 / scale) * T,
            proof.use(all_loops_on_average, at={a: score, t: scale}),
            why=f"by {all_loops_on_average}",
        ),
        why="Both are positive, and",
    )
    return proof.say("Multiply by $2t/(t + 1)$.", scale / root * bound)
