"""The log-likelihood ratio of a run, between two models that differ at one loop.

It is the number of draws from that loop times the divergence of one, plus a multiple of the surplus of stays. The
surplus has mean 0, and Wald's identity gives its variance. So the ratio is near its mean, which the argument on a grid
needs and the argument on a cube does not.
"""

from proofs.prelude import *
from proofs.arguments.chains import *
from proofs.arguments.misses import *
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import exp_log_ratio, kl, log_odds


@shorthand(
    r"D_{#2}(#1)",
    means="the surplus of stays at the loop #2: their number, less #1 times the number of draws from it",
    parameters=lambda: [p, i],
)
def surplus(staying: Expr, pair: Expr) -> Expr:
    return transitions(pair, state_of(pair)) - staying * visits(pair)


@shorthand(
    r"\Lambda_{#3}(#1, #2)",
    means="the log-likelihood ratio of the draws from the loop #3, between the probabilities of staying #1 and #2",
    parameters=lambda: [a, b, i],
)
def log_likelihood(staying: Expr, other: Expr, pair: Expr) -> Expr:
    return kl(staying, other) * visits(pair) + log_odds(staying, other) * surplus(staying, pair)


def _stays() -> Expr:
    """Whether the next state x is the loop's own."""
    return indicator(Eq(state_of(i), x))


@lemma("A sum over the draws from a pair", routine=True)
def _sum_over_draws(proof: Proof) -> Facts:
    """Each draw adds $b$, and each stay $a$ more."""
    drawn = transitions(i, x)
    proof.show(Eq(total_over(x, drawn * (a * _stays() + b)), a * transitions(i, state_of(i)) + b * visits(i)))

    either_way = []
    for first, second in ((x, state_of(i)), (state_of(i), x)):
        with proof.suppose(Eq(first, second), here=True) as equal:
            either_way.append(proof.discharge(equal, equal.reversed(), here=True))
    ours, theirs = drawn * _stays(), drawn * indicator(Eq(x, state_of(i)))
    orders = [
        proof.step(order, either_way, by=by_indicators).summed_over(x) for order in (ours <= theirs, ours >= theirs)
    ]
    one_term = proof.axiom("single_term", function_of(x, drawn), state_of(i))
    stays = proof.step(Eq(total_over(x, ours), transitions(i, state_of(i))), orders, one_term)
    return a * stays, b * proof.axiom("transition_count", omega, i)


@lemma("Wald's second identity", source="Wald's identity for the variance of a stopped sum")
def wald_identity(proof: Proof) -> Facts:
    """Whatever came before, the next draw from $i$ adds a term of mean $0$ to the sum. So the cross terms of the square
    vanish, and each such draw adds the mean square of one term."""
    centred = proof.assume(Eq(at(expected(P, V), i), 0))
    run = interact(A, P)
    summed = total_over(x, transitions(i, x) * V)
    proof.show(Eq(expected(run, summed**2), expected(run, visits(i)) * at(expected(P, V**2), i)))
    return proof.apply(proof.axiom("wald", A, function_of(z, P), i, function_of(x, V)), centred)


@lemma("The variance of the surplus of stays")
def surplus_variance(proof: Proof) -> Facts:
    """The surplus is a sum of centred terms, one for each draw from the loop."""
    proof.assume(chained, within(stay, 0, 1))
    paying = proof.assume(is_loop(i))
    chance = at(stay, i)
    drawn = mean_on(stay, visits(i))
    proof.show(Eq(mean_on(stay, surplus(chance, i) ** 2), chance * (1 - chance) * drawn))

    term = proof.let("term", "V", _stays() - chance, why="A draw that gives the state $x$ adds")
    two_states = paying, moves_on(proof).at(i)

    def moment(value: Expr, result: Expr, why: str) -> Fact:
        same = proof.axiom("reflexive", state_of(i))
        written_out = proof.step(Eq(at(two_outcomes(stay, value), i), result), two_states, same, by=by_indicators)
        row = proof.use(row_mean, at={V: value}).at(i)
        return proof.step(Eq(at(expected(model(stay), value), i), result), row, written_out, why=why)

    centred = moment(term, Integer(0), "Its mean is")
    spread = moment(term**2, chance * (1 - chance), "and its mean square is")
    summed = total_over(x, transitions(i, x) * term)
    same = proof.step(Eq(summed, surplus(chance, i)), proof.use(_sum_over_draws, at={a: 1, b: -chance}))
    return proof.say(
        f"Now apply {wald_identity}.",
        proof.use(wald_identity, centred, at={P: model(stay), V: term}),
        rewritten(proof, s, s**2, same).averaged(runs(stay)),
        drawn * spread,
    )


