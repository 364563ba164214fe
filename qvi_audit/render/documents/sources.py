"""The paper, as a bibliography has it."""

from qvi_audit.render.documents.prose import PAPER, SOURCE

REFERENCE = (
    "M. G. Azar, R. Munos and H. J. Kappen. On the sample complexity of reinforcement learning with a generative "
    "model. ICML 2012. arXiv:1206.6461."
)
BIBTEX = f"""\
@inproceedings{{{PAPER.removeprefix(SOURCE)},
  author        = {{Azar, Mohammad Gheshlaghi and Munos, R{{\\'e}}mi and Kappen, Hilbert J.}},
  title         = {{On the Sample Complexity of Reinforcement Learning with a Generative Model}},
  booktitle     = {{Proceedings of the 29th International Conference on Machine Learning (ICML)}},
  year          = {{2012}},
  eprint        = {{1206.6461}},
  archivePrefix = {{arXiv}}
}}"""
