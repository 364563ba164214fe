"""`qvi-audit samples`: proved budgets for an accuracy, or the accuracy that a budget guarantees."""

import argparse
import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from qvi_audit.bounds.accuracies import Accuracy, accuracy
from qvi_audit.bounds.budgets import Budgets, samples
from qvi_audit.bounds.enclosures import decimal, safe_float
from qvi_audit.output.tables import aligned

_ACCURACY_ROWS = {
    "paper": "the paper",
    "sharp": "proved here",
    "crude": "Hoeffding alone",
    "lower": "out of any algorithm's reach",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-[\d.]")  # -1/2 and -1e3 are numbers, not options
    parser.add_argument("--pairs", required=True, metavar="N", help="the number of state-action pairs")
    parser.add_argument("--gamma", required=True, metavar="G", help="the discount factor, in (0, 1)")
    parser.add_argument("--delta", required=True, metavar="D", help="the probability of failure, in (0, 1)")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--epsilon", metavar="E", help="the error allowed in Q, or with --policy the loss")
    question.add_argument("--samples", "--per-pair", metavar="n", help="samples a pair: print the epsilon they give")
    parser.add_argument("--policy", action="store_true", help="bound the loss of the greedy policy, not the error in Q")
    parser.add_argument("--reward-range", nargs=2, default=(0, 1), metavar=("LOW", "HIGH"), help="default: 0 1")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    setting = {name: getattr(arguments, name) for name in ("pairs", "gamma", "delta", "reward_range", "policy")}
    if arguments.epsilon is not None:
        budgets = samples(epsilon=arguments.epsilon, **setting)
        print(json.dumps(asdict(budgets), indent=2) if arguments.json else "\n".join(_budget_lines(budgets)))
    else:
        errors = accuracy(per_pair=arguments.samples, **setting)
        print(_accuracy_json(errors) if arguments.json else "\n".join(_accuracy_lines(errors)))
    return 0


def _budget_lines(budgets: Budgets) -> Iterator[str]:
    named = {"the paper": budgets.paper, "proved here": budgets.sharp, "iterating longer": budgets.longer}
    rows = [
        [name, f"{budget.total:,}", f"{budget.per_pair:,}", f"{budget.iterations:,}", budget.theorem]
        for name, budget in named.items()
        if budget is not None
    ]
    if budgets.lower_bound is not None:
        rows.append(["lower bound", f"{budgets.lower_bound:,}", "", "", budgets.lower_bound_theorem])
    yield from aligned([["", "total T", "a pair n", "iterations k", "theorem"], *rows], right=(1, 2, 3))
    yield ""
    if budgets.policy:
        yield "ε bounds the loss V* − V^π, at every state, of any policy π that is greedy for Q_k."
    else:
        yield "ε bounds the error ‖Q* − Q_k‖. For the loss of the greedy policy, add --policy."
    if budgets.trivial:
        yield "This ε needs no samples at all: it is at least the width of the range of the values."
    if budgets.paper is not None:
        ratio = decimal(Fraction(budgets.paper.total, budgets.sharp.total), ROUND_FLOOR, 4)
        yield f"The paper asks for {ratio} times the samples."
    elif not budgets.policy:
        yield "The paper's theorem needs an ε below the width of the reward range."
    if budgets.lower_bound is None:
        yield f"No lower bound applies: {budgets.lower_bound_note}."
    else:
        gap = decimal(Fraction(budgets.longer.total, budgets.lower_bound), ROUND_CEILING, 3)
        yield f"Iterating longer takes at most {gap} times the samples that any algorithm needs in the worst case."


def _rounding(name: str) -> str:
    return ROUND_FLOOR if name == "lower" else ROUND_CEILING


def _accuracy_json(errors: Accuracy) -> str:
    entries: dict[str, object] = dict.fromkeys(_ACCURACY_ROWS)
    for name, theorem in errors.theorems.items():
        value = getattr(errors, name)
        shown = safe_float(value, _rounding(name))
        entries[name] = {"epsilon": shown, "theorem": theorem, "trivial": value >= errors.trivial_bound}
    return json.dumps({**entries, "lower_note": errors.lower_note, "policy": errors.policy}, indent=2)


def _accuracy_lines(errors: Accuracy) -> Iterator[str]:
    trivial = f"no better than the trivial bound, {decimal(errors.trivial_bound, ROUND_CEILING)}"
    rows = []
    for name, theorem in errors.theorems.items():
        value = getattr(errors, name)
        remark = trivial if value >= errors.trivial_bound else ""
        rows.append([_ACCURACY_ROWS[name], decimal(value, _rounding(name)), theorem, remark])
    yield from aligned([["", "epsilon", "theorem", ""], *rows])
    yield ""
    if errors.policy:
        yield "This bounds the loss V* − V^π, at every state, of any policy π that is optimal in the empirical model."
        yield "Stopping after k iterations from 0 adds 2γ^k R/(1 − γ)²."
    else:
        yield "These bound the error in Q of the empirical solution. For the loss of its policy, add --policy."
        yield "Stopping after k iterations from 0 adds γ^k R/(1 − γ)."
    yield "R is the width of the least interval that holds 0 and the reward range."
    if errors.lower is None:
        yield f"No lower bound applies: {errors.lower_note}."
