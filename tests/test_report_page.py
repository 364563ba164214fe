"""The report's page in Chromium, with classic scrollbars and no mathematics font on the system."""

import os
import re
import shutil
import subprocess
from html import unescape
from html.parser import HTMLParser

import pytest
from fontTools.ttLib import TTFont

import qvi_audit
from qvi_audit.render.exposition.accounts import status
from qvi_audit.reporting.contents import ASSETS
from qvi_engine.kernel.axioms import SCHEMAS

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TEXT_FONTS = """<fontconfig><dir>/usr/share/fonts/truetype</dir><cachedir>{}</cachedir>
<selectfont><rejectfont><glob>*Math*</glob></rejectfont></selectfont></fontconfig>"""
PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 720}
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"


@pytest.fixture(scope="module")
def html(report_folder):
    return (report_folder / "index.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    fonts = tmp_path_factory.mktemp("fonts") / "fonts.conf"
    fonts.write_text(TEXT_FONTS.format(fonts.parent))
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=OFFLINE,
            ignore_default_args=["--hide-scrollbars"],
            env=os.environ | {"FONTCONFIG_FILE": str(fonts)},
        )


@pytest.fixture
def page(browser, report_folder):
    """It must log no error, and ask for no other file."""
    page = browser.new_page(viewport=DESKTOP, offline=True, permissions=["clipboard-read", "clipboard-write"])
    noise, requests = [], []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (report_folder / "index.html").as_uri())
    page.evaluate("document.fonts.ready")
    yield page
    page.close()
    assert (noise, [url for url in requests if url != address and not url.startswith("data:")]) == ([], [])


def where(page, selector, condition):
    """The start of the text of each element `e` that meets the condition."""
    return page.eval_on_selector_all(
        selector, f"all => all.filter(e => {condition}).map(e => e.textContent.slice(0, 60))"
    )


def test_it_has_every_claim_and_schema_and_no_dead_link(html):
    elements, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: elements.append(dict(attributes))
    parser.feed(html)
    classes = {element["id"]: element.get("class") for element in elements if "id" in element}
    assert len(classes) == sum("id" in element for element in elements)
    assert {element["href"] for element in elements if "href" in element} <= {"data:,", *(f"#{i}" for i in classes)}
    assert all(classes[verdict.id] == f"entry {status(verdict)}" for verdict in qvi_audit.audit())
    assert all(f"def {schema}(" in html for schema in SCHEMAS)


def test_its_font_has_every_character_of_its_mathematics(html):
    formulas = "".join(re.findall(r"<math\b.*?</math>", html))
    characters = set(unescape(re.sub("<[^>]*>", "", formulas)))
    assert "\\" not in characters
    assert {c for c in characters if ord(c) not in TTFont(ASSETS / "math.woff").getBestCmap()} == set()


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_first_screen_has_the_findings_and_nothing_is_cut_off(page, size):
    page.set_viewport_size(size)
    first = where(page, "h1, #findings ~ p", f"e.getBoundingClientRect().bottom < {size['height']}")
    assert "On the Sample Complexity" in first[0] and first[2].startswith("Both theorems stand")
    assert "Lemma 3, Lemma 9 and Lemma 11 are false" in page.locator("#findings ~ p").nth(1).inner_text()
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]

    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") < size["width"]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    assert where(page, "main :is(div, details, pre, table)", "e.offsetWidth - e.clientWidth > 5") == []  # a scrollbar
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    wider = "e.scrollWidth > e.clientWidth + 2"
    assert where(page, ".wide, .display, .step, pre", f"{wider} && !e.matches('.scrolls')") == []
    assert bool(where(page, ".wide:has(.graph)", "e.matches('.scrolls')")) == (size == PHONE)
    assert size == PHONE or where(page, ".display, .step", "e.offsetHeight > e.clientHeight") == []


def test_the_menu_stays_and_the_filter_yields_to_a_link(page):
    page.fill("#filter", "Lemma 1")
    assert page.is_visible("#lemma-1") and not page.is_visible("#lemma-11") and not page.is_visible("#findings")
    page.fill("#filter", "")
    page.select_option("#kind", "refuted")
    refuted = {verdict.id for verdict in qvi_audit.audit() if verdict.statement == "refuted"}
    assert set(page.eval_on_selector_all(".entry:not([hidden])", "all => all.map(e => e.id)")) == refuted
    page.click('#lemma-3 a[href="#lemma-3-repaired"]')
    assert page.is_visible("#lemma-3-repaired") and page.input_value("#kind") == ""

    page.set_viewport_size(PHONE)
    page.click("#menu-button")
    page.click('#menu a[href="#theorem-2"]')
    assert not page.is_visible("#menu")
    assert page.locator("nav").bounding_box()["y"] == 0 < page.locator("#theorem-2").bounding_box()["y"] < 100


def test_symbols_axioms_and_the_graph_lead_to_their_meaning(page):
    page.locator("#lemma-1 .display mi", has_text="γ").first.click()
    assert "the discount factor" in page.inner_text(".entry:target")
    page.click("#eq-7 summary")
    page.click('#eq-7 a[href="#axiom-bernstein"]')
    assert page.locator("#axiom-bernstein:target msqrt").count() == 1
    node = page.locator('.graph a[href="#lemma-3"]')
    node.hover()
    assert page.locator(".edge.faded").count() > 0
    node.click()
    assert page.inner_text(".entry:target .warning") == "false"
    notation = page.inner_text("section:has(#notation)")
    assert all(words in notation for words in ("accuracy", "probability of failure", "variance of", "(QVI)"))


def test_a_statement_and_a_proof_are_copied_as_latex(page):
    copied = []
    for button in page.locator("#lemma-3 .copy button").all():
        button.click()
        copied.append(page.evaluate("navigator.clipboard.readText()"))
    statement, counterexample = copied
    assert r"\begin{qviclaim}[{\textbf{false}" in statement and "Reading:" in statement
    assert r"\begin{proof}[Counterexample]" in counterexample
    assert where(page, ".entry:not(.symbol, .axiom)", "e.querySelectorAll('.copy button').length != 2") == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_printing_keeps_the_proofs_and_the_whole_graphs(page, tmp_path):
    page.evaluate("document.querySelectorAll('.entry:not(#lemma-5)').forEach(entry => entry.remove())")  # for speed
    assert not page.is_visible("#lemma-5 .evidence")
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    printed = subprocess.run(["pdftotext", tmp_path / "page.pdf", "-"], capture_output=True, text=True).stdout
    assert "Axioms:" in printed and "Copy proof" not in printed
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert where(page, ".graph, img, table", "e.getBoundingClientRect().right > 700") == []
