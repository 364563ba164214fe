"""How a proof refers to what its lines rest on."""

import re
from collections.abc import Iterable, Iterator

import sympy

from qvi_audit.render.documents.prose import VARIANT, listed
from qvi_audit.render.exposition.glossary import look, walk
from qvi_audit.render.exposition.passages import Narrator
from qvi_engine.kernel.signature import PROP
from qvi_engine.statements.notation import Expr, Name, to_term
from qvi_engine.tactics.lemma import Lemma
from qvi_engine.tactics.record import Calculation, Citation, Derivation
from qvi_engine.typeset.spelling import usual

LINK = re.compile(r"\[\[([\w.-]+)\]\]")


def changed_constants(lemma: Lemma, constants: dict[str, Expr]) -> dict[str, Expr]:
    own = lemma.settings()
    return {
        name: value for name, value in lemma.settings(constants).items() if to_term(value) is not to_term(own[name])
    }


def target(lemma: Lemma, constants: dict[str, Expr]) -> str:
    """The id by which prose links to the lemma with these constants."""
    values = "-".join(f"{name}-{value}" for name, value in changed_constants(lemma, constants).items())
    return lemma.id + (VARIANT + re.sub(r"[^A-Za-z0-9]", "-", values) if values else "")


def constant_name(name: str, lemma: Lemma | None = None) -> str:
    """A constant as mathematics if it has a symbol, and else as what `--set` takes."""
    symbols = {tunable.name: tunable.latex for tunable in getattr(lemma, "tunable", ())}
    symbol = symbols.get(name) or usual(sympy.Symbol(name))
    return f"`{name}`" if name not in symbols and symbol.startswith((r"\texttt", r"\mathrm")) else f"${symbol}$"


def words_of(derivation: Derivation) -> Iterator[str]:
    yield derivation.idea
    for line in derivation.lines:
        yield line.text
        yield from (link.text for link in line.links) if isinstance(line, Calculation) else ()


def visible(derivation: Derivation) -> list[Citation]:
    """The citations that a reader is told of: all but those of routine lemmas on which the words are silent."""
    named = {identifier for words in words_of(derivation) for identifier in LINK.findall(words)}
    return [cited for cited in derivation.citations if not cited.lemma.routine or cited.lemma.id in named]


def renamed(citation: Citation) -> dict[Name, Expr]:
    """The values of those of the lemma's variables that do not keep their letters."""
    return {
        name: sympy.sympify(value, strict=True) for name, value in citation.values.items() if look(value) != look(name)
    }


def cite(citations: Iterable[Citation], narrator: Narrator, bracketed: bool) -> str:
    """One lemma, with the values at each of its uses."""
    uses: dict[str, dict[str, None]] = {}
    for citation in citations:
        values = [_assigned(name, value, narrator) for name, value in renamed(citation).items()]
        uses.setdefault(target(citation.lemma, citation.constants), {})[", ".join(values)] = None
    return listed(f"[[{cited}]]{_with(list(values), bracketed)}" for cited, values in uses.items())


def _assigned(name: Name, value: Expr, narrator: Narrator) -> str:
    written = narrator.formula(value).source
    if to_term(value).type == PROP:
        written = rf"\{{{written}\}}"
    if any(getattr(part, "latex", None) == name.latex for part in walk([value])):  # y = y + 1 would puzzle
        return f"${written}$ for ${name.latex}$"
    return f"${name.latex} = {written}$"


def _with(uses: list[str], bracketed: bool) -> str:
    if uses == [""]:
        return ""
    told = ", and again ".join(f"with {values}" if values else "as it stands" for values in sorted(uses, key=bool))
    return f" ({told})" if bracketed or len(uses) > 1 else f" {told}"
