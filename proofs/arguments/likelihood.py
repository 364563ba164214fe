"""The log-likelihood ratio of a run, between two models that differ at one loop.

It is the number of draws from that loop times the divergence of one, plus a multiple of the surplus of stays. The
surplus has mean 0, and Wald's identity gives its variance. So the ratio is near its mean, which the argument on a grid
needs and the argument on a cube does not.
"""

from proofs.prelude import *
from proofs.arguments.chains import event, moves_on, rival, row_mean, two_outcomes
from proofs.arguments.misses import *
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import exp_log_ratio, kl, log_odds
from qvi_engine.kernel.signature import law

_other_model = variable("P_other", "P'", kind=law(STATE), on=PAIR, means="a second model")
_log_ratio = variable("log_ratio", r"\lambda", on=[PAIR, STATE], means="a function of a pair and a next state")
_target = variable("y", "x'", kind=STATE, means="a state")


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


def _stays(pair: Expr) -> Expr:
    """Whether the next state x is the pair's own."""
    return indicator(Eq(x, state_of(pair)))


def _summed_over_draws(proof: Proof, extra: Expr, each: Expr) -> Facts:
    """Over the draws from i, the sum of `each`, with `extra` more for a stay."""
    stays = proof.axiom("single_term", function_of(x, transitions(i, x)), state_of(i))
    return extra * stays, each * proof.axiom("transition_count", omega, i)


def _symmetric(proof: Proof, first: Expr, second: Expr) -> Fact:
    """first = second implies second = first."""
    with proof.suppose(Eq(first, second), here=True) as equal:
        return proof.discharge(equal, equal.reversed(), here=True)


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

    term = proof.let("term", "V", _stays(i) - chance, why="A draw that gives the state $x$ adds")
    two_states = paying, moves_on(proof).at(i), _symmetric(proof, at(onward, i), state_of(i))

    def moment(value: Expr, result: Expr, why: str) -> Fact:
        same = proof.axiom("reflexive", state_of(i))
        written_out = proof.step(Eq(at(two_outcomes(stay, value), i), result), two_states, same, by=by_indicators)
        row = proof.use(row_mean, at={V: value}).at(i)
        return proof.step(Eq(at(expected(model(stay), value), i), result), row, written_out, why=why)

    centred = moment(term, Integer(0), "Its mean is")
    spread = moment(term**2, chance * (1 - chance), "and its mean square is")
    summed = total_over(x, transitions(i, x) * term)
    same = proof.step(Eq(summed, surplus(chance, i)), _summed_over_draws(proof, 1, chance))
    return proof.say(
        f"Now apply {wald_identity}.",
        proof.use(wald_identity, centred, at={P: model(stay), V: term}),
        rewritten(proof, s, s**2, same).averaged(runs(stay)),
        drawn * spread,
    )


def _mass(rows: Expr) -> Expr:
    """The probability that a draw gives the state x'."""
    return row_chance(rows, Eq(x, _target))


@lemma("The likelihood ratio of a run", source="the product rule for probabilities")
def likelihood_of_run(proof: Proof) -> Facts:
    r"""A run's probability is the product of those of the algorithm's own choices, which are the same on both models,
    and of those of its draws. So on the first model it is at most that on the second, times the exponential of the sum
    of $\lambda$ over its draws."""
    dominated = proof.assume(for_all(_target, _mass(P) <= exp(at(_log_ratio, _target)) * _mass(_other_model)))
    summed = total(total_over(x, transitions(z, x) * _log_ratio))
    here, there = interact(A, P), interact(A, _other_model)
    proof.show(expected(here, exp(-summed) * indicator(event)) <= row_chance(there, event))

    models = function_of(z, P), function_of(z, _other_model)
    ratio = function_of(z, function_of(x, _log_ratio))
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

    of_stay, of_move = log(stay) - log(rival), log(1 - stay) - log(1 - rival)
    of_draw = _stays(z) * of_stay + (1 - _stays(z)) * of_move
    ratio = proof.let(
        "ratio", r"\lambda", indicator(Eq(z, i)) * of_draw, why="For a draw from $z$ that gives the state $x$, put"
    )
    reached, factor = indicator(Eq(x, _target)), exp(at(ratio, _target))
    written_out = proof.step(
        two_outcomes(stay, reached) <= factor * two_outcomes(rival, reached),
        _equal_states_and_pairs(proof, paying),
        same,
        [proof.use(exp_log_ratio, at=coins) for coins in ({a: stay, b: rival}, {a: 1 - stay, b: 1 - rival})],
        proof.step(Eq(exp(0), 1)),
        by=by_indicators,
    )
    dominated = proof.step(
        _mass(model(stay)) <= factor * _mass(model(rival)),
        written_out,
        proof.use(row_mean, at={V: reached}),
        factor * proof.use(row_mean, at={V: reached, stay: rival}),
        why="This is the log-likelihood ratio of the draw, so every pair and every state $x'$ have",
    )

    summed = total(total_over(x, transitions(z, x) * ratio))
    whole = proof.step(
        Eq(summed, ratio_of_run),
        only_term(proof, total_over(x, transitions(z, x) * of_draw), i),
        _summed_over_draws(proof, at(of_stay - of_move, i), at(of_move, i)),
        why="Counting the stays and the moves at $i$, we find",
    )
    where = {P: model(stay), _other_model: model(rival), _log_ratio: ratio}
    return proof.say(
        f"Now apply {likelihood_of_run}.",
        proof.use(likelihood_of_run, dominated.for_every(_target), at=where),
        rewritten(proof, s, exp(-s) * indicator(event), whole).averaged(runs(stay)),
    )


def _equal_states_and_pairs(proof: Proof, paying: Fact) -> Facts:
    """What equality gives: z is a loop if it is i, and x' is at most one of a loop's two next states."""
    with proof.suppose(Eq(z, i), here=True) as is_i:
        is_paying = proof.apply(rewritten(proof, z, loop, is_i.reversed()), paying)
    with proof.suppose(Eq(onward, _target), here=True) as reached:
        one_state = rewritten(proof, x, Eq(state_of(z), x), reached.reversed())
    return (
        proof.discharge(is_i, is_paying, here=True),
        proof.discharge(reached, one_state, here=True),
        moves_on(proof),
        _symmetric(proof, state_of(z), _target),
        _symmetric(proof, _target, state_of(z)),
    )
