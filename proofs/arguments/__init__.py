"""Arguments that several claims share. Those of our sharper claims that a printed claim cites are here too."""

ORDER = (
    "lemma_6_half",
    "lemma_6_limit",
    "lemma_6_example",
    "error_bound",
    "self_consistent",
    "error_limit",
    "theorem_2_general",
    "theorem_2_tight",
)
