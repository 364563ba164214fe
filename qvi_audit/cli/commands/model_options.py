"""The options that name a model, shared by `solve` and `simulate`."""

import ast
import json
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from numeric.floating.discount import read_gamma
from numeric.floating.model import Model
from numeric.inputs import InputError, read_number
from numeric.readers.arrays import LAYOUTS
from numeric.readers.gym import from_gym
from numeric.readers.hard import hard_model
from numeric.readers.loading import load_model

_OWNER_OF_OPTION = {
    "layout": "a file",
    "absorbing": "a file",
    "ignore": "a file",
    "env": "gym:ID",
    "p": "hard",
    "chains": "hard",
    "actions": "hard",
}
_WORDS = {"true": True, "false": False, "none": None}


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="FILE.npz, FILE.csv, gym:ID, or hard for the paper's hard class")
    parser.add_argument("--gamma", required=True, metavar="G", help="the discount factor, such as 0.99 or 99/100")
    group = parser.add_argument_group("model options")
    group.add_argument("--layout", type=str.upper, choices=LAYOUTS, help=".npz: whether the state or action is first")
    group.add_argument("--absorbing", action="store_true", help=".csv: a state without rows stays put and pays 0")
    group.add_argument("--ignore", action="append", metavar="NAME", help="a column or array that changes nothing")
    group.add_argument("--env", action="append", metavar="NAME=VALUE", help="gym: an option, such as is_slippery=false")
    group.add_argument("--p", metavar="P[,P…]", help="hard: a shared p, or one for each chain (default: the paper's)")
    group.add_argument("--chains", metavar="M", help="hard: the number of chains, N/3")
    group.add_argument("--actions", metavar="L", help="hard: the chains that leave each start state (default: 1)")


def read_model(arguments: Namespace) -> Model:
    name = arguments.model
    gamma = read_gamma(arguments.gamma)
    if name == "hard":
        _refuse_other_options(arguments, "hard")
        p = None if arguments.p is None else arguments.p.split(",")
        return hard_model(gamma, p, arguments.chains, 1 if arguments.actions is None else arguments.actions)
    if name.startswith("gym:"):
        _refuse_other_options(arguments, "gym:ID")
        return from_gym(name.removeprefix("gym:"), **_read_settings(arguments.env or []))
    _refuse_other_options(arguments, "a file")
    return load_model(name, layout=arguments.layout, absorbing=arguments.absorbing, ignore=arguments.ignore or ())


def _refuse_other_options(arguments: Namespace, kind: str) -> None:
    for option, owner in _OWNER_OF_OPTION.items():
        if getattr(arguments, option) not in (None, False) and kind != owner:
            raise InputError(f"--{option} applies only to {owner}, not to {arguments.model}")


def _read_settings(texts: list[str]) -> dict[str, Any]:
    settings = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(f"--env takes NAME=VALUE, not {text!r}")
        if name in settings:
            raise InputError(f"--env gives {name} twice")
        settings[name] = _read_value(value)
    return settings


def _read_value(text: str) -> Any:
    """True or false in any case, JSON, a Python literal or a fraction; and otherwise the text. Nothing is executed."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    for read in (json.loads, ast.literal_eval, lambda fraction: float(read_number(fraction, "it"))):
        with suppress(ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
            return read(text)
    return text
