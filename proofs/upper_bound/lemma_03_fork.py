"""The kernel's half of the counterexample to Lemma 3: a fork between a slowly leaking state and an absorbing one."""

from proofs.prelude import *
from qvi_engine.kernel.terms import FALSE
from qvi_engine.statements.notation import to_term
from qvi_engine.tactics.record import Derivation

paying, absorbing = variable("x_1", kind=STATE), variable("x_2", kind=STATE)
z_0, z_1, z_2 = (variable(f"z_{place}", kind=PAIR) for place in range(3))
q = variable("q")
POINTS = {z_0: 0, z_1: 1, z_2: 2, paying: 1, absorbing: 2}

_DEVIATIONS = Rational(7, 10)
_NORMAL_TAIL = Rational(1, 2) - 2 * _DEVIATIONS / 5  # at least; the normal density is below 2/5
_ENDS = (paying, absorbing), (absorbing, paying), (absorbing, absorbing)  # of the coins that the three rows are
_POLICIES = {sigma_hat_pi: Q_star, sigma_hat_star: Q_hat}  # each variance is that of the policy greedy for this


def _largest_variance(exit_rate: Expr) -> Expr:
    return gamma**2 / (4 * (1 - gamma + gamma * exit_rate) ** 2)


def _variance_statement() -> Statement:
    pairs = z_0, at(pi, paying), at(pi, absorbing)
    rows = [Eq(at(P, pair), coin(p, *ends)) for pair, p, ends in zip(pairs, (a, b, d), _ENDS, strict=True)]
    rewards = [Eq(at(r, pairs[1]), 1), Eq(at(r, pairs[2]), 0)]
    ranges = [within(b, c, 1), within(a, 0, 1), within(d, 0, 1), c >= 0, between(gamma, 0, 1)]
    return Statement([*rows, *rewards, *ranges], [at(sigma, z_0) <= _largest_variance(c)])


@lemma("the variance at the fork, if the paying state is left at a rate of at least c", _variance_statement)
def _variance(proof: Proof) -> Facts:
    value = under(pi, Q_pi)
    high, low = at(value, paying), at(value, absorbing)
    proof.note(proof.step(b >= 0))

    def averaged(row: int, function: Expr, factor: Expr) -> list[Fact]:
        hole, equation = variable("row", kind=to_term(P).type), proof.hypotheses[row]
        tossed = proof.axiom("coin", *equation.theorem.conclusion.args[1].args, V.binding(function)[1])
        return [factor * rewritten(proof, hole, mean(hole, function), equation), factor * proof.apply(tossed)]

    first_step, stays, slowest = unfolded(proof, P, pi, gamma, r), 1 - gamma + gamma * b, 1 - gamma + gamma * c
    zero = proof.step(
        Eq((1 - gamma) * low, 0), first_step.at(at(pi, absorbing)), averaged(2, value, gamma), proof.hypotheses[4]
    )
    solved = proof.step(
        Eq(stays * (high - low), 1), first_step.at(at(pi, paying)), averaged(1, value, gamma), proof.hypotheses[3], zero
    )
    proof.note(proof.step(high - low >= 0, 1 / stays * solved))
    order = proof.step(
        high - low <= 1 / slowest, 1 / slowest * solved, gamma * (high - low) / slowest * proof.hypotheses[5][0]
    )
    centre = at(P(value), z_0) + a * high + (1 - a) * low
    exact = proof.step(
        Eq(at(sigma, z_0), gamma**2 * a * (1 - a) * (high - low) ** 2),
        averaged(0, value, gamma**2 * centre),
        averaged(0, value**2, gamma**2),
    )
    return (
        exact,
        gamma**2 * (high - low) ** 2 * square(proof, a - Rational(1, 2)),
        gamma**2 * product_below(proof, order, order),
    )


def _count_deviation() -> Expr:
    return sqrt(n * q * (1 - q))


def _overstated() -> Expr:
    return q + _DEVIATIONS * _count_deviation() / n


def too_small(remainder: Expr) -> Expr:
    return _largest_variance(_overstated()) + remainder < at(v_star, z_0)


def _close(remainder: Expr, empirical: tuple[Expr, ...]) -> Expr:
    return all_of(*(v_star <= one + remainder for one in empirical))


def stays_close(remainder: Expr, empirical: tuple[Expr, ...]) -> Expr:
    """Lemma 3's conclusion, for some of its empirical variances."""
    return Pr(_close(remainder, empirical)) >= 1 - delta


def disproof(remainder: Expr, empirical: tuple[Expr, ...]) -> Derivation:
    """That conclusion fails in every model that contains such a fork."""
    rows = list(zip((z_0, z_1, z_2), (Rational(1, 2), q, 1), _ENDS, strict=True))
    given = [
        *(Eq(at(P, pair), coin(p, *ends)) for pair, p, ends in rows),
        *(implies(Eq(state_of(z), state), Eq(pair, z)) for pair, state in ((z_1, paying), (z_2, absorbing))),
        all_of(Eq(at(r, z_1), 1), Eq(at(r, z_2), 0), between(q, 0, 1)),
        too_small(remainder),
        _NORMAL_TAIL - 3 / _count_deviation() > delta,
    ]
    conclusion = stays_close(remainder, empirical)
    proof = Proof("lemma-3", Statement([*given, *sampling()], [negation(conclusion)]))
    seen = [at(P_hat(indicator(Eq(x, ends[0]))), pair) for pair, _, ends in rows]
    ranges = [indicator_range(Eq(x, ends[0])).averaged(at(P_hat, pair)) for pair, _, ends in rows]
    coins = [Eq(at(P_hat, pair), coin(share, *ends)) for (pair, _, ends), share in zip(rows, seen, strict=True)]
    table, hole = _POLICIES[empirical[0]], variable("hole", kind=PAIR)

    with (
        proof.suppose(coins[0]) as first,
        proof.suppose(coins[1]) as second,
        proof.suppose(coins[2]) as third,
        proof.suppose(seen[1] >= _overstated()) as high,
        proof.suppose(_close(remainder, empirical)) as close,
    ):
        moved = []
        for row, state, reward, tossed in ((1, paying, 1, second), (2, absorbing, 0, third)):
            chosen = proof.use(greedy_policy, at={Q: table}).at(state)
            same = proof.apply(proof.hypotheses[2 + row].at(at(greedy(table), state)), chosen)
            context = all_of(Eq(at(P_hat, hole), coins[row].rhs), Eq(at(r, hole), reward))
            moved.append(proof.apply(rewritten(proof, hole, context, same), tossed, proof.hypotheses[5]))
        where = {P: P_hat, pi: greedy(table), a: seen[0], b: seen[1], d: seen[2], c: _overstated()}
        small = proof.use(_variance, first, moved, ranges, high, at=where)
        clash = proof.step(FALSE, small, close.at(z_0)[0], proof.hypotheses[6], by=by_adding)
    impossible = likely(proof, draws, FALSE, clash, first, second, third, high, close)
    never = proof.apply(proof.axiom("indicator", FALSE)[1], proof.step(~FALSE, by=by_logic))
    tosses = [
        proof.apply(proof.axiom("tosses", P.variable, n, pair, p, *ends), proof.hypotheses[:3])
        for pair, p, ends in rows
    ]
    often = proof.apply(proof.axiom("berry_esseen", P.variable, n, z_1, q, *_ENDS[1], _DEVIATIONS), proof.hypotheses[1])
    below = proof.step(
        conclusion.lhs < conclusion.rhs, impossible, never, tosses, often, proof.hypotheses[7], by=by_adding
    )
    return proof.conclude(proof.step(negation(conclusion), below, by=by_logic))
