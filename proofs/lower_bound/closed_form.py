"""The closed form of Q* on the hard class."""

from typing import Any

import sympy

from proofs.prelude import *
from numeric.exact.hard_class import hard_mdp
from numeric.exact.values import optimal_q
from proofs.arguments.chains import loop_value, passing_value
from proofs.definitions.hard_class import chain, entry, one_chain, onward, stay, values_of
from proofs.instances.hard_class import Draw, closed_values, on_class

claim = Claim(
    "closed-form",
    "The optimal values of the hard class",
    place="Section 4.2, the class of MDPs",
    section="lower bound",
    expected=("proved", "valid"),
    reading=r"The pair $z_0$ is the paper's $z$, and $z_1$ is the loop, the one pair of $y(z)$. Loops pay $1$, "
    r"other pairs $0$. It is proved with a separate $p_M$ for each loop, which includes the paper's shared one.",
    example=lambda: on_class(Fraction(9, 10), {stay: (Fraction(2, 3),) * 12}, chains=4, actions=2),
)


@claim.statement
def statement() -> Statement:
    value = gamma / (1 - gamma * at(stay, chain))
    return Statement([*one_chain(), within(stay, 0, 1)], [Eq(at(values_of(stay), entry), value)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    is_loop, no_loop, leads = proof.hypotheses[2]
    v = proof.let("V_star", "V^*", best(values_of(stay)))
    paying = proof.step(
        Eq(at(v, state_of(chain)), 1 / (1 - gamma * at(stay, chain))),
        proof.apply(proof.use(loop_value).at(chain), is_loop),
        why=r"the absorbing state is worth $0$, so the paying one solves $V^* = 1 + \gamma p_M V^*$",
    )
    start = proof.step(
        Eq(at(values_of(stay), entry), gamma * at(v, at(onward, entry))),
        passing_value(proof, entry, no_loop),
        why="the Bellman equation at a pair that pays nothing",
    )
    return start, gamma * rewritten(proof, x, v, leads), gamma * paying


@claim.control
def undiscounted_start() -> Statement:
    return Statement(statement().given, [Eq(at(values_of(stay), entry), 1 / (1 - gamma * at(stay, chain)))])


@claim.check
def solved_from_the_bellman_equations() -> None:
    discount, p, start, paying, sink = sympy.symbols("gamma p start paying sink")
    equations = [
        start - discount * paying,
        paying - 1 - discount * (p * paying + (1 - p) * sink),
        sink - discount * sink,
    ]
    (solution,) = sympy.solve(equations, [start, paying, sink], dict=True)
    require(sympy.cancel(solution[start] - discount / (1 - discount * p)) == 0, "SymPy's solution is the closed form")
    staying = [Fraction(k, 5) for k in range(6)]
    solved = optimal_q(hard_mdp(Fraction(9, 10), staying, actions=3))
    require(solved == closed_values(Fraction(9, 10), staying), "policy iteration agrees for K = 2 and L = 3")


@claim.search
def classes() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        starts, actions = draw(some.counts(1, 2)), draw(some.counts(1, 3))
        chains = starts * actions
        which = draw(some.counts(0, chains - 1))
        values = {stay: draw(some.functions(3 * chains)), entry: which, chain: chains + which}
        return on_class(draw(some.discounts()), values, chains, actions)

    return drawn(build)
