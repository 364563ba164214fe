"""The whole audit in a few plain sentences, each drawn from the verdicts."""

from collections.abc import Sequence

from qvi_audit.verdicts.verdict import Verdict


def findings(verdicts: Sequence[Verdict]) -> list[str]:
    """Paragraphs of prose: one on each theorem of the paper, and one on its lemmas."""
    printed = [verdict for verdict in verdicts if verdict.claim.kind == "printed"]
    theorems = [verdict for verdict in printed if verdict.claim.main and verdict.id.startswith("theorem")]
    lemmas = [verdict for verdict in printed if verdict.claim.main and verdict not in theorems]
    false = [verdict for verdict in printed if verdict.statement == "refuted"]
    false_lemmas = [verdict for verdict in lemmas if verdict in false]

    paragraphs = [f"[[{theorem.id}]] is {theorem.statement}. {theorem.claim.finding}" for theorem in theorems]
    proved_lemmas = _numbers([verdict for verdict in lemmas if verdict.statement == "proved"])
    paragraphs.append(
        f"Lemmas {proved_lemmas} are proved. Lemmas {_numbers(false_lemmas)} are false, each under the reading that "
        f"it states, and so are {len(false) - len(false_lemmas)} other steps of the printed proofs."
    )
    return paragraphs


def _numbers(lemmas: Sequence[Verdict]) -> str:
    *most, last = (verdict.id.removeprefix("lemma-") for verdict in lemmas)
    return f"{', '.join(most)} and {last}" if most else last
