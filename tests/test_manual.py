"""The commands and examples of the README and the manual run, and print what the pages show."""

import doctest
import re
import shlex
import textwrap
from pathlib import Path

import pytest

import qvi_audit
from proofs import prelude
from qvi_audit.cli import main
from qvi_audit.verdicts import evidence, registry
from qvi_engine.kernel.axioms import FACTS
from qvi_engine.kernel.rules import RULES

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/adding-a-lemma.md", "docs/audit.md", "docs/constants.md", "docs/trust.md"]
)
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    assert lines
    assert [(words[0], main(words[1:])) for words in lines] == [("qvi-audit", 0)] * len(lines)


@pytest.mark.parametrize("transcript", blocks("docs/constants.md", "console"), ids=["values", "policy"])
def test_the_worked_examples_are_current(transcript, capsys):
    command, output = transcript.split("\n", 1)
    assert main(command.split()[2:]) == 0
    assert capsys.readouterr().out == output


@pytest.mark.parametrize("page", ["docs/audit.md", "docs/constants.md"])
def test_the_python_examples(page):
    results = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed


def test_the_tutorial_goes_from_tested_to_proved(tmp_path):
    statement, derivation, control = blocks("docs/adding-a-lemma.md", "python")
    path = tmp_path / "one_step.py"
    for source, verdict in (
        (statement, "tested"),
        (statement.replace("gamma * epsilon", "epsilon / 2"), "refuted"),
        (statement + derivation + control, "proved"),
    ):
        path.write_text(source, encoding="utf-8")
        assert qvi_audit.audit(path)["one-step"].statement == verdict
    dict(evidence.tests(registry.claim(path)))["false variant is rejected"]()


def test_the_tutorials_induction_is_a_proof():
    (body,) = blocks("docs/adding-a-lemma.md", "py")
    names = dict(vars(prelude))
    exec("def derivation(proof):\n" + textwrap.indent(body, "    "), names)
    claim = prelude.Claim("induction", "", example=prelude.small_instance)
    claim.statement(eval("lambda: Statement([*mdp(), Q_0 <= beta, is_natural(k)], [Q_after(k) <= beta])", names))
    claim.derivation(names["derivation"])
    assert qvi_audit.audit(claim).passed


def test_the_page_on_the_prelude_names_only_what_it_has():
    spans = re.findall(r"^\| (`.*?) \|", text("docs/proof-language.md"), re.MULTILINE)
    names = set(re.findall(r"`(\w+)[`(]", " ".join(spans)))
    assert len(names) > 100
    assert names - vars(prelude).keys() == set()


def test_the_page_on_trust_names_every_rule_and_axiom():
    assert [name for name in (*RULES, *FACTS) if f"`{name}`" not in text("docs/trust.md")] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", text(page))
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []
