"""Input that would get a wrong verdict if it were read in the easiest way. Givens follow a claim after ;;."""

import re

import pytest

from qvi_audit import InputError, prove

AMPLE = 200  # seconds, so that a busy machine changes no verdict

REFUSED = {
    "a quantifier or a condition of its own": r"""
        a \le b ;; a \le b + \epsilon \quad \forall \epsilon > 0
        a \le b ;; a \le b + \epsilon \quad (\epsilon > 0)
        a \le b ;; a \le b + \epsilon, \qquad (\epsilon > 0)
        a <= b ;; for all eps > 0, a <= b + eps
        a <= b ;; a <= b + eps, all eps > 0
        b^2 \le 4c ;; t^2+bt+c \ge 0 \text{ for all } t \in \mathbb{R}
        x >= 1 ;; x >= 1 if y > 0
        y > 0 ;; x >= 1 whenever y > 0
        x >= 1 ;; if y > 0, x >= 1
        if a <= b + eps for all eps > 0 then a <= b
        if for all eps > 0, a <= b + eps then a <= b
        if x >= 1 when y > 0 then x >= 1
        a <= b + eps for all eps > 0 => a <= b
        a \le b + \epsilon \quad (\epsilon > 0) \implies a \le b
        (\forall \epsilon > 0: x < \epsilon) \Rightarrow x \le 0
        a <= b if a <= b + eps for all eps > 0
        x <= 0 for x < eps for all eps > 0
        x >= 1 provided x >= 1 if y > 0
        given a <= b + eps for all eps > 0: a <= b
    """,
    "the quantifier may cover": r"""
        \forall \epsilon > 0, x < \epsilon \Rightarrow x \le 0
        for all eps > 0: a <= b + eps => a <= b
    """,
    "only one": """
        if x > 0 then x > 1 => x^2 > 1
        x > 1 ;; x > 0 => x > 1
    """,
    "not in the language": r"""
        x \le C \text{ for some }C > 0
        x \ge 1 ;; x \ge 1\text{ unless }y > 0
        x >= 1 ;; x >= 1 iff y > 0
        x >= 1 ;; x >= 1 or y > 0
        x >= 1 ;; x >= 1 only if y > 0
        x > 0 ;; exists y > 0, x > y
    """,
    "equation number": r"""
        (a+b)^2 ≤ (a^2+b^2)   (3)
        x^2+1 >= 1 (2.1)
        x^2+1 >= 1 [3]
        x^2+1 >= 1(3)
        x^2+1 >= 1 (3a)
        x^2+1 >= 1 (ii)
        a^2 + b^2 >= 2*a*b (AM-GM)
        x^2+1 \ge 1 \hspace{1cm} (3)
        (2) x^2 <= x^2
        (3) -x <= 0 ;; x >= 0
        x <= 1 ---- (3) ;; x <= 2
        x \le 1 \,{(3)} ;; x <= 2
        x <= 1 ;; x <= 1 (2), x > 0
    """,
    "full stop": """
        x <= 2.² ;; x <= 3
        2. x^2 <= x^2
    """,
    "footnote mark": """
        $x <= 2$$^2$ ;; x <= 3
        x <= 2 ² ;; x <= 3
        x <= 2⁽²⁾ ;; x <= 3
    """,
    "this gap": r"""
        log(x) <= x - 1    x > 0
        x >= 1 ;; x >= 1 y >= 1
        a \le b ;; a \le b + \epsilon && \epsilon < 1
        $x \le y$ a ;; x <= y
    """,
    "run one way": r"""
        a \le b ;; a \le b + \epsilon \; \epsilon > 0
        x > 1 <= x > 2
    """,
    "part of a number": """
        max(n, 1,000) >= 1000
        max(n, 1, 000) >= 1000
        min(x, 10,000) <= 10
        log(2,500) < 1
        x <= 1 ;; x in [1,000]
        max(x, 0,5) >= 1
        x <= 1 ;; x <= 1,5 <= y
    """,
    "without commas": r"\max(n, 10{,}000) \ge 1000",
    "grouped in threes": """
        n <= 10_00 ;; n <= 10
        (a + b)_t <= a + b
    """,
    "expected an operator": r"""
        max(n, 10 000) >= 1000
        \log(10\,000) > 9
    """,
    "one variable or two": r"""
        x^* \le x_*
        \pi^* \le \pi_*
        a\cdot x^* \le ax_*
        x_{t'} \le x_t'
        x_{i,j} \le x_{i_j}
        x_{\hat t} \le \hat{x_t}
        \mathrm{x} \le x
        \phi \le 1 ;; \varphi \le 1
        ϑ ≤ θ
        \hat{x}_t \le \hat{x_t}
        x_{t+1} = x_{1+t}
        x_{2t} = x_{t+t}
        x_{i,j} = x_{ij}
        x1 <= x_1
        х ≤ x
        eps_1 \le \epsilon_1
        x_{n} \le x_{m} ;; n = m
        x_n <= x_1 ;; n = 1
        x_{n_1} \le x_{n_2} ;; n_1 = n_2
    """,
    "may or may not hold 0": r"""
        n \ge 1 ;; n \in \mathbb{Z}_+
        1/n <= 1 ;; n ∈ ℤ₊
        n - 1 ∈ ℕ ;; n = 1
    """,
    "list of values": """
        k <= 1 for k = 1, 2
        x > 0 where x = 1, -1
        y = 1 for x, y = 1, 2
        x <= 1 for x = 1, y
        x <= 1 for x = 1, y, y > 0
        for k = 1, 2, k^2 <= 1
        for k = 1, 2: k <= 1
        k <= 1 ;; k = 1, 2
    """,
    "covers this item": "x + y >= 0 where x, 2y >= 0",
    "a second claim": """
        For x >= 1, log(x) >= 0, and for x > 0, log(x) >= 0
        for x >= 0, x^2 >= x and for x >= 1, x^3 >= x
        for x > 0, x >= 1 and for x > 2, x > 1
        for x > 2 and for x < 3, x^2 > 4
        x >= 1 for x > 2 and x > 1 for x > 0
        x >= 1 for x > 2 and for x > 0
        x >= 1 for x > 2 and y > 1 where y > 0
        x >= 1 and for x > 2, x > 1
        x >= 1; for x > 2, x > 1
        x > 2 => x > 1 and x^2 > 1 for x > 0
        if x > 2 then x > 1, and x^2 > 1 where x > 0
        x >= 0 for x > 0, and x^2 >= 1
    """,
    "where the conditions end": r"""
        \forall x > 0, x \ge 1 \text{ and } x^2 \ge 1
        If x > 0, x >= 1 and x^2 >= 1
        for x > 0, x >= 1, x^2 >= 1
        for all x, x >= 0
    """,
    "may be per cent": r"""
        \epsilon \le 5 % ;; \epsilon = 1
        $p \le 5 %$ ;; p = 1
        n \le n % 2 ;; n = 5
    """,
    "may be an increment": r"""
        \Delta x \le \Delta y ;; \Delta x > 0, 0 < x \le y
        \frac{dy}{dx} \le 1 ;; dx > 0, 0 < y \le x
        \frac{d}{dx} x^2 \le x ;; x > 0, d > 0
        \Delta t^2 \ge 0
    """,
    "positive or negative part": r"""
        x_+ \ge 0
        x_+ - x >= 0
    """,
    "may hold a function": """
        log2n <= n ;; n > 1
        log10x <= x ;; x > 1
        logxy <= x*y ;; x > 1, y > 1
    """,
    "infinity is not": "x < Infinity",
    "times sign": """
        1.5x10^3 = 1500
        1.5 x 10^3 = 1500
    """,
    "for every index": r"x_1 \ge 0 ;; x_i \ge 0",
    "factorial": r"$n!=2$ ;; n = 3",
    "no plain letter": """
        x¹ᐟ² ≤ x ;; x ≥ 1
        xʼ ≤ x
        𝐱 ≤ x
    """,
}

