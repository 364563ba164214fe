(** The verdicts of Statements.v, from the exported proofs. *)
From QVI Require Import exported.Claims exported.Proved schemas.RealNumbers meaning.Hypotheses.
From QVI Require Import refutations.Lemma3 refutations.Lemma9 refutations.Ladder refutations.Theorem1.
From QVI Require Import bridges.UpperBound bridges.LowerBound bridges.Lemma11 bridges.PrintedClass library.Setting.

Theorem true_statements : what_is_true.
Proof.
  intros S. split; [intros D | intros C]; repeat apply conj.
  - apply lemma_1_follows, claim_lemma_1.
  - apply lemma_2_follows, claim_lemma_2.
  - apply lemma_4_follows, claim_lemma_4.
  - apply lemma_5_follows, claim_lemma_5.
  - apply lemma_6_follows, claim_lemma_6.
  - apply lemma_6_follows, claim_lemma_6.
  - apply lemma_7_follows, claim_lemma_7.
  - apply theorem_1_follows, claim_theorem_1.
  - apply lemma_3_repaired_follows, claim_lemma_3_repaired.
  - apply limit_lemma_6_follows, claim_limit_lemma_6.
  - apply limit_theorem_1_follows, claim_limit_theorem_1.
  - apply limit_error_follows, claim_limit_error.
  - apply limit_qvi_follows, claim_limit_qvi.
  - apply self_consistent_concentration_follows, claim_self_consistent_concentration.
  - apply policy_error_follows, claim_policy_error.
  - apply policy_qvi_follows, claim_policy_qvi.
  - apply lemma_8_follows, claim_lemma_8.
  - apply lemma_10_follows, claim_lemma_10.
  - apply theorem_2_follows, claim_theorem_2.
  - apply theorem_2_512_follows, claim_theorem_2_512.
  - apply theorem_2_22_follows, claim_theorem_2_22.
  - apply theorem_2_tight_follows, claim_theorem_2_tight.
Qed.

Theorem false_statements : what_is_false.
Proof.
  repeat apply conj.
  - intros Hand. apply refutation_lemma_3, lemma_3_implies, Hand.
  - intros Hand. apply refutation_lemma_9, lemma_9_implies, Hand.
  - exact (lemma_11_fails claim_eq_16_repaired).
  - exact (printed_class_fails claim_pooled_estimate).
  - intros Hand. apply refutation_lemma_6_with_0_439, lemma_6_with_0_439_implies, Hand.
  - intros Hand. apply refutation_theorem_1_with_0_25, theorem_1_with_0_25_implies, Hand.
Qed.

(** The lower bounds' last hypothesis can hold: QVI is a correct algorithm, on any class. *)
Theorem correct_algorithms_exist (S : setting) (C : chains) class ε δ : 0 < ε < 1 -> 0 < δ < 1 ->
  exists T : nat, solvable C surely class ε δ (INR T) /\ solvable C on_average class ε δ (INR T).
Proof. apply solvable_with_some_budget. intros D. apply theorem_1_follows, claim_theorem_1. Qed.
