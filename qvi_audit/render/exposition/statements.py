"""A statement, as one or two sentences."""

from qvi_audit.render.documents.prose import listed
from qvi_audit.render.exposition.passages import Narrator, Passage, inline, is_listable
from qvi_engine.statements.statement import Statement
from qvi_engine.typeset import Formula


def state(passage: Passage, narrator: Narrator, statement: Statement, displayed: bool) -> None:
    """With `displayed`, even a short conclusion stands on a line of its own."""
    narrator.introduce(passage, narrator.newcomers([*statement.given, *statement.then]))
    hypotheses = narrator.asserted(statement.given)
    if all(map(is_listable, hypotheses)):
        passage.say(f"If {listed(map(inline, hypotheses))}, then" if hypotheses else "We have")
    else:
        passage.say("Suppose that")
        enumerate_in(passage, hypotheses, ".")
        passage.say("Then")
    passage.show(narrator.asserted(statement.then), ".", displayed=displayed)


def enumerate_in(passage: Passage, formulas: list[Formula], ending: str) -> None:
    """The short ones in the text, and then the others in a display."""
    short = [inline(formula) for formula in formulas if is_listable(formula)]
    if long := [formula for formula in formulas if not is_listable(formula)]:
        passage.say(f"{', '.join(short)} and" if short else "")
        passage.show(long, ending, displayed=True)
    else:
        passage.say(listed(short) + ending)
