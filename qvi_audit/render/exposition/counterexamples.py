"""A counterexample: the point, the MDP, and the value of each side of each comparison that decides it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import sympy

from numeric.exact.mdp import MDP, Vector
from qvi_audit.render.documents.blocks import Table
from qvi_audit.render.documents.prose import listed, sentence
from qvi_audit.render.exposition.derivations import Retelling, shown_in
from qvi_audit.render.exposition.glossary import walk
from qvi_audit.render.exposition.passages import Narrator, Passage
from qvi_audit.render.exposition.statements import enumerate_in
from qvi_engine.evaluation.refutation import Refutation
from qvi_engine.evaluation.sides import Comparison
from qvi_engine.evaluation.values import Real, Undecided, approximately
from qvi_engine.kernel.signature import PAIR, REAL, STATE
from qvi_engine.statements.mdp import P
from qvi_engine.statements.notation import Expr, Name, to_term
from qvi_engine.tactics.record import Derivation
from qvi_engine.typeset import latex

LARGEST_TABLE = 8  # pairs of an MDP
DIGITS = 4  # and more, where two sides would look equal


def arguments_for(refutation: Refutation) -> list[Derivation]:
    """The derivations that it needs: of the hypotheses that cannot be evaluated, and of the negated conclusion."""
    offered = [*refutation.evaluator.granted.values(), refutation.witness.disproof]
    return list({id(one): one for one in offered if isinstance(one, Derivation)}.values())


def shown_by(refutation: Refutation) -> list[Expr]:
    """Every expression that its account prints."""
    comparisons = [*refutation.hypotheses, *refutation.conditions, *refutation.failing]
    written = [*refutation.point, *refutation.shown, *refutation.granted, *(one.formula for one in comparisons)]
    disproof = refutation.witness.disproof
    return [*written, refutation.failed, *(shown_in(disproof) if isinstance(disproof, Derivation) else ())]


def refute(passage: Passage, narrator: Narrator, refutation: Refutation, main: Refutation | None = None) -> None:
    """The counterexample to another reading leaves out what it shares with the `main` one."""
    narrator.introduce(passage, narrator.newcomers([*refutation.point, *refutation.shown, refutation.failed]))
    if main is not None and _point(narrator, refutation) == _point(narrator, main) and _same_story(refutation, main):
        passage.say("The same example serves.")
    else:
        _describe(passage, narrator, refutation, main)
    known = [] if main is None else [*main.hypotheses, *main.conditions]
    if hypotheses := [one for one in refutation.hypotheses if not _is_among(one, known)]:
        passage.say("The hypotheses hold:")
        _compare(passage, narrator, hypotheses)
    elif main is None:
        passage.say("The hypotheses hold there.")
    if refutation.granted:
        passage.say("The hypothesis that cannot be evaluated is an instance of a proved claim.")
    if (disproof := refutation.witness.disproof) is None:
        _fail(passage, narrator, refutation)
        return
    if main is None or _texts(narrator, refutation.shown) != _texts(narrator, main.shown):
        _meet_conditions(passage, narrator, refutation)
    passage.say("We show that")
    passage.show([narrator.formula(refutation.failed)], "")
    passage.say("is false.")
    if isinstance(disproof, Derivation):
        Retelling(disproof, narrator).write(passage)


def _same_story(one: Refutation, other: Refutation) -> bool:
    return one.witness.story == other.witness.story and one.witness.instance.mdp == other.witness.instance.mdp


def _texts(narrator: Narrator, formulas: Sequence[Expr]) -> list[str]:
    return [narrator.inline(formula) for formula in formulas]


def _is_among(comparison: Comparison, others: Sequence[Comparison]) -> bool:
    def told(one: Comparison) -> tuple[object, ...]:
        return to_term(one.formula), one.left, one.right

    return told(comparison) in map(told, others)


def _describe(passage: Passage, narrator: Narrator, refutation: Refutation, main: Refutation | None) -> None:
    mdp = refutation.witness.instance.mdp
    modelled = P.variable in refutation.statement.term.free  # if not, the MDP only counts the pairs
    tabulated = mdp is not None and modelled and mdp.pairs <= LARGEST_TABLE
    model = "the MDP of the table" if tabulated else f"$N = {mdp.pairs}$ pairs" if mdp else ""
    if taken := ", with ".join(filter(None, [model, _point(narrator, refutation)])):
        passage.say(f"Take {taken}.")
    passage.say(sentence(refutation.witness.story) if main is None or not _same_story(refutation, main) else "")
    if mdp is not None and tabulated:
        passage.add(_transitions(mdp))
    if values := list(_abbreviations(narrator, refutation)):
        passage.say(f"Then {listed(values)}.")


def _point(narrator: Narrator, refutation: Refutation) -> str:
    """The numbers of the counterexample, with those that only its disproof mentions."""
    mentioned = {sign.use for sign in narrator.glossary.needed(refutation.shown)}.union(walk(refutation.shown))
    extra = {
        name: sympy.Rational(value)
        for name, value in refutation.witness.instance.values.items()
        if name in mentioned and name.variable is not None and name.variable.type == REAL
    }
    values = [
        f"${narrator.setter(name)} = {latex(value, False)}$" for name, value in (refutation.point | extra).items()
    ]
    return listed(values) if values else ""


def _abbreviations(narrator: Narrator, refutation: Refutation) -> Iterator[str]:
    """The values of those that are plain numbers there."""
    statement = refutation.statement
    for sign in narrator.glossary.needed([*statement.given, *statement.then, *refutation.shown]):
        name = sign.use
        term = to_term(name)
        abbreviates = isinstance(name, Name) and name.variable is None and term.type == REAL
        if abbreviates and term.free and term.free <= refutation.evaluator.variables.keys():
            with suppress(Undecided):
                value = _digits(refutation.evaluator(name), DIGITS)
                equals = "" if value.startswith(r"\approx") else "= "
                yield f"${narrator.setter(name)} {equals}{value}$"


def _meet_conditions(passage: Passage, narrator: Narrator, refutation: Refutation) -> None:
    if refutation.shown:
        passage.say("The argument needs only that")
        enumerate_in(passage, narrator.parts(refutation.shown), ".")
    evident = refutation.point
    unequal = [c for c in refutation.conditions if c.formula.rel_op != "==" and c.formula.lhs not in evident]
    if compared := [c for c in unequal if not all(side.is_Number for side in c.formula.args)]:
        passage.say("These conditions hold:")
        _compare(passage, narrator, compared)


def _fail(passage: Passage, narrator: Narrator, refutation: Refutation) -> None:
    if refutation.failing:
        passage.say("But the conclusion fails:")
        _compare(passage, narrator, refutation.failing)
    else:
        passage.say("But, by exact evaluation, it is false that")
        passage.show([narrator.formula(refutation.failed)], ".")


def _compare(passage: Passage, narrator: Narrator, comparisons: Sequence[Comparison]) -> None:
    for place, comparison in enumerate(comparisons, start=1):
        new = narrator.newcomers([comparison.formula])
        points = [f"${narrator.setter(name)} = {_member(name, value)}$" for name, value in comparison.where.items()]
        passage.say(f"at {listed(points)}, in" if points else "in")
        passage.show([narrator.formula(comparison.formula)], "")
        passage.say(_sides(comparison) + ("." if place == len(comparisons) or new else ";"))
        narrator.introduce(passage, new)


def _sides(comparison: Comparison) -> str:
    left, right = comparison.left, comparison.right
    apart = (n for n in range(DIGITS, 60) if approximately(left, n) != approximately(right, n))
    digits = next(apart, DIGITS)
    sides = zip(("left", "right"), comparison.formula.args, (left, right), strict=True)
    return listed(
        f"the {side} side is ${_digits(value, digits)}$"
        for side, written, value in sides
        if side == "left" or not written.is_Number
    )


def _digits(value: Real, digits: int) -> str:
    """A short fraction exactly, and anything else rounded."""
    if isinstance(value, Fraction) and len(exact := latex(value, False)) <= 16:
        return exact
    mantissa, _, exponent = approximately(value, digits).partition("e")
    return rf"\approx {mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else rf"\approx {mantissa}"


def _member(name: Name, value: object) -> str:
    """A pair, a state or a set of pairs, by the numbers of the MDP's table."""
    if isinstance(value, tuple):
        return r"\{" + ", ".join(f"z_{{{pair}}}" for pair, inside in enumerate(value) if inside) + r"\}"
    letter = {PAIR: "z", STATE: "x"}.get(to_term(name).type)
    return f"{letter}_{{{value}}}" if letter else latex(value, False)


def _transitions(mdp: MDP) -> Table:
    def moves(row: Vector) -> str:
        chances = {state: f" w.p. ${latex(p, False)}$" if p < 1 else "" for state, p in enumerate(row) if p}
        return ", ".join(f"$x_{{{state}}}${chance}" for state, chance in chances.items())

    rows = [
        [f"$z_{{{pair}}}$", f"$x_{{{mdp.state_of[pair]}}}$", f"${latex(mdp.rewards[pair], False)}$", moves(row)]
        for pair, row in enumerate(mdp.rows)
    ]
    return Table(["pair", "state", "reward", "leads to"], rows, [0, 0, 0, 0.5])
