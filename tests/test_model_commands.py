"""The `solve`, `simulate` and `scaling` commands."""

import doctest
import json
from pathlib import Path

import pytest

from qvi_audit import simulate
from qvi_audit.cli import main
from qvi_audit.cli.commands import simulate as simulate_command

SHOP = "state,action,next_state,probability,reward\nlow,wait,low,1,1\nlow,invest,high,1,-4\nhigh,wait,high,1,2\n"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.csv").write_text(SHOP)
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(line):
        assert main(line.split()) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in line else output

    return run


def test_solve_as_json(shop, run):
    result = run("solve shop.csv --gamma 9/10 --json --output result.json")
    assert (result["states"], result["policy"]) == (["low", "high"], ["invest", "wait"])
    assert result["actions"] == [["wait", "invest"], ["wait"]]
    assert result["values"] == pytest.approx([14, 20], abs=result["error_bound"], rel=0)
    assert result["q_values"] == [pytest.approx([13.6, 14]), pytest.approx([20])]
    assert json.loads((shop / "result.json").read_text()) == result
    exact = run("solve shop.csv --gamma 9/10 --iterations 2 --exact --json")
    assert exact["q_values"] == [["19/10", "-11/5"], ["19/5"]]


def test_solve_shows_no_sink_and_passes_options_on(run):
    result = run("solve gym:FrozenLake-v1 --env map_name=8x8 --env is_slippery=False --gamma 0.5 --json")
    assert len(result["values"]) == len(result["q_values"]) == 64 and result["values"][0] == pytest.approx(0.5**13)
    assert run("solve hard --gamma 0.9 --p 1/2,1 --exact --json")["values"][:2] == ["18/11", "9"]


@pytest.mark.parametrize(
    "settings, value",
    [
        ("is_slippery=FALSE", 0.99**5),
        ("success_rate=1/1", 0.99**5),
        ("is_slippery=0 --env reward_schedule=(2,-1,0)", 2 * 0.99**5),
        ("is_slippery=false --env desc=['SG']", 1),
    ],
)
def test_gym_options_as_people_type_them(run, settings, value):
    assert run(f"solve gym:FrozenLake-v1 --gamma 0.99 --json --env {settings}")["values"][0] == pytest.approx(value)


def test_a_greedy_action_is_right_or_undecided(shop, run):
    rows = [f"{x},left,{max(x - 1, 0)},1,0\n{x},right,{min(x + 1, 79)},1,{int(x == 79)}\n" for x in range(80)]
    (shop / "corridor.csv").write_text("s,a,next,p,r\n" + "".join(rows))
    result = run("solve corridor.csv --gamma 0.5 --json")
    assert all(action == "right" or open_ for action, open_ in zip(result["policy"], result["undecided"], strict=True))
    assert result["undecided"][0] and not any(result["undecided"][40:])
    assert "undecided: left, right" in run("solve corridor.csv --gamma 0.5").splitlines()[4]
    exact = run("solve corridor.csv --gamma 0.5 --exact --json")
    assert exact["policy"] == ["right"] * 80 and not any(exact["undecided"])


def test_rescaling_is_said(shop, run):
    (shop / "thirds.csv").write_text("s,a,next,p,r\n" + "a,go,a,0.333333,1\n" * 3)
    assert "rescaled" in run("solve thirds.csv --gamma 0.9 --exact")
    assert "rescaled" in run("simulate thirds.csv --gamma 0.9 --samples 5 --json")["notes"][0]


def test_solve_prints_only_digits_that_its_bound_supports(run):
    result = run("solve gym:FrozenLake-v1 --gamma 0.99 --iterations 900 --tolerance 1e-4")
    shown = result.splitlines()[4].split()[1]
    assert len(shown) < 10 and abs(float(shown) - 0.5420259320) <= 10.0 ** (2 - len(shown))
    assert "430 more states" in run("solve hard --chains 200 --actions 2 --gamma 0.9")


def test_a_small_q_beside_huge_values_keeps_its_digits(shop, run):
    (shop / "scrap.csv").write_text("s,a,next,p,r\nnew,run,new,1,70\nnew,scrap,gone,1,20\n")
    assert "scrap: 20\n" in run("solve scrap.csv --absorbing --gamma 0.999999999999")


