"""The prover's verdicts, checked against labels and against mpmath, and its command."""

import json
import operator
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from qvi_audit import InputError, check, prove
from qvi_audit.cli import main
from qvi_engine.kernel import certificates, rules
from qvi_engine.kernel.signature import REAL, STATE, fn, law
from qvi_engine.kernel.terms import FALSE, exp, lam, log, make, num, var
from qvi_engine.provers.inequalities import decide
from qvi_engine.provers.inequalities.prover import prove_goal
from qvi_engine.provers.inequalities.reading.problem import read_problem
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.limits import OutOfTime
from qvi_engine.provers.logic import ProofNotFound

AMPLE = 200  # seconds, so that a busy machine changes no verdict
SETS = Path(__file__).parent.parent / "benchmarks" / "inequalities"


def parse(text):
    return read_problem(text, []).claims


def cases(name):
    return [json.loads(line) for line in (SETS / f"{name}.jsonl").read_text().splitlines()]


SEED = cases("seed")
TRUE_CASES = [case for case in SEED if case["verdict"] == "proved" and len(case["given"]) < 5]
OPERATIONS = {name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "pow")}
OPERATIONS |= {"div": operator.truediv, "max": max, "min": min, "exp": mpmath.exp, "log": mpmath.log}
OPERATIONS |= {"floor": mpmath.floor, "ceiling": mpmath.ceil}
TIE = mpmath.mpf(10) ** -250


@pytest.fixture(autouse=True, scope="module")
def high_precision():
    with mpmath.workdps(400):
        yield


def value(term, point):
    """By mpmath, which the prover does not use. Raises ArithmeticError where the term is undefined."""
    if term.op in ("num", "var"):
        number = term.data if term.op == "num" else point[term.data]
        if isinstance(number, str):
            return value(parse(f"{number} < 0")[0].args[0], {})
        return mpmath.mpf(number.numerator) / number.denominator
    args = [value(argument, point) for argument in term.args]
    if term.op in ("div", "log", "pow") and abs(args[term.op == "div"]) < TIE:
        args[term.op == "div"] = mpmath.mpf(0)
    if term.op in ("floor", "ceiling") and abs(args[0] - mpmath.nint(args[0])) < TIE:
        args[0] = mpmath.nint(args[0])
    if term.op in ("exp", "pow") and abs(args[-1]) > 10**9:
        raise OverflowError
    result = OPERATIONS[term.op](*args)
    if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
        raise ArithmeticError
    return result


def holds(claim, point):
    if claim.op == "not":
        return not holds(claim.args[0], point)
    gap = value(claim.args[1], point) - value(claim.args[0], point)
    return {"le": gap > -TIE, "lt": gap > TIE, "eq": abs(gap) < TIE}[claim.op]


def confirm(claim, givens, decision):
    """Check a verdict's point independently, and a proof's certificate."""
    problem, point = read_problem(claim, givens), decision.witness or decision.example or {}
    if decision.verdict in ("proved", "refuted", "undefined"):
        assert all(holds(given, point) for given in problem.givens)
    if decision.verdict == "undefined":
        with pytest.raises(ArithmeticError):
            [holds(piece, point) for piece in problem.claims]
    elif decision.verdict in ("proved", "refuted"):
        assert all(holds(piece, point) for piece in problem.claims) == (decision.verdict == "proved")
    if decision.verdict == "proved":
        theorem = certificates.read(decision.certificate(), AMPLE)[0]
        assert not theorem.hypotheses
        assert theorem.conclusion is problem.statement


@pytest.mark.parametrize("case", [*SEED, *cases("round-2")[::4], *cases("round-4")[::4]], ids=lambda case: case["id"])
def test_labelled_problems(case):
    decision = prove(case["claim"], case["given"], timeout=AMPLE)
    assert decision.verdict == case["verdict"]
    confirm(case["claim"], case["given"], decision)
    assert decision.explain().startswith(decision.verdict)


