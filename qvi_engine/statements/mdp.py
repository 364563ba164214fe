"""The variables that the engine knows: an MDP, its empirical model, and the points that operators bind."""

from qvi_engine.kernel.signature import PAIR, RUN, STATE, law
from qvi_engine.statements.notation import variable

gamma = variable("gamma", r"\gamma")
r = variable("r", on=PAIR)
P = variable("P", kind=law(STATE), on=PAIR)
P_hat = variable("P_hat", r"\widehat{P}", kind=law(STATE), on=PAIR)

z = variable("z", kind=PAIR)
x = variable("x", kind=STATE)
omega = variable("omega", r"\omega", kind=RUN)
j = variable("j")  # the index of every partial sum and induction
