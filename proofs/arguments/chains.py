"""What holds on every MDP that is made of chains, however many loops it has.

A draw has two outcomes, so Bellman's equation gives the value of a loop in closed form. Two models differ only in the
loops' probabilities of staying, so a run tells them apart only through its draws from the loops.
"""

from proofs.prelude import *
from proofs.definitions.hard_class import *

rival = variable("q_M", on=PAIR, means="each loop's probability of staying in a second model")
event = variable("E", kind=PROP, on=RUN, means="an event of the run")
score = variable("score", "h", on=RUN, means="a function of the run")
other_model = variable("P_other", "P'", kind=law(STATE), on=PAIR, means="a second model")
log_ratio = variable("log_ratio", r"\ell", on=[PAIR, STATE], means="a function of a pair and a next state")
_target = variable("target", "x'", kind=STATE, means="a state")


def moves_on(proof: Proof) -> Fact:
    """A loop's two next states differ."""
    return proof.use(_two_next_states)


@lemma("A loop's two next states differ", routine=True)
def _two_next_states(proof: Proof) -> Facts:
    """A loop moves on to an absorbing state. That has no loop, so it is not the loop's own state."""
    graph = proof.assume(chained)
    proof.show(implies(loop, Ne(state_of(z), onward)))
    with proof.suppose(loop, here=True) as paying:
        absorbed = proof.step(absorbing(onward), graph, paying, by=by_logic)
        differ = proof.step(Ne(state_of(z), onward), absorbed.of(z), paying, by=by_logic)
    return proof.discharge(paying, differ, here=True)


def two_outcomes(staying: Expr, value: Expr) -> Expr:
    """The mean of a function of the next state, written out."""
    stays = indicator(loop) * staying
    return stays * at(value, state_of(z)) + (1 - stays) * at(value, onward)


@lemma("The mean over one draw", routine=True)
def row_mean(proof: Proof) -> Facts:
    """A draw stays or moves on."""
    proof.assume(within(stay, 0, 1))
    proof.show(Eq(expected(model(stay), V), two_outcomes(stay, V)))
    stays = indicator(loop) * stay
    is_chance = proof.step(within(stays, 0, 1), by=by_indicators)
    return proof.apply(proof.axiom("coin", stays, state_of(z), onward, function_of(x, V)), is_chance)


# Values


@lemma("Bellman's equation on chains", routine=True)
def bellman_on_class(proof: Proof) -> Facts:
    """Write out the mean over the two next states."""
    proof.assume(between(gamma, 0, 1), within(stay, 0, 1))
    proof.show(Eq(values_of(stay), indicator(loop) + gamma * two_outcomes(stay, state_values(stay))))
    return bellman(proof, model(stay), indicator(loop)), gamma * proof.use(row_mean, at={V: state_values(stay)})


def passing_value(proof: Proof, pair: Expr, no_loop: Fact) -> Fact:
    """Q* = gamma V*(onward), at a pair that is no loop."""
    unpaid = proof.apply(proof.axiom("indicator", is_loop(pair))[1], no_loop)
    here = at(state_values(stay), state_of(pair))
    there = at(state_values(stay), at(onward, pair))
    return proof.step(
        Eq(at(values_of(stay), pair), gamma * there),
        proof.use(bellman_on_class).at(pair),
        (1 + gamma * at(stay, pair) * (here - there)) * unpaid,
    )