@pytest.mark.parametrize(
    ("claim", "givens", "verdict"),
    [
        ("x**2 >= 0", [], "proved"),
        ("exp(1) < 2.7182818284590452353602874713526624977572470937", [], "proved"),
        ("sqrt(8) > 2*sqrt(2)", [], "refuted"),
        ("log(a*b) == log(a) + log(b)", ["a > 0", "b > 0"], "proved"),
        ("log(a*b) == log(a) + log(b)", ["a*b > 0"], "undefined"),
        ("x != 1/x", ["x > 1"], "proved"),
        ("x**2 != 2", [], "refuted"),
        ("0 < x*(1 - x) <= 1/4", ["0 < x < 1"], "proved"),
        ("0 < x*(1 - x) < 1/4", ["0 < x < 1"], "refuted"),
        ("x**2 > 0", ["x != 0"], "proved"),
        ("x >= 0", ["sqrt(x) <= 5"], "proved"),
        ("x != 0", ["1/x <= 5"], "proved"),
        ("x > 1", ["log(-x**2) < 1"], "vacuous"),
        ("k**2 >= k", ["integer(k)", "k > -1"], "proved"),
        ("k**2 >= k", ["k > -1"], "refuted"),
        ("x*y <= 1/2", ["x**2 + y**2 == 1"], "proved"),
        ("x <= 1000", ["1/x + 1 > 0", "x > 0"], "refuted"),
        ("L > 1", ["L == log(2)"], "refuted"),
        ("0*log(x) <= 1", [], "undefined"),
        ("x**x > 0", ["x >= -1"], "undefined"),
        ("(-8)**(1/3) < 0", [], "undefined"),
        ("gamma**k <= 1", ["0 <= gamma <= 1", "k >= 0"], "proved"),
        ("1/x > 5", ["-1 < x < 1"], "undefined"),
    ],
)
def test_corners_of_the_language(claim, givens, verdict):
    decision = prove(claim, givens, timeout=AMPLE)
    assert decision.verdict == verdict
    if not any("integer" in given for given in givens):
        confirm(claim, givens, decision)


@pytest.mark.parametrize(
    ("template", "givens", "true", "false"),
    [
        ("x*y + y*z + z*x >= {}*x*y*z", ["x, y, z >= 0", "x + y + z <= 3"], "3", "3.001"),
        ("(a^2 + b^2 + c^2)^2 >= {}*(a^3*b + b^3*c + c^3*a)", [], "3", "3.0001"),
        ("x + y >= {}", ["0 < y <= x", "sqrt(x*y)*(x - y) == x + y"], "4", "4.2"),
        ("abs(exp(x) - (1 + x + x^2/2 + x^3/6 + x^4/24)) <= {}", ["-1 <= x <= 1"], "0.00995", "0.00994"),
        ("log(y) <= {}*log(4*M)", ["1 <= y <= M*log(y)^2"], "1.6", "1.55"),
        ("(u + v)^{} < (u + w + 1)^55", ["u > 0", "0 < v < w"], "55", "56"),
        ("x < exp({})", ["log(x) < 1000"], "1000", "999"),
        ("sqrt(k*a*b) <= {}*k", ["k > 0", "sqrt(a*b/k) <= 2"], "2", "1.9"),
        ("x*log(x) + y*log(y) + z*log(z) >= -log({})", ["x, y, z > 0", "x + y + z == 1"], "3", "2.99"),
        ("sqrt(4*a + 1) + sqrt(4*b + 1) + sqrt(4*c + 1) <= sqrt({})", ["a, b, c >= 0, a + b + c == 1"], "21", "20.9"),
        ("a^2 + b^2 == {}", ["a*b == 180", "a + b == 27"], "369", "368"),
    ],
)
def test_each_kind_is_proved_and_its_false_neighbour_refuted(template, givens, true, false):
    for constant, verdict in ((true, "proved"), (false, "refuted")):
        decision = prove(template.format(constant), givens, timeout=AMPLE)
        assert decision.verdict == verdict
        confirm(template.format(constant), givens, decision)
        assert decision.explain(latex=True).isascii()


