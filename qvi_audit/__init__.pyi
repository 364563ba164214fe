# The public API. Each name is imported on first use.
from . import typeset as typeset
from .bounds.accuracies import accuracy as accuracy
from .bounds.budgets import samples as samples
from .coq.exporting import CoqExport as CoqExport
from .coq.exporting import export_coq as export_coq
from .errors import InputError as InputError
from .experiments.models import Model as Model
from .experiments.models import from_arrays as from_arrays
from .experiments.models import from_gym as from_gym
from .experiments.models import hard_model as hard_model
from .experiments.models import load_model as load_model
from .experiments.scaling import measure_scaling as measure_scaling
from .experiments.scaling_figure import save_scaling_figure as save_scaling_figure
from .experiments.simulation import Simulation as Simulation
from .experiments.simulation import simulate as simulate
from .experiments.solving import Solution as Solution
from .experiments.solving import solve as solve
from .inequalities.checking import Checked as Checked
from .inequalities.checking import check as check
from .inequalities.proving import Decision as Decision
from .inequalities.proving import prove as prove
from .reporting.report import write_report as write_report
from .results.auditing import audit as audit
from .results.auditing import claims as claims
from .results.writing import latex as latex
from .results.writing import show as show
from .verdicts.constant_table import constants as constants
from .verdicts.deep_search import search as search

__version__: str
from .verdicts.library import lemmas as lemmas
