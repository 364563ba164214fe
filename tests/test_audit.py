"""The audit as users run it: the command, its JSON, the API, and other constants."""

import json

import pytest

import qvi_audit
from qvi_audit.cli import main
from qvi_audit.verdicts.registry import claim
from qvi_engine.kernel import certificates

FALSE = {"lemma-3", "lemma-9", "epsilon-range", "per-pair-bound", "lemma-11", "theorem-2-printed-class"}


def run_json(capsys, line):
    code = main([*line.split(), "--json"])
    return code, json.loads(capsys.readouterr().out)


def test_the_whole_audit(capsys):
    code, output = run_json(capsys, "")
    verdicts = {entry["id"]: entry for entry in output["claims"]}
    assert code == 0
    assert output == qvi_audit.audit().as_dict()
    assert {entry["statement"] for entry in verdicts.values()} == {"proved", "refuted"}
    for identifier in [*(f"lemma-{number}" for number in range(1, 12)), "theorem-1", "theorem-2", *FALSE]:
        assert verdicts[identifier]["statement"] == ("refuted" if identifier in FALSE else "proved")
    assert verdicts["theorem-1"]["printed_proof"] == "gap"
    assert verdicts["theorem-1"]["failed_steps"] == ["lemma-3", "lemma-6-choice-of-t"]


def test_every_equation_has_a_claim():
    places = " ".join(entry.place for entry in qvi_audit.claims())
    assert [number for number in range(1, 18) if f"({number})" not in places] == []


def test_every_false_claim_of_the_paper_has_a_proved_repair():
    result = qvi_audit.audit()
    for verdict in result:
        if verdict.statement == "refuted" and verdict.claim.kind == "printed":
            assert any(result[other].statement == "proved" for other in verdict.replacements), verdict.id


def test_no_proof_rests_on_a_false_claim():
    result = qvi_audit.audit()
    assert {result[used].statement for verdict in result for used in verdict.uses} == {"proved"}


def test_the_table_is_for_people(capsys):
    assert main(["audit", "Lemma 06", "lemma_3"]) == 0
    output = capsys.readouterr().out
    assert "breaks at lemma-6-choice-of-t" in output
    assert "1 proved, 1 refuted" in output


def test_an_unexpected_verdict_fails_the_run(capsys, monkeypatch):
    monkeypatch.setattr(claim("lemma-5"), "expected_axioms", frozenset({"bernstein"}))
    assert main(["audit", "lemma-5"]) == 1
    assert "UNEXPECTED" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "statement", "printed_argument"),
    [
        ("theorem-1 --set c=45", "proved", True),
        ("theorem-1 --set c0=1.01", "proved", False),
        ("theorem-1 --set c=40", "proved", False),
        ("theorem-1 --set c=0.57 --set c0=2", "proved", False),
        ("theorem-1 --set c=1/100 --set c0=2", "refuted", False),
        ("lemma-6 --set kappa=1.6", "proved", True),
        ("lemma-6 --set kappa=0.6", "proved", False),
        ("lemma-6 --set kappa=0.4", "refuted", False),
        ("lemma-6 --set kappa=0.443", "tested", False),
    ],
)
def test_another_constant(capsys, line, statement, printed_argument):
    code, output = run_json(capsys, f"audit {line}")
    (entry,) = output["claims"]
    assert (entry["statement"], entry["printed_argument_reaches_constants"]) == (statement, printed_argument)
    assert code == (statement != "proved")
    if statement != "proved":
        assert entry["witness"] or "fails" in entry["failure"]


def test_a_variant_does_not_bear_the_claims_title(capsys):
    assert main(["audit", "epsilon-range", "--set", "epsilon_max=1/16"]) == 0
    assert "up to 3" not in capsys.readouterr().out + qvi_audit.latex("epsilon-range", epsilon_max="1/16")


def test_a_variant_shows_the_hypotheses_that_changed(capsys):
    assert main(["audit", "theorem-2", "--set", "c1=300"]) == 0
    assert "1/150" in capsys.readouterr().out


def test_another_constant_with_no_id_tries_the_result_that_has_it():
    assert [verdict.id for verdict in qvi_audit.audit(c=50)] == ["theorem-1"]
    assert qvi_audit.audit("theorem-1")["theorem-1"].constants["c"] == 68


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("audit lema-6", "did you mean lemma-6"),
        ("audit zzzzzz", "lists the ids"),
        ("audit theorem-1 --set kappa=1", "choose from c, c0"),
        ("audit lemma-5 --set c=1", "none to set"),
        ("audit theorem-1 --set c", "NAME=VALUE"),
        ("audit theorem-1 --set c=1 --set c=2", "each name once"),
        ("audit theorem-1 --set c=-1", "between"),
        ("audit theorem-1 --set c=__import__('os')", "must be a number"),
        ("audit theorem-1 --set c=1e999999999", "too large"),
        ("audit theorem-1 --set c=sqrt(x)", "must be a number"),
        ("audit theorem-1 --set c=sqrt(-1)", "must be a number"),
        ("audit theorem-1 --set c=exp(exp(99))", "must be a number"),
        ("search lemma-5 --examples 0", "at least 1"),
    ],
)
def test_bad_input(capsys, line, message):
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err


def test_exported_theorems_replay(tmp_path, capsys):
    assert main(["audit", "theorem-1", "theorem-2", "lemma-3", "--certificates", str(tmp_path / "new")]) == 0
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["theorem-1.json", "theorem-2.json"]
    for identifier in ("theorem-1", "theorem-2"):
        (theorem,) = certificates.read((tmp_path / "new" / f"{identifier}.json").read_text())
        assert theorem.conclusion is claim(identifier).stated().term
        assert not theorem.hypotheses


def test_a_search_reports_what_it_finds(capsys):
    assert run_json(capsys, "search lemma-5 --examples 20")[1]["counterexample"] is None
    found = run_json(capsys, "search choice-of-k --set ck=5")[1]
    assert found["exact"]
    assert found["counterexample"].keys() == {"gamma", "epsilon"}
