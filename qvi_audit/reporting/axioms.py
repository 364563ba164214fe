"""The kernel's axioms as mathematics. Each formula is printed from the term that its schema builds at variables."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from qvi_audit.render.documents.blocks import Block, Bullets, Paragraph
from qvi_audit.render.exposition.passages import Passage
from qvi_audit.render.exposition.statements import enumerate_in
from qvi_engine.kernel.axioms import SCHEMAS
from qvi_engine.kernel.axioms.registry import Instance
from qvi_engine.kernel.signature import (
    ALGORITHM,
    MODEL,
    PAIR,
    POLICY,
    PROP,
    REAL,
    RUN,
    STATE,
    TABLE,
    KernelError,
    Type,
    fn,
    law,
)
from qvi_engine.kernel.terms import Term, domain, var
from qvi_engine.typeset import Formula
from qvi_engine.typeset.glyphs import Strength
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.templates import Box, filled

_SET = fn(PAIR, PROP)
_FUNCTIONS = [
    *(fn(point, REAL) for point in (STATE, PAIR, REAL, RUN, MODEL, TABLE)),
    *(fn(one, fn(other, REAL)) for one, other in ((STATE, STATE), (_SET, _SET), (MODEL, law(STATE)))),
]
# A schema's parameter: its letter, and the types to try. Any other is a real number, written as it is named.
_PARAMETERS: dict[str, tuple[str, Sequence[Type]]] = {
    **{name: (name, [REAL, STATE]) for name in "abx"},
    **{name: (name, _FUNCTIONS) for name in "fg"},
    "algorithm": (r"\mathfrak{A}", [ALGORITHM]),
    "claim": ("C", [fn(REAL, PROP)]),
    "event": ("E", [PROP, fn(STATE, PROP)]),
    "gamma": (r"\gamma", [REAL]),
    "high": ("b", [REAL]),
    "i": ("i", [STATE, PAIR]),
    "law": (r"\nu", [law(STATE)]),
    "level": ("L", [REAL]),
    "low": ("a", [REAL]),
    "model": ("P", [MODEL]),
    "other": ("P'", [MODEL]),
    "policy": (r"\mu", [POLICY]),
    "q": ("Q", [TABLE]),
    "ratio": (r"\lambda", [fn(PAIR, fn(STATE, REAL))]),
    "reward": ("r", [TABLE]),
    "rho": (r"\rho", [REAL]),
    "run": ("h", [RUN]),
    "sizes": ("G", [TABLE]),
    "start": ("Q_0", [TABLE]),
    "update": ("F", [fn(TABLE, TABLE)]),
    "width": ("w", [REAL]),
    "z": ("z", [PAIR]),
}
_BOUND_LETTERS: dict[Type, Sequence[str]] = {
    REAL: "jlm",
    STATE: ("y", "y'", "y''"),
    PAIR: ("z'", "z''", "z'''"),
    MODEL: (r"\widehat{P}", r"\widehat{P}'", r"\widehat{P}''"),
    RUN: (r"\omega",),
    TABLE: "uv",
    _SET: "uv",
}
# A schema that looks inside an argument has no one instance at variables.
_MONOTONE = (
    "Let $f$ be built by arithmetic, powers, exp and log, and $f'$ be its derivative by the usual rules. If $a {0} b$, "
    "each operation in $f$ is continuous on $[a, b]$ and differentiable on $(a, b)$, and $0 {0} f'$ on $(a, b)$, then "
    "$f(a) {0} f(b)$."
)
_IN_WORDS = {
    "congruence": "If $a = b$, then $f(a) = f(b)$; or, where $f$ is a condition, $f(a)$ implies $f(b)$.",
    "root": r"For a positive fraction $p/q$: if $0 \le a$, then $0 \le a^{p/q}$ and $(a^{p/q})^q = a^p$.",
    "whole_number": r"A numeral with no denominator is in $\mathbb{Z}$.",
    "nondecreasing": _MONOTONE.format(r"\le"),
    "increasing": _MONOTONE.format("<"),
}
_TEMPLATES = {
    "add": "#1 + #2",
    "sub": "#1 - #2",
    "neg": "-#1",
    "div": r"\frac{#1}{#2}",
    "pow": "#1^{#2}",
    "max": r"\max\{#1, #2\}",
    "min": r"\min\{#1, #2\}",
    "abs": r"\lvert #1 \rvert",
    "pi": r"\pi",
    "exp": r"\exp(#1)",
    "log": r"\log(#1)",
    "floor": r"\lfloor #1 \rfloor",
    "ceiling": r"\lceil #1 \rceil",
    "le": r"#1 \le #2",
    "lt": "#1 < #2",
    "eq": "#1 = #2",
    "integer": r"#1 \in \mathbb{Z}",
    "not": r"\neg(#1)",
    "implies": r"#1 \Rightarrow #2",
    "indicator": r"\mathbf{1}\{#1\}",
    "sampled": r"#1^{\otimes #2}",
    "optimal": "Q^*_{#1, #2, #3}(#4)",
}
# The place of the function that a symbol binds. Its template has the point as #1, the value as #2, and then the rest.
_BINDERS = {
    "forall": (0, r"\forall #1\colon #2"),
    "total": (0, r"\sum_{#1} #2"),
    "series": (0, r"\sum_{#1 < #3} #2"),
    "mean": (1, r"\mathbb{E}_{#1 \sim #3}[#2]"),
}
_CHANCE = r"\mathbb{P}_{#1 \sim #3}(#2)"

LEGEND: list[Block] = [
    Paragraph(
        "An axiom holds for all values of its free letters. The states and the pairs are any finite sets, and a law "
        r"has finite support. A law $\nu$, a function $f$ and a point $y$, $a$ or $b$ may be of any kind for which the "
        "formula makes sense, and a sum runs over the states, the pairs or the sets of pairs. Every function is total: "
        r"$x/0$, $\log x$ for $x \le 0$, and a power that is not real are $0$."
    ),
    Bullets(
        [
            r"$P(z)$ is the law of the next state at the pair $z$, and $P^{\otimes n}$ the law of the empirical model "
            "of $n$ independent draws from each pair.",
            r"$\operatorname{coin}(p, a, b)$ is $a$ with probability $p$, and else $b$. Under "
            r"$\operatorname{uniform}(G)$ the $u(z)$ are independent and uniform on $0, \dots, G(z) - 1$.",
            r"$\operatorname{extremal}(\nu, f, \rho)$ is a law $q$ with $\operatorname{KL}(q, \nu) \le \rho$ that "
            "gives $f$ its largest mean.",
            r"$\operatorname{interact}(\mathfrak{A}, P)$ is the law of an algorithm's run on the model $P$. Of a run "
            r"$h$, $\operatorname{visits}(h, z)$ counts the draws from $z$, and $\operatorname{transitions}(h, z, y)$ "
            "those of them that led to $y$.",
            r"$\operatorname{state}(z)$ is the state of a pair, $\operatorname{greedy}(Q, x)$ a pair of the state $x$ "
            r"at which $Q$ is largest, and $\operatorname{argmax}(f)$ a point at which $f$ is largest.",
            r"$Q^*_{P, r, \gamma}$ is the optimal action-value function, and $\operatorname{iterate}(Q_0, F, k, z)$ is "
            "$F$ applied $k$ times to $Q_0$, at $z$.",
            r"$\operatorname{discounted}(P, \mu, f, c, z)$ is the mean of $\sum_t c^t f(Z_t)$ under the policy $\mu$ "
            r"from $Z_0 = z$, and $\operatorname{secondmoment}(P, \mu, f, c, z)$ the mean of its square.",
        ]
    ),
]


def stated(axiom: str) -> list[Block]:
    """A paragraph for each of its schemas."""
    passage = Passage()
    for name in (name for name, schema in SCHEMAS.items() if schema.fact == axiom):
        passage.say(f"**{name.replace('_', ' ')}.**")
        if name in _IN_WORDS:
            passage.say(_IN_WORDS[name])
        else:
            _state(passage, _at_variables(SCHEMAS[name].instance))
        passage.add()
    return passage.blocks()


def _state(passage: Passage, instance: Term) -> None:
    letters = {variable: _PARAMETERS.get(variable.data, (variable.data,))[0] for variable in instance.free}

    def conjuncts(claim: Term) -> list[Formula]:
        parts = _flattened(claim) if claim.op == "and" else [claim]
        return [_formula(part, letters) for part in parts]

    if instance.op == "implies":
        premise, instance = instance.args
        passage.say("If")
        enumerate_in(passage, conjuncts(premise), ",")
        passage.say("then")
    passage.show(conjuncts(instance), ".")


def _formula(term: Term, letters: dict[Term, str]) -> Formula:
    return Formula(lambda _: _box(term, letters))


def source(axiom: str) -> str:
    """The kernel's own Python for its schemas, without their decorators."""
    functions = (inspect.getsource(schema.instance) for schema in SCHEMAS.values() if schema.fact == axiom)
    return "\n".join(function.partition("\n")[2] for function in functions)