def perturbed(case, digits, narrow):
    """A true claim, tightened until it fails by 10**-digits at one point: everywhere alike, or only close to it."""
    problem = read_problem(case["claim"], case["given"])
    point = prove(" + ".join(f"0*{x}" for x in problem.variables) + " <= 1", case["given"], timeout=AMPLE).example
    small, large = problem.claim.args
    gap = value(large, point) - value(small, point)
    excess = Fraction(int(mpmath.ceil(gap * 10**digits)) + 1, 10**digits)
    distance = " + ".join(f"({name} - ({number}))**2" for name, number in point.items())
    claim = f"{small} + {excess}/(1 + {10**narrow - 1}*({distance})) <= {large}"
    assert not holds(parse(claim)[0], point)
    return claim


@settings(max_examples=20)
@given(st.sampled_from(TRUE_CASES), st.sampled_from([1, 6, 30, 100]), st.sampled_from([0, 8, 60]))
def test_a_true_claim_perturbed_into_a_false_one_is_never_proved(case, digits, narrow):
    claim = perturbed(case, digits, narrow)
    decision = prove(claim, case["given"], timeout=0.5)
    assert decision.verdict in ("refuted", "unknown")
    confirm(claim, case["given"], decision)


@settings(max_examples=10)
@given(st.sampled_from(TRUE_CASES), st.sampled_from([1, 30]))
def test_the_kernel_stops_a_false_claim_even_if_the_numbers_vouch_for_everything(case, digits):
    claim = perturbed(case, digits, 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Context, "_plausible", lambda *_: True)
        patch.setattr(decide._Decision, "_hunt", lambda *_: None)
        assert prove(claim, case["given"], timeout=0.4).verdict == "unknown"


def _compound(inner):
    return (
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner).map(lambda t: "({} {} {})".format(*t))
        | st.tuples(st.sampled_from(["sqrt", "log", "exp", "abs", "floor", "ceil"]), inner).map(
            lambda t: "{}({})".format(*t)
        )
        | st.tuples(st.sampled_from(["max", "min"]), inner, inner).map(lambda t: "{}({}, {})".format(*t))
    )


TERMS = st.recursive(st.sampled_from(["x", "y", "x", "0", "1", "2", "0.5"]), _compound, max_leaves=4)
CLAIMS = st.tuples(TERMS, st.sampled_from(["<", "<=", "<=", "!="]), TERMS).map(" ".join)
GRID = [Fraction(n, 3) for n in (-6, -3, -1, 0, 1, 2, 3, 6, 20)]


@settings(max_examples=40)
@given(CLAIMS, st.lists(CLAIMS | st.sampled_from(["x > 0", "0 < y < 1", "x >= 1", "y >= x"]), max_size=3))
def test_verdicts_on_random_claims_agree_with_mpmath(claim, givens):
    decision = prove(claim, givens, timeout=0.3)
    problem = read_problem(claim, givens)
    try:
        confirm(claim, givens, decision)
    except OverflowError:
        assume(False)
    for point in ({"x": x, "y": y} for x in GRID for y in GRID if decision.verdict in ("proved", "vacuous")):
        try:
            inside = all(holds(given, point) for given in problem.givens)
        except ArithmeticError:
            continue
        assert not inside or (decision.verdict == "proved" and holds(problem.claim, point))


def test_a_witness_is_rational_if_an_equation_can_be_solved_for_another_variable():
    decision = prove("eps >= 1e-3", ["eps == sqrt(L/n)", "L >= 1", "1 <= n <= 1000001"], timeout=AMPLE)
    point = decision.witness
    assert point["eps"] ** 2 * point["n"] == point["L"]
    assert point["eps"] < Fraction(1, 1000)


def test_only_a_proved_claim_is_true_and_has_a_certificate():
    decision = prove("x < x**2", "x >= 1", timeout=AMPLE)
    assert not decision
    assert (decision.witness, decision.sides) == ({"x": 1}, ("1", "1"))
    with pytest.raises(InputError, match="refuted"):
        decision.certificate()


