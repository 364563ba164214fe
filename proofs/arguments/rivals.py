"""One loop between two rivals: models that differ from the true one at that loop alone, by just over epsilon.

Whichever way an accurate estimate leans, it misses the rival on the other side. Each side has about half of the
probability, so the mean of the log-likelihood ratio is not enough: change of measure would lose a factor 2.

1. For one event and one rival, the likelihood ratio prices the event on the rival (`evidence_on_event`). Its logarithm
   is bounded, run by run, by a cost that is the same for both rivals.
2. Split "the estimate is accurate" by the side on which it falls, and add the two bounds. The cost is paid once, and
   Wald's identity gives its mean (`between_two_rivals`).

The score a and the scale t are free until the end of grid.py.
"""

from proofs.prelude import *
from proofs.arguments.chains import event, rival
from proofs.arguments.likelihood import likelihood_at_one_loop, log_likelihood, surplus, surplus_variance
from proofs.arguments.misses import *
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


def net_gain() -> Expr:
    return (a + 1) * (1 - delta) - t / 2


def price_of_draw() -> Expr:
    return J / 2 * (1 + 1 / t)


@lemma("The evidence that an event needs")
def evidence_on_event(proof: Proof) -> Facts:
    """The exponential lies above its tangent, and the log-likelihood ratio is at most its bound $C_i$."""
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
            why=rf"by {cheap}, and as $2w \le t + w^2/t$ for every $w$",
        ),
        at_most(cost(chance, i), extra**2 / (t * spread) * steady, why=f"by {steady}"),
        why="On every run,",
    )
    tangent = proof.step(
        a + 1 <= cost(chance, i) + exp(a) * exp(-ratio),
        bounded,
        exp_tangent(proof, a - ratio),
        exp_sum(proof, a, -ratio),
        why=r"Now use $1 + w \le \exp(w)$, where $w$ is $a$ less that ratio:",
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


def high_chance(staying: Expr) -> Expr:
    return chance_on(staying, too_high(staying, i))


def low_chance(staying: Expr) -> Expr:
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
    proof.show(net_gain() <= price_of_draw() * drawn + exp(a) * (high_chance(below) + low_chance(above)))

    chance = at(stay, i)
    proof.note(proof.use(close_bound_is_positive, step_below, at={a: at(below, i), b: chance}))
    proof.note(proof.given(between(stay, 0, 1)).at(i), proof.axiom("visit_count", omega, i))
    guess = at(estimate, i)
    high = proof.let("high", "E^+", all_of(accurate(stay), guess >= worth(chance)), why="Call these two events")
    low = proof.let("low", "E^-", all_of(accurate(stay), guess < worth(chance)), why="and")

    def against(other: Expr, happens: Expr, missed: Expr, step: Fact, coins: dict[Name, Expr], which: str) -> Fact:
        """The bound for one rival, on which the event `happens` implies `missed`."""
        with proof.suppose(happens) as supposed:
            with proof.suppose(hit(other, i)) as hits:
                never = proof.discharge(hits, proof.absurd(hits, supposed, step))
            only = proof.apply(
                proof.use(only_miss_next_door, at={rival: other}),
                supposed,
                proof.step(negation(hit(other, i)), never, by=by_logic),
            )
            implied = proof.step(missed, only, supposed, step, positive_accuracy)
        why = rf"On the rival {which} the loop's value is more than $\varepsilon$ away, so by {only_miss_next_door}"
        leak = chance_grows(proof, other, happens, missed, proof.discharge(supposed, implied), why=why)
        near = [proof.use(fact, step, at=coins) for fact in (close_divergence, close_odds)]
        return proof.step(
            (a + 1) * chance_on(stay, happens)
            <= mean_on(stay, indicator(happens) * cost(chance, i)) + exp(a) * chance_on(other, missed),
            proof.use(evidence_on_event, near, at={rival: other, event: happens}),
            exp(a) * leak,
            why=f"So {evidence_on_event}, whose hypotheses hold by {close_divergence} and {close_odds}, gives",
        )

    from_below = against(below, high, too_high(below, i), step_below, {p_0: at(below, i), p_1: chance}, "below")
    from_above = against(above, low, too_low(above, i), step_above, {p_0: chance, p_1: at(above, i)}, "above")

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
            price_of_draw() * drawn + t / 2,
            J / (t * chance * (1 - chance)) * proof.use(surplus_variance),
            why=f"by {surplus_variance}",
        ),
        why="The bound $C_i$ is not negative, so",
    )
    return proof.say(f"Now add {from_below} and {from_above}.", from_below, from_above, (a + 1) * usually, paid)
