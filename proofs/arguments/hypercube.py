"""The heart of the repaired lower bound: each loop has its own probability of staying, p_0 or p_1.

A loop is a pair that pays 1 and stays with some probability p, or else is absorbed; it is worth 1/(1 - gamma p), which
is `worth(p)`. There are m loops, and T bounds the algorithm's mean number of draws. An estimate hits a loop (`hit`) if
it is within epsilon of the loop's value, and it is accurate if it is that close at every pair.

A set u of pairs names the model p_u, whose loops in u stay with probability p_1 and whose other loops with p_0. These
models are the corners of a cube. Two corners are neighbours if they differ at one loop i. The two probabilities are
chosen so that a loop's two values differ by more than 2 epsilon, while they are J-close for a small J: their
squared gap is at most J p (1 - p) for both, so that one draw has a Kullback-Leibler divergence of at most J/2. That is
`apart`.

1. An estimate that is accurate for p_u misses the neighbour's value at i (`neighbour_is_missed`).
2. So "accurate for p_u" is likely on p_u and unlikely on the neighbour. Only the draws from i tell the two apart, so
   change of measure says that there must be many (`draws_from_one_loop`). We use it in this form: give a run the score
   h = a if the event happens, and h = b if not. By the inequality of Donsker and Varadhan and log w <= w - 1,
   E[h] - E'[exp(h)] + 1 is at most the divergence between the runs, where E is the mean on p_u and E' on the
   neighbour. The left side is `score_gap`, and a and b are ours to choose.
3. The short way on: the event has chance at most delta on each neighbour. Take a = log(1/delta) and b = 0. Adding up
   over the loops gives J T of order m log(1/delta) (`one_corner_bound`). That is enough for the printed constants.
4. The sharp way on: an estimate that is accurate for a neighbour at i misses this model at i and hits it at every
   other loop, so i is its `only_miss`. On one model these m events are disjoint, and each is an error, so their chances
   are at most delta in all (misses.py). Averaging over the corners gives (`all_corners_bound`)

       J T/2 >= m ((1 - delta) a + delta b + 1 - exp(b)) - delta (exp(a) - exp(b)).

   The right side is `evidence(m, a, b)`. It has the order m log(m/delta) for a near log(m/delta) and b = log(delta);
   theorem_2_general.py makes the choice.

The paper's loops share one probability, so that one loop's draws serve for all, and its factor m is lost.

In the code, `stay` and `rival` give each loop its probability in two models, `loop` says that the current pair z is a
loop, and `chained` that every loop leads to an absorbing state. `change_of_measure` takes bounds f and g on the log of
the likelihood ratio of a stay and of a move. `c * fact` multiplies a fact through, and `here=True` supposes something
at z alone. `proof.axiom("reflexive", i)` is the fact i = i, which a case split on indicators has to be told.
"""

from proofs.prelude import *
from proofs.arguments.chains import change_of_measure, event, rival, score_gap
from proofs.arguments.misses import *
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import J, close_bound_is_positive, close_divergence, evidence, exp_log_ratio, kl

_any_set = variable("v", kind=fn(PAIR, PROP))


@shorthand(r"p_{#1}", means="the corner that the set #1 names", parameters=lambda: [u])
def at_corner(subset: Expr) -> Expr:
    return corner(subset, p_0, p_1)


def _here() -> Expr:
    return at_corner(u)


def _next_door() -> Expr:
    return at_corner(neighbour(u, i))


def _cube() -> list[Expr]:
    """0 < gamma < 1, the loops lead to absorbing states, and p_0 < p_1 are J-close with values over 2 epsilon apart."""
    return [*chains(), apart(p_0, p_1, 2 * epsilon, J)]


def _are_chances(proof: Proof) -> list[Fact]:
    """The two models' probabilities lie strictly between 0 and 1."""
    return [proof.step(between(staying, 0, 1), by=by_indicators) for staying in (_here(), _next_door())]


def _are_neighbours(proof: Proof) -> Fact:
    """The two models agree except at i."""
    with proof.suppose(Ne(z, i), here=True) as elsewhere:
        same = proof.step(Eq(_here(), _next_door()), elsewhere, by=by_indicators)
    return proof.discharge(elsewhere, same, here=True).for_every(z)


