"""Greedy actions, iteration, and the equations that characterise values in a discounted MDP."""

from ..signature import PAIR, STATE
from ..terms import Term, eq, fresh, lam, make
from .probability import mean
from .reals import _integers, natural
from .registry import fact

_greedy = fact("greedy-action", "Among a state's finitely many actions, one is best.", "a finite set has a maximum")
_bellman = fact("bellman-optimality", "Q* solves the Bellman optimality equation.", "Bellman's optimality equation")
_first_step = fact(
    "first-step",
    "First-step equations for two moments of a discounted sum.",
    "the Markov property, applied to G = f + cG′ and to its square",
)


@_greedy
def greedy(q: Term, x: Term, z: Term) -> Term:
    return eq(make("state", make("greedy", q, x)), x) & (eq(make("state", z), x) >> (q(z) <= q(make("greedy", q, x))))


@_integers
def iterate(start: Term, update: Term, k: Term, z: Term) -> Term:
    other = fresh(PAIR, start, update, k)
    previous = lam(other, make("iterate", start, update, k, other))
    later = natural(k) >> eq(make("iterate", start, update, k + 1, z), update(previous, z))
    return eq(make("iterate", start, update, 0, z), start(z)) & later


@_bellman
def bellman(model: Term, reward: Term, gamma: Term, z: Term) -> Term:
    other, y = fresh(PAIR, model, reward, gamma), fresh(STATE, model, reward, gamma)
    q = lam(other, make("optimal", model, reward, gamma, other))
    return ((gamma >= 0) & (gamma < 1)) >> eq(q(z), reward(z) + gamma * mean(model(z), y, q(make("greedy", q, y))))


@_first_step
def first_step(model: Term, policy: Term, f: Term, c: Term, z: Term) -> Term:
    y = fresh(STATE, model, policy, f, c)
    first, second = (make(moment, model, policy, f, c, z) for moment in ("discounted", "second_moment"))
    next_first, next_second = (
        mean(model(z), y, make(moment, model, policy, f, c, policy(y))) for moment in ("discounted", "second_moment")
    )
    equations = eq(first, f(z) + c * next_first) & eq(
        second, f(z) ** 2 + 2 * c * f(z) * next_first + c**2 * next_second
    )
    return ((c >= 0) & (c < 1)) >> equations
