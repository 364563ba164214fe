"""The notation, the steps and the symbols in which every lemma is written. proofs/prelude.py adds the library."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from sympy import Abs, Eq, Integer, Max, Min, Ne, Rational, ceiling, exp, floor, log, sqrt
from sympy import pi as PI

from proofs.definitions.symbols import *
from qvi_engine.kernel.signature import MODEL, PAIR, PROP, RUN, STATE, TABLE, fn, law
from qvi_engine.statements.notation import Expr, Name, define, mean, shorthand, variable
from qvi_engine.statements.operators import *
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.binders import exhibit, function_of, initially, nondecreasing, one_more, rewritten, whichever
from qvi_engine.tactics.chains import at_least, at_most, equals, greater_than, less_than
from qvi_engine.tactics.events import exclusive, indicator_range, likely
from qvi_engine.tactics.facts import Fact, Facts
from qvi_engine.tactics.lemma import Lemma, lemma
from qvi_engine.tactics.methods import (
    by_adding,
    by_indicators,
    by_intervals,
    by_logic,
    by_prover,
    by_squares,
    indicator_value,
)
from qvi_engine.tactics.proof import Proof
