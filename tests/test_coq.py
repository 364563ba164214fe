"""`qvi-audit coq`: what it writes, what it leaves alone, and that its check can fail."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from qvi_audit import InputError, export_coq
from qvi_audit.cli import main
from qvi_audit.coq.building import AXIOMS
from qvi_audit.coq.library import FOLDER, library, without_comments
from qvi_audit.coq.targets import Selection
from qvi_audit.coq.theorems import verdicts
from qvi_audit.coq.translation.syntax import MAX_DIGITS, identifiers
from qvi_engine.kernel import certificates, rules
from qvi_engine.kernel.signature import PROP, STATE
from qvi_engine.kernel.terms import eq, exp, make, num, var

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="Coq is not installed")

OWN_CLAIMS = """
from proofs.prelude import *

true, false, untried = Claim("lemma.5", "True"), Claim("too-small", "False"), Claim("untried", "No derivation")
true.statement(lambda: Statement([between(gamma, 0, 1)], [gamma**2 <= gamma]))
true.derivation(lambda proof: proof.step(gamma**2 <= gamma))
false.statement(lambda: Statement([between(gamma, 0, 1)], [gamma > 0, log(1 / gamma) <= 1 - gamma]))
counted = Claim("counted", "False with two pairs")
counted.statement(lambda: Statement([between(gamma, 0, 1)], [gamma * log(N) <= Rational(1, 100)]))
untried.statement(lambda: Statement([between(gamma, 0, 1)], [gamma**3 <= 1]))
"""


def certificate(path, *theorems):
    path.write_text(certificates.write(*theorems))
    return path


@pytest.fixture
def tautology(tmp_path):
    """A certificate whose project builds in moments."""
    p = var("p", PROP)
    return certificate(tmp_path / "tautology.json", rules.logic(p | ~p))


@pytest.fixture
def change_library(monkeypatch):
    def change(module, text):
        monkeypatch.setitem(library(), module, text)

    return change


def run(capsys, *words):
    status = main(["coq", *map(str, words), "--json"])
    output = capsys.readouterr()
    assert status != 2, output.err
    return status, json.loads(output.out)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_without_a_check_nothing_is_reported_as_checked(tmp_path, capsys):
    status, report = run(capsys, tmp_path, "--jobs=1", "lemma-5", "epsilon-range")
    assert (status, report["exported"], report["passed"]) == (0, ["lemma-5", "epsilon-range"], False)
    assert report["proved"] == report["refuted"] == report["assumptions"] == []
    assert "Theorem refuted_epsilon_range : ~ " in (tmp_path / "exported/Verdicts.v").read_text()


def test_no_file_admits_a_step_or_declares_an_axiom(tmp_path):
    export_coq(tmp_path, "lemma-5", "lemma-6-choice-of-t")
    texts = [*library().values(), *(path.read_text() for path in tmp_path.rglob("*.v"))]
    words = {word for text in texts for word in identifiers(without_comments(text))}
    assert "Qed" in words
    assert words.isdisjoint(["Admitted", "admit", "Axiom", "Parameter", "Conjecture", "Unset", "bypass_check"])


def test_a_second_export_replaces_the_first_and_keeps_other_files(tmp_path, tautology):
    folder = tmp_path / "project"
    export_coq(folder, "lemma-5")
    own = {folder / "Mine.v": b"Check 1.\n", folder / "exported/Copy.v": (folder / "exported/Terms1.v").read_bytes()}
    own[folder / "schemas/Mdp.v"] = b"(* edited *)\n" + (folder / "schemas/Mdp.v").read_bytes()
    for path, content in own.items():
        path.write_bytes(content)
    (folder / "exported/Verdicts.vo").write_bytes(b"stale")
    export_coq(folder, tautology)
    assert own.items() <= contents(folder).items()
    assert not (folder / "exported/Terms1.v").exists()
    assert not (folder / "exported/Verdicts.vo").exists()


@pytest.mark.parametrize("name", ["_CoqProject", "exported/Claims.v"])
def test_an_edited_file_stops_the_export(name, tmp_path):
    export_coq(tmp_path, "lemma-5")
    with (tmp_path / name).open("a") as file:
        file.write("mine\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name} is your own file"):
        export_coq(tmp_path, "epsilon-range")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lemma-5", "--check"], "the folder to write to comes first"),
        (["proof.json"], "the folder to write to comes first"),
        ([FOLDER / "inside", "lemma-5"], "own Coq library"),
        ([__file__, "lemma-5"], "comes first|not a folder"),
        (["out", "lemma-55"], "there is no claim"),
        (["out", "missing.json"], "cannot read missing.json"),
        (["out", "lemma-5", "--jobs", "0"], "jobs must be"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["coq", *map(str, words)]) == 2
    assert re.search(message, capsys.readouterr().err)
    assert list(tmp_path.iterdir()) == []


def test_without_coq_the_check_says_how_to_install_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["coq", str(tmp_path / "project"), "lemma-5"]) == 0
    assert main(["coq", str(tmp_path / "project"), "lemma-5", "--check"]) == 2
    assert "apt install coq libcoq-coquelicot libcoq-interval" in capsys.readouterr().err


def test_a_step_that_cannot_be_translated_is_named(tmp_path, change_library):
    large = rules.enclose(num(0) < 10**MAX_DIGITS, 5)
    path = certificate(tmp_path / "large.json", rules.logic(make("and"), rules.discharge(large.conclusion, large)))
    with pytest.raises(InputError, match=r"large.json, the step `enclose` .* more than \d+ digits"):
        export_coq(tmp_path / "project", path)
    change_library("schemas.Mdp", "")
    with pytest.raises(InputError, match=r"in lemma-5, the step `axiom first_step` .* no lemma schema_first_step"):
        export_coq(tmp_path / "project", "lemma-5")
    assert not (tmp_path / "project").exists()


def test_a_refuted_inequality_is_exported_as_the_theorem_about_its_witness(tmp_path, capsys):
    path = tmp_path / "counterexample.json"
    assert main(["prove", "x**2 >= 0", "--counterexample", str(path)]) == 0
    assert not path.exists()
    assert main(["prove", "x**2 > 0", "--counterexample", str(path)]) == 1
    assert "x == 0 => not(0 < x**2)" in repr(export_coq(tmp_path / "project", path))


def test_a_whole_export_pins_the_two_summaries_by_hand(change_library):
    for module in [module for module in library() if module.startswith("bridges.")]:
        change_library(module, "")
    change_library("bridges.Trial", "Theorem true_statements : True.")
    selection = Selection(whole=True)
    selection.add_theorems_by_hand()
    assert "Theorem true_statements : QVI.Statements.what_is_true." in verdicts(selection)
    assert list(selection.left_out) == ["Statements.what_is_false"]


@needs_coq
def test_claims_are_checked_and_what_has_no_proof_is_listed(tmp_path, capsys):
    """One of the user's claims would get the Coq name of lemma-5."""
    (tmp_path / "own.py").write_text(OWN_CLAIMS)
    status, report = run(capsys, tmp_path / "project", tmp_path / "own.py", "lemma-6-choice-of-t", "--check")
    assert (report["proved"], report["refuted"]) == (["lemma.5"], ["too-small", "counted", "lemma-6-choice-of-t"])
    assert (status, list(report["not_checked"]), report["failure"]) == (1, ["untried"], None)
    assert report["assumptions"] == sorted(AXIOMS)
    assert "statement_lemma_5 " not in (tmp_path / "project/exported/Claims.v").read_text()


