"""`qvi-audit samples`: proved budgets for an accuracy, or the accuracy that a budget guarantees."""

import argparse
import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from qvi_audit.bounds.budgets import ACCURACY_THEOREMS, Accuracy, Budgets, accuracy, samples
from qvi_audit.bounds.enclosures import decimal, safe_float
from qvi_audit.output.tables import aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-[\d.]")  # -1/2 and -1e3 are numbers, not options
    parser.add_argument("--pairs", required=True, metavar="N", help="the number of state-action pairs")
    parser.add_argument("--gamma", required=True, metavar="G", help="the discount factor, in (0, 1)")
    parser.add_argument("--delta", required=True, metavar="D", help="the probability of failure, in (0, 1)")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--epsilon", metavar="E", help="the accuracy wanted")
    question.add_argument("--samples", "--per-pair", metavar="n", help="samples a pair: print the accuracy they give")
    parser.add_argument("--reward-range", nargs=2, default=(0, 1), metavar=("LOW", "HIGH"), help="default: 0 1")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    setting = {name: getattr(arguments, name) for name in ("pairs", "gamma", "delta", "reward_range")}
    if arguments.epsilon is not None:
        budgets = samples(epsilon=arguments.epsilon, **setting)
        print(json.dumps(asdict(budgets), indent=2) if arguments.json else "\n".join(_budget_lines(budgets)))
    else:
        errors = accuracy(per_pair=arguments.samples, **setting)
        print(_accuracy_json(errors) if arguments.json else "\n".join(_accuracy_lines(errors)))
    return 0


def _budget_lines(budgets: Budgets) -> Iterator[str]:
    named = {"the paper": budgets.paper, "proved here": budgets.sharp, "iterating longer": budgets.longer}
    rows = [[name, f"{b.total:,}", f"{b.per_pair:,}", f"{b.iterations:,}", b.theorem] for name, b in named.items()]
    if budgets.lower_bound is not None:
        rows.append(["lower bound", f"{budgets.lower_bound:,}", "", "", budgets.lower_bound_theorem])
    yield from aligned([["", "total T", "a pair n", "iterations k", "theorem"], *rows], right=(1, 2, 3))
    ratio = decimal(Fraction(budgets.paper.total, budgets.sharp.total), ROUND_FLOOR, 4)
    yield f"\nThe paper asks for {ratio} times the samples."
    if budgets.lower_bound is None:
        yield f"No lower bound applies: {budgets.lower_bound_note}."


def _rounding(name: str) -> str:
    return ROUND_FLOOR if name == "lower" else ROUND_CEILING


def _accuracy_json(errors: Accuracy) -> str:
    entries: dict[str, object] = {}
    for name, theorem in ACCURACY_THEOREMS.items():
        value = getattr(errors, name)
        entries[name] = None if value is None else {"epsilon": safe_float(value, _rounding(name)), "theorem": theorem}
    return json.dumps({**entries, "lower_note": errors.lower_note}, indent=2)


def _accuracy_lines(errors: Accuracy) -> Iterator[str]:
    names = {
        "paper": "the paper",
        "sharp": "proved here",
        "crude": "Hoeffding alone",
        "lower": "out of any algorithm's reach",
    }
    rows = [
        [label, decimal(value, _rounding(name)), ACCURACY_THEOREMS[name]]
        for name, label in names.items()
        if (value := getattr(errors, name)) is not None
    ]
    yield from aligned([["", "epsilon", "theorem"], *rows])
    yield "\nThese bound the error of the empirical solution."
    yield "k iterations from 0 add gamma^k/(1 - gamma) times the largest |reward|."
    if errors.lower is None:
        yield f"No lower bound applies: {errors.lower_note}."