def _at_variables(schema: Instance) -> Term:
    names = inspect.signature(schema).parameters
    choices = ([var(name, kind) for kind in _PARAMETERS.get(name, (name, [REAL]))[1]] for name in names)
    for arguments in product(*choices):
        with suppress(KernelError):
            return schema(*arguments)
    raise TypeError(f"_PARAMETERS lacks the types of the arguments of {schema.__name__}")


def _box(term: Term, letters: dict[Term, str]) -> Box:
    if term.op == "var":
        return Box.of(parse(letters[term]))
    if term.op == "num":
        return Box.of(parse(str(term.data)))
    template, parts, letters = _parts(term, letters)
    box = filled(template, lambda place, *_: _box(parts[place], letters))
    return Box(box.row, Strength.FACTOR, is_call=True) if term.op == "app" or "operatorname" in template else box


def _parts(term: Term, letters: dict[Term, str]) -> tuple[str, Sequence[Term], dict[Term, str]]:
    """Its template, the terms that fill it, and the letters of the variables in those."""
    if term.op == "lam":
        point, letters = _bound(term, letters)
        return r"#1 \mapsto #2", [point, term(point)], letters
    if term.op in _BINDERS:
        place, template = _BINDERS[term.op]
        others = list(term.args)
        function = others.pop(place)
        point, letters = _bound(function, letters)
        value = function(point)
        if term.op == "mean" and value.op == "indicator" and value.args[0].op != "var":
            template, value = _CHANCE, value.args[0]
        return template, [point, value, *others], letters
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data * 2 == 1:
        return r"\sqrt{#1}", term.args, letters
    parts = list(_flattened(term))
    slots = [f"#{place}" for place in range(1, len(parts) + 1)]
    if term.op in ("and", "or"):
        return rf" \text{{ {term.op} }} ".join(slots), parts, letters
    if term.op == "mul":
        return r"\,".join(slots), parts, letters
    if term.op == "app":
        return f"#1({', '.join(slots[1:])})", parts, letters
    return _TEMPLATES.get(term.op, rf"\operatorname{{{term.op.replace('_', '')}}}({', '.join(slots)})"), parts, letters


def _flattened(term: Term) -> Iterator[Term]:
    """Its arguments, with f(a)(b) as f(a, b), and one conjunction or product for several."""
    for part in term.args:
        merges = part.op == term.op and (term.op in ("and", "mul") or (term.op == "app" and part is term.args[0]))
        yield from _flattened(part) if merges else [part]


def _bound(function: Term, letters: dict[Term, str]) -> tuple[Term, dict[Term, str]]:
    """A point at which to apply the function, with a letter that is not yet in use."""
    kind = domain(function)
    point = var(f"bound_{len(letters)}", kind)
    letter = next(letter for letter in _BOUND_LETTERS[kind] if letter not in letters.values())
    return point, letters | {point: letter}
