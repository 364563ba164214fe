"""The heart of the repaired lower bound: each loop has its own probability, p_0 or p_1.

A set u of pairs names the model whose loops in u have p_1. An accurate estimate reveals u, so the events of being
accurate for u and for its neighbours are disjoint, while a neighbour differs only in the draws from one loop.
"""

from proofs.prelude import *
from proofs.arguments.chains import change_of_measure, event, loop_value, rival, score_gap, visits_nonnegative
from proofs.definitions.hard_class import (
    T,
    all_draws,
    chains,
    chance_on,
    error,
    estimate,
    hard_class,
    loop,
    mean_visits,
    padded_class,
    runs,
    stay,
    used,
    values_of,
    visits,
)
from proofs.theory.divergence import (
    any_error,
    best_scores,
    even_scores,
    evidence,
    kl,
    kl_below_square,
    likelihood_ratio,
    m,
    small_error,
)
from qvi_engine.kernel.axioms.interaction import toggled
from qvi_engine.kernel.rules import generalise
from qvi_engine.kernel.signature import fn
from qvi_engine.kernel.terms import FALSE, Term, lam
from qvi_engine.statements.notation import POINTS, operator, to_term

u = variable("u", kind=fn(PAIR, PROP))
p_0, p_1 = variable("p_0"), variable("p_1")

HYPERCUBE = (
    "change of measure between models that differ at one loop, summed over loops and averaged over $u$; "
    "an estimate is accurate for at most one of them"
)


@operator(r"z \in #1")
def member(subset: Term) -> Term:
    return subset(POINTS[PAIR])


@operator(r"#1 \triangle \{#2\}")
def neighbour(subset: Term, pair: Term) -> Term:
    return toggled(subset, pair)


def corner(subset: Expr, low: Expr, high: Expr) -> Expr:
    """The probabilities of staying: `high` in the set, `low` outside it."""
    return low + (high - low) * indicator(member(subset))


def _named_corner(low: Expr, high: Expr) -> Expr:
    return define("p_u", "p_u", lambda: corner(u, low, high))


def _corner(subset: Expr) -> Expr:
    return corner(subset, p_0, p_1)


def _accurate(subset: Expr) -> Expr:
    return error(_corner(subset)) <= epsilon


def within_budget(low: Expr, high: Expr) -> Expr:
    """At most T draws, in the mean, on each of the models."""
    return for_all(u, expected(runs(_named_corner(low, high)), all_draws) <= T)


def errs_somewhere(low: Expr, high: Expr) -> Expr:
    """The algorithm is not (epsilon, delta)-correct on these models."""
    staying = _named_corner(low, high)
    return for_some(u, chance_on(staying, error(staying) > epsilon) > delta)


def price(low: Expr, high: Expr) -> Expr:
    """A bound on the divergence of one draw from a loop, either way."""
    return (high - low) ** 2 / (2 * high * (1 - high))


def apart(low: Expr, high: Expr) -> list[Expr]:
    """Two probabilities, centred at 1/2 or above, at which the values of a loop differ by more than 2 epsilon."""
    return [low < high, high < 1, low + high >= 1, 1 / (1 - gamma * high) - 1 / (1 - gamma * low) > 2 * epsilon]


@lemma(
    "the values of two loops differ",
    lambda: Statement(
        [
            between(gamma, 0, 1),
            p_0 < p_1,
            p_1 < 1,
            gamma * (p_1 - p_0) > 2 * epsilon * (1 - gamma * p_0) * (1 - gamma * p_1),
        ],
        [apart(p_0, p_1)[-1]],
    ),
)
def values_apart(proof: Proof) -> Facts:
    proof.note(proof.step(gamma * p < 1, gamma * proof.step(p < 1)) for p in (p_0, p_1))
    return 1 / ((1 - gamma * p_0) * (1 - gamma * p_1)) * proof.hypotheses[-1]


def _in_range(proof: Proof, subset: Expr) -> list[Fact]:
    return [proof.step(within(_corner(subset), *ends), by=by_indicators) for ends in ((0, 1), (1 - p_1, p_1))]


def _decoded(subset: Expr) -> Expr:
    looks_high = estimate > 1 / (1 - gamma * p_0) + epsilon
    return all_of(implies(member(subset), looks_high), implies(looks_high, member(subset)))


@lemma(
    "an accurate estimate reveals the model",
    lambda: Statement([*chains(), *apart(p_0, p_1)], [implies(all_of(loop, _accurate(u)), _decoded(u))]),
)
def revealed(proof: Proof) -> Facts:
    q, threshold = values_of(_corner(u)), 1 / (1 - gamma * p_0) + epsilon
    value = proof.use(loop_value, _in_range(proof, u), at={stay: _corner(u)})
    formula, sides = 1 / (1 - gamma * _corner(u)), []
    bounded = proof.use(within_norm, at={f: q - estimate})
    with proof.suppose(all_of(loop, _accurate(u)), here=True) as accurate:
        facts = proof.apply(value, accurate)[0], bounded, accurate, proof.hypotheses[-1]
        for case, level, side in (
            (member(u), p_1, estimate > threshold),
            (negation(member(u)), p_0, estimate <= threshold),
        ):
            with proof.suppose(case, here=True) as supposed:
                exact = proof.step(Eq(formula, 1 / (1 - gamma * level)), supposed, by=by_indicators)
                sides.append(proof.discharge(supposed, proof.step(side, exact, facts), here=True))
        decoded = proof.step(_decoded(u), sides, by=by_logic)
    return proof.discharge(accurate, decoded, here=True)


