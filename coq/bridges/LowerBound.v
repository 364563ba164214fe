(** The statements of the lower bound follow from the exported ones, and Lemma 9, which is false, implies its own. *)
From QVI Require Import exported.Claims bridges.Matching.

Section TrueStatements.
  Context {S : setting} (C : chains).

  Lemma lemma_8_follows : statement_lemma_8 -> Lemma_8 C.
  Proof.
    intros Claim z0 z1 p ε t A Q_T Models Positive Budget. by_instance (Claim W A Q_T ε γ loop onward p t z0 z1).
  Qed.

  Lemma lemma_10_follows : statement_lemma_10 -> Lemma_10 C.
  Proof.
    intros Claim z0 z1 p ε t A Q_T Models Positive Budget Accurate.
    conclude (Claim W A Q_T ε γ loop onward p t z0 z1) as Near; [same_as Near | same_as Accurate].
  Qed.

  Lemma equation_16_follows ε δ : statement_eq_16_repaired ->
    2 / 5 <= γ -> 0 < ε <= 3 * γ / (1 - γ) / 32 -> 0 < δ < 1 / 6 -> Equation_16 C ε δ.
  Proof.
    intros Claim Large Accuracy Confidence z0 z1 A Q_T [Leads Few].
    conclude (Claim W A Q_T δ ε γ loop onward z0 z1) as Errs. same_as Errs.
  Qed.

  (** A coin clamps its probability, so every table gives a model of the repaired class. *)
  Lemma clamped_model p : M C (fun z => clamp (p z)) = M C p.
  Proof.
    extensionality z. apply law_ext. intros f. unfold M. simpl. by_indicators.
    - now rewrite !Rmult_1_l, (clamp_id (clamp _)) by apply clamp_range.
    - now rewrite !Rmult_0_l.
  Qed.

  Lemma correct_on_every_table ε δ T : solvable C on_average (repaired_class ε) ε δ T -> exists A Q_T, forall p,
    on_average (interact A (M C p)) T /\ Pr (interact A (M C p)) (fun h => ‖Q C p - Q_T h‖ > ε) <= δ.
  Proof.
    intros (A & Q_T & Correct). exists A, Q_T. intros p. unfold Q. rewrite <- clamped_model.
    apply Correct. intros z. apply clamp_range.
  Qed.

  (** The algorithm is correct at every corner of the exported statement's cube. *)
  Ltac theorem_2_from Claim :=
    intros ε δ T Thirds Large Accuracy Confidence (A & Q_T & Correct)%correct_on_every_table;
    rewrite norm_by_argmax in Correct; by_instance (Claim W A Q_T (INR T) δ ε γ loop onward).

  Lemma theorem_2_follows : statement_theorem_2 -> Theorem_2 C on_average repaired_class (1 / 6) 1 8100 72.
  Proof. intros Claim. theorem_2_from Claim. Qed.

  Lemma theorem_2_512_follows : statement_theorem_2_512 -> Theorem_2 C on_average repaired_class (1 / 6) 1 512 9.
  Proof. intros Claim. theorem_2_from Claim. Qed.

  Ltac on_the_whole_grid Correct := apply mean_eq; intros levels; apply indicator_true; exact (Correct (fun z => _)).

  Lemma theorem_2_22_follows : statement_theorem_2_22 -> Theorem_2_one_sink C.
  Proof.
    intros Claim ε δ T OneSink Two Large Accuracy Confidence (A & Q_T & Correct)%correct_on_every_table.
    rewrite norm_by_argmax in Correct. conclude (Claim W A Q_T (INR T) δ ε γ loop onward) as Bound.
    - same_as Bound.
    - on_the_whole_grid Correct.
  Qed.

  Lemma theorem_2_tight_follows : statement_theorem_2_tight -> Theorem_2_tight C.
  Proof.
    intros Claim ε δ T y0 h G hardness m Places Step Low High Accuracy Confidence Enough. subst hardness m.
    intros (A & Q_T & Correct)%correct_on_every_table. rewrite norm_by_argmax in Correct.
    conclude (Claim W A (INR G) Q_T T δ ε γ h loop onward y0) as Bound.
    - same_as Bound.
    - on_the_whole_grid Correct.
  Qed.
End TrueStatements.

(** An exported statement's loops, as chains. *)
Definition as_chains (S : setting) (paying : Pair W -> Prop) (next : Pair W -> State W)
  (Chained : forall z, paying z ->
     (forall z', state z' = state z -> z' = z) /\ (forall z', state z' = next z -> ~ paying z' /\ next z' = next z)) :=
  Build_chains S paying next (fun z z' Loop => proj1 (Chained z Loop) z') (fun z z' Loop => proj2 (Chained z Loop) z').

Lemma lemma_9_implies : (forall (S : setting) (C : chains), Lemma_9 C) -> statement_lemma_9.
Proof.
  intros Hand X ε g paying next p t z0 z1. usual_forms. intros (Discount & Chained & Given).
  destruct (natural_INR t) as [count ->]; [intuition lra |]. pose (S := Build_setting X g Discount).
  specialize (Hand S (as_chains S paying next Chained) z0 z1 p ε count). unfold as_chains in Hand.
  lapply Hand; [clear Hand; intros Likely | clear Hand; hypotheses].
  specialize (Likely ltac:(tauto) ltac:(tauto)). same_as Likely.
Qed.