DECIDED = {
    "proved": r"""
        n <= 10_000 ;; n <= 9999
        max(0,1-x) >= 0 ;; x ∈ [1,100]
        x*y < 1 ;; 0<x<1,0<y<1
        x^2 + 1 \ge 1. \tag{3}
        x <= 2 (x + 1) ;; x >= 0
        x + y > 0 ;; x > 0, \quad y > 0
        for all x > 0, for all y > 0: x*y > 0
        x*y > 0 for all x > 0 and for all y > 0
        for all a, b, c: a <= b and b <= c => a <= c
        x > 0 if x > L where L = 2
        n^2 \ge n ;; n \in \mathbb{Z}_+
        x_n <= x_m + n ;; x_n <= x_m, n >= 0
        \hat y \le ŷ
        \ell \le ℓ
        x_t^* \le x^*_t
        x^2 = x ;; x in {0,1}
        x*(1-x) = 0 ;; x in {0,1}
        k <= 2 for k in {1, 2}
        for x > 0, y > 0, x*y > 0
        if x > 0 and x < 1, x^2 < x
        For $0 < a, b < 1$, $ab < 1$
        for x > L, x^2 > 4 where L = 2
        x^3 >= 0, (x > 0)
        x^3 \ge 0, \ (x > 0)
        x + 1/x >= 2, (x > 0)
        x + 1/x >= 2 (x > 0)
        \Delta t^2 \ge 0 ;; \Delta > 0
        0 <= x < Inf ;; x > 0
        x_i + x_1^2 \ge 0 ;; x_i \ge 0
        Let x > 0. Then x + 1/x >= 2.
        x^3 >= 0 ;; x is non-negative
        x^3 > 0 ;; x is a positive real number
        n^2 >= n ;; n is a natural number
    """,
    "refuted": r"""
        x_{t+1} \le x_t + t
        x_i \le x_j
        x_1 <= x_2
        x^3 >= 1, (x > 0)
        Let x > 0. Then x + 1/x >= 3.
        R_{\max} \le R_{\min} + a
        ℓ ≤ l
        for all x > 0: x < 2 => x < 1
    """,
}


def cases(tables):
    return [(text.strip(), outcome) for outcome, table in tables.items() for text in table.strip().splitlines()]


def verdict(text):
    claim, *givens = text.split(" ;; ")
    return prove(claim, givens, timeout=AMPLE).verdict


@pytest.mark.parametrize(("text", "cause"), cases(REFUSED))
def test_what_could_be_misread_gets_no_verdict(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        verdict(text)


@pytest.mark.parametrize(("text", "expected"), cases(DECIDED))
def test_its_clear_neighbours_are_decided(text, expected):
    assert verdict(text) == expected
