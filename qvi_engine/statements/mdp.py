"""The variables that stand for an MDP and its empirical model. An `Instance` gives them their values."""

from qvi_engine.kernel.signature import PAIR, STATE, law
from qvi_engine.statements.notation import variable

gamma = variable("gamma", r"\gamma")
r = variable("r", on=PAIR)
P = variable("P", kind=law(STATE), on=PAIR)
P_hat = variable("P_hat", r"\widehat{P}", kind=law(STATE), on=PAIR)
