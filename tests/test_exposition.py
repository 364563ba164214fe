"""Printed proofs: nothing is left out, nothing is idle, and the LaTeX compiles."""

import re
import shutil
import subprocess
from functools import cache

import pytest
import sympy

import qvi_audit
from proofs.prelude import P, a, at_most, b, beta, c, d, define, delta, epsilon, f, gamma, lemma, r, variable
from qvi_audit.render.documents import terminal
from qvi_audit.render.documents.blocks import assertions
from qvi_audit.render.exposition.accounts import Account
from qvi_audit.render.exposition.articles import Article, Result, with_foundations
from qvi_audit.render.exposition.glossary import walk
from qvi_audit.render.exposition.passages import Narrator
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import judge
from qvi_engine.statements.notation import OPERATORS, Operator, as_written, to_term
from qvi_engine.statements.operators import any_of, implies, optimal, total
from qvi_engine.statements.statement import Statement
from qvi_engine.typeset import Typesetter, text
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.tree import Words, descendants

everything = pytest.mark.parametrize("claim", registry.citable().values(), ids=lambda claim: claim.id)
HEADLINES = ("theorem-1", "theorem-2", "limit-error", "lemma-3")


@cache
def result_of(claim):
    return Account(judge(claim, {})).general


def flat(document):
    return " ".join(repr(document).replace("│", "").split())


def idle_parts(formulas):
    """Comparisons of a thing with itself, sums in which a term cancels another, and the like of 0a and a^1."""
    setter = Typesetter(formulas)
    for part in dict.fromkeys(walk(formulas)):
        if part.is_Relational and setter(part.lhs) == setter(part.rhs):
            yield text(part)
        elif part.is_Add:
            terms = list(summands(part))
            subtracted = [term.args[1] for term in terms if term.is_Mul and term.args[0] == -1 and len(term.args) == 2]
            subtracted += [sympy.Rational(-term.p, term.q) for term in terms if term.is_Rational]
            if 0 in terms or any(term in terms for term in subtracted):
                yield text(part)
        elif (
            (part.is_Mul and 0 in part.args)
            or (part.is_Pow and 1 in part.args)
            or (part.func is sympy.log and part.args[0] == 1)
        ):
            yield text(part)


def summands(expression):
    for term in expression.args:
        yield from summands(term) if term.is_Add else [term]


def test_the_scan_finds_idle_formulas():
    with as_written():
        one = sympy.Integer(1)
        idle = [a <= a, (one - 1) * delta, a + b - a, 0 * a]
        assert all(list(idle_parts([formula])) for formula in idle)
        assert not list(idle_parts([a + b - c <= a])) and text(one * delta) == "δ"


@everything
def test_no_printed_formula_is_idle(claim):
    assert not list(idle_parts(result_of(claim).written))


@everything
def test_every_result_is_printed_with_its_evidence(claim):
    printed = terminal.render(Article([result_of(claim)]).blocks())
    assert re.search("^(Proof|Counterexample)$", printed, re.MULTILINE)
    assert not re.search(r"\[\[|\$|\\[a-z]|#\d|\?", printed)
    assert claim.routine or "This is elementary" not in printed


@everything
def test_within_a_result_what_looks_alike_means_alike(claim):
    result = result_of(claim)
    glossary = Article([result]).glossary
    setter = Narrator(glossary, result.written).setter
    assert all(setter(sign.use) == Typesetter([sign.use])(sign.use) for sign in glossary.shared if sign.use.is_Symbol)
    meanings = {}
    for part in dict.fromkeys(walk(result.written)):
        if part.is_Symbol or part is sympy.pi:
            assert meanings.setdefault(setter.formula(part).text(), to_term(part)) is to_term(part), part
            assert not any(isinstance(node, Words) and node.typewriter for node in descendants(parse(setter(part))))


@pytest.mark.parametrize("identifier", HEADLINES)
def test_a_self_contained_text_states_each_result_before_it_cites_it(identifier):
    written = qvi_audit.latex(identifier, self_contained=True)
    labels = re.findall(r"\\label\{(.*?)\}", written)
    assert labels[-1] == f"qvi:{identifier}" and len(set(labels)) == len(labels) == written.count(r"\begin{proof}")
    for reference in re.finditer(r"\\ref\{(.*?)\}", written):
        assert rf"\label{{{reference[1]}}}" in written[: reference.start()]


@pytest.mark.parametrize("identifier", HEADLINES)
def test_a_self_contained_text_leaves_out_only_routine_facts(identifier):
    result = result_of(registry.claim(identifier))
    stated = {name.partition("::")[0] for name in assertions(Article(with_foundations([result])).blocks())}
    pending = [result.derivation or result.refutation.witness.disproof]
    while pending:
        for citation in pending.pop().citations:
            if not citation.lemma.routine:
                assert citation.lemma.id in stated
                pending.append(citation.lemma.derived(citation.constants))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(("width", "self_contained"), [(23, True), (33, True), (23, False)])
