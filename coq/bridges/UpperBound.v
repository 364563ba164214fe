(** The statements of the upper bound follow from the exported ones, and the false ones imply theirs. *)
From QVI Require Import schemas.Entropy meaning.EntropyBall exported.Claims bridges.Matching.

Section TrueStatements.
  Context {S : setting} (D : mdp).

  Lemma lemma_1_follows : statement_lemma_1 -> Lemma_1 D.
  Proof. intros Claim Phat Q0 k Start. by_instance (Claim W Phat Q0 γ (INR k) r). Qed.

  Lemma lemma_2_follows : statement_lemma_2 -> Lemma_2 D.
  Proof. intros Claim Phat z. conclude (Claim W P Phat γ r) as Both. split; apply Both. Qed.

  Lemma lemma_3_repaired_follows : statement_lemma_3_repaired -> Lemma_3_repaired D.
  Proof. intros Claim n δ Count Confidence. by_instance (Claim W P δ γ (INR n) r). Qed.

  Lemma lemma_4_follows : statement_lemma_4 -> Lemma_4 D.
  Proof.
    intros Claim n δ Count Confidence. pose proof (level_above_half 6 δ ltac:(lra) Confidence).
    by_instance (Claim W P δ γ (INR n) r).
  Qed.

  Lemma lemma_5_follows : statement_lemma_5 -> Lemma_5 D.
  Proof.
    intros Claim π z Policy. conclude (Claim W P γ π r) as Equation. specialize (Equation z). same_as Equation.
  Qed.

  Lemma lemma_6_follows : statement_lemma_6 -> Lemma_6_9 D /\ Lemma_6_10 D (2 * ln 2).
  Proof.
    intros Claim. split; intros π Policy; conclude (Claim W P γ π r) as Both; destruct Both as [Nine Ten].
    - same_as Nine.
    - same_as Ten.
  Qed.

  Lemma lemma_7_follows : statement_lemma_7 -> Lemma_7 D.
  Proof.
    intros Claim n δ Count Confidence. pose proof (level_above_half 12 δ ltac:(lra) Confidence).
    by_instance (Claim W P δ γ (INR n) r).
  Qed.

  Lemma theorem_1_follows : statement_theorem_1 -> Theorem_1 D 68 12.
  Proof. intros Claim ε δ Q0 Accuracy Confidence Start. by_instance (Claim W P Q0 δ ε γ r). Qed.

  Lemma limit_lemma_6_follows : statement_limit_lemma_6 -> Lemma_6_10 D (√PI * √γ / 4).
  Proof. intros Claim π Policy. by_instance (Claim W P γ π r). Qed.

  Lemma limit_theorem_1_follows : statement_limit_theorem_1 -> Theorem_1 D (9 * PI / 50) 2.
  Proof. intros Claim ε δ Q0 Accuracy Confidence Start. by_instance (Claim W P Q0 δ ε γ r). Qed.

  Lemma limit_error_follows : statement_limit_error -> Error_of_the_solution D.
  Proof. intros Claim n δ Count Confidence. by_instance (Claim W P δ γ (INR n) r). Qed.

  Lemma limit_qvi_follows : statement_limit_qvi -> Error_of_QVI D.
  Proof. intros Claim Q0 k Start n δ Count Confidence. by_instance (Claim W P Q0 δ γ (INR k) (INR n) r). Qed.

  Lemma self_consistent_concentration_follows :
    statement_self_consistent_concentration -> Self_consistent_concentration D.
  Proof.
    intros Claim n L s z Count Level Sign V. conclude (Claim W L P γ (INR n) r s) as Likely; [| nra].
    apply Rle_ge, (Rle_trans _ _ _ (Likely z)), Pr_mono. intros Phat Below.
    exists (extremal (P z) (V Phat) (L / INR n)). split; [| exact Below].
    apply near_is_the_entropy_ball, extremal_spec, Rlt_le. positive.
  Qed.

  Lemma twice_the_error n δ : 1 <= n -> 2 * error n δ = rpow (PI * γ * rpow β 3 * ln (2 * N / δ) / (2 * n)) (1 / 2).
  Proof.
    intros Count. unfold error. usual_forms. rewrite <- (sqrt_square 2) at 1 by lra.
    rewrite <- sqrt_mult_alt by lra. f_equal. field. lra.
  Qed.

  Lemma policy_error_follows : statement_policy_error -> Loss_of_the_solution D.
  Proof.
    intros Claim η Shortfall n δ Count Confidence. conclude (Claim W P δ η γ (INR n) r) as Likely.
    apply Rle_ge, (Rle_trans _ _ _ Likely), Pr_mono. intros Phat Each π Policy Greedy.
    rewrite twice_the_error by assumption. exact (Each π (conj Policy Greedy)).
  Qed.

  Lemma policy_qvi_follows : statement_policy_qvi -> Loss_of_QVI D.
  Proof.
    intros Claim Q0 k Start n δ Count Confidence. conclude (Claim W P Q0 δ γ (INR k) (INR n) r) as Likely.
    apply Rle_ge, (Rle_trans _ _ _ Likely), Pr_mono. intros Phat Each π Policy Greedy x.
    unfold iterate in Each. rewrite to_nat_INR in Each. rewrite twice_the_error by assumption.
    specialize (Each π (conj Policy (fun y => Rle_trans _ _ _ (Greedy y) (Req_le _ _ (Rplus_0_r _)))) x).
    same_as Each.
  Qed.
End TrueStatements.

Lemma lemma_3_implies : (forall (S : setting) (D : mdp), Lemma_3 D) -> statement_lemma_3.
Proof.
  intros Hand X rows δ g n f Given. destruct (natural_INR n) as [count ->]; [intuition lra |].
  assert (Discount : 0 < g < 1) by tauto. assert (Rewards : forall z, 0 <= f z <= 1) by tauto.
  pose (S := Build_setting X g Discount).
  pose proof (Hand S (Build_mdp S rows f Rewards) count δ ltac:(tauto) ltac:(tauto)) as Likely.
  same_as Likely.
Qed.

Lemma lemma_6_with_0_439_implies :
  (forall (S : setting) (D : mdp), Lemma_6_10 D (439 / 1000)) -> statement_lemma_6_with_0_439.
Proof.
  intros Hand X rows g π f Given.
  assert (Discount : 0 < g < 1) by tauto. assert (Rewards : forall z, 0 <= f z <= 1) by tauto.
  pose (S := Build_setting X g Discount).
  pose proof (Hand S (Build_mdp S rows f Rewards) π ltac:(red; cbn; tauto)) as Bound.
  same_as Bound.
Qed.

Lemma theorem_1_with_0_25_implies :
  (forall (S : setting) (D : mdp), Theorem_1 D (1 / 4) 12) -> statement_theorem_1_with_0_25.
Proof.
  intros Hand X rows Q0 δ ε g f Given.
  assert (Discount : 0 < g < 1) by tauto. assert (Rewards : forall z, 0 <= f z <= 1) by tauto.
  pose (S := Build_setting X g Discount).
  pose proof (Hand S (Build_mdp S rows f Rewards) ε δ Q0 ltac:(tauto) ltac:(tauto) ltac:(red; unfold β; cbn; tauto))
    as Likely.
  same_as Likely.
Qed.
