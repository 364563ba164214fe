"""The options that name a model, shared by `solve` and `simulate`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from numeric.floating.discount import read_gamma
from numeric.floating.model import Model
from numeric.inputs import InputError
from numeric.readers.arrays import LAYOUTS
from numeric.readers.gym import from_gym
from numeric.readers.hard import hard_model
from numeric.readers.loading import load_model


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="FILE.npz, FILE.csv, gym:ID, or hard for the paper's hard class")
    parser.add_argument("--gamma", required=True, metavar="G", help="the discount factor, such as 0.99 or 99/100")
    group = parser.add_argument_group("model options")
    group.add_argument("--layout", type=str.upper, choices=LAYOUTS, help=".npz: whether the state or action is first")
    group.add_argument("--absorbing", action="store_true", help=".csv: a state without rows stays put and pays 0")
    group.add_argument("--env", action="append", metavar="NAME=VALUE", help="gym: an option, such as is_slippery=false")
    group.add_argument("--p", metavar="P[,P…]", help="hard: a shared p, or one for each chain (default: the paper's)")
    group.add_argument("--chains", metavar="M", help="hard: the number of chains, N/3")
    group.add_argument("--actions", metavar="L", help="hard: the chains that leave each start state (default: 1)")


def read_model(arguments: Namespace) -> Model:
    gamma, name = read_gamma(arguments.gamma), arguments.model
    owners = {"p": "hard", "chains": "hard", "actions": "hard", "env": "gym:ID"}
    kind = "hard" if name == "hard" else "gym:ID" if name.startswith("gym:") else "a file"
    for option, owner in (owners | {"layout": "a file", "absorbing": "a file"}).items():
        if getattr(arguments, option) and kind != owner:
            raise InputError(f"--{option} applies only to {owner}, not to {name}")
    if kind == "hard":
        return hard_model(gamma, arguments.p and arguments.p.split(","), arguments.chains, arguments.actions or 1)
    if kind == "gym:ID":
        return from_gym(name.removeprefix("gym:"), **dict(map(_read_setting, arguments.env or ())))
    return load_model(name, layout=arguments.layout, absorbing=arguments.absorbing)


def _read_setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--env takes NAME=VALUE, not {text!r}")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return name, value