def test_every_claim_compiles_within_the_line(tmp_path, width, self_contained):
    written = qvi_audit.latex(*registry.claims(), standalone=True, self_contained=self_contained, width=width)
    (tmp_path / "all.tex").write_text(written, encoding="utf-8")
    for _ in range(2):
        command = ["pdflatex", "-halt-on-error", "-draftmode", "all.tex"]
        subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, stdin=subprocess.DEVNULL)
    log = (tmp_path / "all.log").read_text(errors="replace")
    assert not re.findall(r"Overfull \\hbox.*|.*undefined.*|.*multiply.defined.*", log)


@lemma("Doubling")
def doubling(proof):
    """Add the hypothesis to itself."""
    ordered = proof.assume(a <= b)
    proof.show(2 * a <= 2 * b)
    return ordered


@lemma("Adding one", routine=True)
def adding_one(proof):
    ordered = proof.assume(a <= b)
    proof.show(a + 1 <= b + 1)
    return ordered


@lemma("A sample")
def sample(proof):
    """Double twice."""
    ordered = proof.assume(c <= d)
    proof.show(4 * c + 1 <= 4 * d + 1)
    twice = proof.step(2 * c <= 2 * d, proof.use(doubling, ordered, at={a: c, b: d}), why=f"As {ordered},")
    proof.step(c - d <= 0, ordered, why="and incidentally")
    four = proof.let("e", "e", 4 * c)
    again = proof.use(doubling, twice, at={a: 2 * c, b: 2 * d})
    doubled = proof.calc(four, at_most(4 * d, again, why=f"by {doubling}"))
    return proof.use(adding_one, doubled, at={a: four, b: 4 * d})


def test_a_proof_adds_what_its_words_leave_out():
    assert flat(qvi_audit.show(sample)).partition("Proof ")[2].partition(" Id ")[0] == (
        "Double twice. As c ≤ d, (i) 2c ≤ 2d, using doubling with a = c, b = d, and incidentally c − d ≤ 0. "
        "Let e = 4c. Then e ≤ 4d. [by doubling (with a = 2c, b = 2d), using (i)] The claim follows."
    )


def test_a_fragment_quotes_what_it_cites_and_folds_what_is_routine():
    written = qvi_audit.latex(sample)
    assert r"\label{qvi:sample:doubling}" in written and r"Fact~\ref{qvi:sample:doubling}" in written
    assert "Adding one" not in written and written.count(r"\begin{proof}") == 1 and r"\cite" not in written
    assert "Add the hypothesis to itself." in qvi_audit.latex(sample, self_contained=True)


def test_a_letter_that_has_a_meaning_is_not_reused_unsaid():
    twice = define("c", "c", lambda: 2 * a, means="twice $a$")
    results = [
        Result(name, "Fact", "A title", Statement([], [formula]))
        for name, formula in [("one", twice**2 >= 0), ("two", twice**4 >= 0), ("three", c**2 >= 0)]
    ]
    printed = " ".join(terminal.render(Article(results).blocks()).split())
    assert printed.count("Let c = 2a be twice a.") == 1 and "three: A title Let c be any real number." in printed


def test_a_counterexample_gives_both_sides_for_each_reading():
    shown = flat(qvi_audit.show("lemma-3"))
    assert "b_v ≈ 0.009018 < 0.012" in shown and "≈ 0.009950 < 0.012" in shown
    assert shown.count("Another reading.") == len(registry.claim("lemma-3").other_readings)
    left, right = re.search(r"≈ (0\.9999\d+) ≤ (0\.9999\d+) ≈", flat(qvi_audit.show("lemma-9"))).groups()
    assert float(left) < float(right)


def stated(*conclusions):
    blocks = Article([Result("own", "Claim", "A title", Statement([], conclusions))]).blocks()
    return " ".join(terminal.render(blocks).split())


def test_a_hidden_argument_is_named_unless_it_is_the_usual_one():
    with as_written():
        assert text(optimal(P, r, sympy.Integer(0))) == "Q*_P[discount 0]"
        assert text(optimal(P, gamma, gamma)) == "Q*_P[reward γ]" and text(optimal(P, r, gamma)) == "Q*_P"


def test_a_connective_shows_that_it_is_meant_pair_by_pair():
    with as_written():
        assert "∀z: f ≥ 0 or f < 0" in stated(any_of(f >= 0, f < 0))
        assert "∀z: f ≥ 0 ⇒ ∑_z f ≥ 0" in stated(implies(f >= 0, total(f) >= 0))
        assert "∀" not in stated(f >= 0, any_of(a >= 0, a < 0))


def test_a_symbol_never_passes_for_another():
    with as_written():
        assert "γ′ < β" in stated(variable("discount", r"\gamma") < beta)  # the real one hides in beta
        assert "ε′ < ε" in stated(variable("eps", r"\epsilon") < epsilon)
        assert "ab < a·b" in stated(variable("ab") < a * b)
        assert "Let κ = 1.386" in stated(define("kappa", "1.39", lambda: sympy.Rational(1386, 1000)) < a)


def test_an_operator_named_like_a_function_does_not_replace_it(monkeypatch):
    monkeypatch.setitem(OPERATORS, "log", Operator(r"\log_2(#1)", abs, shorthand_for=lambda value: value))
    with as_written():
        assert stated(sympy.log(a) < 1).endswith("We have log(a) < 1.")
