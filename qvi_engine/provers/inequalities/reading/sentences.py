"""A whole claim or given: comparisons, lists such as `a, b > 0`, and conditions before or after a claim."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, NoReturn

from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term
from qvi_engine.provers.inequalities.reading.names import Doubt, Reading
from qvi_engine.provers.inequalities.reading.sets import Condition, SetParser
from qvi_engine.provers.inequalities.reading.tokens import CLOSE, Source, Token
from qvi_engine.provers.inequalities.reading.vocabulary import COMPARISONS, CONDITIONS, QUALITIES

_NESTED = (
    "a hypothesis cannot hold a quantifier or a condition of its own: "
    "give the instance that you need, or write 'and' if both parts are simply assumed"
)
_SECOND_CLAIM = "this may belong to a second claim: prove each claim by itself, and pass its conditions as givens"
_OPEN_CONDITIONS = "it is ambiguous where the conditions end: write ':' or '=>' after them"
_LIST_OF_VALUES = "this may go on a list of values: write a set, as in k in {1, 2}, or a comparison for each item"


class Sentence(NamedTuple):
    conditions: list[Term]
    claims: list[Term]


class _Clause(NamedTuple):
    """Operands with comparisons between them, or one operand and what is said of it, or one operand alone."""

    start: Token
    operands: list[Term | None]  # None is an infinite end
    signs: list[str]
    condition: Condition | None = None

    def claims(self) -> list[Term]:
        if self.condition is not None:
            return [claim for member in self.operands if member is not None for claim in self.condition(member)]
        compared = zip(self.signs, pairwise(self.operands), strict=True)
        return [COMPARISONS[sign](a, b) for sign, (a, b) in compared if a is not None and b is not None]

    def variables(self) -> set[Term]:
        return {variable for side in self.operands if side is not None for variable in side.free}

    def is_bare(self) -> bool:
        return not self.signs and self.condition is None

    def is_variable(self) -> bool:
        return self.is_bare() and self.is_range() and bool(self.variables())

    def is_range(self) -> bool:
        """Whether it only says where a variable lies."""
        return all(side is None or side.op == "var" or not side.free for side in self.operands)

    def opens_list(self) -> bool:
        """As `0 < a` does in `0 < a, b, c`."""
        return len(self.signs) == 1 and not _varies(self.operands[0]) and _varies(self.operands[1])

    def about(self, place: int, member: Term | None) -> "_Clause":
        operands = list(self.operands)
        operands[place] = member
        return self._replace(operands=operands)


def _varies(operand: Term | None) -> bool:
    return operand is not None and bool(operand.free)


def _claims(clauses: Iterable[_Clause]) -> list[Term]:
    return [claim for clause in clauses for claim in clause.claims()]


def _variables(clauses: Iterable[_Clause]) -> set[Term]:
    return {variable for clause in clauses for variable in clause.variables()}


def _is_one_statement(clauses: Iterable[_Clause]) -> bool:
    """Whether they were written as one, as in `a, b > 0`."""
    return len({clause.start for clause in clauses if clause.claims()}) <= 1


def _only_declare(clauses: Iterable[_Clause]) -> bool:
    """Whether each says where one variable lies, without mention of another."""
    return all(clause.is_range() and len(clause.variables()) == 1 for clause in clauses)


def _look_like_conditions(clauses: Iterable[_Clause], claim: _Clause) -> bool:
    return not claim.is_range() and all(clause.is_range() for clause in clauses)


class _SentenceParser(SetParser):
    def given(self) -> Sentence:
        if not self.sees_bracketed_clauses():
            self.set_off_bracketed_condition()
        clauses = self.clauses(in_hypothesis=True)
        if self.peek().kind != "end":
            self.refuse_rest()
        return Sentence([], _claims(clauses))

    def claim(self) -> Sentence:
        self.set_off_bracketed_condition()
        conditions, claims = self.opening()
        if self.take("=>"):
            self.take("quad")
            conditions += claims
            claims = self.clauses()
        closing = self.closing_conditions(claims[0])
        if conditions and closing and not _is_one_statement(claims):
            self.fail(_SECOND_CLAIM, closing[0].start)
        conditions += closing
        if self.peek().kind != "end":
            self.refuse_rest()
        if self.has_trailing_conditions(claims):
            conditions += claims[1:]
            claims = claims[:1]
        self.check_reach_of_quantifier(conditions, claims)
        return Sentence(_claims(conditions), _claims(claims))

    def set_off_bracketed_condition(self) -> None:
        """Read `A (x > 0)` and `A, (x > 0)` as if a wide space stood before the bracket."""
        if self.peek().text in CONDITIONS or self.has_conclusion_ahead():
            return
        for place, (before, bracket) in enumerate(pairwise(self.tokens), start=1):
            if before.text in ("quad", *CONDITIONS):
                break
            self.place = place
            ends_operand = before.kind in ("number", "name") or before.text in (")", "]", CLOSE)
            if (before.text == "," or (ends_operand and bracket.spaced)) and self.sees_bracketed_clauses():
                self.tokens = [*self.tokens[:place], Token("sign", "quad", bracket.start), *self.tokens[place:]]
                break
        self.place = 0

    def opening(self) -> tuple[list[_Clause], list[_Clause]]:
        """The conditions that a word such as "if" or "for" opens, and the clauses after them."""
        word = self.take(*CONDITIONS)
        if word is None:
            return [], self.clauses(in_hypothesis=self.has_conclusion_ahead())
        conditions = self.clauses(declaring=True, in_hypothesis=word != "for" and self.has_conclusion_ahead())
        latest = conditions
        while word == "for" and _only_declare(latest) and self.take("for"):
            earlier, latest = latest, self.clauses(declaring=True)
            if not _is_one_statement(earlier) or latest[0].variables() <= _variables(conditions):
                self.fail(_SECOND_CLAIM, latest[0].start)
            conditions = [*conditions, *latest]
        if ending := self.take(":", ".", "then", "=>", "quad"):
            self.take("quad")
            claims = self.clauses(in_hypothesis=self.has_conclusion_ahead())
            if self.sees("=>") and (ending == "=>" or (ending == "then" and word != "for")):
                self.refuse_rest()
            return conditions, claims
        if self.peek().text in CONDITIONS and (len(conditions) == 1 or self.has_conclusion_ahead()):
            self.fail(_NESTED)
        *conditions, last = conditions
        self.check_end_of_conditions(conditions, last)
        return conditions, [last]

    def check_end_of_conditions(self, conditions: Sequence[_Clause], claim: _Clause) -> None:
        """Only a comma parts them from the claim, so each one after a comma must bring in a variable."""
        if not conditions or not all(clause.is_range() for clause in conditions):
            self.fail(_OPEN_CONDITIONS, claim.start)
        if conditions[-1].start == claim.start or self.signs_before(claim.start) != [","]:
            self.fail(_OPEN_CONDITIONS, claim.start)
        known: set[Term] = set()
        for start, statement in groupby(conditions, key=lambda clause: clause.start):
            variables = _variables(statement)
            if variables <= known and any(token.text == "," for token in self.tokens[: self.tokens.index(start)]):
                self.fail(_OPEN_CONDITIONS, start)
            known |= variables

    def signs_before(self, token: Token) -> list[str]:
        """The commas and conjunctions before a clause or a word, past any opening brackets."""
        signs: list[str] = []
        for earlier in reversed(self.tokens[: self.tokens.index(token)]):
            if earlier.text in (",", "and", "∧"):
                signs.insert(0, "and" if earlier.text == "∧" else earlier.text)
            elif earlier.text not in ("(", "quad"):
                break
        return signs

    def closing_conditions(self, claim: _Clause) -> list[_Clause]:
        """Those after the claim. A further one must not be open to being read as part of an earlier one."""
        conditions: list[_Clause] = []
        later: list[_Clause] = []
        may_go_on = True
        while aside := self.take("quad", *CONDITIONS):
            word = self.take(*CONDITIONS) if aside == "quad" else aside
            opener = self.peek(-1)
            defines = word in ("where", "with")
            if not may_go_on and not defines:
                self.fail(_NESTED, opener)
            follows_semicolon = self.source.text[self.tokens[self.place - 2].start] == ";"
            opens_sentence = not conditions and (follows_semicolon or "and" in self.signs_before(opener))
            if opens_sentence or not _is_one_statement(later) or (self.tokens[0].text in CONDITIONS and not defines):
                self.fail(_SECOND_CLAIM, opener)
            later = self.clauses(declaring=word is not None)
            if conditions and not defines and any(clause.variables() <= _variables(conditions) for clause in later):
                self.fail(_SECOND_CLAIM, opener)
            if len(later) == 2 and self.signs_before(later[1].start) == [",", "and"]:
                self.fail(_SECOND_CLAIM, later[1].start)
            if word is None and not _look_like_conditions(later, claim):
                self.fail("this may be a condition or a second claim: write 'for' or 'and' before it", later[0].start)
            conditions += later
            may_go_on = may_go_on and word in ("for", None) and _only_declare(later)
        return conditions

    def has_conclusion_ahead(self) -> bool:
        return any(token.text in ("=>", "then") for token in self.tokens[self.place :])

    def check_reach_of_quantifier(self, conditions: Sequence[_Clause], claims: Sequence[_Clause]) -> None:
        """In `for all t > 0, A => B`, the quantifier may belong to A alone if t is not in B."""
        words = {token.text for token in self.tokens}
        if "for" not in words or words.isdisjoint({"=>", "then", *CONDITIONS} - {"for"}):
            return
        claimed = _variables(claims)
        if any(clause.is_range() and clause.variables() - claimed for clause in conditions):
            self.reading.allow_only_a_proof(
                "the quantifier may cover the whole claim, or the hypothesis alone, which cannot be stated. "
                "For the first, pass each condition as a given"
            )

    def refuse_rest(self) -> NoReturn:
        if self.sees("<=>"):
            self.fail("an equivalence is two claims: prove each direction with =>")
        if self.sees("=>"):
            self.fail("only the claim may be an implication, and only one: join conditions with 'and'")
        self.fail(f"unexpected {self.peek().text!r}")

    def has_trailing_conditions(self, claims: Sequence[_Clause]) -> bool:
        """As in `log(x) < x, x > 0`."""
        first, *later = claims
        before = [self.tokens[self.tokens.index(clause.start) - 1].text for clause in later]
        if before[:1] != [","] or not _look_like_conditions(later, first):
            return False
        question = "what follows the comma may be claimed or given. Write 'and' or 'for' in its place"
        return self.reading.takes_second_way(Doubt(question, True))

    def clauses(self, declaring: bool = False, in_hypothesis: bool = False) -> list[_Clause]:
        """Under `declaring`, as after ∀, a variable may be named with no condition."""
        found: list[_Clause] = []
        may_quantify = declaring and self.peek(-1).text == "for"
        while True:
            if self.peek().text in CONDITIONS or (self.take("all", "any", "every", "each") and not may_quantify):
                self.fail(_NESTED)
            if self.sees_bracketed_clauses():
                self.place += 1
                found += self.clauses(in_hypothesis=in_hypothesis)
                self.expect(")")
            else:
                found.append(self.clause())
            if not self.take_separator(declaring, in_hypothesis):
                if in_hypothesis and self.peek().text in ("quad", *CONDITIONS):
                    self.fail(_NESTED)
                return self.with_lists(found, declaring)

    def take_separator(self, declaring: bool, in_hypothesis: bool) -> bool:
        start = self.place
        signs = list(iter(lambda: self.take(",", "and", "∧", "quad"), None))
        if signs == [","]:
            self.refuse_comma_in_number(start)
        if self.peek().text in (*CONDITIONS, "then", "=>"):
            return False
        in_conditions = in_hypothesis or self.has_conclusion_ahead()
        in_conditions |= declaring and self.tokens[0].text not in CONDITIONS
        continues_list = "," in signs and in_conditions and not self.sees_bracketed_clauses()
        if "quad" in signs and not ("and" in signs or "∧" in signs or continues_list):
            self.place = start + len(signs) - 1 - signs[::-1].index("quad")
            return False
        return bool(signs)

    def sees_bracketed_clauses(self) -> bool:
        depth = 0
        for token in self.tokens[self.place :] if self.sees("(") else ():
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            if depth == 1 and token.text in (*COMPARISONS, "in"):
                return self.tokens[-2].text == ")" or any(later.text in ("=>", "and", "∧") for later in self.tokens)
            if not depth:
                break
        return False

    def clause(self) -> _Clause:
        start = self.peek()
        if start.text in QUALITIES:
            condition = self.qualities()
            return _Clause(start, [self.expression()], [], condition)
        operands = [self.end("-")]
        if self.take("in"):
            return _Clause(start, operands, [], self.membership())
        signs = []
        while sign := self.take(*COMPARISONS):
            signs.append(sign)
            if {"<", ">"} <= {earlier[0] for earlier in signs}:
                self.fail("a chain must run one way: write 'and', 'for' or '=>' between two formulas", self.peek(-1))
            may_be_infinite = sign[0] == "<" and len(signs) > 1
            operands.append(self.end("+") if may_be_infinite else self.expression())
        if operands[0] is None and (len(signs) < 2 or signs[0][0] != "<"):
            self.fail("infinity is not a real number", start)
        return _Clause(start, operands, signs, None if signs else self.qualities())

    def with_lists(self, clauses: list[_Clause], declaring: bool) -> list[_Clause]:
        """Give each operand that stands alone the comparisons of its neighbours."""
        result: list[_Clause] = []
        waiting: list[_Clause] = []
        for clause in clauses:
            if clause.is_bare():
                waiting.append(clause)
                continue
            members = [bare.operands[0] for bare in waiting]
            if waiting and result and result[-1].signs == ["=="] and self.signs_before(waiting[0].start) == [","]:
                self.fail(_LIST_OF_VALUES, waiting[0].start)
            if declaring and members and not clause.is_range():  # the variables of ∀ x, y, and then the claim
                if self.tokens[0].text != "for" or self.sees(":"):
                    self.fail("it is ambiguous whether the comparison covers this item: write it out", waiting[0].start)
                result += self.declared(waiting, result)
            elif not all(map(_varies, members)) or (members and not _varies(clause.operands[0])):
                self.fail("expected an operator or a comparison such as <=", self.after(waiting[0]))
            elif result and self.is_one_range(result[-1], members, clause):
                opening = result[-1]
                result += [opening.about(1, member) for member in (*members, clause.operands[0])]
                clause = clause._replace(start=opening.start)
                result += [clause.about(0, member) for member in (opening.operands[1], *members)]
            else:
                result += [clause.about(0, member) for member in members]
            result.append(clause)
            waiting = []
        if declaring and not result:
            return self.declared(waiting, result)
        for bare in waiting:
            if result and result[-1].opens_list() and _varies(bare.operands[0]):
                result.append(result[-1].about(1, bare.operands[0]))
            elif result and bare.is_range() and (declaring or result[-1].signs == ["=="]):
                self.fail(_LIST_OF_VALUES, bare.start)
            else:
                self.fail("expected an operator or a comparison such as <=", self.after(bare))
        return result

    def declared(self, names: Sequence[_Clause], earlier: Sequence[_Clause]) -> list[_Clause]:
        """Variables that are named with no condition. After a comparison they could be more of its values."""
        if earlier:
            self.fail(_LIST_OF_VALUES, names[0].start)
        for bare in names:
            if not bare.is_variable():
                self.fail("expected an operator or a comparison such as <=", self.after(bare))
        return [bare._replace(condition=lambda _: []) for bare in names]

    def after(self, bare: _Clause) -> Token:
        later = self.tokens[self.tokens.index(bare.start) :]
        return next((token for token in later if token.text in ("=>", "!", "≈", "≪", "≲", "±")), self.peek())

    def is_one_range(self, opening: _Clause, members: Sequence[Term | None], closing: _Clause) -> bool:
        """Whether all members lie between both ends, as in `0 < a, b, c < 1`."""
        if not opening.opens_list() or len(closing.signs) != 1 or not _varies(closing.operands[0]):
            return False
        same_way = opening.signs[0][0] == closing.signs[0][0] and opening.signs[0][0] in "<>"
        if members and not same_way:
            self.fail("it is ambiguous which comparison this list belongs to", closing.start)
        if members or not same_way:
            return same_way
        first, second = opening.operands[1], closing.operands[0]
        has_comma = self.tokens[self.tokens.index(closing.start) - 1].text == ","
        if first is second or not has_comma or not (opening.is_range() and closing.is_range()):
            return False
        if self.source.is_latex and not _varies(closing.operands[1]):
            self.reading.note(f"Both bounds are read as holding for {first} and for {second}.")
            return True
        question = f"the two bounds may hold for both {first} and {second}, or one for each. Write them out with 'and'"
        return self.reading.takes_second_way(Doubt(question, True))


def read_sentence(source: Source, reading: Reading, is_claim: bool) -> Sentence:
    parser = _SentenceParser(source, reading)
    try:
        return parser.claim() if is_claim else parser.given()
    except KernelError as error:
        parser.fail(str(error), parser.peek(-1))
