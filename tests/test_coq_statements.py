"""The two Coq files that a reader must trust stay short and closed, and leave no statement without a verdict."""

import re

import pytest

from qvi_audit.coq.library import library, requirements, with_requirements, without_comments

READERS_FILES = ["Definitions", "Statements"]


def test_the_statements_need_only_the_definitions():
    assert with_requirements(["Statements"], library()) == READERS_FILES


def test_a_reader_has_about_300_lines_to_read():
    assert sum(library()[module].count("\n") for module in READERS_FILES) <= 310


def test_every_statement_has_a_verdict():
    statements, verdicts = without_comments(library()["Statements"]).split("Definition what_is_true")
    stated = re.findall(r"Definition ((?:Lemma|Theorem|Error|Loss|Self)_\w+)", statements)
    assert "Theorem_1" in stated
    assert set(stated) <= set(re.findall(r"\w+", verdicts))


@pytest.mark.parametrize("folder", ["library", "schemas", "meaning"])
def test_the_general_proofs_need_no_export(folder):
    modules = with_requirements([name for name in library() if name.startswith(f"{folder}.")], library())
    needed = {name for module in modules for name in requirements(library()[module])}
    assert needed and needed <= library().keys()
