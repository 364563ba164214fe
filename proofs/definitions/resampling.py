"""A quantity that depends on the empirical model, computed from another one."""

from qvi_engine.kernel.signature import MODEL, PAIR, STATE, law
from qvi_engine.kernel.terms import Term, lam, substitute
from qvi_engine.statements.notation import POINTS, operator, variable

F = variable("F", on=[MODEL, STATE], means=r"a function of the state that is computed from the sample $\widehat{P}$")
P_other = variable("P_other", "P'", kind=law(STATE), on=PAIR, means="another empirical model")


@operator("#[1][#2]", means=r"$#1$, computed from $#2$ in the place of $\widehat{P}$", parameters=lambda: [F, P_other])
def computed_from(value: Term, model: Term) -> Term:
    return substitute(value, {POINTS[MODEL]: lam(POINTS[PAIR], model)})