@lemma("Change of measure between models that differ at one loop")
def one_difference(proof: Proof) -> Facts:
    """Draws from the other pairs have the same law on both models, so only those from $i$ count."""
    proof.assume(chained, between(stay, 0, 1), between(rival, 0, 1))
    same = proof.assume(same_except_at(stay, rival, i))
    at_i = proof.assume(is_loop(i), kl(at(stay, i), at(rival, i)) <= c)
    proof.show(score_gap(stay, rival, event) <= c * mean_on(stay, visits(i)))

    only_i = indicator(loop) * kl(stay, rival) <= c * indicator(Eq(z, i))
    with proof.suppose(Eq(z, i), here=True) as is_i:
        at_z = proof.apply(rewritten(proof, z, all_of(loop, kl(stay, rival) <= c), is_i.reversed()), at_i)
        there = proof.step(only_i, is_i, at_z, by=by_indicators)
    with proof.suppose(Ne(z, i), here=True) as other:
        nothing = rewritten(proof, s, kl(stay, s), proof.apply(same, other))
        elsewhere = proof.step(only_i, other, nothing, by=by_indicators)
    each = proof.cases(only_i, there, elsewhere, why="Indeed every pair has")

    drawn = mean_visits(stay)
    proof.note(proof.use(draws_add_up))
    weighted = proof.step(only_i.lhs * drawn <= only_i.rhs * drawn, drawn * each)
    # In exp_log_ratio, a and b are two probabilities and not the scores.
    ratios = [proof.use(exp_log_ratio, at=coins) for coins in ({a: stay, b: rival}, {a: 1 - stay, b: 1 - rival})]
    changed = proof.use(change_of_measure, ratios, at={f: log(stay) - log(rival), g: log(1 - stay) - log(1 - rival)})
    return proof.say(
        f"Multiply by the mean number of draws from $z$, and add over $z$. On the left that gives the sum in "
        f"{change_of_measure}.",
        changed,
        weighted.summed_over(z),
        only_term(proof, c * drawn, i),
    )


@lemma("An estimate that is accurate for one corner misses its neighbour")
def neighbour_is_missed(proof: Proof) -> Facts:
    r"""The two values of the loop $i$ are more than $2\varepsilon$ apart, so no number is within $\varepsilon$ of
    both."""
    *_, separated = proof.assume(*_cube())
    i_is_loop = proof.assume(is_loop(i))
    proof.show(implies(accurate(_here()), negation(hit(_next_door(), i))))

    gap = worth(at(_here(), i)) - worth(at(_next_door(), i))
    hits = proof.use(accurate_hits, _are_chances(proof), at={stay: _here()}).at(i)
    with proof.suppose(accurate(_here())) as good, proof.suppose(hit(_next_door(), i)) as also:
        small = proof.step(within(gap, -2 * epsilon, 2 * epsilon), proof.apply(hits, i_is_loop, good), also)
        never = []
        for side, higher in ((at(member(u), i), gap), (negation(at(member(u), i)), -gap)):
            with proof.suppose(side) as supposed:
                large = proof.step(
                    higher > 2 * epsilon, supposed, separated, proof.axiom("reflexive", i), by=by_indicators
                )
                never.append(proof.absurd(small, large))
    return proof.say(
        f"By {accurate_hits}, an accurate estimate is that close to the first.", proof.cases(proof.goal, *never)
    )


def _gain(on_event: Expr, off_event: Expr) -> Expr:
    """E[h] + 1 - exp(b), for the score h that is a on an event of chance 1 - delta, and b off it."""
    return (1 - delta) * on_event + delta * off_event + 1 - exp(off_event)


