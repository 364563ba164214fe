"""Theorem 2 on the class for which the paper proves it: the two models M_0 and M_1.

One point refutes it with the paper's constants. pooled_estimate.py shows that no other constants would do.
"""

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import lower_bound
from proofs.definitions.two_models import *
from proofs.instances import pooling
from proofs.instances.trials import DRAWS, FAILURE, HIGH, LOW, PAIRS, TRIAL, in_printed_ranges, theorem_2_bound

claim = Claim(
    "theorem-2-printed-class",
    "The lower bound, on the printed class",
    place="Section 4.2, end of the proof of Theorem 2",
    section="lower bound",
    rests_on=["lemma-11", "choice-of-c2"],
    expected=("refuted", "gap"),
    reading=r"Theorem 2 says that there is a class and there are constants, and that is true. This claim is what its "
    r"proof ends with: the bound on the class $\{M_0, M_1\}$, with $c_1 = 8100$ and $c_2 = 72$. The paper gives no "
    r"$\delta_0$; here it is $1$. The counterexample refutes these constants alone. For every other "
    r"$\varepsilon_0$, $\delta_0$, $c_1$ and $c_2$, and for the larger class with any shared $p_M$, see "
    r"[[pooled-estimate]].",
    finding="With $N = 90$, an algorithm is correct after $250$ draws where the bound demands $306$. Its draws need "
    f"not grow with $N$, so no constants save the bound on this class. {pooling.CREDIT}",
    example=pooling.one_loop_for_all,
)


@claim.statement
def statement() -> Statement:
    ranges = [*printed_ranges(), between(delta, 0, 1 / N), is_natural(T)]
    correct = [correct_within_budget(staying) for staying in both_models()]
    needed = ceiling(lower_bound(N, gamma, epsilon, delta, 8100, 72))
    return Statement([*hard_class(), *ranges, *correct], [needed <= T])


@claim.refutation
def one_loop_for_all() -> Witness:
    return Witness(pooling.one_loop_for_all(), pooling.STORY)


@claim.check
def one_test() -> Computed:
    bound = theorem_2_bound(PAIRS)
    return TRIAL.computed(
        Sides(PAIRS, "==", PAIRS),
        *in_printed_ranges(),
        Sides(FAILURE, "<", Fraction(1, PAIRS)),
        Sides(DRAWS, ">=", 0),
        *TRIAL.within_budget(),
        *(TRIAL.error_in_norm(staying, "<=") for staying in (LOW, HIGH)),
        *(Sides(1 - TRIAL.wrong(staying), ">=", 1 - FAILURE) for staying in (LOW, HIGH)),
        Sides(mp.ceil(bound), "<=", DRAWS),
        Quantity(lambda: lower_bound(N, gamma, epsilon, delta, 8100, 72), bound),
    )


claim.search(lambda: drawn(pooling.any_pooled_test))
