"""The whole audit in a few plain sentences, each drawn from the verdicts."""

from collections.abc import Mapping, Sequence

from qvi_audit.render.documents.prose import listed
from qvi_audit.verdicts import registry


def findings(verdicts: Mapping[str, str]) -> list[str]:
    """From the verdict on each id, paragraphs of prose: one on each theorem of the paper, and one on its lemmas."""
    printed = [claim for claim in registry.claims().values() if claim.kind == "printed"]
    theorems = [claim for claim in printed if claim.main and claim.id.startswith("theorem")]
    lemmas = [claim.id for claim in printed if claim.main and claim not in theorems]
    true_lemmas = [lemma for lemma in lemmas if verdicts[lemma] == "proved"]
    false_lemmas = [lemma for lemma in lemmas if verdicts[lemma] == "refuted"]
    false_steps = [claim for claim in printed if verdicts[claim.id] == "refuted" and not claim.main]
    return [
        *(f"[[{theorem.id}]] is {verdicts[theorem.id]}. {theorem.finding}" for theorem in theorems),
        f"Lemmas {_numbers(true_lemmas)} are proved. Lemmas {_numbers(false_lemmas)} are false, each under the "
        f"reading that it states, and so are {len(false_steps)} other steps of the printed proofs.",
    ]


def _numbers(lemmas: Sequence[str]) -> str:
    return listed(lemma.removeprefix("lemma-") for lemma in lemmas)
