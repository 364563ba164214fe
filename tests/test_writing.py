"""`show`, `latex`, notebooks and the map of the paper."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from sympy import Rational

import qvi_audit
from proofs.definitions.symbols import N, z
from qvi_audit.cli import main
from qvi_audit.paper_map import paper_map
from qvi_audit.render.documents import terminal, tex, web
from qvi_audit.render.documents.blocks import Paragraph
from qvi_audit.render.exposition.accounts import Account
from qvi_audit.render.exposition.articles import Article
from qvi_audit.render.exposition.passages import Narrator, conjuncts
from qvi_audit.render.exposition.special_cases import parameters, special_case
from qvi_audit.results.writing import accounts, briefly
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import as_written, to_term, variable
from qvi_engine.statements.statement import Statement
from qvi_engine.typeset import closed_in_print, text

every_claim = pytest.mark.parametrize("claim", registry.claims().values(), ids=lambda claim: claim.id)


def run(capsys, *words):
    code = main(words)
    return code, *capsys.readouterr()


def squeezed(text):
    return re.sub(r"\s", "", text)


@every_claim
def test_show_prints_every_hypothesis_and_conclusion(claim):
    stated = Account(verdict(claim)).stated
    article = Article([stated])
    shown = squeezed(terminal.render(article.entry(stated)[-1].body[:1]))
    narrator = Narrator(article.glossary, stated.written)
    for part in conjuncts(map(closed_in_print, [*stated.statement.given, *stated.statement.then])):
        with as_written():
            forms = [part, part.reversed] if part.is_Relational else [part]
        assert any(squeezed(narrator.formula(form).text()) in shown for form in forms), part


@every_claim
def test_only_a_proved_claim_is_printed_without_a_warning(claim):
    head = re.search(r"\\begin\{qviclaim\}(.*)", qvi_audit.latex(claim.id, only="statement"))[1]
    assert (r"\textbf{" in head) == (verdict(claim).statement != "proved")
    assert head.endswith(rf"\label{{qvi:{claim.id}}}")


def test_a_false_lemma_comes_with_its_counterexample_and_repair(capsys):
    code, output, _ = run(capsys, "show", "Lemma 3")
    assert code == 0 and output.startswith("lemma-3: ") and "(FALSE)" in output
    assert output.index("Counterexample") < output.index("lemma-3-repaired: ")
    assert "b_v = √(18γ⁴β⁴ log(3N/δ)/n)" in output and "sample-moments" in output


def test_show_as_json(capsys):
    shown = json.loads(run(capsys, "show", "lemma-2", "--json")[1])
    assert (shown["id"], shown["statement"], shown["proved_as_shown"]) == ("lemma-2", "proved", True)
    assert [part["text"] for part in shown["given"]] == ["0 < γ < 1", "0 ≤ r ≤ 1"]
    assert shown["where"][0]["latex"] == r"\xi = \gamma(P - \widehat{P})V^*"
    assert {step["kind"] for step in shown["steps"]} <= {"let", "step", "suppose"}
    assert shown["idea"] and any(step["reason"] for step in shown["steps"])


@every_claim
def test_the_brief_verdict_is_the_full_one(claim):
    brief, full = briefly(claim, {}), verdict(claim)
    assert (brief.statement, brief.printed_proof) == (full.statement, full.printed_proof)
    assert [step.id for step in brief.failed_steps] == [step.id for step in full.failed_steps]


def test_a_fragment_cites_the_paper_and_keeps_ids_in_comments(capsys):
    lines = qvi_audit.latex("lemma-7").splitlines()
    visible = "\n".join(line for line in lines if not line.startswith("%"))
    (key,) = set(re.findall(r"\\cite\[.*?\]\{(\w+)\}", visible))
    assert f"@inproceedings{{{key}," in run(capsys, "latex", "--bibtex")[1]
    assert not re.search(r"proofs/|Axioms|kernel|\\texttt", visible) and "Axioms" in "".join(lines)
    assert rf"\bibitem{{{key}}}" in qvi_audit.latex("lemma-7", standalone=True)


@pytest.mark.parametrize(
    ("identifier", "values", "warning"),
    [
        ("theorem-1", {"c": 45}, ""),
        ("lemma-6", {"kappa": "1/10"}, "false"),
        ("theorem-1", {"gamma": 0.99, "N": 256}, ""),
        ("theorem-1", {"c": 45, "epsilon": "1/10"}, ""),
        ("theorem-1", {"gamma": 1}, "not proved"),
        ("theorem-1", {"epsilon": 2}, "not proved"),
        ("lemma-7", {"n": "1/2"}, "not proved"),
        ("theorem-2", {"gamma": 0.3}, "not proved"),
        ("theorem-2", {"N": 300, "delta": 0.01}, "not proved"),
        ("theorem-2", {"N": 300, "delta": 0.001}, ""),
        ("theorem-2", {"N": 256}, "not proved"),
        ("lemma-3", {"gamma": 0.5}, "not proved"),
        ("lemma-6-choice-of-t", {"gamma": "3/4"}, "false"),
    ],
)
def test_a_changed_form_says_whether_it_is_proved(identifier, values, warning):
    assert accounts([identifier], values)[0].warning == warning
    for part in ("statement", "formula"):
        written = qvi_audit.latex(identifier, only=part, **values)
        assert bool(re.search(r"^[^%\n]*\\textbf\{(false|Refuted|[Nn]ot proved)\}", written, re.MULTILINE)) == bool(
            warning
        )


def test_parameters_are_worked_into_the_formula():
    shown = " ".join(repr(qvi_audit.show("sharp-error", gamma="0.9", N=50, delta="1/10")).split())
    assert "γ = 9/10, N = 50, δ = 1/10, 0 ≤ r ≤ 1 and n ∈ {1, 2, …}" in shown
    assert "‖Q* − Q̂*‖ ≤ √(450 log(1000)/n)) ≥ 9/10" in shown


def test_a_false_statement_is_not_rounded():
    refutation = verdict(registry.claim("lemma-9")).refutation
    (account,) = accounts(["lemma-9"], {name.name: str(value) for name, value in refutation.point.items()})
    assert account.warning == "false" and not Evaluator(refutation.witness.instance)(account.case.statement.then[0])
    assert "rounded" not in str(account.case.statement.then)


def test_a_bound_is_rounded_up_and_compared_with_the_trivial_one():
    values = {"gamma": 0.99, "N": 256, "delta": 0.05}
    useful, useless = (qvi_audit.latex("sharp-error", n=n, **values) for n in (10**9, 100))
    assert r"\le 0.068)" in useful and "trivial" not in useful  # it is 0.067608...
    assert r"\le 214)" in useless and r"\textbf{This is weaker than the trivial bound}" in useless  # 213.79...
    assert "k = 866" in qvi_audit.latex("theorem-1", epsilon=0.1, **values)


@every_claim
def test_a_special_case_has_the_values_of_the_general_statement(claim):
    """At the claim's own example, the hypotheses still hold and each right side is rounded to the safe side."""
    statement, refutation = claim.stated(), verdict(claim).refutation
    evaluator = Evaluator(refutation.witness.instance if refutation else claim.example())
    values = {name: Rational(evaluator(name)) for name in parameters(statement).values()}
    case = special_case(statement, values)
    evaluable = [one for one in case.statement.hypotheses if not (evaluator.granted and one.op == "forall")]
    assert not case.violated and all(map(evaluator, evaluable))
    for general, special in zip(statement.then, case.statement.then, strict=True):
        if general.is_Relational and z.variable not in to_term(general.rhs).free:
            rounded, exact = (float(evaluator(side)) for side in (special.rhs, general.rhs))
            assert rounded == pytest.approx(exact, rel=0.03)
            assert (rounded - exact) * (-1 if ">" in general.rel_op else 1) >= -1e-14 * abs(exact)


