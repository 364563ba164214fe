"""The report's files, as pdflatex and Chromium see them."""

import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qvi_audit
from proofs.definitions.symbols import t
from qvi_audit.cli import main
from qvi_audit.render.exposition.accounts import status
from qvi_audit.reporting import figures, report
from qvi_audit.reporting.graph import edges
from qvi_audit.reporting.layout import arrange
from qvi_audit.verdicts.constant_table import constants

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("report")
    (path / "mine.txt").write_text("kept")
    assert main(["report", str(path)]) == 0
    return path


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
    source.write_text("\n\n".join([preamble, *fragments, r"\end{document}"]), encoding="ascii")
    return source


@needs_tex
def test_the_note_compiles_cleanly(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    assert complaints(tmp_path / "audit.tex") == []


@needs_tex
@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_every_fragment_compiles_cleanly(tmp_path, size):
    fragments = [qvi_audit.latex(name) for name in (*(claim.id for claim in qvi_audit.claims()), "constants")]
    for fragment in fragments:
        assert set(re.findall(r"\\ref\{(.*?)\}", fragment)) <= set(re.findall(r"\\label\{(.*?)\}", fragment))
    assert complaints(pasted(tmp_path, fragments, size)) == []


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


@needs_chromium
@pytest.mark.parametrize("width", [390, 1400])
def test_the_page_works_offline(folder, width):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        noise, requests = [], []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address := (folder / "index.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        assert (
            page.evaluate(
                "[...document.querySelectorAll('math')].filter(m => /\\\\|\\uFFFD/.test(m.textContent)).length"
            )
            == 0
        )
        node = page.locator('.graph a[href="#lemma-3"]')
        node.hover()
        assert page.locator(".edge.faded").count() > 0
        node.click()
        assert page.locator(".entry:target .warning").inner_text() == "false"
        assert (noise, [url for url in requests if url != address and not url.startswith("data:")]) == ([], [])


def test_the_page_has_every_claim_and_no_dead_link(folder):
    elements, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: elements.append(dict(attributes))
    parser.feed((folder / "index.html").read_text(encoding="utf-8"))
    classes = {element["id"]: element.get("class") for element in elements if "id" in element}
    assert len(classes) == sum("id" in element for element in elements)
    assert {element["href"] for element in elements if "href" in element} <= {"data:,", *(f"#{i}" for i in classes)}
    assert all(classes[verdict.id] == f"entry {status(verdict)}" for verdict in qvi_audit.audit())


@pytest.mark.parametrize("name", ["index.html", "audit.tex"])
def test_the_findings_come_first_with_their_scope_and_credit(folder, name):
    findings = re.split("What rests on what</h2>|section{Notation}", (folder / name).read_text(encoding="utf-8"))[0]
    assert all(words in findings for words in ("ICML 2012", "extracted text", "LeanMachineLearning/LMLExplore"))
    assert all(v.id in findings for v in qvi_audit.audit() if v.statement == "refuted")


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


def test_the_table_has_every_constant():
    assert qvi_audit.latex("constants").count(r"\tabularnewline") == len(constants()) + 1


def test_another_process_writes_the_same_bytes_and_leaves_other_files(folder, tmp_path):
    (tmp_path / "mine.txt").write_text("kept")
    command = [sys.executable, "-m", "qvi_audit", "report", str(tmp_path)]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True, capture_output=True)
    assert contents(tmp_path) == contents(folder) and (folder / "mine.txt").read_text() == "kept"


def test_an_interrupted_run_leaves_the_old_report_whole(folder, tmp_path, monkeypatch):
    class Interrupted(dict):
        def items(self):
            yield from (("index.html", b"new"), ("audit.tex", b"new"))
            raise KeyboardInterrupt

    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(report, "report_files", Interrupted)
    assert main(["report", str(tmp_path)]) == 130
    assert contents(tmp_path) == contents(folder)


def test_a_file_in_place_of_the_directory_is_refused(tmp_path, capsys):
    (taken := tmp_path / "taken").write_text("kept")
    assert main(["report", str(taken)]) == 2
    assert "directory" in capsys.readouterr().err and taken.read_text() == "kept"


def test_the_readmes_figure_is_current(folder):
    """Its labels are compared, since the drawing varies with matplotlib's version."""
    drawn, committed = folder / "audit-constants.svg", Path(__file__).parents[1] / "docs" / "constants.svg"
    labels = [re.findall("<!-- (.*?) -->", path.read_text(encoding="utf-8")) for path in (drawn, committed)]
    assert labels[0] == labels[1] != [], "run `python -m qvi_audit.reporting.figures > docs/constants.svg`"
