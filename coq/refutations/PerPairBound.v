(** The bound on the chance of an error at one pair is false for ε up to 3.

    At γ = ε = 1/2 the second model would stay with the chance 22/9, so only the first exists. An algorithm that draws
    once, ignores the draw and answers with the values of the first model never errs. *)
From QVI Require Import exported.Claims schemas.Interaction meaning.Algorithms refutations.Chains.

Definition draw_once {W : world} (z : Pair W) : algorithm W := Algorithm 1 (fun _ => point (O, Some z)).

Lemma draws_once {W : world} (z : Pair W) P :
  mean (interact (draw_once z) P) (fun h => indicator (visits h z = 1 /\ total (fun u => visits h u) = 1)) = 1.
Proof.
  apply (mean_eq (P z)). intros y. apply indicator_true. cbn [fst]. split.
  - rewrite visits_draw, indicator_true by reflexivity. apply Rplus_0_r.
  - rewrite draws_are_cost, cost_draw, cost_nil. ring.
Qed.

Theorem refutation_per_pair_bound : ~ statement_per_pair_bound.
Proof.
  intros Claim. destruct (chains_exist (1 / 2) 1) as (S & C & z0 & z1 & _ & Discount & _ & _ & Leads & _); [lra |].
  unfold leads in Leads.
  specialize (Claim W (draw_once z1) (fun _ => Q C (shared (2 / 3))) (1 / 2) γ loop onward 1 z0 z1).
  in_notation C Discount Claim. staying (22 / 9) Claim. staying (2 / 3) Claim.
  destruct Claim as [Errs | [Exists _]].
  - easy_hypotheses C. apply draws_once.
  - rewrite (Rminus_diag_eq (Q _ _ z0)), Rabs_R0, indicator_false, mean_const in Errs by lra.
    revert Errs. apply Rle_not_lt, Rlt_le, Rdiv_lt_0_compat; [apply exp_pos | lra].
  - lra.
Qed.
