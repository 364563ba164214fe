(** Lemma 9 is false.

    Take γ = 3/4, p = 8/9, ε = 7/50 and t = 542 draws from a loop. The count of stays falls short of its mean by more
    than the lemma allows once 104 draws leave. That has a chance above 2·10^-8, and the lemma's θ/3 is below that. *)
From QVI Require Import exported.Claims refutations.Numerics refutations.Binomial refutations.Chains.

(** Any radius below 43 + 7/9 is exceeded that often. *)
Lemma shortfall_is_not_rare {S : setting} (C : chains) z radius : loop z -> radius < 394 / 9 ->
  mean (sampled (M C (shared (8 / 9))) 542)
    (fun Phat => indicator (8 / 9 * 542 - 542 * mean (Phat z) (fun y => indicator (y = state z)) <= radius))
  <= 99999998 / 100000000.
Proof.
  intros Loop Small. assert (Draws : 542 = INR 542) by now rewrite INR_IZR_INZ.
  pose (within stays := indicator (8 / 9 * 542 - stays <= radius)).
  apply Rle_trans with (mean_of_sum (M C (shared (8 / 9)) z) (fun y => indicator (y = state z)) 542 within).
  { unfold mean_of_sum. rewrite <- sampled_row, <- Draws. apply Rle_refl. }
  rewrite row_of_loop by assumption. replace (8 / 9) with (1 - 1 / 9) by lra.
  rewrite count_of_heads, <- Draws by (lra || now apply leaving_is_seen).
  apply Rle_trans with (fewer_than (1 / 9) 542 104).
  - apply mean_mono. intros k. apply indicator_mono. intros Within.
    apply INR_lt. rewrite (INR_IZR_INZ 104). simpl. lra.
  - enough (0 / 1 <= fewer_than (1 / 9) 542 104 <= 99999998 / 100000000) by lra. by_summing.
Qed.

Theorem refutation_lemma_9 : ~ statement_lemma_9.
Proof.
  intros Claim. destruct (chains_exist (3 / 4) 1) as (S & C & z0 & z1 & _ & _ & _ & _ & Leads & _); [lra |].
  unfold leads in Leads. specialize (Claim W (7 / 50) (3 / 4) loop onward (8 / 9) 542 z0 z1).
  lapply Claim; [apply Rle_not_lt | rewrite !rpow_2; easy_hypotheses C].
  eapply Rle_trans; [apply (shortfall_is_not_rare C); [apply Leads |] |]; numerically 10%Z.
Qed.
