"""Section 4.2 of the paper: Theorem 2 and the steps towards it."""

ORDER: tuple[str, ...] = (
    "closed_form",
    "separation",
    "lemma_08",
    "lemma_09",
    "typical_event",
    "lemma_10",
    "choice_of_p",
    "epsilon_range",
    "per_pair_bound",
    "equation_16",
    "pigeonhole",
    "conditional_independence",
    "some_pair_errs",
    "lemma_11",
    "lemma_11_repaired",
    "choice_of_c2",
    "printed_class",
    "pooled_estimate",
    "theorem_2",
)
