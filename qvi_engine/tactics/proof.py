"""Writing a derivation: each step names its goal, and the kernel checks what the provers find for it.

A step with a `why` is printed: the words first, and then its formula. So `why` is the start of a sentence that the
formula ends, such as f"Averaging {bound} over the next state gives". docs/proof-language.md is the manual.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sympy import Ge, Gt, sympify

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import PAIR, KernelError
from qvi_engine.kernel.terms import FALSE, Term, lam, make
from qvi_engine.provers.goals import establish
from qvi_engine.provers.logic import (
    ProofNotFound,
    axiom,
    conjoin,
    conjuncts,
    cut,
    detach,
    instance,
    part,
    product,
    summed,
)
from qvi_engine.provers.signs import Signs
from qvi_engine.statements.mdp import PAIR_COUNT, j
from qvi_engine.statements.notation import POINTS, Expr, Name, closed, define, substituted, to_term
from qvi_engine.statements.operators import all_of, is_integer
from qvi_engine.statements.statement import Statement, proves
from qvi_engine.tactics.chains import Move, overall
from qvi_engine.tactics.facts import Fact, Facts, flattened, opened, sources_of
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.tactics.methods import Method, by_logic
from qvi_engine.tactics.record import (
    Calculation,
    Citation,
    Defined,
    Derivation,
    EarlierLine,
    Hypothesis,
    Line,
    Link,
    Remark,
    Shown,
    Supposed,
)

if TYPE_CHECKING:
    from qvi_engine.tactics.lemma import Lemma

Predicate = Callable[[Expr], Expr]


class Proof:
    """The hypotheses, suppositions and noted facts are background: they settle signs and side conditions."""

    def __init__(self, name: str, statement: Statement) -> None:
        self.name = name
        self.statement = statement
        assumed = [rules.assume(hypothesis) for hypothesis in statement.hypotheses]
        self._signs = Signs([*assumed, *map(opened, assumed)], POINTS.values())
        self._suppositions: dict[Term, Expr] = {}  # those in force
        self._cited_hypotheses: list[Expr] = []
        self._lines: list[Line] = []
        self._citations: list[Citation] = []
        self._written: list[Expr] = []  # a failure is told in these words
        self._depth = 0
        if PAIR_COUNT in subterms(statement.term):
            self.note(_pairs_exist())

    # The statement

    def assume(self, *formulas: Expr) -> Fact:
        """In a general lemma, state hypotheses. The result is their conjunction."""
        return self.given(*formulas)

    def show(self, *formulas: Expr) -> None:
        """In a general lemma, state the conclusions. This ends the statement."""

    @property
    def goal(self) -> Expr:
        """The conclusion, or the conjunction of them."""
        return self.statement.then[0] if len(self.statement.then) == 1 else all_of(*self.statement.then)

    def given(self, *formulas: Expr) -> Fact:
        """Hypotheses, or parts of them, by their formulas."""
        facts = [self._hypothesis(formula) for formula in formulas]
        if len(facts) == 1:
            return facts[0]
        return Fact(conjoin(*(fact.theorem for fact in facts)), sources_of(facts), parts=tuple(facts))

    def _hypothesis(self, formula: Expr) -> Fact:
        wanted = _open(to_term(formula))
        for hypothesis in self.statement.hypotheses:
            if (found := _find(wanted, rules.assume(hypothesis))) is not None:
                if formula not in self._cited_hypotheses:
                    self._cited_hypotheses.append(formula)
                return Fact(found, (Hypothesis(self._cited_hypotheses.index(formula)),))
        raise self.failure("the look-up of a hypothesis", formula, cause="This is not among the hypotheses.")

    # Steps

    def step(self, goal: Expr, *facts: Facts, why: str = "", by: Method = establish) -> Fact:
        """Prove a goal, at the current pair and state, from the facts."""
        fact = self._prove(goal, flattened(facts), by, "a step")
        if not why:
            return fact
        return self._print(Shown(goal, text=why, depth=self._depth, sources=fact.sources), fact.theorem)

    def calc(self, start: Expr, *moves: Move, why: str = "") -> Fact:
        """A chain from `start`, which is always printed. The result relates its two ends."""
        first = left = sympify(start, strict=True)
        relation = overall(moves)
        links: list[Link] = []
        theorems = []
        for move in moves:
            formula = move.relation(left, move.value)
            fact = self._prove(formula, flattened(move.facts), move.by, f"link {len(links) + 1} of a chain")
            links.append(Link(formula, move.why, fact.sources))
            backwards = relation in (Ge, Gt) and fact.theorem.conclusion.op == "eq"
            theorems.append((fact.reversed() if backwards else fact).theorem)
            left = formula.rhs
        ends = relation(first, left)
        line = Calculation(ends, tuple(links), text=why, depth=self._depth)
        return self._print(line, summed(to_term(ends), *theorems))

    def absurd(self, *facts: Facts, by: Method = establish) -> Fact:
        """The facts contradict each other."""
        return self._prove(FALSE, flattened(facts), by, "a contradiction")

    def let(self, name: str, latex: str, value: Expr, why: str = "Let") -> Name:
        """An abbreviation, which is printed as `why`, the name and its value."""
        symbol = define(name, latex, lambda: value)
        self._written.append(symbol)
        self._lines.append(Defined(symbol, text=why, depth=self._depth))
        return symbol

    def say(self, text: str, *facts: Facts) -> list[Fact]:
        """Print whole sentences about the facts, and pass the facts on."""
        listed = flattened(facts)
        self._lines.append(Remark(text=text, depth=self._depth, sources=sources_of(listed)))
        return [Fact(fact.theorem, (), fact.factor) for fact in listed]

    def note(self, *facts: Facts) -> None:
        """Keep facts in the background."""
        self._signs = self._signs.extended(self._theorems(flattened(facts)))

    # Citing

    def use(self, lemma: "Lemma", *facts: Facts, at: dict[Name, Expr] | None = None, **constants: Expr) -> Fact:
        """A lemma's conclusion, with values for its variables; the facts prove its hypotheses."""
        derivation = lemma.derived(constants)
        citation = Citation(lemma, at or {}, constants)
        self._citations.append(citation)
        theorem = instance(derivation.theorem, dict(name.binding(value) for name, value in citation.values.items()))
        listed = flattened(facts)
        known = self._theorems(listed)
        met = []
        for written, condition in zip(derivation.statement.given, theorem.conclusion.args[0].args, strict=True):
            try:
                met.append(establish(condition, known, self._signs))
            except (ProofNotFound, KernelError) as error:
                wanted = substituted(written, citation.values)
                raise self.failure(f"a hypothesis of {lemma.id}", wanted, listed) from error
        sources = sources_of(listed) if lemma.routine else (citation, *sources_of(listed))
        conclusions = [conclusion.theorem for conclusion in Fact(detach(theorem, *met))]
        return Fact(conclusions[0] if len(conclusions) == 1 else conjoin(*conclusions), sources)

    def apply(self, implication: Theorem | Fact, *facts: Facts) -> Fact:
        """The consequent of an implication, whose antecedent the facts prove."""
        (rule,) = flattened(implication)
        condition = self._prove(rule.theorem.conclusion.args[0], flattened(facts), establish, "a rule's condition")
        return Fact(opened(detach(rule.theorem, condition.theorem)), sources_of([rule, condition]))

    def axiom(self, name: str, *arguments: Expr) -> Fact:
        """An instance of a schema of the kernel. `function_of` builds an argument that is a function."""
        return Fact(axiom(name, *map(to_term, arguments)))

    # Suppositions

    @contextmanager
    def suppose(self, claim: Expr, why: str = "", here: bool = False) -> Iterator[Fact]:
        """Assume a claim inside a block: everywhere or, with `here`, at the current pair or state alone."""
        supposed = rules.assume(to_term(claim) if here else closed(to_term(claim)))
        outside = self._signs, self._suppositions, self._depth
        fact = Fact(opened(supposed))
        if why:
            fact = self._print(Supposed(claim, text=why, depth=self._depth), fact.theorem)
            self._depth += 1
        self._signs = self._signs.extended([supposed, fact.theorem])
        self._suppositions = {**self._suppositions, supposed.conclusion: claim}
        yield fact
        self._signs, self._suppositions, self._depth = outside

    def discharge(self, supposed: Fact, *consequences: Facts, here: bool = False) -> Fact:
        """That a supposition implies its consequences: everywhere or, with `here`, at the current point."""
        (claim,) = supposed.theorem.hypotheses
        listed = flattened(consequences)
        theorems = self._theorems(listed)
        goal = theorems[0].conclusion if len(theorems) == 1 else make("and", *(t.conclusion for t in theorems))
        consequence = establish(goal if here else closed(goal), theorems, self._signs)
        return Fact(rules.discharge(claim, consequence), sources_of(listed))

    def cases(self, goal: Expr, *outcomes: Fact, why: str = "", because: Facts = None) -> Fact:
        """A goal, from blocks that each end in it or in `absurd`. `because` may show that some block applies."""
        in_force = {*self.statement.hypotheses, *self._suppositions}
        branches = []
        for outcome in outcomes:
            theorem = outcome.theorem
            for supposition in sorted(theorem.hypotheses - in_force, key=lambda claim: claim.serial):
                theorem = rules.discharge(supposition, theorem)
            branches.append(Fact(theorem, outcome.sources))
        return self.step(goal, branches, because, why=why, by=by_logic)

    @contextmanager
    def suppose_inductively(self, claim: Predicate, why: str = "") -> Iterator[Fact]:
        """Assume `claim(j)` for a natural number j, in the block that proves `claim(j + 1)`."""
        with self.suppose(_natural(j)), self.suppose(claim(j), why) as known:
            yield known

    def induction(self, claim: Predicate, count: Expr, base: Facts, step: Facts, why: str = "") -> Fact:
        """`claim(count)`, from facts that give `claim(0)` and, inside `suppose_inductively`, `claim(j + 1)`."""
        index = to_term(j)
        predicate = lam(index, closed(to_term(claim(j))))
        start = self._prove(claim(sympify(0)), flattened(base), establish, "the base of the induction")
        with self.suppose(_natural(j)) as natural:
            following = self._prove(claim(j + 1), flattened(step), establish, "the step of the induction")
        with self._trying("the induction", claim(count)):
            known = rules.assume(natural.theorem.conclusion & predicate(index))
            rises = establish(predicate(index + 1), [following.theorem], self._signs)
            rises = rules.discharge(known.conclusion, cut(rises, part(known, 0), part(known, 1)))
            premises = establish(predicate(0), [start.theorem], self._signs), rules.generalise(index, rises)
        return self.step(claim(count), self.apply(self.axiom("induction", predicate, count), premises), why=why)

    def conclude(self, facts: Facts, idea: str = "") -> Derivation:
        listed = flattened(facts)
        theorems = self._theorems(listed)
        results = []
        for written, conclusion in zip(self.statement.then, self.statement.conclusions, strict=True):
            with self._trying(
                "the conclusion" if listed else "the conclusion, from no returned fact,", written, listed
            ):
                results.append(establish(conclusion, theorems, self._signs))
        given, then = self.statement.term.args
        whole = rules.assume(given)
        parts = (part(whole, place) for place in range(len(given.args)))
        theorem = rules.discharge(given, cut(rules.logic(then, *results), *parts))
        if not proves(theorem, self.statement):
            raise self.failure("the conclusion", self.goal, cause="It rests on a supposition that is not discharged.")
        record = tuple(self._cited_hypotheses), tuple(self._lines), sources_of(listed), tuple(self._citations)
        return Derivation(self.statement, theorem, idea, *record)

    def _prove(self, goal: Expr, facts: list[Fact], by: Method, step: str) -> Fact:
        self._written.append(goal)
        with self._trying(step, goal, facts):
            theorem = by(to_term(goal), self._theorems(facts), self._signs)
            if theorem.conclusion is not to_term(goal):  # what is printed must be what was checked
                raise KernelError(f"the method proved {theorem.conclusion} instead")
        return Fact(theorem, sources_of(facts))

    def _print(self, line: Line, theorem: Theorem) -> Fact:
        self._lines.append(line)
        return Fact(theorem, (EarlierLine(len(self._lines) - 1),))

    def _theorems(self, facts: list[Fact]) -> list[Theorem]:
        theorems = []
        for fact in facts:
            if fact.factor is None:
                theorems.append(fact.theorem)
            else:
                theorems += [self._multiplied(relation, fact.factor) for relation in conjuncts(fact.theorem)]
        return theorems

    def _multiplied(self, relation: Theorem, factor: Term) -> Theorem:
        if relation.conclusion.op == "eq":
            left, right = relation.conclusion.args
            return rules.combine(make("eq", factor * left, factor * right), ((factor, (relation,)),), ())
        with self._trying("the sign of a factor", factor >= 0):
            sign = self._signs.of(factor)
            return product(relation, establish(factor >= 0, [], self._signs) if sign is None else sign)

    @contextmanager
    def _trying(self, step: str, goal: Expr, facts: Sequence[Fact] = ()) -> Iterator[None]:
        try:
            yield
        except ProofNotFound as error:
            raise self.failure(step, goal, facts) from error
        except KernelError as error:
            raise self.failure(step, goal, facts, f"The kernel says: {str(error)[:400]}") from error

    def failure(self, step: str, goal: Expr, facts: Sequence[Fact] = (), cause: str = "") -> StepFailed:
        known = [("given", hypothesis) for hypothesis in self.statement.given]
        known += [("supposed", supposition) for supposition in self._suppositions.values()]
        for fact in facts:
            known.append(("using", fact.theorem.conclusion))
            if fact.factor is not None:
                known.append(("  times", fact.factor))
        wording = [*self.statement.then, *self._written]
        for citation in self._citations:
            wording += [*citation.values.values(), *citation.lemma.stated(citation.constants).then]
        return StepFailed(self.name, step, goal, known, wording, cause)


def _natural(value: Expr) -> Expr:
    return all_of(is_integer(value), value >= 0)


def _open(claim: Term) -> Term:
    return opened(rules.assume(claim)).conclusion


def _find(wanted: Term, theorem: Theorem) -> Theorem | None:
    """The theorem itself or a part of it, at the current pair and state."""
    theorem = opened(theorem)
    if theorem.conclusion is wanted:
        return theorem
    places = range(len(theorem.conclusion.args)) if theorem.conclusion.op == "and" else ()
    return next((found for place in places if (found := _find(wanted, part(theorem, place))) is not None), None)


def _pairs_exist() -> list[Theorem]:
    """N is an integer, and at least 1."""
    z = POINTS[PAIR]
    counted = axiom("summand", lam(z, 1), z)
    return [detach(counted, establish(counted.conclusion.args[0], [], Signs())), axiom("cardinality", z)]