@lemma("The value of a loop")
def loop_value(proof: Proof) -> Facts:
    """The absorbing state is worth nothing, so Bellman's equation at the loop has one unknown."""
    q, v = values_of(stay), state_values(stay)
    here, there = at(v, state_of(z)), at(v, onward)
    closed_form = 1 / (1 - gamma * stay)
    proof.assume(between(gamma, 0, 1))
    graph = proof.assume(chained)
    is_chance = proof.assume(within(stay, 0, 1))
    proof.show(implies(loop, all_of(Eq(q, closed_form), Eq(here, closed_form))))

    proof.note(proof.step(gamma * stay < 1, gamma * is_chance))
    chosen = proof.use(greedy_policy, at={Q: q})
    with proof.suppose(loop, here=True, why="Take a loop, that is, a pair") as paying:
        alone = proof.step(sole_action(z), graph, paying, by=by_logic)
        absorbed = proof.step(absorbing(onward), graph, paying, by=by_logic)
        sink = at(greedy(q), onward)
        unpaid, stuck = proof.apply(absorbed.of(sink), chosen.at(onward))
        decays = proof.step(
            Eq(there, gamma * there),
            passing_value(proof, sink, unpaid),
            gamma * rewritten(proof, x, v, stuck),
            why="It moves on to an absorbing state, where every action pays nothing and stays. Bellman's equation "
            "there reads",
        )
        worthless = proof.step(Eq(there, 0), 1 / (1 - gamma) * decays, why="and so")
        only = proof.apply(alone.of(at(greedy(q), state_of(z))), chosen.at(state_of(z)))
        same = proof.step(
            Eq(here, q), rewritten(proof, z, q, only), why="The loop is the only action of its own state, so"
        )
        paid = (1 + gamma * stay * (here - there)) * indicator_value(loop, holds=True)
        linear = proof.calc(
            q,
            equals(1 + gamma * (stay * here + (1 - stay) * there), proof.use(bellman_on_class), paid),
            equals(
                1 + gamma * stay * q,
                gamma * stay * same,
                gamma * (1 - stay) * worthless,
                why=f"by {worthless} and {same}",
            ),
            why="Bellman's equation at the loop is now",
        )
        solved = proof.step(Eq(q, closed_form), closed_form * linear, why="Its solution is")
        (both,) = proof.say(
            f"By {same}, this is the value of the loop's state too.",
            proof.step(all_of(Eq(q, closed_form), Eq(here, closed_form)), solved, same),
        )
    return proof.discharge(paying, both, here=True)


# What draws reveal


def _mass(rows: Expr) -> Expr:
    """The probability that a draw gives the state x'."""
    return row_chance(rows, Eq(x, _target))


def dominates(ratio: Expr, rows: Expr, other_rows: Expr) -> Expr:
    """`ratio` bounds the log-likelihood ratio of every draw."""
    return for_all(_target, _mass(rows) <= exp(at(ratio, _target)) * _mass(other_rows))


@lemma("Change of measure", source="Kaufmann, Cappé and Garivier, arXiv:1407.4443")
def adaptive_change_of_measure(proof: Proof) -> Facts:
    r"""The inequality of Donsker and Varadhan says that the mean of $h$ on $P$ is at most $K$ plus the logarithm of
    the mean of $\exp(h)$ on $P'$, and a logarithm is at most its argument less $1$. Here $K$ is the divergence between
    the two laws of the run, that is, the mean on $P$ of the run's log-likelihood ratio. It remains to bound $K$ by the
    sum over $z$. The algorithm's own choices have the same chances on both models, so the log-likelihood ratio of a run
    is the sum of those of its draws, each at most $\ell$. Given the past, a draw from $z$ follows the row of $z$, so
    its $\ell$ has the conditional mean $\mathbb{E}_P[\ell]$ at $z$. There are $T_z$ such draws, and adding their means
    gives the sum."""
    here, there = interact(A, P), interact(A, other_model)
    dominated = proof.assume(dominates(log_ratio, P, other_model))
    divergence = total(expected(here, visits(z)) * expected(P, log_ratio))
    proof.show(expected(here, score) <= divergence + expected(there, exp(score)) - 1)

    models = function_of(z, P), function_of(z, other_model)
    ratio = function_of(z, function_of(x, log_ratio))
    return proof.apply(proof.axiom("change_of_measure", A, *models, ratio, function_of(omega, score)), dominated)


def _ratios_bounded() -> list[Expr]:
    """f and g bound the log-likelihood ratios of a stay and of a move."""
    chances = [within(stay, 0, 1), within(rival, 0, 1)]
    return [*chances, stay <= exp(f) * rival, 1 - stay <= exp(g) * (1 - rival)]


def _divergence() -> Expr:
    return total(indicator(loop) * (stay * f + (1 - stay) * g) * mean_visits(stay))


@shorthand(
    r"\ell_{#1, #2}",
    means="the function of a pair $z$ and a next state $x$ that is #1 if a loop stays, #2 if it moves on, and "
    "otherwise $0$",
    parameters=lambda: [f, g],
)
def ratio_of_draw(of_stay: Expr, of_move: Expr) -> Expr:
    stays = indicator(Eq(state_of(z), x))
    return indicator(loop) * (stays * of_stay + (1 - stays) * of_move)


