"""Claims as they are pasted from papers, or typed in haste: each is read as meant, or refused."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qvi_audit import InputError, prove
from qvi_engine.kernel.polynomials import canonical
from qvi_engine.provers.inequalities.reading.problem import read_problem

AMPLE = 200  # seconds, so that a busy machine changes no verdict


def rows(table):
    return [[cell.strip() for cell in line.split("  @ ")] for line in table.strip().splitlines()]


def meaning(text):
    """The text is a claim, then its givens, with ;; between them."""
    claim, *givens = text.split(";;")
    problem = read_problem(claim, givens)
    return [canonical(claim) for claim in problem.claims], {canonical(given) for given in problem.givens}


READINGS = r"""
\frac{x}{1+x} \leq \ln(1+x)  @ x/(1+x) <= log(1+x)
$\tfrac12 x^2y \geqslant \frac1n$.  @ x**2*y/2 >= 1/n
\[ \sqrt2x + \sqrt[3]{xy} \ne \sqrt{a}b \]  @ sqrt(2)*x + (x*y)**(1/3) != sqrt(a)*b
\left(1+\frac{x}{n}\right)^n \le e^x  @ (1+x/n)**n <= exp(1)**x
\Bigl(1+\frac1n\Bigr)^{n} < e  @ (1+1/n)**n < exp(1)
\mathrm{e}^{-2n\varepsilon^2} \le \delta ;; \varepsilon > 0  @ exp(1)**(-2*n*epsilon**2) <= delta ;; epsilon > 0
e^xy \le \exp\left\{-\frac{t^2}{2\sigma^2}\right\}  @ exp(1)**x*y <= exp(-t**2/(2*sigma**2))
\log\frac{2SA}{\delta} \le \log\log T + \ln 2x  @ log(2*S*A/delta) <= log(log(T)) + log(2*x)
n\log n \ge \log^2 n + \log_2 n + \log_{1/\gamma}(n)  @ n*log(n) >= log(n)**2 + log(n, 2) + log(n, 1/gamma)
\log x\log y \le \log 1/\delta + \log n/n  @ log(x)*log(y) <= log(1/delta) + log(n)/n
\ln{x} + \exp{-x} \le \log x^2  @ log(x) + exp(-x) <= log(x**2)
\min\{1, u\} \le \max\left(a, b, c\right) \cdot 10^{-3}  @ min(1, u) <= max(a, b, c)*10**-3
\left|\left|a\right| - \lvert b\rvert\right| \le 2|a||b|  @ abs(abs(a) - abs(b)) <= 2*abs(a)*abs(b)
\left\lceil \frac{n}{2} \right\rceil \ge \lfloor x \rfloor  @ ceil(n/2) >= floor(x)
x_1y_1 + x_{t+1} \le c_1n + R_{\max} + \delta_{\text{min}}  @ x_1*y_1 + x_tplus1 <= c_1*n + R_max + delta_min
\hat{p}(1-\hat p) \le x^* + x' + \bar{x}_t^2  @ p_hat*(1-p_hat) <= x_star + x_prime + x_bar_t**2
\gamma(1-\gamma) \le \delta/SA  @ gamma*(1-gamma) <= delta/(S*A)
(x - y)_+ + [x]^{+} \le (1 \wedge u) + \cosh x  @ max(x-y, 0) + max(x, 0) <= min(1, u) + (exp(x) + exp(-x))/2
a \vee b \le a + b  @ max(a, b) <= a + b
\hat\sigma^2_i \le x^{3}_{1}y  @ sigma_hat_i**2 <= x_1**3*y
For any $x > 0$, we have $x^3 > 0$.  @ x**3 > 0 ;; x > 0
abc \le a^3 + b^3 + c^3  @ a*b*c <= a**3 + b**3 + c**3
\begin{align} a &\le b \nonumber \\ &< c \label{eq:1} \end{align}  @ a <= b < c
\ln x \le x, \quad x > 0  @ log(x) <= x ;; x > 0
\ln x \le x \qquad (x > 0)  @ log(x) <= x ;; x > 0
\ln x \le x \quad \text{for all } x \in (0, \infty).  @ log(x) <= x ;; x > 0
xy \le 1, \quad \forall x, y \in [0, 1]  @ x*y <= 1 ;; 0 <= x <= 1 ;; 0 <= y <= 1
\forall x \ge 0:\ x^2 + x \ge 0  @ x**2 + x >= 0 ;; x >= 0
\forall x, y \in \mathbb{R}, x^2 + y^2 \ge xy  @ x**2 + y**2 >= x*y
a \le b, \quad b \le c \implies a \le c  @ a <= c ;; a <= b ;; b <= c
x > 0 \land y > 0 \Rightarrow xy > 0  @ x*y > 0 ;; x > 0 ;; y > 0
a < 1 ;; 0 < \epsilon, \delta < 1  @ a < 1 ;; 0 < epsilon < 1 ;; 0 < delta < 1
n > 0 ;; n \in \mathbb{N}^* ;; k \in \{1, \dots, n\}  @ n > 0 ;; integer(n), n > 0, integer(k), 1 <= k <= n
x > 0 ;; x \in \mathbb{R}_{>0} ;; k \in \mathbb Z_{\ge 0}  @ x > 0 ;; x > 0, integer(k), k >= 0
i > 0 ;; i \in [k]  @ i > 0 ;; integer(i), 1 <= i <= k
2ab <= a^2 + b^2  @ 2*a*b <= a**2 + b**2
ab + bc <= 1/ac ;; a, b, c > 0  @ a*b + b*c <= 1/(a*c) ;; a > 0 ;; b > 0 ;; c > 0
a^2b + ab^2 <= a(b + 1) + x^2(1 - x) + b  @ a**2*b + a*b**2 <= a*(b + 1) + x**2*(1 - x) + b
1 + n x + 2 eps n <= δ t + γt  @ 1 + n*x + 2*eps*n <= δ*t + γ*t
ln x + xlog(x) + lnx <= log₂(x) + log_2 x + ln 2  @ log(x) + x*log(x) + log(x) <= 2*log(x, 2) + log(2)
x log^2(x) + log²x < ln x / x  @ x*log(x)**2 + log(x)**2 < log(x)/x
𝑥² + (1 + 𝑥)ⁿ ≥ ½𝑥 + ∛𝑥 + √2 𝑥  @ x**2 + (1 + x)**n >= x/2 + x**(1/3) + sqrt(2)*x
x₁x₂ ≤ x₁ + x_2 + p̂ + Δt  @ x_1*x_2 <= x_1 + x_2 + p_hat + Δt
np.sqrt(x) < rate*t + lr  @ sqrt(x) < rate*t + lr
if x > 0 and y > 0, then x y > 0  @ x*y > 0 ;; x > 0, y > 0
x, y > 0 ⇒ x + y > 0  @ x + y > 0 ;; x > 0, y > 0
(x > 0) => (x^3 > 0)  @ x**3 > 0 ;; x > 0
x^2 >= x for x >= 1  @ x**2 >= x ;; x >= 1
L >= 0 where L := ln(n), n >= 1  @ L >= 0 ;; L == log(n), n >= 1
x < 1 ;; 0 < a, b, c < 1  @ x < 1 ;; 0 < a < 1 ;; 0 < b < 1 ;; 0 < c < 1
x < 1 ;; 0 ≤ a, b ;; |x|, |y| ≤ 1  @ x < 1 ;; a >= 0, b >= 0, abs(x) <= 1, abs(y) <= 1
x < 1 ;; x > 0, y, z >= 1 ;; 0 < t < ∞  @ x < 1 ;; x > 0, y >= 1, z >= 1, t > 0
x < 1 ;; n is a positive integer ;; j, k integers ;; x real  @ x < 1 ;; integer(n), n > 0, integer(j), integer(k)
x < 1 ;; x in (0, 1] ;; n ∈ ℕ ;; k in Z ;; t ∈ ℝ₊  @ x < 1 ;; 0 < x <= 1, integer(n), n >= 0, integer(k), t >= 0
"""

REFUSALS = r"""
\sin x \le x  @ \sin is not in the language
sin x <= x  @ unknown function sin
\mathrm{kl}(p, q) \ge 0  @ unknown function kl
kl(p, q) \ge k + l  @ unknown function
f(x + y) <= f(x) + 1  @ unknown function f
V(s) \le V  @ unknown function V
\sigma^2(s) \le \sigma  @ unknown function sigma
E[X + 1] <= X  @ unknown function E
Var X >= 0  @ Var is no function
x >= 0 always  @ always is no function
e^{-t^2/2\sigma^2} \le 1  @ ambiguous
x^2n < 1  @ ambiguous
e^-lambda t < 1  @ ambiguous
√2x < 1  @ how far this root
\log n \sqrt{x} < 1  @ how far log
\log 2/\delta < 1  @ takes the quotient
\log(1+x)^n < 1  @ function or of its argument
\log^{-1} x < 1  @ an inverse
x^10 \le 1  @ one digit only
2e-1 \le 1  @ this e is ambiguous
2\frac{1}{2} \le 3  @ mixed number
2{x+1} \le 3  @ does not show these braces
|x + a|y| - 1| >= 0  @ paired in two ways
V^\pi \le x^{(t)}  @ may be a label
\epsilon \le \varepsilon  @ one variable or two
\|x\| \ge 0  @ not in the language
\sum_{i=1}^n x_i \ge 0  @ not in the language
n! \ge n  @ expected an operator
x <= 1,000  @ part of a number
x < 1 ;; 0 < x < 0,5  @ part of a number
x < 1 ;; 0 < x, y, z > 1  @ which comparison
x < 1 ;; x > 0 => y > 0  @ only the claim
x > 0 => x > 1 => x^2 > 1  @ only one
Var X <= Var Y  @ Var is no function
sinx <= x  @ unknown function
\Phi^{-1}(1-\delta) \le \Phi^{-1}(1-\epsilon)  @ unknown function Phi
x > 1 \iff \ln x > 0  @ equivalence
x < 1 ;; x \in \{0, 2\}  @ consecutive
x^2 \le 1, \quad x^3 \le 1  @ a condition or a second claim
\frac{1}{2 \le 1  @ expected '}'
x \in \mathbb{R}  @ compares nothing
"""


@pytest.mark.parametrize(("pasted", "meant"), rows(READINGS))
def test_a_pasted_claim_is_read_as_it_is_meant(pasted, meant):
    assert meaning(pasted) == meaning(meant)


@pytest.mark.parametrize(("pasted", "cause"), rows(REFUSALS))
def test_what_is_unknown_or_unclear_is_refused(pasted, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        meaning(pasted)


@pytest.mark.parametrize(
    ("claim", "givens", "doubt"),
    [
        ("2xy <= x^2*y_1 + 1", ["y_1 > 0", "x == 0"], "xy may be one variable"),
        ("ab^2 >= 0", [], "ab may be one variable"),
        ("ln x >= 1", ["x >= e"], "e may be the number"),
        ("(1 + 1/n)^n <= e", ["n >= 1"], "e may be the number"),
        ("1/n <= 1", ["n ∈ ℕ"], "may or may not hold 0"),
        ("a*b < 1", ["0 < a, b < 1"], "two bounds"),
        (r"\epsilon^3 > 0", ["eps > 0"], "one variable or two"),
        ("ln x < x, x > 0", [], "claimed or given"),
    ],
)
def test_a_verdict_that_depends_on_the_reading_is_withheld(claim, givens, doubt):
    with pytest.raises(InputError, match=doubt):
        prove(claim, givens, timeout=AMPLE)


@pytest.mark.parametrize(
    ("claim", "givens", "verdict"),
    [
        ("d + e <= d", [], "refuted"),
        ("2*d*e <= d^2 + e^2", [], "proved"),
        ("n^2 >= n", ["n ∈ ℕ"], "proved"),
        ("dt < t", ["dt > 0"], "refuted"),
        ("lr^2*L <= lr", ["0 < lr < 1/L"], "proved"),
        (r"\frac{x}{x} \ge 1", [], "undefined"),
    ],
)
def test_a_verdict_that_holds_for_each_reading_stands(claim, givens, verdict):
    assert prove(claim, givens, timeout=AMPLE).verdict == verdict


def test_the_output_shows_the_reading():
    decision = prove("3ab <= a^2 + b^2 for a, b > 0", timeout=AMPLE)
    assert "The claim was read as 3*a*b <= a**2 + b**2, given 0 < a, 0 < b.\n  ab is read as a*b." in repr(decision)
    assert decision.as_json()["given"] == ["0 < a", "0 < b"]


PIECES = sorted({piece for row in rows(READINGS + REFUSALS.lstrip()) for piece in re.findall(r"\\\w+|\w+|.", row[0])})


@settings(max_examples=1500)
@given(
    st.sampled_from(rows(READINGS)),
    st.integers(0, 60),
    st.integers(0, 4),
    st.lists(st.sampled_from(PIECES), max_size=2),
)
def test_a_damaged_claim_is_read_or_refused(row, place, length, inserted):
    try:
        claims, _ = meaning(row[0][:place] + "".join(inserted) + row[0][place + length :])
    except InputError as error:
        assert str(error)
    else:
        assert claims
