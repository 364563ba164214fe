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
from qvi_engine.kernel.signature import PAIR, REAL, STATE, Type
from qvi_engine.statements.mdp import P
from qvi_engine.statements.notation import Expr, Name, to_term
from qvi_engine.statements.statement import Certified
from qvi_engine.tactics.record import Derivation
from qvi_engine.typeset import Formula, closed_in_print, latex
from qvi_engine.typeset.typesetter import RELATIONS

LARGEST_TABLE = 8  # pairs of an MDP
DIGITS = 4  # and more, where two sides would look equal
_LETTERS: dict[Type, str] = {PAIR: "z", STATE: "x"}
_LONGEST = 10**60  # a numerator or denominator that may yet print shortly


def arguments_for(refutation: Refutation) -> list[Derivation]:
    """The derivations that its account holds: of the hypotheses that cannot be evaluated, and of the failure."""
    offered = {id(one): one for one in (*refutation.evaluator.granted.values(), refutation.witness.disproof)}
    return [one for one in offered.values() if isinstance(one, Derivation)]


def shown_by(refutation: Refutation) -> list[Expr]:
    """Every expression that its account prints."""
    comparisons = [*refutation.hypotheses, *refutation.conditions, *refutation.failing]
    written = [*refutation.point, *refutation.shown, *refutation.granted, *(one.formula for one in comparisons)]
    argued = [formula for derivation in arguments_for(refutation) for formula in shown_in(derivation)]
    return [*written, refutation.failed, *argued]


def refute(passage: Passage, narrator: Narrator, refutation: Refutation, main: Refutation | None = None) -> None:
    """The counterexample to another reading leaves out what it shares with the `main` one."""
    narrator.introduce(passage, narrator.newcomers(_numerical(refutation)))
    _describe(passage, narrator, refutation, main)
    known = [] if main is None else [*main.hypotheses, *main.conditions]
    if hypotheses := _worth_telling(refutation, refutation.hypotheses, known):
        _compare(passage, narrator, "The hypotheses hold, as", hypotheses)
    elif main is None:
        passage.say("The hypotheses hold there.")
    disproof = refutation.witness.disproof
    for derivation in arguments_for(refutation):
        if derivation is not disproof and main is None:
            passage.say("It remains to see that")
            passage.show(narrator.asserted(derivation.statement.then), ".")
            Retelling(derivation, narrator).write(passage)
    if disproof is not None:
        _meet_conditions(passage, narrator, refutation, main, _worth_telling(refutation, refutation.conditions, known))
        repeats = main is not None and _gist(disproof) == _gist(main.witness.disproof) != ()
        passage.say("The same argument shows that it is false that" if repeats else "We show that it is false that")
        passage.show([narrator.formula(closed_in_print(refutation.failed))], ".")
        if isinstance(disproof, Derivation) and not repeats:
            Retelling(disproof, narrator).write(passage)
    elif (
        main is not None
        and refutation.failing
        and list(map(_told, refutation.failing)) == list(map(_told, main.failing))
    ):
        passage.say("The conclusion fails as before.")
    elif refutation.failing:
        _compare(passage, narrator, "But the conclusion fails, as", refutation.failing)
    else:
        passage.say("But, by exact evaluation, it is false that")
        passage.show([narrator.formula(closed_in_print(refutation.failed))], ".")


def _gist(disproof: Certified | None) -> tuple[object, ...]:
    return (disproof.idea, disproof.uses) if isinstance(disproof, Derivation) and disproof.idea else ()


def _numerical(refutation: Refutation) -> list[Expr]:
    comparisons = [*refutation.hypotheses, *refutation.conditions, *refutation.failing]
    return [*refutation.point, *refutation.shown, refutation.failed, *(one.formula for one in comparisons)]


def _told(comparison: Comparison) -> tuple[object, ...]:
    return to_term(comparison.formula), comparison.left, comparison.right


def _worth_telling(refutation: Refutation, comparisons: list[Comparison], known: list[Comparison]) -> list[Comparison]:
    """Without those that are known, or that the point itself shows."""
    given = {*refutation.point, *refutation.witness.instance.values}
    new = {_told(one): one for one in comparisons if _told(one) not in map(_told, known)}
    return [one for one in new.values() if not all(side.is_Number or side in given for side in one.formula.args)]


