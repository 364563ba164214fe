(** Theorem 1 is false with c = 1/4.

    One state pays 1 and stays with the chance 299/300; the other is a sink. At γ = 99/100, ε = 1/10 and δ = 10^-1000
    the budget gives each pair n = 57,644,078,671 draws, and QVI makes 866 rounds from Q_0 = β. It overestimates by more
    than ε if the share of stays lies between a and b. The exported disproof bounds that chance from below, by tilting
    the law with θ, under three inequalities. Here they are checked. *)
From QVI Require Import exported.Claims exported.Proved refutations.Numerics refutations.Worlds.

Inductive spot := Loop | Sink.

Lemma spots_listed : enumerates [Loop; Sink].
Proof. split; [repeat constructor; simpl; intuition discriminate | intros []; simpl; auto]. Qed.

#[local] Instance finite_spot : Finite spot := ex_intro _ _ spots_listed.

Definition one_loop : world := one_action_each spot Loop.
Definition P : model one_loop := fun z => match z with Loop => coin (299 / 300) Loop Sink | Sink => point Sink end.
Definition r : table one_loop := fun z => indicator (z = Loop).

Lemma two_pairs : total (fun _ : Pair one_loop => 1) = 2.
Proof. rewrite (total_along _ _ spots_listed). simpl. lra. Qed.

Lemma reward_decays z : r z = indicator (z = Loop) /\ mean (P z) (fun y => r (greedy r y)) = 299 / 300 * r z.
Proof.
  split; [reflexivity |]. rewrite (mean_ext _ _ r) by (intro; f_equal; apply greedy_has_no_choice).
  destruct z; simpl; rewrite ?clamp_id by lra; unfold r; by_indicators; easy || lra.
Qed.

(** δ has a thousand digits, so it enters the computations only through its log. *)
Definition δ : R := exp (-1000 * ln 10).

Lemma log_over_δ x : 0 < x -> ln (x / δ) = ln x + 1000 * ln 10.
Proof. intros Positive. unfold δ, Rdiv. rewrite <- exp_Ropp, ln_mult, ln_exp by (easy || apply exp_pos). ring. Qed.

Lemma δ_below_half x : ln 2 - 1000 * ln 10 < x -> δ < exp x / 2.
Proof.
  intros Above. enough (exp (ln 2) * δ < exp x) by (rewrite exp_ln in *; lra).
  unfold δ. rewrite <- exp_plus. apply exp_increasing. lra.
Qed.

Lemma δ_range : 0 < δ < 1.
Proof. split; [apply exp_pos |]. rewrite <- exp_0. apply exp_increasing. numerically 3%Z. Qed.

Theorem refutation_theorem_1_with_0_25 : ~ statement_theorem_1_with_0_25.
Proof.
  intros Claim. pose proof δ_range as [].
  pose (γ := 99 / 100). pose (ε := 1 / 10). pose (Q0 (z : spot) := 1 / (1 - γ)).
  pose (a := 99668168 / 100000000). pose (b := 99668253 / 100000000).
  pose (θ := 4658 / 1000000). pose (λ := 129 / 1000000).
  assert (Rewards : forall z, 0 <= r z <= 1) by (intro; apply indicator_range).
  assert (Start : forall z, 0 <= Q0 z <= 1 / (1 - γ)) by (unfold Q0, γ; intro; lra).
  refine (disproof_theorem_1_with_0_25 one_loop P Q0 a b δ ε γ λ Loop (299 / 300) r θ _ (Claim _ _ _ _ _ _ _ _));
    subst γ ε a b θ λ.
  - rewrite two_pairs, log_over_δ by lra.
    replace (floor _) with 57644078671 by (apply Rle_antisym; numerically 13%Z).
    replace (ceiling _) with 866 by (apply Rle_antisym; numerically 5%Z).
    repeat apply conj; try solve [lra | assumption | exact reward_decays | now intro | eexists; reflexivity].
    all: try apply δ_below_half; numerically 14%Z.
  - repeat apply conj; assumption || lra.
Qed.