def _leak(source: Expr, target: Expr) -> Expr:
    """For a loop i, the chance on one model of being accurate for another."""
    return indicator(at(loop, i)) * chance_on(_corner(source), _accurate(target))


@lemma(
    "an estimate is accurate for at most one neighbour",
    lambda: Statement(
        [*chains(), *apart(p_0, p_1)],
        [total_over(i, _leak(u, neighbour(u, i))) <= chance_on(_corner(u), error(_corner(u)) > epsilon)],
    ),
)
def disjoint(proof: Proof) -> Facts:
    def fits(pair: Expr) -> Expr:
        return all_of(at(loop, pair), _accurate(neighbour(u, pair)))

    reveals, same = proof.use(revealed).at(i), proof.axiom("reflexive", i)
    own, other = (reveals.where({u: neighbour(u, pair)}) for pair in (i, i_prime))
    wrong = proof.step(implies(fits(i), negation(_accurate(u))), reveals, own, same, by=by_logic)
    with proof.suppose(fits(i)) as fitting:
        single = proof.step(implies(fits(i_prime), Eq(i, i_prime)), fitting, own, other, same, by=by_logic)
    unique = proof.discharge(fitting, Fact(generalise(to_term(i_prime), single.theorem)))
    event_at = lam(to_term(i), to_term(fits(i)))(to_term(z))
    facts = [fact.where({i: z}) for fact in (wrong, unique)]
    few = proof.use(at_most_one, facts, at={marked: event_at, excluded: _accurate(u)})
    product = indicator(at(loop, i)) * indicator(_accurate(neighbour(u, i)))
    split = proof.step(product <= indicator(fits(i)), by=by_indicators).summed_over(i)
    missed = indicator(error(_corner(u)) > epsilon)
    opposite = proof.step(1 - indicator(_accurate(u)) <= missed, by=by_indicators)
    pointwise = proof.step(total_over(i, product) <= missed, few, split, opposite)
    summand = lam(POINTS[RUN], lam(to_term(i), to_term(product)))
    return pointwise.averaged(runs(_corner(u))), proof.axiom("mean_of_total", runs(_corner(u)), summand)


@lemma(
    "two models that differ at one pair",
    lambda: Statement(
        [
            *chains(),
            c < 1,
            within(stay, 1 - c, c),
            within(rival, 1 - c, c),
            (stay - rival) ** 2 <= d**2 * indicator(Eq(z, i)),
        ],
        [score_gap(stay, rival, event) <= d**2 / (2 * c * (1 - c)) * at(mean_visits(stay), i)],
    ),
)
def one_difference(proof: Proof) -> Facts:
    scale, drawn = 1 / (2 * c * (1 - c)), mean_visits(stay)
    ratios = [proof.use(likelihood_ratio, at=where) for where in ({a: stay, b: rival}, {a: 1 - stay, b: 1 - rival})]
    bound = proof.use(change_of_measure, ratios, at={f: log(stay) - log(rival), g: log(1 - stay) - log(1 - rival)})
    proof.note(proof.step(c > 0, proof.hypotheses[3].at(i)), visits_nonnegative(proof, stay))
    cost = d**2 * scale * indicator(Eq(z, i))
    near = proof.step(
        kl(stay, rival) <= cost, proof.use(kl_below_square, at={a: stay, b: rival}), scale * proof.hypotheses[5]
    )
    loops = proof.step(indicator(loop) * kl(stay, rival) <= cost, indicator(loop) * near, cost * indicator_range(loop))
    rows = proof.step(indicator(loop) * kl(stay, rival) * drawn <= cost * drawn, drawn * loops)
    return bound, rows.summed_over(z), only_term(proof, d**2 * scale * drawn, i)


def _loops() -> Expr:
    return total(indicator(loop))


def _correct() -> Expr:
    return for_all(u, negation(chance_on(_corner(u), error(_corner(u)) > epsilon) > delta))