@lemma("The likelihood ratio of one draw")
def draw_is_dominated(proof: Proof) -> Facts:
    """A draw from a loop has a log-likelihood ratio of at most $f$ if it stays, and of at most $g$ if it moves on. A
    draw from any other pair has the same law on both models."""
    proof.assume(chained)
    *_, of_stay, of_move = proof.assume(*_ratios_bounded())
    proof.show(dominates(ratio_of_draw(f, g), model(stay), model(rival)))

    with proof.suppose(Eq(onward, _target), here=True) as reached:
        one_state = rewritten(proof, x, Eq(state_of(z), x), reached.reversed())
    hit, factor = indicator(Eq(x, _target)), exp(at(ratio_of_draw(f, g), _target))
    written_out = proof.step(
        two_outcomes(stay, hit) <= factor * two_outcomes(rival, hit),
        moves_on(proof),
        proof.discharge(reached, one_state, here=True),
        of_stay,
        of_move,
        proof.step(Eq(exp(0), 1)),
        by=by_indicators,
    )
    means = proof.use(row_mean, at={V: hit}), factor * proof.use(row_mean, at={V: hit, stay: rival})
    each = proof.step(_mass(model(stay)) <= factor * _mass(model(rival)), written_out, means)
    return proof.say(
        f"By {_two_next_states}, the state that a loop's draw gives tells whether it stayed.", each.for_every(_target)
    )


@lemma("Change of measure on chains")
def change_of_measure_on_chains(proof: Proof) -> Facts:
    """Bound the log-likelihood ratio of each draw, and take its mean."""
    proof.assume(chained, *_ratios_bounded())
    proof.show(mean_on(stay, score) <= _divergence() + mean_on(rival, exp(score)) - 1)

    why = f"By {draw_is_dominated}, for a draw from $z$ that gives the state $x$ that ratio is at most"
    ratio = proof.let("ratio", r"\ell", ratio_of_draw(f, g), why=why)
    per_draw = indicator(loop) * (stay * f + (1 - stay) * g)
    two_terms = proof.step(
        Eq(two_outcomes(stay, ratio), per_draw),
        moves_on(proof),
        proof.axiom("reflexive", state_of(z)),
        by=by_indicators,
    )
    average = proof.step(
        Eq(expected(model(stay), ratio), per_draw),
        two_terms,
        proof.use(row_mean, at={V: ratio}),
        why=f"A loop's two next states differ, by {_two_next_states}, so the mean over one draw is",
    )
    drawn = mean_visits(stay)
    weighted = proof.step(drawn * expected(model(stay), ratio) <= per_draw * drawn, drawn * average)
    where = {P: model(stay), other_model: model(rival), log_ratio: ratio}
    bound = proof.use(adaptive_change_of_measure, proof.use(draw_is_dominated), at=where)
    return proof.say(f"Put this into {adaptive_change_of_measure}.", bound, weighted.summed_over(z))


@shorthand(
    r"S_{#1, #2}(#3, #4)",
    title="The gain of a score",
    means=r"the mean of a score $h$ on one model, less the mean of $\exp(h) - 1$ on another. The score is #1 on an "
    "event and #2 off it, and the event has the chance #3 on the first model and #4 on the second",
    parameters=lambda: [a, b, s, variable("s_other", "s'")],
)
def gain_of_score(on_event: Expr, off_event: Expr, first: Expr, second: Expr) -> Expr:
    return off_event + (on_event - off_event) * first - exp(off_event) - (exp(on_event) - exp(off_event)) * second + 1


def score_gap(staying: Expr, other: Expr, happens: Expr) -> Expr:
    return gain_of_score(a, b, chance_on(staying, happens), chance_on(other, happens))


@lemma("Change of measure for an event")
def change_of_measure(proof: Proof) -> Facts:
    """Score a run by $a$ if the event happens, and by $b$ if it does not."""
    proof.assume(chained, *_ratios_bounded())
    proof.show(score_gap(stay, rival, event) <= _divergence())

    two_valued = proof.let("h", "h", b + (a - b) * indicator(event), why="That is, take the score")
    exponential = proof.step(
        Eq(exp(two_valued), exp(b) + (exp(a) - exp(b)) * indicator(event)), by=by_indicators, why="It has"
    )
    bound = proof.use(change_of_measure_on_chains, at={score: two_valued})
    return proof.say(
        f"Put the means of both into {change_of_measure_on_chains}.", bound, exponential.averaged(runs(rival))
    )


def visits_nonnegative(proof: Proof, staying: Expr) -> Fact:
    return proof.step(mean_visits(staying) >= 0, proof.axiom("visit_count", omega, z)[1].averaged(runs(staying)))


def note_probability(proof: Proof) -> None:
    """Under `two_models`, p < p + alpha, and neither discounted probability reaches 1."""
    proof.note(proof.step(alpha >= 0))
    proof.note(proof.step(gamma * p < 1, gamma * proof.step(p <= 1)))
    proof.note(proof.step(alpha > 0))
    proof.note(proof.step(p < 1))
