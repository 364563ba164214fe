"""Imports run one way, the trusted code stands alone, and a command loads only what it needs."""

import ast
import graphlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["numeric", "qvi_engine", "proofs", "qvi_audit"]
TRUSTED = [
    "numeric/exact",
    "qvi_engine/kernel",
    "qvi_engine/statements",
    "qvi_engine/evaluation",
    "proofs/definitions",
]


def sources(folder):
    return [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*.py")]


def imported_by(path):
    """The dotted name of everything that the file imports."""
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.parts[: -node.level] if node.level else ()
            yield from (".".join([*package, *filter(None, [node.module]), alias.name]) for alias in node.names)


def imports(folder):
    return {name for path in sources(folder) for name in imported_by(path)}


def test_the_kernel_imports_only_itself_and_the_standard_library():
    outside = {name for name in imports("qvi_engine/kernel") if not name.startswith("qvi_engine.kernel")}
    assert outside
    assert {name.split(".")[0] for name in outside} <= sys.stdlib_module_names


@pytest.mark.parametrize("folder", TRUSTED)
def test_trusted_code_imports_only_trusted_code(folder):
    allowed = ("sympy.", "numeric.inputs.", *(trusted.replace("/", ".") for trusted in TRUSTED))
    names = {name for name in imports(folder) if name.split(".")[0] not in sys.stdlib_module_names}
    assert names
    assert {name for name in names if not f"{name}.".startswith(allowed)} == set()


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    above = LAYERS[LAYERS.index(package) + 1 :]
    assert {name.split(".")[0] for name in imports(package)}.isdisjoint(above)


def folder_of(name):
    """The innermost folder that holds a dotted name. A module at the top of a package stands for itself."""
    parts = name.replace("kernel.axioms", "kernel").split(".")  # the kernel is one unit with its axioms
    depth = max(size for size in range(len(parts) + 1) if ROOT.joinpath(*parts[:size]).is_dir())
    return ".".join(parts[: max(depth, 2)])


def test_there_is_no_cycle_between_folders():
    needs = {}
    for path in (path for package in LAYERS for path in sources(package)):
        here = folder_of(".".join(path.with_suffix("").parts))
        needs.setdefault(here, set()).update({folder_of(name) for name in imported_by(path)} - {here})
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index("proofs.theory") < order.index("proofs.arguments") < order.index("proofs.upper_bound")


def test_no_two_classes_share_a_name():
    trees = (ast.parse((ROOT / path).read_text(encoding="utf-8")) for package in LAYERS for path in sources(package))
    names = [node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    assert {name for name in names if names.count(name) > 1 and not name.startswith("_")} == set()


@pytest.mark.parametrize("package", LAYERS)
def test_no_check_depends_on_assert(package):
    trees = (ast.parse((ROOT / path).read_text(encoding="utf-8")) for path in sources(package))
    assert not any(isinstance(node, ast.Assert) for tree in trees for node in ast.walk(tree))


@pytest.mark.parametrize("namesake", ["proofs/__init__.py", "numeric.py"])
def test_a_script_is_told_when_its_own_package_hides_ours(namesake, tmp_path):
    (tmp_path / namesake).parent.mkdir(exist_ok=True)
    (tmp_path / namesake).touch()
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run(
        [sys.executable, "-c", "from qvi_audit import audit"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert f"{namesake} hides qvi-audit's package" in run.stderr.decode()


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("audit lemma-5", "hypothesis joblib matplotlib scipy"),
        ("samples --pairs=3 --gamma=0.9 --epsilon=0.1 --delta=0.1", "hypothesis matplotlib numpy scipy"),
    ],
)
def test_heavy_libraries_stay_unloaded(line, unwanted):
    program = "import sys; from qvi_audit.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", program, *line.split()], cwd=ROOT, capture_output=True, check=True)
    assert set(run.stdout.decode().split()).isdisjoint(unwanted.split())