def _describe(passage: Passage, narrator: Narrator, refutation: Refutation, main: Refutation | None) -> None:
    mdp, story = refutation.witness.instance.mdp, refutation.witness.story
    modelled = P.variable in refutation.statement.term.free  # if not, the MDP only counts the pairs
    tabulated = mdp is not None and modelled and mdp.pairs <= LARGEST_TABLE
    model = "the MDP of the table" if tabulated else f"$N = {mdp.pairs}$ pairs" if mdp else ""
    point = _point(narrator, refutation)
    same = main is not None and main.witness.instance.mdp == mdp and _point(narrator, main) == point
    retold = main is None or story != main.witness.story
    if (model or point) and not (same and retold and story):
        passage.say("Take the same point." if same else f"Take {', with '.join(filter(None, [model, point]))}.")
    known = list(_abbreviations(narrator, main)) if main is not None and same else []
    if values := [value for value in _abbreviations(narrator, refutation) if value not in known]:
        passage.say(f"Then {listed(values)}.")
    passage.say(sentence(story) if retold else "")
    if mdp is not None and tabulated and not same:
        passage.add(_transitions(mdp))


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
    for sign in narrator.glossary.needed(_numerical(refutation)):
        name = sign.use
        term = to_term(name)
        abbreviates = isinstance(name, Name) and name.variable is None and term.type == REAL
        if abbreviates and term.free and term.free <= refutation.evaluator.variables.keys():
            with suppress(Undecided):
                sign_of_equality, value = valued(refutation.evaluator(name), DIGITS)
                yield f"${narrator.setter(name)} {sign_of_equality} {value}$"


def _meet_conditions(
    passage: Passage, narrator: Narrator, refutation: Refutation, main: Refutation | None, compared: list[Comparison]
) -> None:
    known = [] if main is None else [to_term(condition) for condition in main.shown]
    conditions = [condition for condition in refutation.shown if to_term(condition) not in known]
    unequal = [comparison for comparison in compared if comparison.formula.rel_op != "=="]
    opening = "The argument now needs that" if known else "The argument needs only that"
    if conditions != [comparison.formula for comparison in unequal]:
        passage.say(opening)
        enumerate_in(passage, narrator.asserted(conditions or refutation.shown), ".")
        opening = "This is so, as"
    if unequal:
        _compare(passage, narrator, opening, unequal)


def _compare(passage: Passage, narrator: Narrator, opening: str, comparisons: Sequence[Comparison]) -> None:
    """Each as a chain from its left side, through the two values, to its right side."""
    points = {name: value for comparison in comparisons for name, value in comparison.where.items()}
    places = [f"${narrator.setter(name)} = {_member(name, value)}$" for name, value in points.items()]
    if any(comparison.where not in ({}, points) for comparison in comparisons):  # they are at different places
        for place, comparison in enumerate(comparisons):
            _compare(passage, narrator, "Likewise," if place else opening, [comparison])
        return
    passage.say(f"{opening} at {listed(places)}" if places else opening)
    passage.show([_chain(narrator, comparison) for comparison in comparisons], ".")


def _chain(narrator: Narrator, comparison: Comparison) -> Formula:
    relation = comparison.formula if comparison.holds else comparison.formula.negated
    values = comparison.left, comparison.right
    agreeing = (n for n in range(50, 0, -1) if approximately(values[0], n) == approximately(values[1], n))
    digits = max(DIGITS, next(agreeing, 0) % 50 + 3)
    (left_sign, left), (right_sign, right) = (valued(value, digits) for value in values)
    written_left, written_right = comparison.formula.args
    arguments = [written_left, written_right, *values]
    start = "#1" if written_left.is_Number else f"#1 {left_sign} {'#3' if left_sign == '=' else left}"
    end = f"{'#4' if right_sign == '=' else right} {right_sign} #2"
    if relation.rel_op == "==":
        template = start if written_right.is_Number and not written_left.is_Number else f"{start} {right_sign} #2"
    else:
        template = f"{start} {RELATIONS[relation.rel_op]} {'#2' if written_right.is_Number else end}"
    return narrator.setter.templated(template, arguments)


def valued(value: Real, digits: int) -> tuple[str, str]:
    """The sign that leads to it, and the number: a short fraction exactly, and anything else rounded."""
    if (
        isinstance(value, Fraction)
        and max(map(abs, value.as_integer_ratio())) < _LONGEST
        and len(exact := latex(value, False)) <= 16
    ):
        return "=", exact
    mantissa, _, exponent = approximately(value, digits).partition("e")
    return r"\approx", rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def _member(name: Name, value: object) -> str:
    """A pair, a state or a set of pairs, by the numbers of the MDP's table."""
    if isinstance(value, tuple):
        return r"\{" + ", ".join(f"z_{{{pair}}}" for pair, inside in enumerate(value) if inside) + r"\}"
    letter = _LETTERS.get(to_term(name).type)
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
