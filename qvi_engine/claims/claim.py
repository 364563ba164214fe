"""A claim of the audit: a lemma with its place in the paper and its evidence."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from qvi_engine.claims.comparing import Computed
from qvi_engine.claims.constants import Tunable
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.notation import Expr, as_written
from qvi_engine.statements.operators import any_of
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.lemma import Lemma

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Kind = Literal["printed", "repair", "sharper", "general", "own"]  # the last two: a general fact, and a user's claim
OMITTED: Literal["omitted"] = "omitted"
UNPINNED = ("", None)
Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(eq=False)
class Claim(Lemma):
    """Text fields are prose, with $...$ for mathematics. docs/proof-language.md describes the decorators."""

    _: KW_ONLY
    place: str = ""  # in the paper; for a claim of ours, the place of what it replaces
    section: str = ""  # the part of the report that it belongs to
    main: bool = False  # a numbered result of the paper, or a headline of ours
    kind: Kind = "printed"
    tunable: Sequence[Tunable] = ()  # the printed constants that the table of constants lists under it
    replaces: Sequence[str] = ()  # the printed claims that it repairs or sharpens
    rests_on: Sequence[str] | Literal["omitted"] = ()  # the claims that the paper's proof of it uses
    expected: tuple[str, str | None] = UNPINNED  # a change fails the run; no verdict is read from this
    expected_axioms: frozenset[str] | None = None
    reading: str = ""  # where the text is uncertain, the reading taken
    finding: str = ""  # what a reader should learn from it
    example: Callable[[], Instance] | None = None  # a point at which the hypotheses hold; by default, one is sought
    search_budget: int = 25  # examples in the quick search
    fails_rarely: bool = False  # too rarely for sampling to show: the search looks for its disproof's conditions

    find_witness: Callable[..., Any] | None = field(default=None, init=False)
    other_readings: dict[str, Callable[..., Any]] = field(default_factory=dict, init=False)
    false_variant: Callable[[], Any] | None = field(default=None, init=False)
    numeric_check: Callable[[], Computed] | None = field(default=None, init=False)
    strategy: "Callable[[], SearchStrategy[Instance]] | None" = field(default=None, init=False)

    def __post_init__(self) -> None:
        """Only a claim of the paper pins a verdict on a printed proof."""
        if self.kind == "printed" and self.expected[1] is None:
            self.kind = "own"

    @property
    def hoped(self) -> tuple[str, str | None]:
        """The verdicts that it pins, or else those that its evidence is meant to give."""
        if self.expected != UNPINNED:
            return self.expected
        return "proved" if self.derivable else "refuted" if self.find_witness else "tested", None

    def sought(self, changes: dict[str, Expr] | None = None) -> Statement:
        """What a search tries to break: the statement or, if it `fails_rarely`, that no point meets its disproof."""
        with as_written():
            witness = self.find_witness(**self.settings(changes)) if self.fails_rarely and self.find_witness else None
            if witness is None or witness.disproof is None:
                return self.stated(changes)
            return Statement(witness.disproof.statement.given, [any_of()])

    def instances(self) -> "SearchStrategy[Instance]":
        """Its own strategy, or one inferred from its variables and hypotheses."""
        from qvi_engine.claims.inferring import inferred

        return inferred(self.stated()) if self.strategy is None else self.strategy()

    def refutation(self, find: Function) -> Function:
        """`find(**constants)` returns a Witness, or None where it knows of none for those constants."""
        self.find_witness = find
        return find

    def reading_too(self, description: str) -> Callable[[Function], Function]:
        """Another reading, refuted as well: the function returns its Statement and a Witness."""

        def register(refute: Function) -> Function:
            self.other_readings[description] = refute
            return refute

        return register

    def control(self, write: Function) -> Function:
        """A nearby false statement, as a Statement or a dict of constants.

        Return it in a pair with a Witness where the search cannot find one.
        """
        self.false_variant = write
        return write

    def check(self, compute: Callable[[], Computed]) -> Callable[[], Computed]:
        """The sides of the statement's comparisons at one point, computed with numeric/ or mpmath and not from it."""
        self.numeric_check = compute
        return compute

    def search(self, strategy: Function) -> Function:
        """A function that returns a hypothesis strategy for Instances."""
        self.strategy = strategy  # type: ignore[assignment]
        return strategy

    def controlled(self) -> tuple[Statement, dict[str, Any], Any]:
        """The control's statement, its changes to the constants, and its witness or None."""
        if self.false_variant is None:
            raise TypeError(f"{self.id} has no negative control")
        with as_written():
            written = self.false_variant()
        variant, witness = written if isinstance(written, tuple) else (written, None)
        return (self.stated(variant), variant, witness) if isinstance(variant, dict) else (variant, {}, witness)


def as_claim(lemma: Lemma) -> Claim:
    """A general fact as a claim whose only evidence is its derivation."""
    if isinstance(lemma, Claim):
        return lemma
    claim = Claim(lemma.id, lemma.title, kind="general" if lemma.in_library else "own")
    vars(claim).update(vars(lemma))
    return claim