@lemma("A correct algorithm draws often from each loop")
def draws_from_one_loop(proof: Proof) -> Facts:
    """Change the measure from a corner to its neighbour at $i$, for the event that the estimate is accurate for the
    corner. A run has the score $a$ on that event, and $b$ off it."""
    *_, separated = proof.assume(*_cube())
    proof.assume(is_loop(i), a >= b)
    _, rarely_errs = proof.assume(correct_on(_here()))
    leak = chance_on(_next_door(), accurate(_here()))
    proof.show(_gain(a, b) <= J / 2 * mean_on(_here(), visits(i)) + (exp(a) - exp(b)) * leak)

    cheap = proof.step(
        kl(at(_here(), i), at(_next_door(), i)) <= J / 2,
        proof.use(close_divergence, separated),
        proof.axiom("reflexive", i),
        by=by_indicators,
        why=f"At $i$ one model has $p_0$ and the other $p_1$, so by {close_divergence}",
    )
    models = {stay: _here(), rival: _next_door(), event: accurate(_here()), c: J / 2}
    changed = proof.step(
        score_gap(_here(), _next_door(), accurate(_here())) <= J / 2 * mean_on(_here(), visits(i)),
        proof.use(one_difference, cheap, _are_chances(proof), _are_neighbours(proof), at=models),
        why=f"They agree elsewhere, so {one_difference} gives",
    )
    usually = proof.step(
        chance_on(_here(), accurate(_here())) >= 1 - delta,
        rarely_errs,
        proof.use(accurate_or_not, at={stay: _here()}),
        why="The algorithm is correct, so the first of these probabilities is",
    )
    return proof.say(
        rf"Write out $S$ in {changed}. As $a \ge b$, we may put {usually} into it.", changed, (a - b) * usually
    )


def _for_each_loop(proof: Proof, i_is_loop: Fact, bound: Fact, term: Expr, cost: Expr, *signs: Facts) -> Fact:
    """The number of loops times `term` is at most the sum of `cost`, if term <= cost at each loop i."""
    each = proof.step(indicator(is_loop(i)) * term <= cost, proof.discharge(i_is_loop, bound), signs, by=by_indicators)
    return each.summed_over(i)


def _note_j_is_positive(proof: Proof, separated: Fact) -> None:
    proof.note(proof.use(close_bound_is_positive, separated, at={a: p_0, b: p_1}))


@lemma("The lower bound from one corner of the cube")
def one_corner_bound(proof: Proof) -> Facts:
    r"""Fix any corner $u$. On each neighbour, being accurate for $u$ is an error, and so has a chance of at most
    $\delta$."""
    *_, separated = proof.assume(*_cube())
    proof.assume(delta > 0, delta <= 1)
    correct = proof.assume(correct_on_cube(p_0, p_1))
    needed = (1 - delta) * (log(1 / delta) - 1)
    proof.show(loop_count * needed <= J * T / 2)
    _note_j_is_positive(proof, separated)

    within_budget, _ = correct.of(u)
    drawn = mean_on(_here(), visits(i))
    leak = chance_on(_next_door(), accurate(_here()))
    with proof.suppose(is_loop(i), why="Suppose that") as i_is_loop:
        missed = proof.use(neighbour_is_missed)
        hits = proof.use(accurate_hits, _are_chances(proof), at={stay: _next_door()}).at(i)
        errs = chance_grows(
            proof, _next_door(), accurate(_here()), error(_next_door()) > epsilon, missed, hits, i_is_loop
        )
        rare = proof.calc(
            leak,
            at_most(error_chance(_next_door()), errs),
            at_most(delta, correct.of(neighbour(u, i))),
            why=f"By {neighbour_is_missed} and {accurate_hits}, and as the algorithm is correct on the neighbour,",
        )
        high = log(1 / delta)
        ordered = proof.step(high >= 0, proof.use(log_inverse, at={a: delta}), log_tangent(proof, delta))
        scored = proof.use(draws_from_one_loop, ordered, correct.of(u), at={a: high, b: 0})
        exponentials = leak * exp_log(proof, 1 / delta), (1 + leak) * proof.step(Eq(exp(0), 1))
        many = proof.calc(
            J / 2 * drawn,
            at_least((1 - delta) * high - (1 / delta - 1) * leak, scored, exponentials),
            at_least(needed, (1 - delta) / delta * rare, why=f"by {rare}"),
            why=f"So {draws_from_one_loop} gives",
        )
    not_negative, add_up = proof.use(draws_add_up, at={stay: _here()})
    summed = _for_each_loop(proof, i_is_loop, many, needed, J / 2 * drawn, J * not_negative.at(i))
    return proof.calc(
        loop_count * needed,
        at_most(J / 2 * mean_on(_here(), all_draws), summed, J * add_up),
        at_most(J * T / 2, J * within_budget, why="by the budget"),
        why=f"Adding {many} over the loops, we get",
    )