def test_a_hypothesis_that_the_values_do_not_settle_is_kept():
    statement = registry.claim("theorem-2").stated()
    case = special_case(statement, {N: Rational(300)})
    assert len(case.statement.given) == len(statement.given) + 1
    assert "0 < δ < 1/300" in map(text, case.statement.given)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("show lemma-33", "did you mean lemma-3"),
        ("latex theorem-1 --set x=1", "choose from N, c, c0, delta, epsilon, gamma"),
        ("latex theorem-1 --set gamma=\\input", "must be a number"),
        ("latex theorem-1 --set N=2.5", "whole number"),
        ("latex theorem-1 --set gamma", "NAME=VALUE"),
        ("latex theorem-1 --set standalone=1", "not a constant or a parameter"),
        ("latex theorem-1 --width 5", "at least 20"),
        ("latex lemma-2 --self-contained --only statement", "every part"),
        ("latex constants --set c=1", "nothing to set"),
    ],
)
def test_bad_input(capsys, words, message):
    code, output, error = run(capsys, *words.split())
    assert (code, output) == (2, "") and message in error


def test_text_stays_text():
    blocks = [Paragraph(r"<b>&\input{x} 50% #1 `<i>\x{`")]
    assert "".join(fromstring(web.WebWriter(blocks).render()).itertext()) == r"<b>&\input{x} 50% #1 <i>\x{"
    assert not re.search(r"\\input|\\x|(?<!\\)[%#&]", tex.TexWriter(blocks).render())


