"""The variables that the engine knows: an MDP, its empirical model, and the points that operators bind."""

from qvi_engine.kernel.signature import PAIR, RUN, STATE, law
from qvi_engine.kernel.terms import lam, make
from qvi_engine.statements.notation import POINTS, variable

gamma = variable("gamma", r"\gamma", means="the discount factor")
r = variable("r", on=PAIR, means="the reward of a state-action pair")
P = variable("P", kind=law(STATE), on=PAIR, means="the law of the next state, given the pair")
P_hat = variable("P_hat", r"\widehat{P}", kind=law(STATE), on=PAIR, means="the empirical model of $P$")

z = variable("z", kind=PAIR, means="a state-action pair")
x = variable("x", kind=STATE, means="a state")
omega = variable("omega", r"\omega", kind=RUN, means="a run of an algorithm")
j = variable("j", means="an index")  # the index of every partial sum and induction

PAIR_COUNT = make("total", lam(POINTS[PAIR], 1))  # N, as a term of the kernel
