"""Decide one problem with z3 or cvc5: `prover_peers.py TOOL PROBLEM-AS-JSON` prints the verdict.

The solver is asked whether the givens can hold, whether the claim can be undefined, and whether it can be false.
z3 has no exp, so there exp is an unknown positive function, and a model that uses it refutes nothing.
"""

import json
import operator
import sys
from functools import cache, reduce
from importlib import import_module

from qvi_engine.provers.inequalities.formulas.shapes import constant, parts
from qvi_engine.provers.inequalities.reading.problem import read_problem

OPERATORS = {name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "le", "lt", "eq")}
OPERATORS["div"] = operator.truediv


def logic(claims):
    """The narrowest one, since cvc5 picks its methods by it."""
    nodes = [node for claim in claims for node in parts(claim)]
    if any(node.op in ("floor", "ceiling", "integer") for node in nodes):
        return "ALL"
    powers = [constant(node.args[1]) for node in nodes if node.op == "pow"]
    algebraic = all(node.op not in ("exp", "log") for node in nodes) and all(p and p.denominator <= 100 for p in powers)
    return "QF_NRA" if algebraic else "QF_NRAT"


def satisfiable(tool, seconds, claims, negated=None):
    """True, False, or None if the solver cannot tell."""
    smt = import_module("z3" if tool == "z3" else "cvc5.pythonic")
    claims = [*claims, *([] if negated is None else [~negated])]
    solver, inexact = smt.Solver() if tool == "z3" else smt.SolverFor(logic(claims)), []
    solver.set("timeout" if tool == "z3" else "tlimit-per", int(1000 * seconds))

    def exp(x):
        if tool == "cvc5":
            return smt.Exponential(x)
        inexact.append(smt.Function("exp", smt.RealSort(), smt.RealSort())(x))
        solver.add(inexact[-1] > 0)
        return inexact[-1]

    def implicit(condition, definition):
        value = smt.FreshReal()
        solver.add(smt.Implies(condition, definition(value)))
        return value

    def log(x):
        return implicit(x > 0, lambda y: exp(y) == x)

    def whole_power(x, count):
        product = reduce(operator.mul, [x] * abs(count), smt.RealVal(1))
        return product if count >= 0 else 1 / product

    def power(x, exponent, value):
        if value is None or value.denominator > 100:
            return smt.If(x == 0, smt.If(exponent == 0, smt.RealVal(1), smt.RealVal(0)), exp(exponent * log(x)))
        order = value.denominator
        root = x if order == 1 else implicit(x >= 0, lambda y: smt.And(y >= 0, whole_power(y, order) == x))
        return whole_power(root, value.numerator)

    meanings = OPERATORS | {
        "exp": exp,
        "log": log,
        "not": smt.Not,
        "integer": smt.IsInt,
        "and": lambda *parts: reduce(smt.And, parts, smt.BoolVal(True)),
        "or": smt.Or,
        "abs": lambda x: smt.If(x >= 0, x, -x),
        "max": lambda x, y: smt.If(x >= y, x, y),
        "min": lambda x, y: smt.If(x <= y, x, y),
        "floor": lambda x: smt.ToReal(smt.ToInt(x)),
        "ceiling": lambda x: -smt.ToReal(smt.ToInt(-x)),
    }

    @cache
    def encode(node):
        if node.op == "var":
            return smt.Real(node.data)
        if node.type == "real" and (value := constant(node)) is not None:
            return smt.RealVal(str(value))
        args = list(map(encode, node.args))
        return power(*args, constant(node.args[1])) if node.op == "pow" else meanings[node.op](*args)

    for claim in claims:
        solver.add(encode(claim))
    answer = str(solver.check())
    return False if answer == "unsat" else True if answer == "sat" and not inexact else None


def verdict(tool, claim, given):
    problem = read_problem(claim, given)
    conditions = problem.conditions
    answers = [satisfiable(tool, 1, problem.assumptions + conditions[:i], c) for i, c in enumerate(conditions)]
    if any(answers):
        return "undefined"
    answers.append(satisfiable(tool, 4, problem.assumptions + conditions, problem.claim))
    if answers[-1]:
        return "refuted"
    if None in answers:
        return "unknown"
    return "vacuous" if satisfiable(tool, 0.3, problem.assumptions) is False else "proved"


if __name__ == "__main__":
    case = json.loads(sys.argv[2])
    print(verdict(sys.argv[1], case["claim"], case["given"]))