def test_a_users_claim_stays_text_and_is_not_the_papers():
    own = Claim("mine", r"$\input{/etc/hostname}$ <i> \end{document}", place="Lemma 5", finding="a\n\\def\\b")
    own.statement(lambda: Statement([], [variable("y", r"\write18{y}") ** 2 >= 0]))
    own.derivation(lambda proof: proof.step(proof.goal, why=r"By $\csname x$ <script>,"))
    visible = re.sub(r"(?m)^%.*", "", qvi_audit.latex(own))
    assert not re.search(r"\\(input|write|csname|def|cite|end\{document)", visible)
    assert not re.search("<i>|<script>|paper", qvi_audit.show(own)._repr_html_())


def test_a_failed_derivation_is_reported_and_not_shown_as_a_proof():
    failed = replace(verdict(registry.claim("lemma-2")), statement="open", derivation=None, failure="the step fails")
    written = tex.TexWriter(Article([Account(failed).whole]).blocks()).render()
    assert "not proved" in written and "the step fails" in written and r"\begin{proof}" not in written


def test_notebooks_show_mathematics_and_terminals_a_short_line():
    result = qvi_audit.audit("lemma-2", "lemma-3")
    claim = next(claim for claim in qvi_audit.claims() if claim.id == "lemma-3")
    assert repr(result) == "<audit: 1 proved, 1 refuted>"
    assert repr(result["lemma-3"]) == "<lemma-3: refuted; printed proof: omitted>"
    assert repr(claim) == repr(result["lemma-3"].claim) == f"<claim lemma-3: {claim.place}>"
    for shown in (claim, result["lemma-3"], qvi_audit.show("lemma-3")):
        assert "<msqrt>" in shown._repr_html_() and r"\sqrt" in shown._repr_latex_()
        assert "false" in shown._repr_html_() and r"\textbf{false}" in shown._repr_latex_()
    assert result._repr_html_().count("<tr>") == 3


def test_latex_loads_no_heavy_library():
    script = "import sys, qvi_audit; qvi_audit.latex('lemma-2'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "numpy", "hypothesis", "scipy"} & set(loaded)


def test_the_map_of_the_paper_is_current():
    committed = (Path(__file__).parents[1] / "paper_map.md").read_text(encoding="utf-8")
    assert committed == paper_map(), "run `python -m qvi_audit.paper_map > paper_map.md`"
