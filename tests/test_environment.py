"""The user's settings change no result, and a call leaves them as they were."""

import decimal
import os
import subprocess
import sys
from pathlib import Path

import pytest

import qvi_audit
from qvi_audit.cli import main
from qvi_audit.output.atomic import replacing

ROOT = Path(__file__).parents[1]


def python(*words, cwd, stdout=subprocess.PIPE, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    environment = inherited | {"PYTHONPATH": str(ROOT)} | variables
    return subprocess.run([sys.executable, *words], cwd=cwd, env=environment, stdout=stdout, stderr=subprocess.PIPE)


@pytest.mark.parametrize(
    "words",
    [
        "samples --pairs=30 --gamma=0.99 --delta=0.001 --samples=1e9",
        "samples --pairs=30 --gamma=0.99 --delta=0.001 --epsilon=0.01",
        "show lemma-9",
        "prove exp(x)<=1+x+x^2",
    ],
)
def test_the_decimal_context_plays_no_part(words, capsys):
    strict = decimal.Context(2, decimal.ROUND_UP, Emin=-2, Emax=2, traps=list(decimal.getcontext().traps))
    with decimal.localcontext(strict) as context:
        under_strict = main(words.split()), capsys.readouterr().out
    assert not any(context.flags.values())
    assert under_strict[1] and under_strict == (main(words.split()), capsys.readouterr().out)


FIGURE = """
import os, qvi_audit
scaling = qvi_audit.measure_scaling([0.9, 0.99, 0.999], [1e6, 1e8, 1e10], trials=20)
qvi_audit.save_scaling_figure(scaling, "figure.svg")
from matplotlib import rcParams
print(rcParams["text.usetex"], rcParams["svg.hashsalt"], os.environ["MPLBACKEND"])
"""


def test_matplotlibs_settings_neither_enter_nor_leave(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfont.size: 30\nsavefig.bbox: tight\n")
    result = python("-c", FIGURE, cwd=tmp_path, MPLBACKEND="not-installed")
    assert result.stdout.split() == [b"True", b"None", b"not-installed"], result.stderr
    scaling = qvi_audit.measure_scaling([0.9, 0.99, 0.999], [1e6, 1e8, 1e10], trials=20)
    qvi_audit.save_scaling_figure(scaling, tmp_path / "plain.svg")
    assert (tmp_path / "figure.svg").read_bytes() == (tmp_path / "plain.svg").read_bytes()


def test_the_users_backend_still_serves_their_own_plots(tmp_path):
    script = "import qvi_audit.output.images, matplotlib; print(matplotlib.get_backend())"
    assert python("-c", script, cwd=tmp_path, MPLBACKEND="pdf").stdout.strip() == b"pdf"


def test_a_search_writes_nothing_in_the_users_folder(tmp_path):
    result = python("-c", "import qvi_audit; print(qvi_audit.search('lemma-1', 5).tried)", cwd=tmp_path)
    assert int(result.stdout) > 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", ["--help", "solve hard --gamma=0.9"])
def test_a_closed_pipe_is_quiet(words, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    result = python("-m", "qvi_audit", *words.split(), cwd=tmp_path, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_an_output_file_keeps_its_mode_and_its_links(tmp_path):
    private, link = tmp_path / "private.json", tmp_path / "link.json"
    private.touch(mode=0o600)
    link.symlink_to(private)
    with replacing(link) as file:
        file.write(b"{}")
    assert link.is_symlink() and private.read_text() == "{}"
    assert private.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("probability, code", [(1, 0), (2, 2)])
def test_escape_codes_never_reach_the_terminal(probability, code, tmp_path, capsys):
    (tmp_path / "model.csv").write_text(f"s,a,next,p,r\n\x1b[2Jx,\x9bgo,\x1b[2Jx,{probability},1\n", encoding="utf-8")
    assert main(["solve", str(tmp_path / "model.csv"), "--gamma=0.5"]) == code
    shown = "".join(capsys.readouterr())
    assert r"\x1b[2Jx" in shown and shown.replace("\n", "").isprintable()


def test_mpmaths_precision_changes_no_verdict(tmp_path):
    program = "import mpmath, qvi_audit; mpmath.mp.dps = 3; print(qvi_audit.audit().passed, mpmath.mp.dps)"
    assert python("-c", program, cwd=tmp_path).stdout.split() == [b"True", b"3"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("a,h,a,1,0\na,g,a,1,1e-400", "too small for floating point"), ("a,g,a,0.99999994,1\nb,g,b,1,0", "sum")],
)
def test_a_number_is_not_quietly_rounded_away(rows, message, tmp_path, capsys):
    (tmp_path / "model.csv").write_text(f"state,action,next_state,probability,reward\n{rows}\n")
    assert main(["solve", str(tmp_path / "model.csv"), "--gamma", "0.9"]) == 2
    assert message in capsys.readouterr().err
