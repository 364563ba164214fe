"""The search behind `qvi-audit prove`. Numbers guide it; only the kernel's theorems count.

Imports run one way: the modules here -> methods -> search -> laws, numerics -> formulas.
"""
