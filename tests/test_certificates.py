"""Certificates: what is stored replays, and what is changed does not."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qvi_audit import InputError, check, prove
from qvi_audit.cli import main
from qvi_engine.kernel import certificates
from qvi_engine.kernel.certificates import CertificateError, read, write
from qvi_engine.kernel.rules import assume, discharge, generalise, specialise
from qvi_engine.kernel.signature import REAL, STATE, fn, law
from qvi_engine.kernel.terms import FALSE, forall, lam, make, num, var

STORED = Path(__file__).parent / "certificates"
TEXT = (STORED / "version-1-scalar.json").read_text().strip()
STATEMENTS = {
    "scalar": "0 < gamma and gamma < 1 => not(gamma == 0) and 0 < 1/gamma and not(1 - gamma == 0)"
    " and 1 <= log(1/gamma)/(1 - gamma)",
    "piecewise": "0 <= x => 0 <= x and x**(1/2) <= max(2, ceiling(x))",
    "mean": "log(mean(P, #1: state -> 2*f(#1) + 1)) <= 2*mean(P, f)",
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 400) | st.floats() | st.sampled_from(["le", "num", "axiom", "x", "1"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["step", "value", "?"]), inner),
    max_leaves=6,
)


def signed(content):
    """What a forger, who can compute the digest too, would write."""
    content = {key: value for key, value in content.items() if key != "sha256"}
    return json.dumps({**content, "sha256": certificates._digest(content)})


def forged(terms, steps, theorems):
    return signed({"format": certificates.FORMAT, "version": 1, "terms": terms, "steps": steps, "theorems": theorems})


@pytest.mark.parametrize("name", STATEMENTS)
def test_stored_certificates_of_version_1_still_open(name):
    assert check(STORED / f"version-1-{name}.json").theorems[0]["statement"] == STATEMENTS[name]


def test_no_axiom_of_version_1_has_changed_its_form():
    """The file holds an instance of each schema that it shares with this release, so stored proofs still replay."""
    result = check(STORED / "version-1-axioms.json")
    assert (len(result.theorems), len(result.axioms)) == (47, 20)


def test_any_theorem_survives_a_round_trip():
    measure, f, y = var("P", law(STATE)), var("f", fn(STATE, REAL)), var("y", STATE)
    claim = forall(f, make("mean", measure, lam(y, f(y) * num(-(7**2000)))) >= 0)
    special = specialise(assume(claim), lam(y, 1))
    theorems = [special, generalise(measure, discharge(claim, special))]
    for old, new in zip(theorems, read(write(*theorems)), strict=True):
        assert (new.conclusion, new.hypotheses, new.axioms) == (old.conclusion, old.hypotheses, old.axioms)


def test_a_certificate_replays_whatever_terms_the_process_met_first_and_without_the_search(tmp_path):
    path = tmp_path / "proof.json"
    prove("log(a/b)/(a - b) >= 1/a", "0 < b < a", timeout=100).save_certificate(path)
    script = (
        "import sys; from qvi_engine.kernel.terms import var; from qvi_audit import check\n"
        "[var(name) for name in sys.argv[2:]]; print(check(sys.argv[1]))\n"
        "assert not [m for m in sys.modules if 'provers.ineq' in m or m in ('flint', 'sympy', 'numpy')]"
    )
    for order in (["a", "b", "a_1", "b_1"], ["b_1", "a_1", "b", "a"]):
        done = subprocess.run([sys.executable, "-c", script, path, *order], capture_output=True, text=True, check=True)
        assert "1/a <= log(a/b)/(a - b)" in done.stdout


@given(st.integers(0, len(TEXT) - 1))
def test_a_truncated_certificate_is_rejected(length):
    with pytest.raises(CertificateError):
        read(TEXT[:length])


@settings(max_examples=200)
@given(st.integers(0, len(TEXT) - 1), st.sampled_from('0123456789,[]"ax-'))
def test_any_changed_character_is_rejected(place, character):
    changed = TEXT[:place] + (character if character != TEXT[place] else "?") + TEXT[place + 1 :]
    with pytest.raises(CertificateError):
        read(changed)


@settings(max_examples=150)
@given(st.sampled_from(["terms", "steps", "theorems"]), st.data())
def test_a_forger_cannot_crash_the_reader_or_change_what_is_proved(table, data):
    content = json.loads(TEXT)
    container = content[table]
    place = data.draw(st.integers(0, len(container) - 1))
    while isinstance(container[place], list) and container[place] and data.draw(st.integers(0, 4)):
        container = container[place]
        place = data.draw(st.integers(0, len(container) - 1))
    container[place] = data.draw(st.integers(0, 300) | JSON)
    try:
        theorem = read(signed(content))[0]
    except CertificateError:
        return
    (variable,) = theorem.conclusion.free  # renaming it leaves a proof
    assert repr(theorem.conclusion) == STATEMENTS["scalar"].replace("gamma", variable.data)
    assert not theorem.hypotheses


@given(st.text() | JSON.map(json.dumps) | st.tuples(JSON, JSON, JSON).map(lambda tables: forged(*tables)))
def test_junk_is_rejected(text):
    with pytest.raises(CertificateError):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (forged([["or"]], [["logic", 0]], [[0, 0]]), "does not follow"),
        (forged([["or"]], [["logic", 0, {"step": 0}]], [[0, 0]]), "does not precede"),
        (forged([["or"]], [["axiom", {"value": "falsum"}]], [[0, 0]]), "unknown axiom"),
        (forged([["or"]], [["trust_me", 0]], [[0, 0]]), "malformed"),
        (forged([["and"], ["or"]], [["logic", 0]], [[0, 1]]), "another statement"),
        (forged([["bound", 0]], [["assume", 0]], [[0, 0]]), "does not precede"),
        (forged([["num", "1", "0"]], [["assume", 0]], [[0, 0]]), "malformed"),
        (forged([["num", "0x" + "f" * 70_000, "1"]], [["assume", 0]], [[0, 0]]), "too long"),
        (forged([["or"], *(["not", row] for row in range(300))], [["assume", 0]], [[0, 0]]), "nested more than"),
        (signed({**json.loads(TEXT), "version": 2}), "version 1 only"),
        ("[" * 100_000, "recursion"),
        (" " * (certificates.MAX_CHARACTERS + 1), "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_each_refusal_names_its_cause(text, cause):
    with pytest.raises(CertificateError, match=cause):
        read(text)


def test_a_step_that_would_run_for_ever_is_stopped(tmp_path):
    terms = [["var", "x", "real"], ["num", "690", "1"]]
    for shift in range(1, 2000):  # a sum of (x + 1/shift)**690
        terms += [["num", "1", str(shift)], ["add", 0, len(terms)], ["pow", len(terms) + 1, 1]]
    terms += [["sum", *range(4, len(terms), 3)], ["le", 0, len(terms)]]
    path = tmp_path / "slow.json"
    path.write_text(forged(terms, [["combine", len(terms) - 1, [], []]], [[0, 0]]))
    with pytest.raises(InputError, match="takes more than"):
        check(path, timeout=0.2)


def test_check_prints_hypotheses_so_that_an_assumption_cannot_pass_for_a_proof(tmp_path, capsys):
    path = tmp_path / "assumed.json"
    path.write_text(write(assume(FALSE)))
    assert main(["check", str(path)]) == 0
    assert "assuming false" in capsys.readouterr().out


@pytest.mark.parametrize("content", [None, b"", b"\xff\xfe", TEXT[:-1].encode(), TEXT.replace('"lt"', '"le"').encode()])
def test_the_command_rejects_a_bad_file(content, tmp_path, capsys):
    path = tmp_path / "bad.json"
    if content is not None:
        path.write_bytes(content)
    assert main(["check", str(path)]) == 2
    output = capsys.readouterr()
    assert not output.out
    assert "bad.json" in output.err


def test_the_command_prints_json_for_a_bad_file_too(tmp_path, capsys):
    assert main(["check", str(tmp_path / "missing.json"), "--json"]) == 2
    result = json.loads(capsys.readouterr().out)
    assert result["valid"] is False
    assert "missing.json" in result["error"]


@pytest.mark.parametrize(
    ("claim", "statement"),
    [
        (var("exp", fn(REAL, REAL))(var("x")) < make("exp", var("x")), '"exp"(x) < exp(x)'),
        (var("true", "prop"), '"true"'),
        (var("a") < var("\u0430"), 'a < "<U+0430>"'),
        (var("f") < var("f", fn(REAL, REAL))(0), '"f of type real" < "f of type (real -> real)"(0)'),
        (var("γ") < var("gamma"), "γ < gamma"),
    ],
)
def test_a_variable_never_prints_like_a_symbol_or_another_variable(claim, statement, tmp_path):
    (tmp_path / "named.json").write_text(write(assume(claim)))
    (theorem,) = check(tmp_path / "named.json").theorems
    assert [theorem["statement"]] == theorem["hypotheses"] == [statement]