def test_simulate_says_when_rounding_decides(shop, run):
    line = "simulate shop.csv --gamma 0.99 --samples 10 --trials 5 --epsilon"
    assert "5 trials are within rounding of ε" in run(f"{line} 1e-20")
    assert "all may be 0" in run(f"{line} 0.1") and "within rounding of ε" not in run(f"{line} 0.1")


def test_scaling_explains_a_missing_lower_bound_and_too_few_samples(run):
    text = run("scaling --gammas 0.9,0.99,0.999 --samples 10,100,1000 --trials 200 --chains 1 --delta 0.9")
    assert "There is no lower bound: " in text and "n far above β" in text


def test_simulate_matches_the_api(shop, run):
    result = run("simulate gym:FrozenLake-v1 --gamma 0.9 --samples 1e3 --epsilon 0.02 --trials 50 --seed 3 --json")
    simulation = simulate("gym:FrozenLake-v1", 0.9, samples=1000, trials=50, seed=3)
    assert result["errors"] == simulation.errors.tolist() and result["bounds"] == simulation.bounds
    assert result["policy_losses"] == simulation.policy_losses.tolist()
    assert 0 < result["failure_rates"]["epsilon"]["failures"] == sum(simulation.errors > 0.02)
    text = run("simulate shop.csv --gamma 0.9 --epsilon 0.1 --trials 10")
    assert "rewards in [-4, 2]" in text and "0 to 0.308" in text


def test_scaling_prints_and_plots(shop, run):
    line = "scaling --gammas 0.9,0.99,0.999 --samples 1e6,1e8,1e10 --trials 100"
    exponent = run(f"{line} --json")["by_horizon"]["exponent"]
    assert f"Exponent of β: {exponent:.3f}" in run(f"{line} --figure plot.png")
    assert (shop / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_an_interrupt_leaves_the_old_output(shop, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(simulate_command, "simulate", interrupted)
    (shop / "old.json").write_text("{}")
    assert main(["simulate", "shop.csv", "--gamma=0.9", "--samples=5", "--output=old.json"]) == 130
    assert {path.name: path.read_text() for path in shop.iterdir()} == {"shop.csv": SHOP, "old.json": "{}"}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("solve shop.csv --gamma 1", "less than 1"),
        ("solve missing.npz --gamma 0.9", "missing.npz: No such file"),
        ("solve shop.csv --gamma 0.9 --p 0.5", "--p applies only to hard"),
        ("solve shop.csv --gamma 0.9 --layout sas", "only to .npz"),
        ("solve shop.csv --gamma 0.9 --output shop.csv", "must end in .json"),
        ("solve gym:FrozenLake-v1 --gamma 0.9 --env slippery", "NAME=VALUE"),
        ("solve gym:FrozenLake-v1 --gamma 0.9 --env slippery=1", "cannot make"),
        ("simulate shop.csv --gamma 0.9 --samples 5 --output no/result.json", "cannot write"),
        ("solve gym:FrozenLake-v1 --gamma 0.9 --env is_slippery=off", "true or false"),
        ("solve gym:FrozenLake-v1 --gamma 0.9 --env reward_schedule=abc", "not the text"),
        ("solve gym:FrozenLake-v1 --gamma 0.9 --env map_name=4x4 --env map_name=8x8", "twice"),
        ("simulate shop.csv --gamma 0.9 --samples 2.5", "whole number"),
        ("scaling --figure plot.gif", "must end in .svg"),
        ("scaling --figure no/plot.svg", "cannot write"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(shop, capsys, line, cause):
    assert main(line.split()) == 2
    output = capsys.readouterr()
    assert cause in output.err and not output.out
    assert {path.name: path.read_text() for path in shop.iterdir()} == {"shop.csv": SHOP}


def test_the_manuals_examples_run(shop, run):
    manual = Path(__file__).parents[1] / "docs" / "models.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert attempted and not failed
    (shop / "manual.csv").write_text(manual.read_text(encoding="utf-8").split("```csv\n")[1].split("```")[0])
    assert run("solve manual.csv --gamma 0.9 --json")["states"] == ["low", "high"]
