"""Claims written out for a reader: `show` and `latex`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from sympy import Rational

from numeric.inputs import InputError, Number, read_integer, read_number
from qvi_audit.render.documents import tex
from qvi_audit.render.documents.blocks import Aside, Block, References
from qvi_audit.render.documents.document import Document
from qvi_audit.render.documents.prose import PAPER, SOURCE
from qvi_audit.render.documents.sources import REFERENCE
from qvi_audit.render.exposition.accounts import Account
from qvi_audit.render.exposition.articles import Article, with_foundations, with_quotations
from qvi_audit.render.exposition.special_cases import parameters, special_case
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.settings import read_constants
from qvi_audit.verdicts.verdict import Verdict, judge, verdict
from qvi_engine.claims.claim import OMITTED, Claim
from qvi_engine.statements.notation import Expr

CONSTANTS, ALL_CONSTANTS = "constants", "all-constants"  # in place of an id, a table of the main constants, or of all
PARTS = ("statement", "formula", "evidence")
WIDTHS = range(20, 61)  # ems

BIBLIOGRAPHY = "`qvi-audit latex --bibtex` prints the entry that this cites."

Decide = Callable[[Claim, dict[str, Expr]], Verdict]


def accounts(ids: Iterable[registry.Subject], values: Mapping[str, Number], decide: Decide = verdict) -> list[Account]:
    """The claims named, or all to which the values apply. A new constant reruns the proof."""
    named = registry.resolve(ids)
    chosen = named or list(registry.claims().values())
    constants = {name: value for name, value in values.items() if any(name in claim.settings() for claim in chosen)}
    changes = read_constants(constants, chosen)
    numbers = _read_parameters({name: value for name, value in values.items() if name not in constants}, chosen)
    if constants and not named:
        chosen = [result.claim for result in audit(**constants)]
    elif numbers and not named:
        chosen = [claim for claim in chosen if numbers.keys() & parameters(claim.stated()).keys()]
    return [_account(decide(claim, changes), numbers) for claim in chosen]


def briefly(claim: Claim, changes: dict[str, Expr]) -> Verdict:
    """The verdict. Refuting steps of the printed proof shows its gap, and then its other steps need not be proved."""
    suspects = [] if changes or claim.kind != "printed" else list(dict.fromkeys(_suspects_under(claim)))
    false = tuple(judge(step, {}) for step in suspects)
    if not false or any(step.statement != "refuted" for step in false):
        return verdict(claim, changes)
    return replace(judge(claim, {}), printed_proof="gap", printed_steps=false)


def _suspects_under(claim: Claim) -> Iterator[Claim]:
    """The first steps under its printed proof that have a counterexample on offer."""
    for step in map(registry.claim, () if claim.rests_on == OMITTED else claim.rests_on):
        yield from [step] if step.hoped[0] == "refuted" else _suspects_under(step)


def _read_parameters(values: Mapping[str, Number], chosen: list[Claim]) -> dict[str, Expr]:
    known = {name for claim in chosen for name in parameters(claim.stated())} if values else set()
    for name in values.keys() - known:
        offer = ", ".join(sorted(known.union(*(claim.settings() for claim in chosen))))
        raise InputError(f"{name[:200]!r} is not a constant or a parameter here; choose from {offer or 'none'}")
    return {
        name: Rational(read_integer(value, name, 1) if name == "N" else read_number(value, name))
        for name, value in values.items()
    }


def _account(result: Verdict, numbers: dict[str, Expr]) -> Account:
    names = parameters(result.checked) if numbers else {}
    values = {names[name]: number for name, number in numbers.items() if name in names}
    return Account(result, special_case(result.checked, values, result.statement == "proved") if values else None)


def show(subject: registry.Subject, /, self_contained: bool = False, **values: Number) -> Document:
    """A claim, a general fact or a file of claims: each statement, its verdicts, its evidence, and its repairs."""
    return shown(accounts([subject], values, briefly), self_contained)


def shown(chosen: Sequence[Account], self_contained: bool) -> Document:
    if self_contained:
        return Document(_self_contained(chosen))
    repairs = [Account(briefly(claim, {})).stated for account in chosen for claim in _repairs(account.verdict)]
    return Document(Article([*(account.whole for account in chosen), *repairs]).under_heading())


def _repairs(result: Verdict) -> list[Claim]:
    false = result.statement == "refuted" and result.as_expected
    others = map(registry.claim, result.replacements if result.claim.in_library else ())
    return [claim for claim in others if false or claim.kind == "repair"]


def _self_contained(chosen: Sequence[Account]) -> list[Block]:
    results = with_foundations(result for account in chosen for result in account.in_full())
    return Article(results, complete=True).blocks()


def latex(
    *ids: registry.Subject,
    only: str | None = None,
    standalone: bool = False,
    self_contained: bool = False,
    width: Number = tex.ROOM,
    **values: Number,
) -> str:
    """LaTeX for the claims named, or for all and the table of constants. Keywords set constants or parameters."""
    return latex_of(ids, values, only, standalone, self_contained, width)


def latex_of(
    ids: Sequence[registry.Subject],
    values: Mapping[str, Number],
    only: str | None,
    standalone: bool,
    self_contained: bool,
    width: Number,
) -> str:
    room = read_integer(width, "the width", WIDTHS.start)
    if room not in WIDTHS:
        raise InputError(f"the width must be at most {WIDTHS[-1]} ems, not {width}")
    if only not in (None, *PARTS):
        raise InputError(f"the part must be one of {', '.join(PARTS)}, not {only!r}")
    if only and self_contained:
        raise InputError("a self-contained text has every part, so it cannot be limited to one")
    claims = [identifier for identifier in ids if str(identifier).lower() not in (CONSTANTS, ALL_CONSTANTS)]
    if values and ids and not claims:
        raise InputError("the table of constants has nothing to set")
    chosen = accounts(claims, values, judge) if claims or not ids else []
    blocks = _self_contained(chosen) if self_contained and chosen else _parts(chosen, only)
    if len(claims) < len(ids) or not (ids or values or only):
        from qvi_audit.render.documents.constants import described_constants
        from qvi_audit.verdicts.constant_table import constants

        main_only = bool(ids) and ALL_CONSTANTS not in (str(identifier).lower() for identifier in ids)
        blocks += described_constants(constants(main_only))
    own = {account.verdict.id for account in chosen}

    def label(identifier: str) -> str:
        """Two fragments may quote one result, and be pasted into one paper."""
        return identifier if self_contained or identifier in own else f"{chosen[0].verdict.id}:{identifier}"

    def written(*more: Block) -> str:
        return tex.TexWriter(more, room, elsewhere=titled, label=label).render()

    body = written(*blocks)
    cites = f"{{{PAPER.removeprefix(SOURCE)}}}" in body
    if standalone:
        return tex.standalone(f"{body}\n\n{written(References({PAPER: REFERENCE}))}" if cites else body, room)
    return f"{written(Aside(BIBLIOGRAPHY))}\n{body}" if cites else body


def _parts(chosen: Sequence[Account], only: str | None) -> list[Block]:
    if only == "formula":
        return [block for account in chosen for block in account.formulas()]
    if only == "evidence":
        return [block for account in chosen for block in account.evidence()]
    if only == "statement":
        return Article([account.stated for account in chosen]).blocks()
    return Article(with_quotations([account.whole for account in chosen])).blocks()


def titled(identifier: str) -> str:
    """How a paper can name a result that it does not state."""
    claim = registry.citable().get(identifier)
    return f"“{claim.title}”" if claim else f"`{identifier}`"
