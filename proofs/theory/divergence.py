"""The divergence between two coins, and lower bounds on the evidence that a reliable decision needs."""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import exp_log, exp_sum, log_product, log_tangent
from qvi_engine.kernel.rules import generalise
from qvi_engine.kernel.terms import lam
from qvi_engine.statements.notation import embed, to_term

m = variable("m")


@shorthand(r"\operatorname{kl}(#1, #2)")
def kl(first: Expr, second: Expr) -> Expr:
    return first * (log(first) - log(second)) + (1 - first) * (log(1 - first) - log(1 - second))


@lemma("a log-likelihood ratio", lambda: Statement([a > 0, b > 0], [Eq(exp(log(a) - log(b)) * b, a)]))
def likelihood_ratio(proof: Proof) -> Facts:
    ratio = log(a) - log(b)
    return exp_sum(proof, ratio, log(b)), exp_log(proof, a), exp(ratio) * exp_log(proof, b)


def _kl_bound(first: Expr, second: Expr) -> Expr:
    return kl(first, second) <= (first - second) ** 2 / (2 * c * (1 - c))


@lemma("the divergence to a larger chance", lambda: Statement([c < 1, 1 - c <= a, a <= b, b <= c], [_kl_bound(a, b)]))
def _kl_upwards(proof: Proof) -> Facts:
    room = lam(to_term(s), to_term(_kl_bound(a, s).rhs - _kl_bound(a, s).lhs))
    rule = proof.axiom("nondecreasing", room, a, b)
    conditions = []
    for condition in rule.theorem.conclusion.args[0].args[1:]:
        inside, needed = condition.args[0](to_term(s)).args
        with proof.suppose(embed(inside)) as supposed:
            narrow = proof.step((s - a) * (c - s) * (s - (1 - c)) / (s * (1 - s) * c * (1 - c)) >= 0)
            met = proof.step(embed(needed), narrow)
        conditions.append(Fact(generalise(to_term(s), proof.discharge(supposed, met).theorem)))
    return proof.apply(rule, conditions)


@lemma(
    "the divergence between two coins",
    lambda: Statement([c < 1, within(a, 1 - c, c), within(b, 1 - c, c)], [_kl_bound(a, b)]),
)
def kl_below_square(proof: Proof) -> Facts:
    with proof.suppose(a <= b):
        direct = proof.use(_kl_upwards)
    with proof.suppose(b < a):
        mirrored = proof.step(_kl_bound(a, b), proof.use(_kl_upwards, at={a: 1 - a, b: 1 - b}))
    return proof.cases(_kl_bound(a, b), direct, mirrored)


def evidence(rivals: Expr, error: Expr, hit: Expr, miss: Expr) -> Expr:
    """A lower bound, for any scores `hit` >= `miss`, on the divergences from a model to its rivals, added up.

    It holds when an event has chance at least 1 - `error` on the model, and at most `error` in all on the rivals.
    """
    return rivals * ((1 - error) * hit + error * miss + 1 - exp(miss)) - error * (exp(hit) - exp(miss))


def best_scores(rivals: Expr, error: Expr) -> tuple[Expr, Expr]:
    return log(rivals) - log(error), log(error)


@lemma(
    "the evidence behind a small error",
    lambda: Statement(
        [m >= 1, delta > 0, 3 * m * delta <= 1],
        [
            best_scores(m, delta)[0] >= best_scores(m, delta)[1],
            m * log(m / (3 * delta)) <= evidence(m, delta, *best_scores(m, delta)),
        ],
    ),
)
def small_error(proof: Proof) -> Facts:
    hit, miss = best_scores(m, delta)
    proof.note(proof.step(3 * delta <= 1, proof.hypotheses[2], delta * proof.hypotheses[0]), proof.step(log(3) >= 1))
    tripled = log_product(proof, 3, delta)
    few = log_product(proof, m, 3 * delta), log_tangent(proof, m * (3 * delta)), proof.hypotheses[2]
    tangent = log_tangent(proof, 1 / (3 * delta)), _log_quotient(proof, 1, 3 * delta), proof.step(Eq(log(1), 0))
    spread = proof.step(hit - miss <= 2 * log(3) - 3 + 1 / delta, few, tripled, tangent)
    loss = proof.step(
        delta * (hit - miss) + delta <= log(3), delta * spread, proof.step((1 - 3 * delta) * (log(3) - 1) >= 0)
    )
    ordered = proof.step(hit >= miss, log_tangent(proof, delta), proof.step(log(m) >= 0))
    values = proof.use(likelihood_ratio, at={a: m, b: delta}), (m - delta) * exp_log(proof, delta)
    logs = m * tripled, m * _log_quotient(proof, m, 3 * delta)
    return ordered, proof.step(proof.statement.then[1], m * loss, values, logs, proof.step(delta**2 > 0))


def even_scores(rivals: Expr, error: Expr) -> tuple[Expr, Expr]:
    return log(rivals / (2 * error)), log(Rational(1, 2))


@lemma(
    "the evidence behind an error of at most one half",
    lambda: Statement(
        [m >= 1, delta > 0, 2 * delta <= 1],
        [
            even_scores(m, delta)[0] >= even_scores(m, delta)[1],
            m / 2 * log(m / (4 * delta)) <= evidence(m, delta, *even_scores(m, delta)),
        ],
    ),
)
def any_error(proof: Proof) -> Facts:
    (hit, miss), odds, half = even_scores(m, delta), m / (2 * delta), Rational(1, 2)
    ordered = proof.step(hit >= miss)
    values = delta * exp_log(proof, odds), (m - delta) * exp_log(proof, half)
    facts = m * (1 - 2 * delta) * ordered, values, m * log_product(proof, odds, half)
    return ordered, proof.step(proof.statement.then[1], facts)


def _log_quotient(proof: Proof, above: Expr, below: Expr) -> Fact:
    return proof.use(log_quotient, at={a: above, b: below})


@lemma("the log of a quotient", lambda: Statement([a > 0, b > 0], [Eq(log(a / b), log(a) - log(b))]))
def log_quotient(proof: Proof) -> Facts:
    return log_product(proof, a / b, b), proof.step(Eq(log(a / b * b), log(a)))