@lemma("The likelihood ratio of a run", source="the product rule for probabilities")
def likelihood_of_run(proof: Proof) -> Facts:
    r"""A run's probability is the product of those of the algorithm's own choices, which are the same on both models,
    and of those of its draws. So on the first model it is at most that on the second, times the exponential of the sum
    of $\ell$ over its draws."""
    dominated = proof.assume(dominates(log_ratio, P, other_model))
    summed = total(total_over(x, transitions(z, x) * log_ratio))
    here, there = interact(A, P), interact(A, other_model)
    proof.show(expected(here, exp(-summed) * indicator(event)) <= row_chance(there, event))

    models = function_of(z, P), function_of(z, other_model)
    ratio = function_of(z, function_of(x, log_ratio))
    rule = proof.axiom("likelihood_ratio", A, *models, ratio, function_of(omega, indicator(event)))
    return proof.apply(rule, dominated, indicator_range(event)[0].for_every(omega))


@lemma("The likelihood ratio of two models that differ at one loop")
def likelihood_at_one_loop(proof: Proof) -> Facts:
    """Only the draws from $i$ count, and each either stays or moves on."""
    proof.assume(chained, between(stay, 0, 1), between(rival, 0, 1))
    paying = proof.assume(is_loop(i))
    same = proof.assume(same_except_at(stay, rival, i))
    ratio_of_run = log_likelihood(at(stay, i), at(rival, i), i)
    proof.show(mean_on(stay, exp(-ratio_of_run) * indicator(event)) <= chance_on(rival, event))

    only_i = indicator(Eq(z, i))
    of_stay, of_move = log(stay) - log(rival), log(1 - stay) - log(1 - rival)
    stay_ratio = proof.let("f", "f", only_i * of_stay, why="The log-likelihood ratio of a stay at the loop $z$ is")
    move_ratio = proof.let("g", "g", only_i * of_move, why="and that of a move is")
    exact = proof.step(
        all_of(stay <= exp(stay_ratio) * rival, 1 - stay <= exp(move_ratio) * (1 - rival)),
        [proof.use(exp_log_ratio, at=coins) for coins in ({a: stay, b: rival}, {a: 1 - stay, b: 1 - rival})],
        same,
        proof.step(Eq(exp(0), 1)),
        by=by_indicators,
    )
    ratio = ratio_of_draw(stay_ratio, move_ratio)
    dominated = proof.use(draw_is_dominated, exact, at={f: stay_ratio, g: move_ratio})

    counted = proof.use(_sum_over_draws, at={a: at(of_stay - of_move, i), b: at(of_move, i)})
    weight = indicator(is_loop(i))
    whole = proof.calc(
        total(total_over(x, transitions(z, x) * ratio)),
        equals(
            transitions(i, state_of(i)) * at(of_stay, i) + (visits(i) - transitions(i, state_of(i))) * at(of_move, i),
            only_term(proof, total_over(x, transitions(z, x) * ratio_of_draw(of_stay, of_move)), i),
            weight * counted,
            ratio_of_run * proof.step(Eq(weight, 1), paying, by=by_indicators),
        ),
        equals(ratio_of_run),
        why="Over the draws of a run, these add up to",
    )
    where = {P: model(stay), other_model: model(rival), log_ratio: ratio}
    return proof.say(
        f"Now apply {likelihood_of_run}, whose hypothesis holds by {draw_is_dominated}.",
        proof.use(likelihood_of_run, dominated, at=where),
        rewritten(proof, s, exp(-s) * indicator(event), whole).averaged(runs(stay)),
    )
