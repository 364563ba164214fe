(** The verdicts of Statements.v, from the exported proofs. *)
From QVI Require Import exported.Claims exported.Proved schemas.RealNumbers meaning.Hypotheses.
From QVI Require Import bridges.UpperBound bridges.LowerBound bridges.PrintedClass library.Setting.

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

Theorem no_constants_save_the_printed_class ε0 δ0 c1 c2 : 0 < ε0 -> 0 < δ0 -> 0 < c1 -> 0 < c2 ->
  ~ (forall (S : setting) (C : chains), Theorem_2 C surely printed_class ε0 δ0 c1 c2).
Proof. exact (printed_class_fails claim_pooled_estimate ε0 δ0 c1 c2). Qed.

Lemma false_statements_follow :
  ~ statement_lemma_3 -> ~ statement_lemma_9 -> ~ statement_lemma_11 ->
  ~ statement_lemma_6_with_0_439 -> ~ statement_theorem_1_with_0_25 -> what_is_false.
Proof.
  intros Three Nine Eleven Six One. repeat apply conj.
  - now intros Hand%lemma_3_implies.
  - now intros Hand%lemma_9_implies.
  - now intros Hand%lemma_11_implies.
  - exact no_constants_save_the_printed_class.
  - now intros Hand%lemma_6_with_0_439_implies.
  - now intros Hand%theorem_1_with_0_25_implies.
Qed.

(** The lower bounds' last hypothesis can hold: QVI is a correct algorithm, on any class. *)
Theorem correct_algorithms_exist (S : setting) (C : chains) class ε δ : 0 < ε < 1 -> 0 < δ < 1 ->
  exists T : nat, solvable C surely class ε δ (INR T) /\ solvable C on_average class ε δ (INR T).
Proof. apply solvable_with_some_budget. intros D. apply theorem_1_follows, claim_theorem_1. Qed.
