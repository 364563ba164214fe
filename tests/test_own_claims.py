"""A user's own claims: from a file or an object, with whatever evidence they have, and with their mistakes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import qvi_audit
from proofs.prelude import Claim, Statement, a, shorthand, sqrt
from qvi_audit.cli import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def in_a_users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(given, then, rest="", arguments=""):
    lines = [
        "from proofs.prelude import *",
        f"claim = Claim('mine', 'My claim'{arguments})",
        "@claim.statement",
        "def statement():",
        f"    return Statement([{given}], [{then}])",
        rest,
    ]
    Path("mine.py").write_text("\n".join(lines), encoding="utf-8")
    return "mine.py"


def derivation(body):
    return f"@claim.derivation\ndef derivation(proof):\n    return {body}"


def test_a_new_claim_is_proved_shown_typeset_and_searched(capsys):
    assert main(["new", "my-lemma"]) == 0
    capsys.readouterr()
    assert main(["audit", "my_lemma.py", "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["claims"]
    assert (result["id"], result["statement"], result["module"]) == ("my-lemma", "proved", "my_lemma.py")
    for command, expected in (("show", "r + γβ"), ("latex", r"\begin{proof}")):
        assert main([command, "my_lemma.py"]) == 0
        assert expected in capsys.readouterr().out
    assert qvi_audit.search("my_lemma.py", examples=20).counterexample is None


def test_pytest_runs_a_claim_beside_a_users_own_packages():
    main(["new", "my-lemma"])
    for package in ("proofs", "numeric"):
        Path(package).mkdir()
        Path(package, "__init__.py").write_text("raise SystemExit('the wrong package')")
    command = [sys.executable, "-P", "-m", "pytest", "-p", "qvi_audit.verdicts.pytest_plugin", "-k", "not search"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run([*command, "my_lemma.py"], env=environment, capture_output=True, text=True)
    assert "3 passed" in run.stdout


@pytest.mark.parametrize("name", ["../up", "two words", "math", "taken", "lemma-3", ""])
def test_new_refuses_a_bad_name_and_overwrites_nothing(name):
    Path("taken.py").write_text("mine")
    assert main(["new", name]) == 2
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("given", "then"),
    [
        ("a > 0", "log(1 + a) >= a / 2"),
        ("between(a, 0, b), b < c, is_counting(n)", "n * a <= c"),
        ("*mdp(), is_policy(pi)", "Q_pi <= beta / 2"),
        ("between(gamma, 0, 1)", "Q_star >= 0"),  # nothing says that the rewards are positive
        ("*mdp()", "norm(Q_star - Q_hat) <= 1"),
        ("*mdp(), within(Q - Q_star, -epsilon, epsilon)", "best(Q) <= V_star + epsilon / 2"),
        ("*mdp(), norm(Q - Q_star) <= epsilon", "V_star - best(resolvent(P, greedy(Q), gamma, r)) <= epsilon"),
        ("within(V, 0, 1)", "variance(P, V) <= Rational(1, 5)"),
    ],
)
def test_a_false_statement_alone_is_refuted(given, then):
    result = qvi_audit.audit(written(given, then))
    assert result["mine"].statement == "refuted"
    assert not result.passed


def test_a_true_statement_alone_is_only_tested():
    result = qvi_audit.audit(written("a > 0", "log(a) <= a"))
    assert (result["mine"].statement, result.passed) == ("tested", True)


def test_contradictory_hypotheses_are_not_a_proof():
    result = qvi_audit.audit(written("a > 1, a < 0", "a >= 5", derivation("proof.given(a > 1, a < 0)")))["mine"]
    assert result.statement == "open"
    assert "hypotheses can hold" in result.failure


def test_the_api_takes_a_claim_and_sees_it_change():
    claim = Claim("mine", "A root")
    claim.statement(lambda: Statement([a >= 0], [sqrt(a) >= 0]))
    claim.derivation(lambda proof: None)
    assert qvi_audit.audit(claim)["mine"].statement == "proved"
    assert r"\sqrt" in qvi_audit.latex(claim)
    assert "<math" in qvi_audit.show(claim)._repr_html_()
    claim.statement(lambda: Statement([a >= 0], [sqrt(a) >= a]))
    assert qvi_audit.audit(claim)["mine"].statement == "refuted"


@pytest.mark.parametrize(
    ("then", "rest", "message"),
    [
        ("a <= 0.5", "", "write Rational(1, 2)"),
        ("a == 1", "", "write Eq(a, b)"),
        ("0 < a < 1", "", "mine.py, line 5: Python's `and`"),
        ("a^2 >= 0", "", "a**b"),
        ("a + 1", "", "compares nothing"),
        ("", "", "at least one conclusion"),
        ("unknown >= 0", "", "line 5: NameError"),
        ("Eq(variance(P, Q), 0)", "", "write best(Q)"),
        ("a >= 0", derivation("proof.use(drift_on_scale)"), "from proofs.theory.entropy_balls import drift_on_scale"),
        ("a >= 0", derivation("proof.use(optimal_range, at={1: 2})"), "is not a variable"),
        ("Q_star <= V_star", "", "at(V, state_of(z))"),
        ("variable('a', 'w') > 0", "", "are one variable"),
        ("Eq(at(f, variable('z', 'w', kind=PAIR)), f)", "", "are one variable"),
        ("Eq(twice(j), 2 * j)", "@shorthand('B(#1)')\ndef twice(v):\n    return series(j, 2, v)", "binds j"),
        ("Eq(P(Q), Q)", "", "write best(Q)"),
        ("a >= 0", "claim.id = 'Lemma-3'", "is a claim of the audit"),
        ("P + 1 >= 0", "", "P is a law"),
        ("V(x) >= 0", "", "is not a law"),
        ("a >= 0", "def broken(:", "mine.py, line 6"),
        ("a >= 0", derivation("proof.step(a >= 0, a > 0)"), "line 8: a > 0 is not a fact"),
    ],
)
def test_a_mistake_is_named(then, rest, message, capsys):
    assert main(["audit", written("a > 0", then, rest)]) == 2
    assert message in capsys.readouterr().err


def test_a_claim_that_borrows_a_statement_is_still_the_users():
    borrowed = "from proofs.upper_bound import lemma_05\nclaim.statement(lemma_05.statement)"
    (result,) = qvi_audit.audit(written("", "a >= a", borrowed, ", search_budget=5"))
    assert (result.id, result.claim.kind, result.statement) == ("mine", "own", "tested")


@pytest.mark.parametrize(("slope", "verdict"), [("1", "proved"), ("2", "refuted")])
def test_a_step_can_call_the_whole_prover(slope, verdict):
    steps = derivation("proof.step(proof.goal, by=by_prover)")
    path = written("between(gamma, 0, 1)", f"log(1 / gamma) >= {slope} * (1 - gamma)", steps)
    assert qvi_audit.audit(path)["mine"].statement == verdict


def test_a_proof_that_may_divide_by_zero_says_what_that_means():
    path = written("Eq(b, 0)", "Eq(b * (a / b), 0)", derivation("a / b * proof.given(Eq(b, 0))"))
    assert "count as 0" in " ".join(str(qvi_audit.show(path)).split())


def test_no_kind_spares_a_users_claim_its_example():
    path = written("a > 1, a < 0", "a >= 5", derivation("proof.given(a > 1, a < 0)"), ", kind='general'")
    assert qvi_audit.audit(path)["mine"].statement == "open"


def test_a_shorthand_cannot_change_under_a_claim():
    factor = 2

    @shorthand("B(#1)")
    def scaled(value):
        return factor * value

    claim = Claim("mine", "A bound")
    claim.statement(lambda: Statement([a >= 0], [scaled(a) <= 2 * a]))
    claim.derivation(lambda proof: None)
    assert qvi_audit.audit(claim).passed
    factor = 3
    with pytest.raises(qvi_audit.InputError, match="has changed"):
        qvi_audit.show(claim)


def test_an_example_that_lacks_a_variable_is_told_so():
    path = written("a > 0", "a >= 0", derivation("None"), ", example=lambda: Instance({b: 1})")
    assert "the variable a has no value" in qvi_audit.audit(path)["mine"].failure


def test_a_failed_step_is_told_in_the_papers_notation():
    steps = derivation("proof.step(Q_star <= r, bellman(proof, P))")
    claim = qvi_audit.audit(written("*mdp()", "Q_star <= r + gamma * beta", steps))["mine"]
    assert claim.statement == "tested"
    assert [" ".join(line.split()) for line in claim.failure.splitlines()] == [
        "mine: a step fails (mine.py, line 8)",
        "given 0 < γ < 1",
        "given 0 ≤ r ≤ 1",
        "using Q* = r + γPV*",
        "goal Q* ≤ r",
    ]


@pytest.mark.parametrize(("source", "message"), [(None, "there is no file"), ("x = 1", "defines no claim")])
def test_a_file_without_a_claim_is_refused(source, message, capsys):
    if source:
        Path("empty.py").write_text(source)
    assert main(["audit", "empty.py"]) == 2
    assert message in capsys.readouterr().err


def test_every_listed_lemma_can_be_imported_by_the_name_given():
    found = qvi_audit.lemmas()
    assert {"maximum-principle", "lemma-5"} <= {entry.id for entry in found}
    assert "lemma-3" not in {entry.id for entry in found}
    for entry in found:
        assert getattr(sys.modules[entry.module], entry.name).id == entry.id
    assert [entry.id for entry in qvi_audit.lemmas("Maximum Principle")] == ["maximum-principle"]


def test_each_of_several_hypotheses_is_cited_as_itself():
    from proofs.prelude import Proof, Statement, a, b

    first, second = Proof("two", Statement([a > 0, b > 0], [])).given(a > 0, b > 0)
    assert first.sources != second.sources
    assert len(first.sources) == len(second.sources) == 1