@lemma(
    "the evidence for every loop is paid for in draws",
    lambda: Statement(
        [*chains(), *apart(p_0, p_1), within_budget(p_0, p_1), _correct(), a >= b],
        [evidence(_loops(), delta, a, b) <= price(p_0, p_1) * T],
    ),
)
def evidence_bound(proof: Proof) -> Facts:
    here, next_door, kappa = _corner(u), neighbour(u, i), price(p_0, p_1)
    wrong, weight = error(here) > epsilon, exp(a) - exp(b)
    proof.note(proof.step(exp(b) <= exp(a)))
    rarely = proof.step(chance_on(here, wrong) <= delta, proof.hypotheses[-2].of(u), by=by_logic)
    either = proof.step(1 - indicator(wrong) <= indicator(_accurate(u)), by=by_indicators).averaged(runs(here))
    usually = proof.step(chance_on(here, _accurate(u)) >= 1 - delta, rarely, either)

    step = proof.step((here - _corner(next_door)) ** 2 <= (p_1 - p_0) ** 2 * indicator(Eq(z, i)), by=by_indicators)
    where = {stay: here, rival: _corner(next_door), event: _accurate(u), c: p_1, d: p_1 - p_0}
    change = proof.use(one_difference, step, _in_range(proof, u), _in_range(proof, next_door), at=where)
    gain, spent = (1 - delta) * a + delta * b + 1 - exp(b), kappa * at(mean_visits(here), i)
    facts = change, (a - b) * usually, kappa * visits_nonnegative(proof, here).at(i)
    paid = indicator(at(loop, i)) * gain <= spent + weight * _leak(next_door, u)
    each = proof.step(paid, *facts, by=by_indicators)

    drawn = proof.axiom("mean_of_total", runs(here), lam(POINTS[RUN], f.binding(visits(z))[1]))
    leaked = total_over(i, _leak(next_door, u))
    one_model = proof.step(
        _loops() * gain <= kappa * T + weight * leaked,
        each.summed_over(i),
        kappa * drawn,
        kappa * proof.hypotheses[-3].of(u),
    )
    few = proof.step(total_over(i, _leak(u, next_door)) <= delta, proof.use(disjoint), rarely)
    total_leak = proof.step(total_over(u, leaked) <= total_over(u, delta), _exchanged(proof), few.summed_over(u))

    corners = total_over(u, 1)
    one = proof.apply(proof.axiom("summand", lam(to_term(u), 1), u))
    proof.note(one)
    all_models = one_model.summed_over(u), weight * total_leak
    scaled = proof.step(corners * evidence(_loops(), delta, a, b) <= corners * kappa * T, all_models)
    return 1 / corners * scaled


def _exchanged(proof: Proof) -> list[Fact]:
    """Summed over all models and loops, the leaks towards a model equal those away from it."""
    other = variable("v", kind=fn(PAIR, PROP))
    inward, outward = _leak(neighbour(u, i), u), _leak(u, neighbour(u, i))
    toggle = proof.axiom("toggle_sum", lam(to_term(u), lam(to_term(other), to_term(_leak(u, other)))), i)
    each = proof.step(total_over(u, inward) <= total_over(u, outward), toggle)
    orders = [proof.axiom("exchange_sums", lam(to_term(u), lam(to_term(i), to_term(s)))) for s in (inward, outward)]
    return [each.summed_over(i), *orders]


def _unless_correct(proof: Proof, scores: tuple[Expr, Expr], *facts: Facts) -> Fact:
    """The algorithm errs, since the facts show that the evidence at these scores costs more than T draws."""
    with proof.suppose(_correct()) as correct:
        absurd = proof.step(FALSE, proof.use(evidence_bound, facts, at={a: scores[0], b: scores[1]}), facts)
    return proof.step(errs_somewhere(p_0, p_1), proof.discharge(correct, absurd), by=by_logic)


def _too_few(family: list[Expr], confidence: list[Expr], needed: Expr) -> Statement:
    given = [*family, *apart(p_0, p_1), within_budget(p_0, p_1), *confidence, price(p_0, p_1) * T < needed]
    return Statement(given, [errs_somewhere(p_0, p_1)])


@lemma(
    "the lower bound on a hypercube of models",
    lambda: _too_few(padded_class(), [delta > 0, delta <= 1 / used], used / 3 * log(used / (9 * delta))),
)
def hypercube_bound(proof: Proof) -> Facts:
    proof.note(proof.use(at_least_one, at={marked: loop}))
    third, level = proof.hypotheses[2], log(used / (9 * delta))
    ordered, enough = proof.use(small_error, used * proof.hypotheses[-2], delta * third, at={m: _loops()})
    same = proof.step(Eq(log(_loops() / (3 * delta)), level), 1 / delta * third)
    facts = ordered, enough, _loops() * same, level * third, proof.hypotheses[-1]
    return _unless_correct(proof, best_scores(_loops(), delta), facts)


@lemma(
    "the lower bound on a hypercube of models, at any confidence",
    lambda: _too_few(hard_class(), [delta > 0, 2 * delta <= 1], N / 6 * log(N / (12 * delta))),
)
def hypercube_bound_unsure(proof: Proof) -> Facts:
    proof.note(proof.use(at_least_one, at={marked: loop}))
    third, level = proof.hypotheses[2], log(N / (12 * delta))
    ordered, enough = proof.use(any_error, at={m: _loops()})
    same = proof.step(Eq(log(_loops() / (4 * delta)), level), 1 / delta * third)
    facts = ordered, enough, _loops() * same, level * third, proof.hypotheses[-1]
    return _unless_correct(proof, even_scores(_loops(), delta), facts)
