"""The theorems again, with far better constants."""

ORDER = (
    "qvi_bound",
    "theorem_1_sharp",
    "theorem_1_limit",
    "reward_range",
    "theorem_2",
)
