"""The report's files, and how pdflatex takes the note and the fragments."""

import re
import shutil
import subprocess
from html import unescape
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qvi_audit
from proofs.definitions.symbols import t
from qvi_audit.cli import main
from qvi_audit.render.documents import terminal
from qvi_audit.reporting import axioms, figures, report
from qvi_audit.reporting.graph import edges
from qvi_audit.reporting.layout import arrange
from qvi_audit.verdicts.constant_table import constants

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def complaints(source):
    for _ in range(3):
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", source.name]
        subprocess.run(command, cwd=source.parent, capture_output=True)
        log = source.with_suffix(".log").read_text(errors="replace")
        if not re.search("Rerun|rerun LaTeX|undefined references", log):
            break
    assert "Output written" in log
    return re.findall(r"^(?:!|Overfull|Missing character|LaTeX Warning).*", log, re.MULTILINE)


def pasted(tmp_path, fragments, options=""):
    """A plain article, with only the packages that fragments may need."""
    source = tmp_path / "pasted.tex"
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{amsmath,amssymb,amsthm,booktabs}}\begin{{document}}"
    ending = r"\begin{thebibliography}{1}\bibitem{azar2012sample} The paper.\end{thebibliography}\end{document}"
    source.write_text("\n\n".join([preamble, *fragments, ending]), encoding="utf-8")
    return source


@pytest.fixture(scope="module")
def note(report_folder):
    """Its body, and its appendix."""
    return (report_folder / "audit.tex").read_text(encoding="ascii").split(r"\section{Appendix")


@needs_tex
def test_the_note_compiles_cleanly_with_eight_pages_before_its_appendix(report_folder, tmp_path):
    shutil.copytree(report_folder, tmp_path, dirs_exist_ok=True)
    assert complaints(tmp_path / "audit.tex") == []
    assert int(re.search(r"qvi:appendix\}\{\{\}\{(\d+)", (tmp_path / "audit.aux").read_text())[1]) <= 9


def test_each_result_of_the_note_has_one_number(note):
    body, appendix = (re.findall(r"\\begin\{result\}\{(.*?)\}(.*?)(?:\\label|\\upshape)", part) for part in note)
    names = dict(body + appendix)
    assert set(body) <= set(appendix) and len(names) == len(set(appendix))
    own = [name.partition(" A")[2] for name in names if " A" in name]
    assert own == [str(number) for number in range(1, len(own) + 1)]
    assert {"Theorem 1", "Theorem 2", "Lemma 3", "Lemma 9", "Lemma 11"} == {
        name for name, _ in body if " A" not in name
    }


def test_the_notes_body_has_the_findings_and_its_appendix_every_proof(note):
    body, appendix = note
    fair = "ICML 2012", "extracted text", "LeanMachineLearning/LMLExplore", "No novelty", "Coq was not run"
    assert all(words in body for words in fair)
    for identifier in ("limit-error", "policy-qvi", "theorem-2-tight", "theorem-2-66", "theorem-2-22"):
        assert rf"\label{{qvi:{identifier}}}" in body
    for verdict in qvi_audit.audit():
        assert verdict.statement != "refuted" or f"qvi:{verdict.id}" in body
        assert rf"\label{{qvi:page:{verdict.id}}}" in appendix
    assert appendix.count(r"\begin{proof}") == appendix.count(r"\label{qvi:page:") > len(qvi_audit.audit())


@needs_tex
def test_all_that_the_page_copies_compiles_when_pasted(report_folder, tmp_path):
    page = (report_folder / "index.html").read_text(encoding="utf-8")
    fragments = [unescape(latex) for latex in re.findall(r'<pre hidden="">(.*?)</pre>', page, re.DOTALL)]
    assert len(fragments) > 2 * len(qvi_audit.audit())
    assert complaints(pasted(tmp_path, fragments)) == []


@needs_tex
def test_every_fragment_compiles_cleanly_in_large_type(tmp_path):
    fragments = [qvi_audit.latex(name) for name in (*(claim.id for claim in qvi_audit.claims()), "all-constants")]
    for fragment in fragments:
        assert set(re.findall(r"\\ref\{(.*?)\}", fragment)) <= set(re.findall(r"\\label\{(.*?)\}", fragment))
    assert complaints(pasted(tmp_path, fragments, "12pt")) == []


@needs_tex
def test_special_cases_and_formulas_compile_cleanly(tmp_path):
    fragments = [qvi_audit.latex(gamma=0.99, N=300), qvi_audit.latex(only="formula")]
    fragments += [
        qvi_audit.latex("lemma-1", gamma=2, only="formula"),
        qvi_audit.latex("lemma-6", kappa=0.3, only="evidence"),
    ]
    assert complaints(pasted(tmp_path, fragments)) == []


