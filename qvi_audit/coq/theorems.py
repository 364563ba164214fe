"""The text of the statements, and of the theorems about them. Claims.v and Verdicts.v are the part to be read."""

from collections.abc import Iterator
from itertools import accumulate

from qvi_audit.coq.library import ROOT
from qvi_audit.coq.targets import Selection, Target
from qvi_audit.coq.translation.script import Declaration, Origin
from qvi_audit.coq.translation.spelling import TermWriter, free_variables, paired
from qvi_audit.coq.translation.steps import Steps
from qvi_audit.coq.translation.syntax import Untranslatable, bare
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term
from qvi_engine.provers.limits import remembered

CLAIMS, PROVED, VERDICTS = "exported.Claims", "exported.Proved", "exported.Verdicts"

MAX_SYMBOLS = 200_000  # of a statement, written out in full
WIDTH = 116  # of its lines


def statement(target: Target) -> Declaration:
    """For Claims.v."""
    name = f"statement_{target.name}"
    try:
        if _symbols(target.statement) > MAX_SYMBOLS:
            raise Untranslatable(f"it has more than {MAX_SYMBOLS} symbols")
        return Declaration(name, f"Definition {name} : Prop :=\n  {_quantified(target.statement)}.\n")
    except (Untranslatable, KernelError, RecursionError) as error:
        raise Untranslatable(f"the statement of {target.id} cannot be translated: {error}") from error


@remembered
def _symbols(term: Term) -> int:
    return 1 + sum(map(_symbols, term.args))


def _quantified(term: Term) -> str:
    """A proposition for all values of its variables, in full. Each hypothesis and conclusion starts a line."""
    spell, variables, body = TermWriter(), free_variables(term), paired(term)
    for variable in variables:
        spell(variable)  # before any bound variable can take its name

    def conjuncts(claim: Term) -> str:
        return " /\\\n".join(map(spell, claim.args)) if claim.op == "and" and claim.args else spell(claim)

    text = " ->\n".join(map(conjuncts, body.args)) if body.op == "implies" else bare(spell(body))
    if binders := spell.binders(variables, text):
        text = f"forall {' '.join(binders)},\n{text}"
    return "\n  ".join(piece for line in text.split("\n") for piece in _wrapped(line))


def _wrapped(line: str) -> Iterator[str]:
    """Break a long line where the fewest brackets are open, by choice after an operator, and indent it by those."""
    depths = list(accumulate((character == "(") - (character == ")") for character in line))
    start, indent = 0, ""
    while len(line) - start > (room := WIDTH - len(indent)):
        spaces = [place for place in range(start + room // 4, start + room) if line[place] == " "]
        if not spaces:
            break
        end = min(spaces, key=lambda place: (depths[place], line[place - 1] not in "+-=<>,\\", -place))
        yield indent + line[start:end]
        start, indent = end + 1, "  " * min(depths[end] + 1, WIDTH // 4)
    yield indent + line[start:]


def results(target: Target, steps: Steps) -> Iterator[Declaration]:
    """For Proved.v: what the kernel has proved about the target."""

    def theorem(prefix: str, stated: str, proved: Theorem, proof: str = "") -> Declaration:
        name = f"{prefix}_{target.name}"
        text = f"Theorem {name} : {stated}.\nProof. exact {proof or steps.closed_proof(proved)}. Qed.\n"
        return Declaration(name, text, Origin(target.id, proved))

    if target.proof is not None:
        yield theorem("claim", f"statement_{target.name}", target.proof)
    if target.negation is not None:
        yield theorem("refutation", f"~ statement_{target.name}", target.negation, _refutation(target.negation, steps))
    if target.disproof is not None:
        yield theorem("disproof", _quantified(target.disproof.conclusion), target.disproof)


def _refutation(negation: Theorem, steps: Steps) -> str:
    """A negation that holds given N == k is taken in a world of k pairs."""
    proof = steps.closed_proof(negation)
    if negation.conclusion.op != "implies":
        return proof
    others = negation.conclusion.args[0].args[1].data - 1
    world = f"(one_state_world {others})"
    return f"(fun claim => {proof} {world} (pairs_of_one_state_world {others}) (claim {world}))"


def verdicts(selection: Selection) -> str:
    """Verdicts.v. Nothing is imported and every name is qualified, so no other file can change its meaning."""
    by_hand = selection.by_hand
    modules = {CLAIMS, PROVED, *(name.rpartition(".")[0] for name in by_hand)}
    theorems = {
        name.rpartition(".")[2]: (f"{ROOT}.{stated}", name) for name, stated in by_hand.items() if stated is not None
    }
    for target in selection.targets:
        stated = f"{ROOT}.{CLAIMS}.statement_{target.name}"
        if target.proof is not None:
            theorems[f"proved_{target.name}"] = stated, f"{PROVED}.claim_{target.name}"
        elif target.is_refuted:
            home = target.refuted_in or PROVED
            modules.add(home)
            theorems[f"refuted_{target.name}"] = f"~ {stated}", f"{home}.refutation_{target.name}"
    lines = [
        "(** Each verdict, as a theorem about its statement in Claims.v, and the axioms under all of them. *)",
        f"From {ROOT} Require {' '.join(sorted(modules))}.",
        "",
        *(f"Theorem {name} : {text}.\nProof. exact {ROOT}.{proof}. Qed." for name, (text, proof) in theorems.items()),
        "",
        "Definition everything :=",
        *(f"  let _ := @{name} in" for name in [*theorems, *(f"{ROOT}.{name}" for name in by_hand)]),
        "  I.",
        "Print Assumptions everything.",
    ]
    return "".join(f"{line}\n" for line in lines)
