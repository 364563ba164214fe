"""The theorems again, with far better constants."""

ORDER = (
    "qvi_bound",
    "theorem_1_sharp",
    "theorem_1_limit",
    "theorem_1_example",
    "policy_error",
    "policy_qvi",
    "any_start",
    "reward_range",
    "theorem_2",
)
