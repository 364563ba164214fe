"""The one import of a lemma's module: `from proofs.prelude import *`. docs/proof-language.md lists what it gives."""

from mpmath import mp

from proofs.theory.vocabulary import *
from numeric.exact.mdp import MDP
from proofs.instances.mdps import *
from proofs.instances.measured import *
from proofs.theory.chances import *
from proofs.theory.concentration import *
from proofs.theory.counting import *
from proofs.theory.distances import *
from proofs.theory.dynamic import *
from proofs.theory.means import *
from proofs.theory.scalars import *
from proofs.theory.unrolling import *
from qvi_engine.claims.claim import OMITTED, Claim
from qvi_engine.claims.comparing import Computed, Quantity, Sides
from qvi_engine.claims.constants import Setting, Tunable
from qvi_engine.evaluation.refutation import Witness, first_witness, require
from qvi_engine.evaluation.semantics import Instance