@needs_tex
def test_a_standalone_column_compiles_cleanly(tmp_path):
    source = tmp_path / "column.tex"
    source.write_text(qvi_audit.latex("lemma-7", "theorem-1", "lemma-4", standalone=True, width=23))
    assert complaints(source) == []


@needs_tex
def test_an_overfull_line_and_an_undefined_reference_are_noticed(tmp_path):
    found = " ".join(complaints(pasted(tmp_path, [r"\[" + "a+" * 80 + r"a\] \ref{missing}"])))
    assert "Overfull" in found and "undefined" in found


def test_an_axiom_is_stated_from_its_term():
    assert "If 0 ≤ p and p ≤ 1, then" in (told := terminal.render(axioms.stated("expectation")).replace("\u2009", ""))
    assert "f(a) + (1 − p)" in told
    assert "∑_y ∑_y′ f(y, y′) = ∑_y ∑_y′ f(y′, y)" in terminal.render(axioms.stated("reordering"))


def test_the_graph_follows_the_proofs():
    kinds = edges(list(qvi_audit.audit()))
    assert [kinds[edge] for edge in (("lemma-3", "lemma-4"), ("lemma-4", "lemma-7"), ("lemma-7", "theorem-1"))] == [
        "broken"
    ] * 3
    assert (kinds["lemma-9", "typical-event"], kinds["lemma-1", "theorem-1"]) == ("broken", "printed")
    assert (kinds["lemma-3", "lemma-3-repaired"], kinds["lemma-4-repaired", "lemma-4"]) == ("mends", "kernel")


@given(st.lists(st.tuples(*[st.sampled_from("abcdefg")] * 2).filter(lambda edge: edge[0] != edge[1]), unique=True))
def test_no_two_nodes_overlap_even_with_cycles(links):
    layout = arrange("abcdefg", links)
    assert all(a[0] != b[0] or abs(a[1] - b[1]) > 0.999 for a, b in combinations(layout.places.values(), 2))
    assert all((r[0], r[-1]) == (layout.places[a], layout.places[b]) for (a, b), r in layout.routes.items())


def test_lemma_9s_figure_agrees_with_its_refutation():
    verdict = qvi_audit.audit("lemma-9")["lemma-9"]
    sides = figures.lemma_9_sides(verdict, verdict.refutation.witness.instance.values[t])
    assert [1 - side for side in sides] == pytest.approx([float(side) for side in verdict.refutation.sides], abs=1e-6)


def test_the_constants_are_in_their_formulas_and_the_main_five_come_alone():
    main, every = qvi_audit.latex("constants"), qvi_audit.latex("all-constants")
    assert (main.count(r"\tabularnewline"), every.count(r"\tabularnewline")) == (5 + 1, len(constants()) + 3)
    assert all(part in main for part in (r"\lceil c", r"\approx 0.56549", "1/4000", "granted"))
    assert "$c_0 = 2$ are enough if" in main and "$a_{15} = 1$ are enough, one at a time" in every
    assert "bpv" in every and "bpv" not in re.sub("(?m)^%.*", "", every)


def test_other_files_are_left_alone(report_folder):
    assert (report_folder / "mine.txt").read_text() == "kept"


def test_no_report_is_written_on_unexpected_verdicts(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(report, "audit", lambda: qvi_audit.audit("lemma-6", kappa=0.3))
    monkeypatch.setattr(report, "_measured_plots", list)
    assert main(["report", str(tmp_path)]) == 2
    assert "qvi-audit audit" in capsys.readouterr().err and contents(tmp_path) == {}


def test_an_interrupted_run_leaves_the_old_report_whole(report_folder, tmp_path, monkeypatch):
    class Interrupted(dict):
        def items(self):
            yield from (("index.html", b"new"), ("audit.tex", b"new"))
            raise KeyboardInterrupt

    shutil.copytree(report_folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(report, "report_files", Interrupted)
    assert main(["report", str(tmp_path)]) == 130
    assert contents(tmp_path) == contents(report_folder)


def test_a_file_in_place_of_the_directory_is_refused(tmp_path, capsys):
    (taken := tmp_path / "taken").write_text("kept")
    assert main(["report", str(taken)]) == 2
    assert "directory" in capsys.readouterr().err and taken.read_text() == "kept"


def test_the_readmes_figure_is_current(report_folder):
    """Its labels are compared, since the drawing varies with matplotlib's version."""
    drawn, committed = report_folder / "audit-constants.svg", Path(__file__).parents[1] / "docs" / "constants.svg"
    labels = [re.findall("<!-- (.*?) -->", path.read_text(encoding="utf-8")) for path in (drawn, committed)]
    assert labels[0] == labels[1] != [], "run `python -m qvi_audit.reporting.figures > docs/constants.svg`"
