"""Budgets and the table of constants, against mpmath at high precision."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

import qvi_audit
from numeric.strategies import open_unit
from proofs.instances.measured import real
from qvi_audit.cli import main

pairs = st.one_of(st.integers(1, 20), st.integers(1, 10**9))


@pytest.fixture(autouse=True, scope="module")
def high_precision():
    with mp.workdps(200):
        yield


@given(pairs, open_unit(12), open_unit(), open_unit())
def test_the_budgets_are_the_least_integers_that_suffice(count, gamma, epsilon, delta):
    budgets = qvi_audit.samples(count, gamma, epsilon, delta)
    gamma, epsilon, delta = map(real, (gamma, epsilon, delta))
    beta, paper = 1 / (1 - gamma), budgets.paper
    assert paper.total == mp.ceil(68 * beta**3 * count / epsilon**2 * mp.log(12 * count / delta))
    assert paper.per_pair == paper.total // count
    assert gamma**paper.iterations * beta <= epsilon / 6 + mp.mpf("1e-150") < gamma ** (paper.iterations - 1) * beta

    def error(samples, iterations):
        return mp.sqrt(mp.pi * gamma * beta**3 * mp.log(2 * count / delta) / (8 * samples)) + gamma**iterations * beta

    for budget in (budgets.sharp, budgets.longer):
        assert budget.per_pair * count <= budget.total
        assert error(budget.per_pair, budget.iterations) <= epsilon
        assert budget.per_pair == 1 or error(budget.per_pair - 1, budget.iterations) > epsilon
    assert (budgets.lower_bound or 0) <= budgets.longer.total <= budgets.sharp.total < paper.total


def test_under_a_hundredth_of_the_papers_budget(capsys):
    assert main(["samples", "--pairs=256", "--gamma=0.99", "--epsilon=0.05", "--delta=1/20", "--json"]) == 0
    output = json.loads(capsys.readouterr().out)
    assert 100 * output["sharp"]["total"] < output["paper"]["total"]
    assert (output["policy"], output["trivial"]) == (False, False)


@pytest.mark.parametrize(
    "setting",
    [(300, 0.99, 0.05, 0.001), (256, 0.99, 0.05, 0.05), (1000, 0.9, 0.01, 1e-4), (10**6, 0.999, 0.01, 1e-9)],
)
def test_the_two_bounds_are_within_a_factor_of_four(setting):
    budgets = qvi_audit.samples(*setting)
    assert budgets.lower_bound_theorem == "theorem-2-tight"
    assert budgets.lower_bound < budgets.longer.total <= 4 * budgets.lower_bound


@given(pairs, open_unit(6), open_unit(6), st.sampled_from([1, 10, 10**6]), open_unit(), st.sampled_from([0, 3]))
def test_the_policys_budgets_are_the_least_integers_that_suffice(count, gamma, share, scale, delta, low):
    budgets = qvi_audit.samples(count, gamma, share * scale, delta, (low, low + 1), policy=True)
    gamma, epsilon, delta = map(real, (gamma, share * scale, delta))
    beta = 1 / (1 - gamma)

    def loss(samples, iterations):
        sampling = mp.sqrt(mp.pi * gamma * beta**3 * mp.log(2 * count / delta) / (2 * samples))
        return sampling + 2 * (low + 1) * gamma**iterations * beta**2

    for budget in (budgets.sharp, budgets.longer):
        assert budget.theorem == ("any-start" if low else "policy-qvi")
        assert loss(budget.per_pair, budget.iterations) <= epsilon
        assert budget.per_pair == 1 or loss(budget.per_pair - 1, budget.iterations) > epsilon
    assert budgets.paper is budgets.lower_bound is None


def test_the_inverse_for_the_policy(capsys):
    assert main(["samples", "--pairs=300", "--gamma=0.99", "--samples=1e9", "--delta=1e-4", "--policy", "--json"]) == 0
    output = json.loads(capsys.readouterr().out)
    exact = mp.sqrt(mp.pi * 990000 * mp.log(6 * 10**6) / (2 * 10**9))
    assert exact <= output["sharp"]["epsilon"] <= exact * (1 + mp.mpf("1e-13"))
    assert output["sharp"]["theorem"] == "policy-error"
    assert output["paper"] is output["crude"] is output["lower"] is None


@pytest.mark.parametrize("epsilon", [1, 5, 99, 100, 600, 10**9])
def test_an_epsilon_beyond_the_papers_range(epsilon):
    budgets = qvi_audit.samples(256, 0.99, epsilon, 0.05)
    sampling = qvi_audit.accuracy(256, 0.99, budgets.sharp.per_pair, 0.05).sharp
    assert sampling + 100 * Fraction(99, 100) ** budgets.sharp.iterations <= epsilon
    assert budgets.paper is None
    assert budgets.trivial == (epsilon >= 100)


@pytest.mark.parametrize(
    ("question", "present", "absent"),
    [
        ("--epsilon=0.1", "ε bounds the error ‖Q* − Q_k‖", "needs no samples"),
        ("--epsilon=0.1 --policy", "ε bounds the loss", "the paper"),
        ("--epsilon=10", "needs no samples", "times the samples"),
        ("--samples=10 --policy", "no better than the trivial bound, 10", "Hoeffding"),
        ("--samples=1e9", "the error in Q", "trivial"),
    ],
)
def test_the_text_says_what_is_bounded(capsys, question, present, absent):
    assert main(f"samples --pairs=30 --gamma=0.9 --delta=0.1 {question}".split()) == 0
    output = capsys.readouterr().out
    assert present in output
    assert absent not in output


def test_an_exact_tie_in_the_iterations():
    assert qvi_audit.samples(3, "1/2", "3/4", "1/10").paper.iterations == 4  # log(16)/log(2)


def test_the_lower_bound_is_at_least_that_of_the_uniform_constant():
    least = qvi_audit.samples(300, "0.4", "0.001", "1e-4").lower_bound
    assert least >= 300 * mp.log(300 / 9e-4) / (226 * 0.6**3 * 1e-6)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [((1, 0.9, 0.1, 1e-4), "2 pairs"), ((2, 0.9, 0.1, 0.9), "delta"), ((300, 0.4, 0.4, 1e-4), "epsilon")],
)
def test_no_lower_bound_outside_its_range(setting, cause):
    budgets = qvi_audit.samples(*setting)
    assert budgets.lower_bound is None
    assert cause in budgets.lower_bound_note


def test_the_reward_range_scales_epsilon():
    assert qvi_audit.samples(30, 0.9, 2, 0.001, (-3, 7)) == qvi_audit.samples(30, 0.9, 0.2, 0.001)
    assert (
        qvi_audit.accuracy(30, 0.9, 1000, 0.001, (-3, 7)).sharp == 10 * qvi_audit.accuracy(30, 0.9, 1000, 0.001).sharp
    )


@pytest.mark.parametrize("low, high", [(100, 101), (-101, -100), (1, 2), (-1, 1)])
def test_the_iterations_suffice_from_zero(low, high):
    budgets = qvi_audit.samples(1, 0.9, 0.1, 0.05, (low, high))
    reward = max(low, high, key=abs)
    for budget in (budgets.paper, budgets.sharp, budgets.longer):
        reached = qvi_audit.solve(qvi_audit.from_arrays([[[1]]], [reward]), 0.9, iterations=budget.iterations)
        unfinished = abs(reached.values[0] - 10 * reward)
        assert unfinished <= 0.1 / 6
        assert unfinished + qvi_audit.accuracy(1, 0.9, budget.per_pair, 0.05, (low, high)).sharp <= 0.1


def test_json_stays_on_the_safe_side_beyond_the_range_of_floats(capsys):
    line = "samples --pairs=3 --delta=0.01 --json"
    assert main(f"{line} --gamma=0.9 --samples=1e700".split()) == 0
    output = json.loads(capsys.readouterr().out)
    assert output["lower"]["epsilon"] == 0 < output["sharp"]["epsilon"] < 1e-300
    assert main(f"{line} --gamma=0.{'9' * 300} --samples=1".split()) == 2
    assert "too large for a JSON number" in capsys.readouterr().err


def test_the_inverse_rounds_to_the_safe_side():
    errors = qvi_audit.accuracy(300, "0.99", "1e9", "1e-4")
    exact = mp.sqrt(mp.pi * 990000 * mp.log(6 * 10**6) / (8 * 10**9))
    assert exact <= real(errors.sharp) <= exact * (1 + mp.mpf("1e-13"))
    assert errors.lower < errors.sharp < errors.paper
    assert qvi_audit.samples(300, "0.99", errors.lower, "1e-4").lower_bound > 300 * 10**9
    assert qvi_audit.samples(300, "0.99", errors.lower * Fraction(1001, 1000), "1e-4").lower_bound < 300 * 10**9


def test_each_named_theorem_is_proved():
    named = {"reward-range"}
    for policy in (False, True):
        named |= {*qvi_audit.accuracy(300, 0.9, 10**6, 0.001, policy=policy).theorems.values()}
        for rewards in ((0, 1), (1, 2)):
            budgets = qvi_audit.samples(3, 0.5, 0.1, 0.01, rewards, policy=policy)
            named |= {budget.theorem for budget in (budgets.paper, budgets.sharp, budgets.longer) if budget}
            named |= {budgets.lower_bound_theorem} - {""}
    assert named >= {"theorem-1", "limit-qvi", "policy-qvi", "policy-error", "any-start", "theorem-2-tight"}
    assert {verdict.statement for verdict in qvi_audit.audit(*named)} == {"proved"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--gamma=1", "gamma must lie strictly between 0 and 1"),
        ("--epsilon=0", "must be positive"),
        ("--delta=0", "delta must lie"),
        ("--pairs=2.5", "whole number"),
        ("--epsilon=nan", "must be a number"),
        ("--epsilon=1e-900", "too extreme"),
        ("--reward-range 1 1", "smaller number to a larger"),
    ],
)
def test_a_parameter_out_of_range(capsys, change, message):
    assert main(f"samples --pairs=3 --gamma=0.9 --epsilon=0.1 --delta=0.1 {change}".split()) == 2
    assert message in capsys.readouterr().err


def test_the_table_of_constants(capsys):
    assert main(["constants", "--json"]) == 0
    output = json.loads(capsys.readouterr().out)
    rows = {row["name"]: row for row in output["constants"]}
    thresholds = {"bpv_power": mp.cbrt(72), "c7_root": 8 * mp.log(2) ** 2, "c1": mp.mpf(64000) / 9, "c2": 72}
    for name, threshold in thresholds.items():
        low, high = rows[name]["needed"]
        assert low <= threshold <= high < 1.001 * low
    assert {name for name, row in rows.items() if row["needed"] and row["slack"] < 1} == {"kappa", "epsilon_max"}
    assert rows["c"]["best_proved"] == pytest.approx(9 * mp.pi / 50)
    assert output["upper_over_lower"] == {"paper": 68 * 8100, "proved": pytest.approx(float(9 * mp.pi / 50) * 66.2)}


def test_the_printed_values_are_the_papers():
    printed = [str(row.printed) for row in qvi_audit.constants()]
    assert " ".join(printed) == "2*log(2) 68 12 8100 72 18 4 3 2 2/3 2 2 6 5 6 17 4 6 5 12 6 6 2/5 3 12"


def test_each_best_value_can_be_typed_back(capsys):
    main(["constants", "--json"])
    for row in json.loads(capsys.readouterr().out)["constants"]:
        if row["name"] in ("kappa", "c", "c7_power", "bpv_prime"):
            for value in (row["best_proved"], row["best_proved_exact"]):
                assert qvi_audit.audit(row["claim"], **{row["name"]: value}).passed, row


def test_the_table_has_every_constant_of_a_printed_claim():
    printed = {name for claim in qvi_audit.claims() if claim.kind == "printed" for name in claim.settings()}
    assert printed - {row.name for row in qvi_audit.constants()} == {"c1_prime"}  # the paper gives it no value