@lemma("The lower bound from all corners of the cube")
def all_corners_bound(proof: Proof) -> Facts:
    r"""On a neighbour, being accurate for $u$ makes $i$ the only miss. Averaged over the corners, the chances of these
    events add up to at most $\delta$ for all the loops together."""
    *_, separated = proof.assume(*_cube())
    proof.assume(a >= b)
    correct = proof.assume(correct_on_cube(p_0, p_1))
    proof.show(evidence(loop_count, a, b) <= J * T / 2)
    _note_j_is_positive(proof, separated)

    proof.note(proof.step(exp(b) <= exp(a)))
    gain = proof.let("gain", "K", _gain(a, b), why="Write")
    weight = proof.let("weight", "w", exp(a) - exp(b), why="and")
    within_budget, rarely_errs = correct.of(u)
    chances = _are_chances(proof)

    # One corner and one loop
    next_door_miss = only_miss_chance(_next_door(), i)
    cost = J / 2 * mean_on(_here(), visits(i)) + weight * next_door_miss
    with proof.suppose(is_loop(i), why="Take a corner $u$, and suppose that") as i_is_loop:
        only = proof.use(only_miss_next_door, chances, _are_neighbours(proof), at={stay: _here(), rival: _next_door()})
        leaks = chance_grows(
            proof,
            _next_door(),
            accurate(_here()),
            only_miss(_next_door(), i),
            proof.use(neighbour_is_missed),
            only,
            why=f"By {neighbour_is_missed} and {only_miss_next_door},",
        )
        scored = proof.use(draws_from_one_loop, correct.of(u))
        one_loop = proof.step(gain <= cost, scored, weight * leaks, why=f"So {draws_from_one_loop} gives")

    # One corner and all loops
    not_negative, add_up = proof.use(draws_add_up, at={stay: _here()})
    signs = J * not_negative.at(i), weight * chance_nonnegative(_next_door(), only_miss(_next_door(), i))
    one_corner = proof.step(
        loop_count * gain <= J * T / 2 + weight * total_over(i, next_door_miss),
        _for_each_loop(proof, i_is_loop, one_loop, gain, cost, signs),
        J * add_up,
        J * within_budget,
        why="The draws from the loops are within the budget, so adding this over the loops gives",
    )

    # All corners
    own_miss = only_miss_chance(_here(), i)
    rare = proof.step(
        total_over(i, own_miss) <= delta, proof.use(only_misses_are_rare, chances, at={stay: _here()}), rarely_errs
    )
    all_leaks = proof.calc(
        total_over(u, total_over(i, next_door_miss)),
        at_most(total_over(u, total_over(i, own_miss)), _toggled_sums(proof, next_door_miss, own_miss)),
        at_most(total_over(u, delta), rare.summed_over(u), why=f"by {only_misses_are_rare}"),
        why=r"For each $i$, the map $u \mapsto u \triangle i$ permutes the corners. Therefore",
    )
    corners = total_over(u, 1)
    proof.note(proof.apply(proof.axiom("summand", function_of(u, 1), u)))  # there is at least one corner
    summed = proof.step(
        corners * loop_count * gain <= corners * (J * T / 2 + weight * delta),
        one_corner.summed_over(u),
        weight * all_leaks,
    )
    return proof.step(
        loop_count * gain <= J * T / 2 + weight * delta,
        1 / corners * summed,
        why=f"So the average of {one_corner} over the corners is",
    )


def _toggled_sums(proof: Proof, toggled: Expr, plain: Expr) -> Facts:
    """The sum over u and i of a function of u's neighbour at i is at most the same sum of the function of u."""
    ignoring_the_first = function_of(_any_set, function_of(u, plain))  # the schema takes a function of two sets
    permuted = proof.axiom("toggle_sum", ignoring_the_first, i)
    each = proof.step(total_over(u, toggled) <= total_over(u, plain), permuted)
    orders = [proof.axiom("exchange_sums", function_of(u, function_of(i, term))) for term in (toggled, plain)]
    return each.summed_over(i), orders
