(** Lemma 3 is false.

    A fork leads, with equal chances, to a loop that pays 1 and to a sink. The loop is left with the chance 1/(5β), and
    the variance at the fork is so sensitive to that chance that its estimate is often too small by more than b_v. The
    exported disproof says so under some conditions. They hold at β = 10^6, n = 10^30 and δ = 1/10. *)
From QVI Require Import exported.Claims exported.Proved refutations.Numerics refutations.Worlds.

Inductive spot := Fork | Loop | Sink.

Lemma spots_listed : enumerates [Fork; Loop; Sink].
Proof. split; [repeat constructor; simpl; intuition discriminate | intros []; simpl; auto]. Qed.

#[local] Instance finite_spot : Finite spot := ex_intro _ _ spots_listed.

Definition fork : world := one_action_each spot Fork.

Definition P : model fork := fun z =>
  match z with
  | Fork => coin (1 / 2) Loop Sink
  | Loop => coin (1 / 5000000) Sink Loop
  | Sink => coin 1 Sink Sink
  end.

Definition r : table fork := fun z => match z with Loop => 1 | _ => 0 end.

Lemma three_pairs : total (fun _ : Pair fork => 1) = 3.
Proof. rewrite (total_along _ _ spots_listed). simpl. lra. Qed.

Theorem refutation_lemma_3 : ~ statement_lemma_3.
Proof.
  intros Claim. pose (n := 1000000000000000000000000000000).
  assert (Rewards : forall z, 0 <= r z <= 1) by (intros []; simpl; lra).
  assert (Draws : n = rpow (1 / (1 - 999999 / 1000000)) 5) by (rewrite (rpow_nat _ 5 5) by easy; unfold n; field).
  refine (disproof_lemma_3 fork P (1 / 10) (999999 / 1000000) n (1 / 5000000) r Loop Sink Fork Loop Sink _
            (Claim _ _ _ _ _ _ _));
    subst n; rewrite ?three_pairs; repeat apply conj; try solve [lra | easy | eexists; reflexivity].
  numerically 6%Z.
Qed.