def test_an_unknown_claim_comes_with_the_tightest_point(monkeypatch):
    def give_up(decision, scope, goal, budget):
        if goal.op == "le":
            raise OutOfTime

    monkeypatch.setattr(decide._Decision, "_prove", give_up)
    decision = prove("exp(x) >= 2*x", timeout=AMPLE)
    assert (decision.verdict, decision.witness) == ("unknown", None)
    assert 0.9 < decision.tightest["x"] < 1.1  # where exp(x)/x is least


def test_prove_goal_treats_a_mean_as_a_variable_and_keeps_the_hypotheses_that_it_uses():
    measure, f, y = var("P", law(STATE)), var("f", fn(STATE, REAL)), var("y", STATE)
    mean = make("mean", measure, lam(y, 2 * f(y) + 1))
    goal = log(mean) <= 2 * make("mean", measure, f)
    theorem = prove_goal(goal, [rules.assume(mean > 0), rules.assume(var("unused") > 0)])
    assert theorem.conclusion is goal
    assert theorem.hypotheses == {mean > 0}


def test_prove_goal_gives_up_on_what_does_not_follow():
    x = var("x")
    assert prove_goal(FALSE, [rules.assume(exp(x) <= x)]).conclusion is FALSE
    for goal in (log(x) <= x - 1, exp(x) >= 2 + x, FALSE, num(1) < 1):
        with pytest.raises(ProofNotFound):
            prove_goal(goal, [rules.assume(x > -1)])


def run(capsys, *words):
    code = main(["prove", *words, f"--timeout={AMPLE}"])
    return code, capsys.readouterr()


def test_the_command_proves_and_check_replays(tmp_path, capsys):
    path = tmp_path / "proof.json"
    code, output = run(capsys, "-ln(γ)≥1-γ", "--given", "0<γ<1", "--certificate", str(path), "--json")
    result = json.loads(output.out)
    assert (code, result["verdict"], result["witness"]) == (0, "proved", None)
    assert check(path).theorems[0]["statement"] == result["theorem"] == "0 < γ and γ < 1 => 0 < γ and 1 - γ <= -log(γ)"
    assert main(["check", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["axioms"] == result["axioms"]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("3*sqrt(w) + 4*sqrt(1-w) < 5", {"verdict": "refuted", "witness": {"w": "9/25"}, "sides": ["5", "5"]}),
        ("w/w > 0", {"verdict": "undefined", "witness": {"w": "0"}, "subterm": "w/w"}),
    ],
)
def test_a_failed_run_exits_1_and_keeps_an_old_certificate(claim, expected, tmp_path, capsys):
    path = tmp_path / "proof.json"
    path.write_text("old")
    code, output = run(capsys, claim, "--given", "0 <= w <= 1", "--certificate", str(path), "--json")
    assert code == 1
    assert expected.items() <= json.loads(output.out).items()
    assert path.read_text() == "old"
    assert "not written" in output.err


@pytest.mark.parametrize(
    "words", [["x +"], ["x > 0", "--timeout", "0"], ["x > 0", "--explain", "html"], ["1 > 0", "--certificate", "."]]
)
def test_bad_input_exits_2(words, capsys):
    assert main(["prove", *words]) == 2
    assert capsys.readouterr().err.startswith("qvi-audit: ")


def test_an_explanation_gives_the_main_steps(capsys):
    _, output = run(capsys, "x <= a^2 + 2b", "--given", "x >= 0, x <= a*sqrt(x) + b", "--explain")
    assert "linear in b" in output.out
    assert "Complete the square" in output.out


@pytest.fixture(scope="module")
def body():
    decisions = [
        prove("exp(input) >= 1 + input + 0*a_b_c*ж", timeout=AMPLE),
        prove("e^x_1 < pi*x_1 + 1/α", "α > 0", timeout=AMPLE),
        prove("max(x, 0) <= ceil(|x|)", "x != 0", timeout=AMPLE),
    ]
    return "\n\n".join(text for d in decisions for text in (d.explain(latex=True), d._repr_latex_()))


def test_names_stay_text_in_latex(body):
    assert body.isascii()
    assert "\\input" not in body
    assert "a_b_c" not in body


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_an_explanation_compiles(body, tmp_path):
    source = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "proof.tex").write_text(source)
    subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True, check=True)