@needs_coq
def test_names_stay_names_and_make_builds_the_project_until_a_statement_is_changed(tmp_path):
    names = [var(name, PROP) for name in ("W", "forall", "True", "_0", "__0", "γ", "δ", "h0")]
    state = var("W", STATE)
    excluded_middle = rules.logic(make("or", *names, eq(state, state), ~names[0]))
    folder = tmp_path / "a folder"
    export_coq(folder, certificate(tmp_path / "*) Axiom cheat : False. (*.json", excluded_middle))
    subprocess.run(["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], cwd=folder, check=True, capture_output=True)
    assert subprocess.run(["make"], cwd=folder, capture_output=True).returncode == 0

    claims = folder / "exported/Claims.v"
    claims.write_text(claims.read_text().replace("not v_W", "v_W"))
    assert b"Proved.v" in subprocess.run(["make"], cwd=folder, capture_output=True).stderr


@needs_coq
def test_stale_files_play_no_part_in_a_check(tmp_path, tautology, change_library, capsys):
    status, report = run(capsys, tmp_path / "project", tautology, "--check")
    assert (status, report["proved"], report["passed"]) == (0, [str(tautology)], True)
    assert (tmp_path / "project/exported/Verdicts.vo").exists()

    change_library("Symbols", library()["Symbols"] + "Check nonsense.\n")
    status, report = run(capsys, tmp_path / "project", tautology, "--check")
    assert (status, report["proved"], report["passed"]) == (1, [], False)
    assert "Coq rejects Symbols.v" in report["failure"]


@needs_coq
@pytest.mark.parametrize(
    ("statement", "complaint"),
    [("~ statement_epsilon_range", "more than the six axioms: .*refutation_epsilon_range"), ("True", "Verdicts.v")],
)
def test_a_refutation_by_hand_must_be_whole_and_fit_the_statement(statement, complaint, tmp_path, change_library):
    header = "From QVI Require Import exported.Claims.\n"
    change_library("refutations.Trial", f"{header}Theorem refutation_epsilon_range : {statement}.\nAdmitted.\n")
    result = export_coq(tmp_path, "epsilon-range", check=True)
    assert not result
    assert result.refuted == []
    assert re.search(complaint, result.failure)


@needs_coq
def test_the_manuals_refutation_by_hand(tmp_path, change_library):
    manual = (Path(__file__).parent.parent / "docs/coq.md").read_text(encoding="utf-8")
    change_library("refutations.Trial", re.search(r"```coq\n(.*?)```", manual, re.DOTALL)[1])
    assert export_coq(tmp_path, "epsilon-range", check=True).refuted == ["epsilon-range"]
    assert "refutations.Trial.refutation_epsilon_range" in (tmp_path / "exported/Verdicts.v").read_text()


def test_a_refutation_by_hand_brings_the_claims_that_it_mentions(tmp_path, change_library):
    change_library("refutations.Trial", "Theorem refutation_epsilon_range := claim_lemma_5. (* claim_lemma_6 *)\n")
    assert export_coq(tmp_path, "epsilon-range").exported == ["epsilon-range"]
    assert re.findall(r"Theorem (\w+)", (tmp_path / "exported/Proved.v").read_text()) == ["claim_lemma_5"]


@needs_coq
def test_a_step_that_coq_rejects_is_named(tmp_path):
    """Coq's intervals stop at 10^2400."""
    path = certificate(tmp_path / "huge.json", rules.enclose(exp(6000) < exp(6001), 8))
    result = export_coq(tmp_path / "project", path, check=True)
    assert result.proved == []
    assert "huge.json, the step `enclose` that gives exp(6000) < exp(6001)" in result.failure


@needs_coq
def test_without_one_of_coqs_libraries_the_check_says_how_to_install_it(tmp_path, tautology, change_library):
    change_library("Definitions", "From Interval Require Import Not_installed.\n")
    with pytest.raises(InputError, match=r"library Interval is not installed.*apt install"):
        export_coq(tmp_path / "project", tautology, check=True)
